#include "tui/console/list_view.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/frame.h"
#include "tui/console/list_reading.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

constexpr int WHEEL_ROWS = 3;
constexpr int WIDEST_LABEL = 30;

static const char *filter_of(const ListView *list)
{
    return list->filter ? list->filter : list->table->filter;
}

bool list_is_behind(View *view)
{
    ListView *list = (ListView *)view;
    bool is_behind = list->epoch != view->app->epoch;
    list->epoch = view->app->epoch;
    return is_behind;
}

static void refresh(View *view)
{
    ListView *list = (ListView *)view;
    const ListClass *class = list->class;
    int64_t minute = class->follows_clock ? instant_now() / INSTANT_MINUTE : 0;
    if (class->refresh) {
        class->refresh(view);
    } else if (class->read &&
               (list_is_behind(view) || class->follows_live || minute != list->minute)) {
        list_reload(view);
    }
    list->minute = minute;
}

static void summarize(ListView *list)
{
    const Table *table = list->table;
    const Sheet *sheet = table->sheet;
    GString *text = g_string_new(nullptr);
    guint marked = table_count_marks(table);
    if (marked) {
        g_string_append_printf(text, "◆ %s marked · ", figure_count(marked).text);
    }
    if (table->filter) {
        g_string_append_printf(text, "/%s · %d of %u", table->filter, table_count(table),
                               sheet->rows->len);
    } else if (list->filter) {
        g_string_append_printf(text, "/%s · %s found", list->filter,
                               figure_count((int64_t)sheet->excerpt.total).text);
    } else if (sheet->summary) {
        g_string_append(text, sheet->summary);
    }
    g_free(list->view.summary);
    list->view.summary = g_string_free(text, false);
}

/* Follows every change of the selection, the filter or the rows. */
static Outcome moved(View *view)
{
    ListView *list = (ListView *)view;
    summarize(list);
    if (list->class->moved) {
        list->class->moved(view);
    } else {
        list_follow_selection(list);
    }
    return OUTCOME_NONE;
}

void list_show(View *view, Sheet *sheet)
{
    ListView *list = (ListView *)view;
    if (list->filter && !sheet->rows->len) {
        sheet->empty = sheet_format(sheet, TABLE_NO_MATCH, list->filter);
    }
    table_set_sheet(list->table, sheet);
    list->has_sheet = true;
    if (list->wanted_id) {
        table_bring_to_middle(list->table, list->wanted_id);
        g_clear_pointer(&list->wanted_id, g_free);
    }
    table_move(list->table, list->leap);
    list->leap = 0;
    moved(view);
}

const void *list_item(View *view)
{
    const SheetRow *row = table_row(list_table(view));
    return row ? row->item : nullptr;
}

const char *list_needs_row(View *view)
{
    return table_row(list_table(view)) ? nullptr : "nothing is selected";
}

static Outcome move_by(View *view, int rows)
{
    table_move(list_table(view), rows);
    return moved(view);
}

static Outcome up(View *view)
{
    return move_by(view, -1);
}

static Outcome down(View *view)
{
    return move_by(view, 1);
}

static Outcome first(View *view)
{
    list_read_start((ListView *)view);
    return move_by(view, G_MININT);
}

static Outcome last(View *view)
{
    list_read_end((ListView *)view);
    return move_by(view, G_MAXINT);
}

static Outcome page_up(View *view)
{
    table_move_page(list_table(view), -1);
    return moved(view);
}

static Outcome page_down(View *view)
{
    table_move_page(list_table(view), 1);
    return moved(view);
}

static Outcome left(View *view)
{
    table_move_sideways(list_table(view), -1);
    return OUTCOME_NONE;
}

static Outcome right(View *view)
{
    table_move_sideways(list_table(view), 1);
    return OUTCOME_NONE;
}

static void filter_changed(View *view, const char *text)
{
    ListView *list = (ListView *)view;
    table_set_filter(list->table, list_read_filtered(list, text) ? nullptr : text);
    moved(view);
}

static Outcome filter(View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "/",
                                                .text = filter_of((ListView *)view),
                                                .hint = "text in any column",
                                                .changed = filter_changed}));
}

static Outcome list_back(View *view)
{
    Table *table = list_table(view);
    if (tasks_cancel(view->app->tasks, view)) {
        return OUTCOME_NONE;
    }
    if (table_count_marks(table)) {
        g_hash_table_remove_all(table->marks);
    } else if (filter_of((ListView *)view)) {
        filter_changed(view, nullptr);
    } else {
        return OUTCOME_CLOSE;
    }
    return moved(view);
}

static void list_select(View *view, const char *id)
{
    ListView *list = (ListView *)view;
    g_free(list->wanted_id);
    list->wanted_id = g_strdup(id);
    filter_changed(view, nullptr);
    (list->class->read ? list_reload : refresh)(view);
}

Outcome list_mark(View *view)
{
    table_toggle_mark(list_table(view));
    return down(view);
}

Outcome list_mark_all(View *view)
{
    table_toggle_all_marks(list_table(view));
    return moved(view);
}

