/* A member's versions, with the gaps between them and what changed from one to the next. */
#include "tui/screens/rows.h"

#include "core/browse/links.h"
#include "core/store/member_key.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/runs.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"
#include "tui/widgets/timeline.h"

#include <inttypes.h>

/* A sheet's data. */
typedef struct {
    Shown shown;
    Batch *versions;
    Period *periods; /* one for each of the sheet's rows */
} History;

/* A row's item. */
typedef struct {
    const Value *row;    /* nullptr for a gap */
    const Value *before; /* the version before, or nullptr */
    int64_t source_id;
} Step;

typedef struct {
    ListView list;
    int64_t facts; /* -1 until they have been counted */
} HistoryView;

static int64_t system_of(const Layout *layout, const Value *row, SystemColumn role)
{
    return row[layout->system[role]].integer;
}

static bool has_changed(const Layout *layout, const Step *step, size_t place)
{
    return step->before && cells_is_content(layout, place) &&
           !value_equal(&step->before[place], &step->row[place]);
}

static Step *add_step(Sheet *sheet, History *history, Step step, Period period, const char *id)
{
    history->periods[sheet->rows->len] = period;
    Step *item = ARENA_NEW(&sheet->arena, Step, 1);
    *item = step;
    sheet_add_row(sheet, item, "%s", id);
    return item;
}

static void add_gap(Sheet *sheet, History *history, const Value *before, Instant end)
{
    const Layout *layout = history->shown.layout;
    Period period = {system_of(layout, before, SYSTEM_VALID_TO), end, 0};
    add_step(sheet, history, (Step){nullptr, before, system_of(layout, before, SYSTEM_SOURCE_ID)},
             period, sheet_format(sheet, "after %" PRId64, before[0].integer));
    sheet_add(sheet, ROLE_MUTED, "");
    sheet_add(sheet, ROLE_WARNING, figure_time(period.from, layout->model).text);
    sheet_add(sheet, ROLE_WARNING, figure_time(period.to, layout->model).text);
    sheet_add(sheet, ROLE_WARNING, "○ absent");
}

static void add_version(Sheet *sheet, History *history, const Value *row, const Value *before,
                        int number)
{
    const Shown *shown = &history->shown;
    const Layout *layout = shown->layout;
    Period period = {system_of(layout, row, SYSTEM_VALID_FROM),
                     system_of(layout, row, SYSTEM_VALID_TO), number};
    const Step *step =
        add_step(sheet, history, (Step){row, before, system_of(layout, row, SYSTEM_SOURCE_ID)},
                 period, sheet_format(sheet, "%" PRId64, row[0].integer));
    sheet_addf(sheet, ROLE_STRONG, "%d", number);
    for (size_t i = 0; i < shown->count; i++) {
        size_t place = shown->places[i];
        sheet_add(sheet,
                  has_changed(layout, step, place) ? ROLE_CHANGED : cells_role(layout, row, place),
                  cells_text(sheet, layout, row, place));
    }
}

static void add_versions(Sheet *sheet, History *history)
{
    const Layout *layout = history->shown.layout;
    const Batch *versions = history->versions;
    const Value *before = nullptr;
    int number = 0;
    for (size_t i = 0; i < versions->count; i++) {
        const Value *row = batch_row(versions, i);
        add_version(sheet, history, row, before, ++number);
        const Value *next = row + versions->width;
        bool goes_on = i + 1 < versions->count && system_of(layout, next, SYSTEM_SOURCE_ID) ==
                                                      system_of(layout, row, SYSTEM_SOURCE_ID);
        Instant next_start =
            goes_on ? system_of(layout, next, SYSTEM_VALID_FROM) : layout->model->high_date;
        if (system_of(layout, row, SYSTEM_VALID_TO) < next_start) {
            add_gap(sheet, history, row, next_start);
        }
        before = goes_on ? row : nullptr;
        number = goes_on ? number : 0;
    }
}

