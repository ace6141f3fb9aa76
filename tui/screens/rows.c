/* The sheet is a window around the selected row, and is read again as the selection nears its edge.
 * A filter or a sort first picks the surrogate keys of all its rows, in one scan. */
#include "tui/screens/rows_view.h"

#include "core/browse/scan.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

constexpr int LEAST_REACH = 100;
/* Up to this size, a filter or a sort is redone by itself when the warehouse changes. */
constexpr int MOST_ROWS_RESCANNED = 200000;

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

/* Among current rows, the selection stays with the member when it gets a new version. */
static const char *row_id(Sheet *sheet, const Browse *browse, const Value *row)
{
    size_t width = browse->order.width;
    width -= width > 1 && browse->query->scope != ROWS_ALL;
    g_autoptr(GString) id = g_string_new(nullptr);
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
        task_begin_read(warehouse, error) ? browse_open(warehouse, query, error) : nullptr;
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
    if (browse && paging->must_scan) {
        paging->picked = scan_pick(browse, error);
    }
    if (!browse || (paging->must_scan && !paging->picked)) {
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
                       .picked = rows->picked && !must_scan ? g_array_ref(rows->picked) : nullptr,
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

Outcome rows_requery(RowsView *rows, bool keeps_place)
{
    bool scans = browse_query_scans(&rows->query);
    if (!scans) {
        g_clear_pointer(&rows->picked, g_array_unref);
    }
    read_page(rows, keeps_place ? selected_anchor(rows) : (Anchor){ANCHOR_START, 0}, true, scans);
    return OUTCOME_NONE;
}

Outcome rows_jump(RowsView *rows, AnchorKind end)
{
    read_page(rows, (Anchor){end, 0}, true, false);
    return OUTCOME_NONE;
}

bool rows_are_being_scanned(const View *view)
{
    return task_is_pending(view, &scanning);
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
        rows_requery(rows, true);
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
    GString *text = g_string_new(nullptr);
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

static void clear(View *view)
{
    RowsView *rows = (RowsView *)view;
    browse_query_clear(&rows->query);
    browse_query_clear(&rows->on_show);
    g_clear_pointer(&rows->picked, g_array_unref);
    g_free(rows->typed_where);
}

View *rows_new(const char *title, const BrowseQuery *query, int64_t first_id)
{
    static const ListClass class = {
        .bindings = rows_bindings, .moved = moved, .refresh = refresh, .clear = clear};
    RowsView *rows = list_new_sized(&class, sizeof *rows, title, nullptr);
    rows->query = browse_query_copy(query);
    rows->query.spell = text_append_value;
    rows->on_show = browse_query_copy(&rows->query);
    rows->typed_where = g_strdup(query->where);
    rows->first_id = first_id;
    rows->list.table->has_cursor = true;
    return &rows->list.view;
}
