/* Screen 7: the sources. Each is tried on its own, so one that doesn't answer holds up no other. */
#include "tui/screens/sources.h"

#include "core/jobs/source.h"
#include "tui/console/app.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/forms/paths.h"
#include "tui/screens/upkeep.h"
#include "tui/widgets/figures.h"

constexpr int LABEL_WIDTH = 10;
constexpr int PROBE_HOLDS_SECONDS = 60;

typedef struct {
    char *name, *location;
    bool is_asked_for; /* by the operator, who is told how it went */
    char *failure;     /* nullptr: it can be read */
    gint64 ended;      /* 0 while it is under way */
} Probe;

typedef struct {
    ListView list;
    GHashTable *probes; /* by the source's name */
} SourcesView;

typedef struct {
    const Source *source;
    const char *failure;
} SourceRow;

static Probe *probe_new(const Source *source, bool is_asked_for)
{
    Probe *probe = g_new(Probe, 1);
    *probe = (Probe){g_strdup(source->name), g_strdup(source->location), is_asked_for, nullptr, 0};
    return probe;
}

static void probe_free(void *data)
{
    Probe *probe = data;
    g_free(probe->name);
    g_free(probe->location);
    g_free(probe->failure);
    g_free(probe);
}

static bool probe_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                       GError **error)
{
    const Source *source = model_source(warehouse->model, ((Probe *)data)->name, error);
    return source && source_test(warehouse, source, error);
}

static void show(View *view);

static Outcome probe_done(View *view, void *data, const GError *error)
{
    const Probe *probe = data;
    Probe *known = g_hash_table_lookup(((SourcesView *)view)->probes, probe->name);
    if (strcmp(known->location, probe->location) == 0) {
        g_free(known->failure);
        known->failure = error ? g_strdup(error->message) : nullptr;
        known->ended = g_get_monotonic_time();
        show(view);
    }
    if (!probe->is_asked_for) {
        return OUTCOME_NONE;
    }
    return error ? outcome_error(error) : outcome_say(ROLE_GOOD, "%s can be read", probe->name);
}

static void start_probe(View *view, const Source *source, bool is_asked_for)
{
    static const TaskClass class = {
        .queue = TASK_LONG, .work = probe_work, .done = probe_done, .free = probe_free};
    Probe *known = probe_new(source, false);
    g_hash_table_replace(((SourcesView *)view)->probes, known->name, known);
    task_start(view, &class, probe_new(source, is_asked_for));
}

static const Probe *probe_of(View *view, const Source *source)
{
    GHashTable *probes = ((SourcesView *)view)->probes;
    const Probe *probe = g_hash_table_lookup(probes, source->name);
    if (!probe || strcmp(probe->location, source->location) != 0 ||
        (probe->ended &&
         g_get_monotonic_time() - probe->ended > PROBE_HOLDS_SECONDS * G_TIME_SPAN_SECOND)) {
        start_probe(view, source, false);
    }
    return g_hash_table_lookup(probes, source->name);
}

static void add_row(Sheet *sheet, const Source *source, const Probe *probe)
{
    static const char *const kinds[] = {"files", "SQLite", "PostgreSQL"};
    SourceRow *row = ARENA_NEW(&sheet->arena, SourceRow, 1);
    *row =
        (SourceRow){source, probe->failure ? sheet_format(sheet, "%s", probe->failure) : nullptr};
    g_autofree char *place = paths_short(source->location);
    sheet_add_row(sheet, row, "%s", source->name);
    sheet_add(sheet, ROLE_STRONG, source->name);
    sheet_add(sheet, ROLE_PLAIN, kinds[source->kind]);
    sheet_add(sheet, ROLE_PLAIN, figure_count(source->id).text);
    if (!probe->ended) {
        sheet_add(sheet, ROLE_MUTED, "· trying");
    } else {
        sheet_add(sheet, row->failure ? ROLE_BAD : ROLE_GOOD,
                  row->failure ? "✗ unreachable" : "✓ reachable");
    }
    sheet_add(sheet, ROLE_PLAIN, place);
}

static void show(View *view)
{
    static const SheetColumn columns[] = {{.title = "SOURCE"},
                                          {.title = "KIND"},
                                          {"ID", .right = true},
                                          {.title = "STATE"},
                                          {.title = "PLACE"}};
    Model *model = app_model(view->app);
    if (!model) {
        return;
    }
    Sheet *sheet = sheet_new();
    sheet_use_model(sheet, model);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < model->source_count; i++) {
        add_row(sheet, &model->sources[i], probe_of(view, &model->sources[i]));
    }
    sheet->frozen = 1;
    sheet->summary =
        sheet_format(sheet, "%s", figure_counted((int64_t)model->source_count, "source").text);
    sheet->empty = "There is no source yet. A source is a folder of files, or a database, that "
                   "jobs read; n adds one.";
    /* A source that has just been saved is in the model that comes next. */
    ListView *list = (ListView *)view;
    bool is_early = list->wanted_id && !model_source(model, list->wanted_id, nullptr);
    char *awaited = is_early ? g_steal_pointer(&list->wanted_id) : nullptr;
    list_show(view, sheet);
    list->wanted_id = awaited;
}

static const char *describe(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    const SourceRow *item = row->item;
    prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Place");
    prose_add(panel, ROLE_PLAIN, "%s", item->source->location);
    if (item->failure) {
        prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Fault");
        prose_add(panel, ROLE_BAD, "%s", item->failure);
    }
    size_t feeds = 0;
    for (const Job *job = sheet->model->jobs;
         job && job < sheet->model->jobs + sheet->model->job_count; job++) {
        if (job->source == item->source) {
            prose_label(panel, ROLE_MUTED, LABEL_WIDTH, feeds++ ? "" : "Feeds");
            prose_add(panel, ROLE_PLAIN, "%s → %s", job->name, job->entity->name);
        }
    }
    if (!feeds) {
        prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Feeds");
        prose_add(panel, ROLE_MUTED, "nothing yet; m makes an entity and a job from it");
    }
    return item->source->name;
}

static const Source *selected(View *view)
{
    return ((const SourceRow *)list_item(view))->source;
}

static Outcome open_items(View *view)
{
    return OUTCOME_PUSH(source_items_new(selected(view)->name));
}

static Outcome edit(View *view)
{
    return forms_edit_source(view, selected(view)->name);
}

static Outcome make(View *view)
{
    return forms_draft(view, selected(view)->name, nullptr);
}

static Outcome test(View *view)
{
    start_probe(view, selected(view), true);
    show(view);
    return OUTCOME_NONE;
}

static Outcome drop(View *view)
{
    return upkeep_drop(view, DROP_SOURCE, selected(view)->name);
}

static void clear(View *view)
{
    g_hash_table_unref(((SourcesView *)view)->probes);
}

View *screen_sources(void)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_items, "contents", list_needs_row},
        {ACTION_NEW, forms_new_source, nullptr, nullptr},
        {ACTION_EDIT, edit, nullptr, list_needs_row},
        {ACTION_MAKE, make, nullptr, list_needs_row},
        {ACTION_TEST, test, nullptr, list_needs_row},
        {ACTION_DROP, drop, nullptr, list_needs_row},
        {},
    };
    static const ListClass class = {
        .bindings = bindings, .describe = describe, .refresh = show, .clear = clear};
    SourcesView *view = list_new_sized(&class, sizeof *view, "Sources", nullptr);
    view->probes = g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, probe_free);
    return &view->list.view;
}
