/* The sheet is a window around the selected row, and is read again as the selection nears its edge.
 * A filter or a sort first picks the surrogate keys of all its rows, in one scan. */
#include "tui/screens/rows.h"

#include "core/browse/links.h"
#include "core/browse/scan.h"
#include "core/input/parse.h"
#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

enum {
    LEAST_REACH = 100,
    /* Up to this size, a filter or a sort is redone by itself when the warehouse changes. */
    MOST_ROWS_RESCANNED = 200000,
};

/* A sheet's data. */
typedef struct {
    Shown shown;
    Page page;
} Window;

typedef struct {
    ListView list;
    BrowseQuery query;   /* as the operator wants it */
    BrowseQuery on_show; /* that of the sheet */
    GArray *picked;      /* for the sheet's query; NULL where its pages are walked */
    char *typed_where;   /* kept also if it was refused, to be mended */
    int64_t first_id;
} RowsView;

typedef struct {
    BrowseQuery query;
    GArray *picked;
    Anchor anchor;
    size_t reach;
    bool jumps; /* the anchor is to be selected */
    bool must_scan;
    Sheet *sheet;
} Paging;

static void read_page(RowsView *rows, Anchor anchor, bool jumps, bool must_scan);

static const Window *window_of(View *view)
{
    return list_table(view)->sheet->data;
}

static const Entity *entity_of(View *view)
{
    return window_of(view)->shown.layout->entity;
}

/* The place in a row of the column with the cursor. */
static size_t cursor_place(View *view)
{
    return window_of(view)->shown.places[list_table(view)->column];
}

static const char *cursor_name(View *view)
{
    const Layout *layout = window_of(view)->shown.layout;
    return layout->stores[STORE_VERSIONS].table.columns[cursor_place(view)].name;
}

/* Among current rows, the selection stays with the member when it gets a new version. */
static const char *row_id(Sheet *sheet, const Browse *browse, const Value *row)
{
    size_t width = browse->order.width;
    width -= width > 1 && browse->query->scope != ROWS_ALL;
    g_autoptr(GString) id = g_string_new(NULL);
    for (size_t i = 0; i < width; i++) {
        value_append(id, &row[browse->order_places[i]], 0);
        g_string_append_c(id, '\x1f');
    }
    return sheet_format(sheet, "%s", id->str);
}

static const char *why_empty(const BrowseQuery *query, const Layout *layout)
{
    if (!query->text && !query->where) {
        return layout->versions ? "There are no such rows." : "Nothing has been loaded yet.";
    }
    return query->scope == ROWS_ALL || layout->versions == layout->members
               ? "No row matches. Esc takes the filter off."
               : "None of these rows matches, but an older version may.\n\n"
                 "Press a to search all versions, or Esc to take the filter off.";
}

static void fill_sheet(Sheet *sheet, const Browse *browse, Window *window)
{
    const BrowseQuery *query = browse->query;
    const Layout *layout = browse->layout;
    Shown *shown = &window->shown;
    *shown = cells_add_columns(sheet, layout,
                               SHOW_KEY | (query->scope == ROWS_CURRENT ? 0 : SHOW_PERIOD_FIRST));
    for (size_t i = 0; i < shown->count; i++) {
        SheetColumn *column = &g_array_index(sheet->columns, SheetColumn, i);
        if (g_strcmp0(column->title, query->sort) == 0) {
            column->title =
                sheet_format(sheet, "%s %s", query->sort, query->descending ? "▼" : "▲");
        }
    }
    for (size_t r = 0; r < window->page.rows->count; r++) {
        const Value *row = batch_row(window->page.rows, r);
        sheet_add_row(sheet, row, "%s", row_id(sheet, browse, row));
        for (size_t i = 0; i < shown->count; i++) {
            sheet_add(sheet, cells_role(layout, row, shown->places[i]),
                      cells_text(sheet, layout, row, shown->places[i]));
        }
    }
    sheet->frozen = shown->key_count;
    sheet->data = window;
    sheet->empty = why_empty(query, layout);
}

static bool report_progress(void *task, double fraction, GError **error)
{
    return task_progress(task, fraction, error);
}

Browse *rows_begin(Task *task, Warehouse *warehouse, const BrowseQuery *query, GError **error)
{
    Browse *browse =
        task_begin_read(warehouse, error) ? browse_open(warehouse, query, error) : NULL;
    if (browse) {
        browse->progress = report_progress;
        browse->context = task;
    }
    return browse;
}

