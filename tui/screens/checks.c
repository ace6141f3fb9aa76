/* Screen 6: the findings of the last check that was run here. */
#include "tui/screens/screens.h"

#include "core/jobs/compare.h"
#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/rows.h"
#include "tui/widgets/figures.h"

constexpr int MOST_FINDINGS = 10000;
constexpr int LABEL_WIDTH = 18;

/* A row's item. */
typedef struct {
    const Entity *entity;
    Batch *key; /* or nullptr */
    int64_t surrogate;
    const char *fault;
} Found;

typedef struct {
    ListView list;
    char *only; /* entities' names as typed; nullptr for all */
} ChecksView;

typedef struct {
    GStrv entities;
    bool with_sources;
    Sheet *sheet;
    Task *task;
    double start, share; /* of the part that is under way, in the whole */
    int64_t faults;
} Checking;

static void found(void *context, const Finding *finding)
{
    Checking *checking = context;
    Sheet *sheet = checking->sheet;
    if (checking->faults++ >= MOST_FINDINGS) {
        return;
    }
    Found *item = ARENA_NEW(&sheet->arena, Found, 1);
    *item = (Found){model_entity(sheet->model, finding->entity->name, nullptr), nullptr,
                    finding->surrogate, sheet_format(sheet, "%s", finding->fault)};
    if (finding->key && item->entity) {
        item->key = SHEET_KEEP(sheet, batch_new(finding->entity->key_count), batch_free);
        batch_add(item->key, finding->key);
    }
    sheet_add_row(sheet, item, "%u", sheet->rows->len);
    sheet_addf(sheet, ROLE_BAD, "✗ %s", finding->entity->name);
    sheet_add(sheet, ROLE_STRONG, finding->key_text ? finding->key_text : "");
    sheet_add(sheet, ROLE_PLAIN, finding->fault);
}

static void checked(void *context, const CheckSummary *summary)
{
    Prose *lead = ((Checking *)context)->sheet->lead;
    Role role = summary->faults ? ROLE_BAD : ROLE_GOOD;
    g_autofree char *label = g_strconcat(figure_glyph(role), " ", summary->entity->name, nullptr);
    prose_label(lead, role, LABEL_WIDTH, label);
    prose_add(lead, ROLE_PLAIN, "%s", figure_counted(summary->rows, "row").text);
    if (summary->faults) {
        prose_add(lead, ROLE_BAD, ", %s", figure_counted(summary->faults, "fault").text);
    }
    if (summary->not_arrived) {
        prose_add(lead, ROLE_MUTED, ", %s at -99", figure_count(summary->not_arrived).text);
    }
    if (summary->open_rejects) {
        prose_add(lead, ROLE_MUTED, ", %s",
                  figure_counted(summary->open_rejects, "open reject").text);
    }
}

static void pending(void *context, const Job *job, int64_t count, const char *unit)
{
    Prose *lead = ((Checking *)context)->sheet->lead;
    g_autofree char *label = g_strconcat("· ", job->name, nullptr);
    prose_label(lead, ROLE_MUTED, LABEL_WIDTH, label);
    prose_add(lead, ROLE_MUTED, "%s pending, and not compared", figure_counted(count, unit).text);
}

static bool progress(void *context, [[maybe_unused]] const Entity *entity, double fraction)
{
    const Checking *checking = context;
    return task_progress(checking->task, checking->start + checking->share * fraction, nullptr);
}

static bool check(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    static const SheetColumn columns[] = {
        {.title = "ENTITY"}, {.title = "MEMBER"}, {.title = "FINDING"}};
    Checking *checking = data;
    Sheet *sheet = checking->sheet;
    sheet_use_model(sheet, warehouse->model);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    checking->task = task;
    checking->share = checking->with_sources ? 0.5 : 1;
    CheckRequest request = {
        (const char *const *)checking->entities, found, checked, progress, checking, pending};
    if (!check_warehouse(warehouse, &request, error) ||
        !jobs_check_overdue(warehouse, &request, error)) {
        return false;
    }
    checking->start = checking->share;
    if (checking->with_sources && !jobs_check_sources(warehouse, &request, error)) {
        return false;
    }
    sheet->summary =
        sheet_format(sheet, "%s%s · checked %s%s", figure_counted(checking->faults, "finding").text,
                     checking->faults > MOST_FINDINGS ? ", the first are shown" : "",
                     checking->with_sources ? "with the sources " : "",
                     figure_recent(instant_now(), sheet->model).text);
    sheet->empty = checking->with_sources ? "✓ No fault, and no difference from the sources."
                                          : "✓ No fault. s also compares with the sources.";
    return true;
}