Outcome list_view_row(View *view)
{
    const Table *table = list_table(view);
    const Sheet *sheet = table->sheet;
    const SheetRow *row = table_row(table);
    int margin = 0;
    for (guint i = 0; i < sheet->columns->len; i++) {
        int width = canvas_measure(sheet_column(sheet, i)->title, WIDEST_LABEL) + 2;
        margin = MAX(margin, width);
    }
    Prose *prose = prose_new();
    for (guint i = 0; i < sheet->columns->len; i++) {
        const SheetCell *cell = &row->cells[i];
        if (!sheet_column(sheet, i)->paint) {
            bool is_cursor = table->has_cursor && table->column == (int)i;
            prose_label(prose, is_cursor ? ROLE_HEADING : ROLE_MUTED, margin,
                        sheet_column(sheet, i)->title);
            prose_add(prose, cell->text ? cell->role : ROLE_MARK, "%s",
                      cell->text ? cell->text : text_null_mark());
        }
    }
    return OUTCOME_PUSH(dialog_page("values", prose));
}

static Outcome press(View *view, const Press *input)
{
    switch (input->code) {
    case PRESS_WHEEL_UP:
        return move_by(view, -WHEEL_ROWS);
    case PRESS_WHEEL_DOWN:
        return move_by(view, WHEEL_ROWS);
    case PRESS_CLICK:
        if (table_click(list_table(view), input->x, input->y)) {
            view->app->press.code = PRESS_ENTER;
            return OUTCOME_UNHANDLED;
        }
        return moved(view);
    default:
        return OUTCOME_UNHANDLED;
    }
}

/* The panel has what the rows leave, but may take two fifths from them. */
static void draw_panel(ListView *list, Canvas *canvas, Rect *area)
{
    const SheetRow *row = table_row(list->table);
    if (!row || area->height < 8) {
        return;
    }
    g_autoptr(Prose) prose = prose_new();
    int width = area->width - 4;
    const char *title = list->class->describe(list->table->sheet, row, prose);
    int wanted = prose_height(prose, width) + 1;
    list->panel_height = MAX(list->panel_height, wanted > 1 ? wanted : 0);
    int spare = area->height - table_count(list->table) - 2;
    int taken = MIN(list->panel_height, area->height * 2 / 5);
    Rect panel = rect_take_bottom(area, MAX(spare, taken));
    if (wanted > 1) {
        frame_rule(canvas, rect_take_top(&panel, 1), title);
        prose_draw(prose, canvas, rect_inset(panel, 2, 0), 0);
        if (wanted - 1 > panel.height) {
            canvas_text(canvas, panel.x + panel.width - 2, panel.y + panel.height - 1, 1, ROLE_MARK,
                        "…");
        }
    }
}

static void draw(View *view, Canvas *canvas, Rect area)
{
    ListView *list = (ListView *)view;
    Prose *lead = list->table->sheet->lead;
    int lead_height = prose_height(lead, area.width - 4);
    if (lead_height) {
        int most = table_count(list->table) ? area.height / 2 : area.height - 3;
        prose_draw(lead, canvas, rect_inset(rect_take_top(&area, MIN(lead_height, most)), 2, 0), 0);
        frame_rule(canvas, rect_take_top(&area, 1), nullptr);
    }
    if (list->class->illustrate) {
        list->class->illustrate(view, canvas, &area);
    }
    if (list->class->describe) {
        draw_panel(list, canvas, &area);
    }
    table_draw(list->table, canvas, area);
}

static void clear(View *view)
{
    ListView *list = (ListView *)view;
    if (list->class->clear) {
        list->class->clear(view);
    }
    subject_clear(&list->subject);
    table_free(list->table);
    g_free(list->wanted_id);
    g_free(list->filter);
}

static const Binding bindings[] = {
    {.action = ACTION_FILTER, .run = filter},
    {.action = ACTION_VIEW, .run = list_view_row, .why_not = list_needs_row},
    {.action = ACTION_DOWN, .run = down},
    {.action = ACTION_UP, .run = up},
    {.action = ACTION_LEFT, .run = left},
    {.action = ACTION_RIGHT, .run = right},
    {.action = ACTION_PAGE_DOWN, .run = page_down},
    {.action = ACTION_PAGE_UP, .run = page_up},
    {.action = ACTION_FIRST, .run = first},
    {.action = ACTION_LAST, .run = last},
    {.action = ACTION_BACK, .run = list_back},
    {},
};

void *list_new_sized(const ListClass *class, size_t size, const char *title, const Subject *subject)
{
    static const ViewClass view_class = {.bindings = bindings,
                                         .draw = draw,
                                         .press = press,
                                         .refresh = refresh,
                                         .select = list_select,
                                         .clear = clear};
    ListView *list = view_new(&view_class, size, title);
    list->view.bindings = class->bindings;
    list->class = class;
    list->subject = subject ? subject_copy(subject) : (Subject){};
    list->epoch = -1;
    list->table = table_new();
    return list;
}

View *list_new(const ListClass *class, const char *title, const Subject *subject)
{
    return list_new_sized(class, sizeof(ListView), title, subject);
}