static bool paging_work(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Paging *paging = data;
    Sheet *sheet = paging->sheet;
    Browse *browse =
        SHEET_KEEP(sheet, rows_begin(task, warehouse, &paging->query, error), browse_free);
    if (!browse || (paging->must_scan && !(paging->picked = scan_pick(browse, error)))) {
        return false;
    }
    Window *window = ARENA_NEW(&sheet->arena, Window, 1);
    Page *page = &window->page;
    if (paging->picked
            ? !page_of_picked(browse, paging->picked, paging->anchor, paging->reach, page, error)
            : !page_walk(browse, paging->anchor, paging->reach, page, error)) {
        return false;
    }
    SHEET_KEEP(sheet, page->rows, batch_free);
    fill_sheet(sheet, browse, window);
    return true;
}

static void adopt(BrowseQuery *query, const BrowseQuery *other)
{
    browse_query_clear(query);
    *query = browse_query_copy(other);
}

static Outcome paging_done(View *view, void *data, const GError *error)
{
    RowsView *rows = (RowsView *)view;
    Paging *paging = data;
    if (error) {
        adopt(&rows->query, &rows->on_show);
        Outcome outcome = outcome_error(error);
        outcome.close = !window_of(view);
        return outcome;
    }
    const Window *window = paging->sheet->data;
    if (window->page.needs_scan) {
        read_page(rows, paging->anchor, paging->jumps, true);
        return OUTCOME_NONE;
    }
    adopt(&rows->on_show, &paging->query);
    g_clear_pointer(&rows->picked, g_array_unref);
    rows->picked = g_steal_pointer(&paging->picked);
    const GArray *shown = paging->sheet->rows;
    if (shown->len && paging->jumps) {
        g_free(rows->list.wanted_id);
        rows->list.wanted_id =
            g_strdup(sheet_row(paging->sheet, MIN(window->page.anchor_row, shown->len - 1))->id);
    }
    list_show(view, g_steal_pointer(&paging->sheet));
    return OUTCOME_NONE;
}

static void paging_free(void *data)
{
    Paging *paging = data;
    sheet_free(paging->sheet);
    browse_query_clear(&paging->query);
    g_clear_pointer(&paging->picked, g_array_unref);
    g_free(paging);
}

static const TaskClass turning = {TASK_QUICK,  "Reading",   false,
                                  paging_work, paging_done, paging_free};
static const TaskClass scanning = {TASK_LONG,   "Scanning",  false,
                                   paging_work, paging_done, paging_free};

static void read_page(RowsView *rows, Anchor anchor, bool jumps, bool must_scan)
{
    View *view = &rows->list.view;
    task_drop(view, &turning);
    task_drop(view, &scanning);
    Paging *paging = g_new(Paging, 1);
    *paging = (Paging){.query = browse_query_copy(&rows->query),
                       .picked = rows->picked && !must_scan ? g_array_ref(rows->picked) : NULL,
                       .anchor = anchor,
                       .reach = (size_t)MAX(LEAST_REACH, 3 * rows->list.table->page),
                       .jumps = jumps,
                       .must_scan = must_scan,
                       .sheet = sheet_new()};
    task_start(view, must_scan ? &scanning : &turning, paging);
}

static Anchor selected_anchor(RowsView *rows)
{
    const Value *row = list_item(&rows->list.view);
    int64_t id = row ? row[0].integer : rows->first_id;
    return (Anchor){row || id ? ANCHOR_ROW : ANCHOR_START, id};
}

/* After `query` has been changed. */
static Outcome requery(RowsView *rows, bool keeps_place)
{
    bool scans = browse_query_scans(&rows->query);
    if (!scans) {
        g_clear_pointer(&rows->picked, g_array_unref);
    }
    read_page(rows, keeps_place ? selected_anchor(rows) : (Anchor){ANCHOR_START, 0}, true, scans);
    return OUTCOME_NONE;
}

static bool is_reading(const View *view)
{
    return task_is_pending(view, &turning) || task_is_pending(view, &scanning);
}

static void refresh(View *view)
{
    RowsView *rows = (RowsView *)view;
    if (is_reading(view) || !list_is_behind(view)) {
        return;
    }
    if (!window_of(view)) {
        requery(rows, true);
        return;
    }
    bool is_small = window_of(view)->shown.layout->versions <= MOST_ROWS_RESCANNED;
    read_page(rows, selected_anchor(rows), false, rows->picked && is_small);
}

