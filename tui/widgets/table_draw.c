/* Fitting a table's columns into the room that there is, and drawing them. */
#include "tui/widgets/table.h"

#include "tui/text.h"

constexpr int GUTTER = 2; /* for the selection's and the mark's glyphs */
constexpr int GAP = 2;
constexpr int NARROWEST_CAP =
    24; /* text is cut no shorter than this to bring other columns into view */
constexpr int NARROWEST_PART = 6;

static int need_of(const Table *table, guint column)
{
    return g_array_index(table->needs, int, column);
}

static int capped_total(const Table *table, int cap)
{
    int total = -GAP;
    for (guint i = 0; i < table->needs->len; i++) {
        total += MIN(need_of(table, i), cap) + GAP;
    }
    return total;
}

/* The widest columns give way first, and pictures take what is left over. */
static int *choose_widths(const Table *table, int room)
{
    int cap = room;
    while (cap > MAX(NARROWEST_CAP, room / 5) && capped_total(table, cap) > room) {
        cap--;
    }
    int spare = MAX(room - capped_total(table, cap), 0);
    int *widths = g_new0(int, table->needs->len);
    for (guint i = 0; i < table->needs->len; i++) {
        widths[i] = MIN(need_of(table, i), cap);
        int growth = CLAMP(sheet_column(table->sheet, i)->most - widths[i], 0, spare);
        widths[i] += growth;
        spare -= growth;
    }
    return widths;
}

static int span_of(const int *widths, int first, int end)
{
    int span = 0;
    for (int i = first; i < end; i++) {
        span += widths[i] + GAP;
    }
    return span;
}

/* Returns how many columns are frozen: no more than leave the others half of the room. */
static int scroll_sideways(Table *table, const int *widths, int room)
{
    int count = (int)table->needs->len;
    int frozen = MIN((int)table->sheet->frozen, count);
    while (frozen > 0 && span_of(widths, 0, frozen) > room / 2) {
        frozen--;
    }
    room += GAP - span_of(widths, 0, frozen);
    table->left = MAX(table->left, frozen);
    if (table->has_cursor) {
        table->left = MIN(table->left, MAX(table->column, frozen));
        while (table->left < table->column &&
               span_of(widths, table->left, table->column + 1) > room) {
            table->left++;
        }
    }
    while (table->left > frozen && span_of(widths, table->left - 1, count) <= room) {
        table->left--;
    }
    return frozen;
}

static int place_columns(Table *table, Rect rows)
{
    int x = rows.x + GUTTER;
    int end = rows.x + rows.width - 1;
    g_autofree int *widths = choose_widths(table, end - x);
    int frozen = scroll_sideways(table, widths, end - x);
    table->has_columns_beyond = false;
    for (int i = 0; i < (int)table->needs->len; i++) {
        Rect *place = &g_array_index(table->places, Rect, i);
        *place = (Rect){};
        if ((i >= frozen && i < table->left) || table->has_columns_beyond) {
            continue;
        }
        int width = MIN(widths[i], end - x);
        table->has_columns_beyond = width < widths[i];
        /* Part of a number would read as another number. */
        if (width == widths[i] ||
            (width >= NARROWEST_PART && !sheet_column(table->sheet, (size_t)i)->right)) {
            *place = (Rect){x, rows.y, width, rows.height};
            x += width + GAP;
        }
    }
    return frozen;
}

static void draw_text(Canvas *canvas, Rect place, bool right, Role role, const char *text)
{
    (right ? canvas_text_right : canvas_text)(canvas, place.x, place.y, place.width, role, text);
}

static void draw_header(const Table *table, Canvas *canvas, Rect line, int frozen)
{
    for (guint i = 0; i < table->places->len; i++) {
        const SheetColumn *column = sheet_column(table->sheet, i);
        Rect place = g_array_index(table->places, Rect, i);
        place.y = line.y;
        bool is_cursor = table->has_cursor && table->column == (int)i;
        draw_text(canvas, place, column->right, is_cursor ? ROLE_HEADING : ROLE_STRONG,
                  column->title);
        if ((int)i == table->left && table->left > frozen && place.width) {
            canvas_text(canvas, place.x - 1, line.y, 1, ROLE_ACCENT, "‹");
        }
    }
    if (table->has_columns_beyond) {
        canvas_text(canvas, line.x + line.width - 1, line.y, 1, ROLE_ACCENT, "›");
    }
}

static void draw_row(const Table *table, Canvas *canvas, Rect line, int index)
{
    const SheetRow *row = sheet_row(table->sheet, g_array_index(table->shown, guint, index));
    bool is_selected = index == table->selected && !table->is_still;
    if (is_selected) {
        canvas_text(canvas, line.x, line.y, 1, ROLE_HEADING, "▸");
    }
    if (g_hash_table_contains(table->marks, row->id)) {
        canvas_text(canvas, line.x + 1, line.y, 1, ROLE_CHANGED, "◆");
    }
    for (guint i = 0; i < table->places->len; i++) {
        const SheetColumn *column = sheet_column(table->sheet, i);
        const SheetCell *cell = &row->cells[i];
        Rect place = g_array_index(table->places, Rect, i);
        place = (Rect){place.x, line.y, place.width, 1};
        if (!place.width) {
            continue;
        }
        if (column->paint) {
            column->paint(canvas, place, row->item);
        } else {
            draw_text(canvas, place, column->right, cell->text ? cell->role : ROLE_MARK,
                      cell->text ? cell->text : text_null_mark());
        }
        if (cell->role == ROLE_CHANGED) {
            canvas_text(canvas, place.x - 1, line.y, 1, ROLE_CHANGED, "*");
        }
    }
    if (is_selected) {
        canvas_shade(canvas, line, SHADE_SELECTED);
        Rect place = g_array_index(table->places, Rect, table->column);
        if (table->has_cursor && place.width) {
            canvas_shade(canvas, (Rect){place.x - 1, line.y, place.width + 2, 1}, SHADE_CURSOR);
        }
    }
}

static void draw_nothing(const Table *table, Canvas *canvas, Rect area)
{
    g_autoptr(Prose) prose = prose_new();
    if (table->filter) {
        prose_add(prose, ROLE_MUTED, TABLE_NO_MATCH, table->filter);
    } else if (table->sheet->empty) {
        prose_add(prose, ROLE_MUTED, "%s", table->sheet->empty);
    }
    rect_take_top(&area, area.height > 2);
    prose_draw(prose, canvas, rect_inset(area, GUTTER, 0), 0);
}

void table_draw(Table *table, Canvas *canvas, Rect area)
{
    Rect header = rect_take_top(&area, area.height > 1 && table->sheet->rows->len);
    int frozen = place_columns(table, area);
    if (header.height) {
        draw_header(table, canvas, header, frozen);
    }
    table->page = MAX(area.height, 1);
    table->top = table->centres ? table->selected - table->page / 2 : table->top;
    table->centres = false;
    table->top = MIN(table->top, table_count(table) - table->page);
    table->top = CLAMP(table->top, MAX(table->selected - table->page + 1, 0), table->selected);
    for (int i = table->top; i < table_count(table) && area.height; i++) {
        draw_row(table, canvas, rect_take_top(&area, 1), i);
    }
    if (!table_count(table)) {
        draw_nothing(table, canvas, area);
    }
}