static bool read_history(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    const Entity *entity = model_entity(warehouse->model, subject->entity, error);
    Layout *layout = entity ? layout_read(warehouse->db, warehouse->model, entity, error) : nullptr;
    SHEET_KEEP(sheet, layout, layout_free);
    Batch *versions =
        layout ? links_versions(warehouse, entity, subject->key->values, error) : nullptr;
    if (!versions) {
        return false;
    }
    SHEET_KEEP(sheet, versions, batch_free);
    History *history = ARENA_NEW(&sheet->arena, History, 1);
    sheet_add_column(sheet, (SheetColumn){.title = "", .right = true});
    *history = (History){cells_add_columns(sheet, layout, SHOW_PERIOD_FIRST), versions,
                         ARENA_NEW(&sheet->arena, Period, 2 * versions->count)};
    add_versions(sheet, history);
    sheet->data = history;
    sheet->frozen = 3;
    sheet->empty = "The warehouse has no version of this member.";
    return true;
}

static const History *history_of(View *view)
{
    return list_table(view)->sheet->data;
}

static int64_t source_at(const Sheet *sheet, size_t index)
{
    return ((const Step *)sheet_row(sheet, index)->item)->source_id;
}

/* Each source id has a timeline of its own; the selected row's is drawn. */
static void illustrate(View *view, Canvas *canvas, Rect *area)
{
    const Sheet *sheet = list_table(view)->sheet;
    const SheetRow *row = table_row(list_table(view));
    if (!row || area->height < 8) {
        return;
    }
    size_t selected = (size_t)(row - sheet_row(sheet, 0));
    size_t first = selected;
    size_t end = selected;
    while (first > 0 && source_at(sheet, first - 1) == source_at(sheet, selected)) {
        first--;
    }
    while (end < sheet->rows->len && source_at(sheet, end) == source_at(sheet, selected)) {
        end++;
    }
    const History *history = sheet->data;
    Rect picture = rect_inset(rect_take_top(area, TIMELINE_HEIGHT + 2), 2, 1);
    timeline_draw(canvas, picture, history->periods + first, (int)(end - first),
                  (int)(selected - first), history->shown.layout->model);
}

static void write_value(Prose *panel, Role role, const Layout *layout, const Value *row,
                        size_t place)
{
    g_autoptr(Sheet) scratch = sheet_new();
    const char *text = cells_text(scratch, layout, row, place);
    prose_add(panel, text ? role : ROLE_MARK, "%s", text ? text : text_null_mark());
}

static void write_absence(Prose *panel, const Period *period, const Model *model)
{
    prose_add(panel, ROLE_PLAIN, "It left on %s, and ", figure_time(period->from, model).text);
    if (period->to == model->high_date) {
        prose_add(panel, ROLE_PLAIN, "hasn't come back.");
    } else {
        prose_add(panel, ROLE_PLAIN, "came back on %s.", figure_time(period->to, model).text);
    }
}

static const char *describe(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    const History *history = sheet->data;
    const Layout *layout = history->shown.layout;
    const Step *step = row->item;
    const Period *period = &history->periods[row - sheet_row(sheet, 0)];
    if (!step->row) {
        write_absence(panel, period, layout->model);
        return "Absent";
    }
    const DbTable *table = &layout->stores[STORE_VERSIONS].table;
    int margin = 0;
    for (size_t place = 0; place < table->width; place++) {
        int name =
            has_changed(layout, step, place) * canvas_measure(table->columns[place].name, 30);
        margin = MAX(margin, name);
    }
    for (size_t place = 0; place < table->width; place++) {
        if (has_changed(layout, step, place)) {
            prose_label(panel, ROLE_MUTED, margin + 2, table->columns[place].name);
            write_value(panel, ROLE_PLAIN, layout, step->before, place);
            prose_add(panel, ROLE_MUTED, " → ");
            write_value(panel, ROLE_CHANGED, layout, step->row, place);
        }
    }
    if (!margin) {
        prose_add(panel, ROLE_MUTED,
                  step->before ? "It came back as it was." : "The first version.");
    }
    return "What changed";
}