static void summarize(RowsView *rows)
{
    View *view = &rows->list.view;
    const BrowseQuery *query = &rows->on_show;
    const Window *window = window_of(view);
    const Layout *layout = window->shown.layout;
    GString *text = g_string_new(NULL);
    if (query->text) {
        g_string_append_printf(text, "/%s · ", query->text);
    }
    if (query->where) {
        const char *cut = canvas_fit(query->where, 24);
        g_string_append_printf(text, "where %.*s%s · ", (int)(cut - query->where), query->where,
                               *cut ? "…" : "");
    }
    if (query->scope == ROWS_AS_OF) {
        g_string_append_printf(text, "as of %s", figure_time(query->as_of, layout->model).text);
    } else {
        g_string_append(text, query->scope == ROWS_ALL ? "all versions" : "current");
    }
    if (rows->picked && rows->picked->len) {
        int64_t position = (int64_t)window->page.position + rows->list.table->selected + 1;
        g_string_append_printf(text, " · %s of %s", figure_count(position).text,
                               figure_count(rows->picked->len).text);
    } else if (!rows->picked && query->scope != ROWS_AS_OF) {
        int64_t count = query->scope == ROWS_ALL ? layout->versions : layout->members;
        g_string_append_printf(text, " · %s", figure_counted(count, "row").text);
    }
    g_free(view->summary);
    view->summary = g_string_free(text, false);
}

static void moved(View *view)
{
    RowsView *rows = (RowsView *)view;
    const Table *table = list_table(view);
    if (!window_of(view)) {
        return;
    }
    summarize(rows);
    const Page *page = &window_of(view)->page;
    int margin = table->page + table->page / 2;
    bool nears_edge = (!page->at_start && table->selected < margin) ||
                      (!page->at_end && table_count(table) - table->selected <= margin);
    /* Rows that have gone since a scan leave a short window, which reading again won't fill. */
    if (nears_edge && !is_reading(view) && (size_t)table->selected != page->anchor_row &&
        table_count(table) > margin) {
        read_page(rows, selected_anchor(rows), false, false);
    }
}

static const char *needs_sheet(View *view)
{
    return window_of(view) ? NULL : "the rows are still being read";
}

static const char *needs_rest(View *view)
{
    return task_is_pending(view, &scanning) ? "a scan is under way" : NULL;
}

static Outcome first(View *view)
{
    read_page((RowsView *)view, (Anchor){ANCHOR_START, 0}, true, false);
    return OUTCOME_NONE;
}

static Outcome last(View *view)
{
    read_page((RowsView *)view, (Anchor){ANCHOR_END, 0}, true, false);
    return OUTCOME_NONE;
}

static void replace(char **field, const char *text)
{
    g_free(*field);
    *field = text && *text ? g_strdup(text) : NULL;
}

static void filter_changed(View *view, const char *text)
{
    RowsView *rows = (RowsView *)view;
    replace(&rows->query.text, text);
    requery(rows, !rows->query.text);
}

static Outcome filter(View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "/",
                                                .text = ((RowsView *)view)->query.text,
                                                .hint = "text in any column",
                                                .changed = filter_changed}));
}

static Outcome where_accepted(View *view, const char *text, G_GNUC_UNUSED void *data)
{
    RowsView *rows = (RowsView *)view;
    replace(&rows->typed_where, text);
    replace(&rows->query.where, text);
    return requery(rows, !rows->query.where);
}

static Outcome where(View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "where",
                                                .text = ((RowsView *)view)->typed_where,
                                                .hint = "SQL, such as city = 'Oslo'",
                                                .accept = where_accepted}));
}

static Outcome sort(View *view)
{
    RowsView *rows = (RowsView *)view;
    BrowseQuery *query = &rows->query;
    bool is_same = g_strcmp0(query->sort, cursor_name(view)) == 0;
    replace(&query->sort, is_same && query->descending ? NULL : cursor_name(view));
    query->descending = is_same && !query->descending;
    return requery(rows, false);
}

static const char *needs_versions(View *view)
{
    if (!window_of(view)) {
        return needs_sheet(view);
    }
    return entity_of(view)->kind == ENTITY_CALENDAR ? "a calendar has no versions" : NULL;
}

static Outcome all_versions(View *view)
{
    RowsView *rows = (RowsView *)view;
    rows->query.scope = rows->query.scope == ROWS_ALL ? ROWS_CURRENT : ROWS_ALL;
    return requery(rows, true);
}

static Outcome as_of_accepted(View *view, const char *text, G_GNUC_UNUSED void *data)
{
    RowsView *rows = (RowsView *)view;
    g_autoptr(GError) error = NULL;
    if (*text && !parse_time(text, app_model(view->app)->zone, &rows->query.as_of, &error)) {
        return outcome_error(error);
    }
    rows->query.scope = *text ? ROWS_AS_OF : ROWS_CURRENT;
    return requery(rows, true);
}