static Outcome check_done(View *view, void *data, const GError *error)
{
    if (error) {
        return outcome_error(error);
    }
    list_show(view, g_steal_pointer(&((Checking *)data)->sheet));
    return OUTCOME_NONE;
}

static void checking_free(void *data)
{
    sheet_free(((Checking *)data)->sheet);
    g_strfreev(((Checking *)data)->entities);
    g_free(data);
}

static const TaskClass checking_task = {TASK_LONG, "Checking", false,
                                        check,     check_done, checking_free};

static GStrv split_names(const char *typed)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_auto(GStrv) words = g_strsplit_set(typed ? typed : "", ", ", -1);
    for (char **word = words; *word; word++) {
        if (**word) {
            g_strv_builder_add(names, *word);
        }
    }
    return g_strv_builder_end(names);
}

static Outcome start(View *view, bool with_sources)
{
    Checking *checking = g_new(Checking, 1);
    *checking = (Checking){.entities = split_names(((ChecksView *)view)->only),
                           .with_sources = with_sources,
                           .sheet = sheet_new()};
    task_start(view, &checking_task, checking);
    return OUTCOME_NONE;
}

static Outcome check_loaded(View *view)
{
    return start(view, false);
}

static Outcome check_with_sources(View *view)
{
    return start(view, true);
}

static Outcome names_typed(View *view, const char *text, [[maybe_unused]] void *data)
{
    g_auto(GStrv) names = split_names(text);
    g_autoptr(GError) error = nullptr;
    for (char **name = names; *name; name++) {
        if (!model_entity(app_model(view->app), *name, &error)) {
            return outcome_error(error);
        }
    }
    g_free(((ChecksView *)view)->only);
    ((ChecksView *)view)->only = g_strdup(text);
    g_free(view->title);
    view->title = g_strconcat("Checks", *names ? " of " : nullptr, text, nullptr);
    return start(view, false);
}

static Outcome choose_entities(View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "check only",
                                                .text = ((ChecksView *)view)->only,
                                                .hint = "entities' names; empty is all",
                                                .accept = names_typed}));
}

static void clear(View *view)
{
    g_free(((ChecksView *)view)->only);
}

static const char *needs_rest(View *view)
{
    return task_is_pending(view, &checking_task) ? "a check is under way" : nullptr;
}

static const char *needs_entity(View *view)
{
    const Found *item = list_item(view);
    return item && item->entity ? nullptr : "no finding is selected";
}

static Outcome open_finding(View *view)
{
    const Found *item = list_item(view);
    if (item->key && item->entity->kind != ENTITY_CALENDAR) {
        return OUTCOME_PUSH(history_new(item->entity, item->key->values, item->surrogate));
    }
    BrowseQuery query = {.entity = item->entity->name, .scope = ROWS_ALL};
    return OUTCOME_PUSH(rows_new(query.entity, &query, item->surrogate));
}

static const char *describe([[maybe_unused]] const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    prose_add(panel, ROLE_PLAIN, "%s", ((const Found *)row->item)->fault);
    return "Finding";
}

View *screen_checks(void)
{
    static const Binding bindings[] = {
        {ACTION_CHECK, check_loaded, nullptr, needs_rest},
        {ACTION_CHECK_SOURCE, check_with_sources, nullptr, needs_rest},
        {ACTION_OPEN, open_finding, "member", needs_entity},
        {ACTION_CHECK_ONLY, choose_entities, nullptr, needs_rest},
        {},
    };
    static const ListClass class = {.bindings = bindings, .describe = describe, .clear = clear};
    View *view = list_new_sized(&class, sizeof(ChecksView), "Checks", nullptr);
    Sheet *sheet = sheet_new();
    sheet->empty = "r checks what is loaded: periods, keys, look-ups and rules.\n"
                   "s also reads each job's source again, and lists what differs.\n\n"
                   "Neither changes anything.";
    list_show(view, sheet);
    return view;
}