static void summarize(View *view)
{
    const HistoryView *member = (HistoryView *)view;
    if (!history_of(view) || list_table(view)->filter) {
        return;
    }
    Figure versions = figure_counted((int64_t)history_of(view)->versions->count, "version");
    g_free(view->summary);
    view->summary =
        member->facts < 0
            ? g_strdup(versions.text)
            : g_strconcat(versions.text, ", ", figure_counted(member->facts, "fact").text, nullptr);
}

/* The result goes to the subject's number: -1 if no fact looks the entity up. */
static bool count_facts([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                        GError **error)
{
    Subject *subject = data;
    const Entity *entity = model_entity(warehouse->model, subject->entity, error);
    return entity &&
           links_count_facts(warehouse, entity, subject->key->values, &subject->number, error);
}

static Outcome facts_counted(View *view, void *data, const GError *error)
{
    ((HistoryView *)view)->facts = error ? -1 : ((Subject *)data)->number;
    summarize(view);
    return OUTCOME_NONE;
}

/* Facts are counted once, since that scans them. */
static void refresh(View *view)
{
    static const TaskClass counting = {TASK_LONG,   nullptr,       false,
                                       count_facts, facts_counted, subject_free};
    if (((ListView *)view)->epoch < 0) {
        task_start(view, &counting, subject_new(list_subject(view)));
    }
    if (list_is_behind(view)) {
        list_reload(view);
    }
}

static const Value *selected_version(View *view)
{
    const Step *step = list_item(view);
    return step ? step->row : nullptr;
}

static const char *needs_version(View *view)
{
    return selected_version(view) ? nullptr : "no version is selected";
}

static const Layout *layout_of(View *view)
{
    return history_of(view)->shown.layout;
}

static const char *needs_facts(View *view)
{
    return selected_version(view) ? rows_why_no_facts(layout_of(view)) : needs_version(view);
}

static Outcome open_run(View *view)
{
    return OUTCOME_PUSH(run_new(system_of(layout_of(view), selected_version(view), SYSTEM_RUN_NO)));
}

static Outcome facts(View *view)
{
    return rows_follow_to_facts(view, layout_of(view)->entity, list_subject(view)->key,
                                selected_version(view)[0].integer);
}

static const char *needs_lookups(View *view)
{
    if (!selected_version(view)) {
        return needs_version(view);
    }
    return layout_of(view)->entity->lookup_count ? nullptr : "it looks nothing up";
}

static Outcome dimension(View *view)
{
    return rows_follow_key(layout_of(view), selected_version(view), 0);
}

static Outcome as_of(View *view)
{
    const Layout *layout = layout_of(view);
    const Value *version = selected_version(view);
    BrowseQuery query = {.entity = layout->entity->name,
                         .scope = ROWS_AS_OF,
                         .as_of = system_of(layout, version, SYSTEM_VALID_FROM)};
    return OUTCOME_PUSH(rows_new(query.entity, &query, version[0].integer));
}

static Outcome erase(View *view)
{
    return rows_erase_member(view, layout_of(view)->entity, list_subject(view)->key);
}

View *history_new(const Entity *entity, const Value *key, int64_t selected_id)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_run, "its run", needs_version},
        {ACTION_FACTS, facts, nullptr, needs_facts},
        {ACTION_AS_OF, as_of, "all as of then", needs_version},
        {ACTION_DIMENSION, dimension, nullptr, needs_lookups},
        {ACTION_ERASE, erase, nullptr, needs_version},
        {},
    };
    static const ListClass class = {.read = read_history,
                                    .bindings = bindings,
                                    .describe = describe,
                                    .illustrate = illustrate,
                                    .moved = summarize,
                                    .refresh = refresh};
    g_autoptr(Batch) row = batch_new(entity->key_count);
    batch_add(row, key);
    g_autofree char *title = member_key_to_text(entity, key);
    HistoryView *member = list_new_sized(&class, sizeof *member, title,
                                         &(Subject){.entity = entity->name, .key = row});
    member->list.wanted_id = g_strdup_printf("%" PRId64, selected_id);
    member->facts = -1;
    return &member->list.view;
}
