/* How often each value of a column occurs. */
#include "tui/screens/rows.h"

#include "core/browse/links.h"
#include "core/browse/scan.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

constexpr int MOST_VALUES = 1000;

typedef struct {
    ListView list;
    BrowseQuery query;
} CountsView;

typedef struct {
    BrowseQuery query;
    char *column;
    Sheet *sheet;
} Counting;

typedef struct {
    const char *link;
    double of_commonest;
} Counted;

static void paint_share(Canvas *canvas, Rect area, const void *item)
{
    area.width = MAX((int)(((const Counted *)item)->of_commonest * area.width), 1);
    canvas_fill(canvas, area, ROLE_ACCENT, "▇");
}

static void fill_sheet(Sheet *sheet, const Browse *browse, size_t place, const ValueCounts *counts)
{
    const DbColumn *column = &browse->listing->table.columns[place];
    SheetColumn columns[] = {{.title = column->name, .right = text_is_number(column->type)},
                             {.title = "ROWS", .right = true},
                             {.title = "SHARE", .right = true},
                             {.title = "", .paint = paint_share, .least = 10, .most = 50}};
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < counts->commonest->count; i++) {
        const Value *row = batch_row(counts->commonest, i);
        Counted *counted = ARENA_NEW(&sheet->arena, Counted, 1);
        counted->link =
            sheet_keep(sheet, links_with_value(column, row, browse->query->link), g_free);
        counted->of_commonest =
            (double)row[1].integer / (double)counts->commonest->values[1].integer;
        sheet_add_row(sheet, counted, "%s", counted->link);
        sheet_add(sheet, ROLE_PLAIN,
                  cells_value(sheet, row, column->type, browse->listing->zoned_by));
        cells_add_count(sheet, ROLE_PLAIN, row[1].integer);
        sheet_addf(sheet, ROLE_MUTED, "%.1f%%",
                   100 * (double)row[1].integer / (double)counts->rows);
    }
    sheet->summary = sheet_format(
        sheet, "%s%s in %s", counts->distinct > MOST_VALUES ? "the commonest of " : "",
        figure_counted(counts->distinct, "value").text, figure_counted(counts->rows, "row").text);
    sheet->empty = "There are no rows to count.";
}

static bool count(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Counting *counting = data;
    g_autoptr(Browse) browse = rows_begin(task, warehouse, &counting->query, error);
    size_t place;
    ValueCounts counts;
    if (!browse || !browse_find_column(browse, counting->column, &place, error) ||
        !scan_count_values(browse, place, MOST_VALUES, &counts, error)) {
        return false;
    }
    fill_sheet(counting->sheet, browse, place, &counts);
    batch_free(counts.commonest);
    return true;
}

static Outcome counted(View *view, void *data, const GError *error)
{
    if (error) {
        Outcome outcome = outcome_error(error);
        outcome.close = true;
        return outcome;
    }
    list_show(view, g_steal_pointer(&((Counting *)data)->sheet));
    return OUTCOME_NONE;
}

static void counting_free(void *data)
{
    Counting *counting = data;
    browse_query_clear(&counting->query);
    g_free(counting->column);
    sheet_free(counting->sheet);
    g_free(counting);
}

static void refresh(View *view)
{
    static const TaskClass class = {TASK_LONG, "Counting", false, count, counted, counting_free};
    CountsView *counts = (CountsView *)view;
    if (!counts->list.has_sheet && !task_is_pending(view, &class)) {
        Counting *counting = g_new(Counting, 1);
        *counting = (Counting){browse_query_copy(&counts->query),
                               g_strdup(list_subject(view)->name), sheet_new()};
        task_start(view, &class, counting);
    }
}

static Outcome open_rows(View *view)
{
    const SheetRow *row = table_row(list_table(view));
    BrowseQuery query = ((CountsView *)view)->query;
    query.link = (char *)((const Counted *)row->item)->link;
    return OUTCOME_PUSH(
        rows_new(row->cells[0].text ? row->cells[0].text : text_null_mark(), &query, 0));
}

static void clear(View *view)
{
    browse_query_clear(&((CountsView *)view)->query);
}

View *value_counts_new(const BrowseQuery *query, const char *column)
{
    static const Binding bindings[] = {{ACTION_OPEN, open_rows, "its rows", list_needs_row}, {}};
    static const ListClass class = {.bindings = bindings, .refresh = refresh, .clear = clear};
    CountsView *counts = list_new_sized(&class, sizeof *counts, column, &(Subject){.name = column});
    counts->query = browse_query_copy(query);
    return &counts->list.view;
}