static Outcome as_of(View *view)
{
    const BrowseQuery *query = &((RowsView *)view)->query;
    Figure time =
        figure_time(query->scope == ROWS_AS_OF ? query->as_of : INSTANT_NONE, app_model(view->app));
    return OUTCOME_PUSH(
        dialog_prompt(&(Prompt){.label = "as of",
                                .text = time.text,
                                .hint = "2024-01-31 or 2024-01-31 09:30; empty is now",
                                .accept = as_of_accepted}));
}

static Outcome back(View *view)
{
    RowsView *rows = (RowsView *)view;
    if (tasks_cancel(view->app->tasks, view)) {
        return OUTCOME_NONE;
    }
    if (!rows->query.text && !rows->query.where) {
        return OUTCOME_CLOSE;
    }
    replace(rows->query.text ? &rows->query.text : &rows->query.where, NULL);
    return requery(rows, true);
}

static Outcome count_values(View *view)
{
    return OUTCOME_PUSH(value_counts_new(&((RowsView *)view)->on_show, cursor_name(view)));
}

static Outcome export_rows(View *view)
{
    return rows_export(&((RowsView *)view)->on_show);
}

static const char *needs_member(View *view)
{
    const Value *row = list_item(view);
    if (!row) {
        return list_needs_row(view);
    }
    return row[0].integer > 0 ? NULL : "rows 0 and -99 stand for no member";
}

static const char *needs_facts(View *view)
{
    const char *reason = needs_member(view);
    return reason ? reason : rows_why_no_facts(window_of(view)->shown.layout);
}

static Batch *selected_key(View *view)
{
    return links_key_of(window_of(view)->shown.layout, list_item(view));
}

static const char *needs_lookups(View *view)
{
    if (!list_item(view)) {
        return list_needs_row(view);
    }
    return entity_of(view)->lookup_count ? NULL : "it looks nothing up";
}

static Outcome dimension(View *view)
{
    return rows_follow_key(window_of(view)->shown.layout, list_item(view), cursor_place(view));
}

static Outcome facts(View *view)
{
    g_autoptr(Batch) key = selected_key(view);
    return rows_follow_to_facts(view, entity_of(view), key, 0);
}

static Outcome open_row(View *view)
{
    const Layout *layout = window_of(view)->shown.layout;
    size_t place = cursor_place(view);
    if (cells_is_content(layout, place) && place > layout->entity->column_count) {
        return dimension(view);
    }
    if (layout->entity->kind == ENTITY_CALENDAR) {
        return list_view_row(view);
    }
    g_autoptr(Batch) key = selected_key(view);
    const Value *row = list_item(view);
    return OUTCOME_PUSH(history_new(layout->entity, key->values, row[0].integer));
}

static Outcome erase(View *view)
{
    g_autoptr(Batch) key = selected_key(view);
    return rows_erase_member(view, entity_of(view), key);
}

static void clear(View *view)
{
    RowsView *rows = (RowsView *)view;
    browse_query_clear(&rows->query);
    browse_query_clear(&rows->on_show);
    g_clear_pointer(&rows->picked, g_array_unref);
    g_free(rows->typed_where);
}

static const Binding bindings[] = {
    {ACTION_OPEN, open_row, "history", needs_member},
    {ACTION_FILTER, filter, NULL, NULL},
    {ACTION_SORT, sort, NULL, needs_sheet},
    {ACTION_ALL_VERSIONS, all_versions, NULL, needs_versions},
    {ACTION_AS_OF, as_of, NULL, needs_versions},
    {ACTION_WHERE, where, NULL, NULL},
    {ACTION_FACTS, facts, NULL, needs_facts},
    {ACTION_DIMENSION, dimension, NULL, needs_lookups},
    {ACTION_COUNT_VALUES, count_values, NULL, needs_sheet},
    {ACTION_EXPORT, export_rows, NULL, needs_sheet},
    {ACTION_VIEW, list_view_row, "view", list_needs_row},
    {ACTION_ERASE, erase, NULL, needs_member},
    {ACTION_FIRST, first, NULL, needs_rest},
    {ACTION_LAST, last, NULL, needs_rest},
    {ACTION_BACK, back, NULL, NULL},
    {0},
};

View *rows_new(const char *title, const BrowseQuery *query, int64_t first_id)
{
    static const ListClass class = {
        .bindings = bindings, .moved = moved, .refresh = refresh, .clear = clear};
    RowsView *rows = list_new_sized(&class, sizeof *rows, title, NULL);
    rows->query = browse_query_copy(query);
    rows->query.spell = text_append_value;
    rows->on_show = browse_query_copy(&rows->query);
    rows->typed_where = g_strdup(query->where);
    rows->first_id = first_id;
    rows->list.table->has_cursor = true;
    return &rows->list.view;
}
