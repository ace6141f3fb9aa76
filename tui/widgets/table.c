#include "tui/widgets/table.h"

#include "core/browse/match.h"

#include <string.h>

constexpr int WIDEST_COLUMN = 200;

Table *table_new(void)
{
    Table *table = g_new0(Table, 1);
    table->sheet = sheet_new();
    table->shown = g_array_new(false, false, sizeof(guint));
    table->needs = g_array_new(false, true, sizeof(int));
    table->places = g_array_new(false, true, sizeof(Rect));
    table->marks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    table->page = 1;
    return table;
}

void table_free(Table *table)
{
    sheet_free(table->sheet);
    g_array_unref(table->shown);
    g_array_unref(table->needs);
    g_array_unref(table->places);
    g_hash_table_unref(table->marks);
    g_free(table->filter);
    g_free(table);
}

int table_count(const Table *table)
{
    return (int)table->shown->len;
}

static const SheetRow *shown_row(const Table *table, int index)
{
    return sheet_row(table->sheet, g_array_index(table->shown, guint, index));
}

const SheetRow *table_row(const Table *table)
{
    return table_count(table) ? shown_row(table, table->selected) : nullptr;
}

static bool table_select(Table *table, const char *id)
{
    for (int i = 0; i < table_count(table); i++) {
        const char *own = shown_row(table, i)->id;
        if (g_str_has_suffix(id, "\n") ? g_str_has_prefix(own, id) : strcmp(own, id) == 0) {
            table->selected = i;
            return true;
        }
    }
    return false;
}

void table_bring_to_middle(Table *table, const char *id)
{
    int before = table->selected;
    table->centres = table_select(table, id) && table->selected != before;
}

static bool row_matches(const Sheet *sheet, const SheetRow *row, const char *pattern)
{
    for (guint i = 0; i < sheet->columns->len; i++) {
        const char *text = row->cells[i].text;
        if (text && match_found(pattern, text, strlen(text))) {
            return true;
        }
    }
    return false;
}

/* Lists the rows to show, and keeps the row with this id selected, on the same line. */
static void show_rows(Table *table, const char *id)
{
    g_autofree char *pattern = table->filter ? match_pattern(table->filter) : nullptr;
    g_array_set_size(table->shown, 0);
    for (guint i = 0; i < table->sheet->rows->len; i++) {
        if (!pattern || row_matches(table->sheet, sheet_row(table->sheet, i), pattern)) {
            g_array_append_val(table->shown, i);
        }
    }
    int before = table->selected;
    if (id && table_select(table, id) && (table->top > 0 || table->selected >= table->page)) {
        table->top += table->selected - before;
    }
    table_move(table, 0);
}

/* Columns only grow while they stay the same, so that a refresh doesn't shake them. */
static void measure_columns(Table *table, bool anew)
{
    const Sheet *sheet = table->sheet;
    if (anew) {
        g_array_set_size(table->needs, 0);
        g_array_set_size(table->needs, sheet->columns->len);
        g_array_set_size(table->places, sheet->columns->len);
    }
    for (guint c = 0; c < sheet->columns->len; c++) {
        int need = MAX(g_array_index(table->needs, int, c),
                       canvas_measure(sheet_column(sheet, c)->title, WIDEST_COLUMN));
        for (guint r = 0; r < sheet->rows->len; r++) {
            const char *text = sheet_row(sheet, r)->cells[c].text;
            int width = text ? canvas_measure(text, WIDEST_COLUMN) : 1;
            need = MAX(need, width);
        }
        g_array_index(table->needs, int, c) = MAX(need, sheet_column(sheet, c)->least);
    }
}

static bool has_same_columns(const Sheet *a, const Sheet *b)
{
    bool same = a->columns->len == b->columns->len;
    for (guint i = 0; same && i < a->columns->len; i++) {
        same = strcmp(sheet_column(a, i)->title, sheet_column(b, i)->title) == 0;
    }
    return same;
}

static void follow_column(Table *table, const char *title)
{
    for (guint i = 0; i < table->sheet->columns->len; i++) {
        if (strcmp(sheet_column(table->sheet, i)->title, title) == 0) {
            table->column = (int)i;
        }
    }
}

void table_set_sheet(Table *table, Sheet *sheet)
{
    const SheetRow *row = table_row(table);
    g_autoptr(Sheet) old = table->sheet;
    table->sheet = sheet;
    bool is_reshaped = !has_same_columns(old, sheet);
    if (is_reshaped && old->columns->len) {
        follow_column(table, sheet_column(old, (size_t)table->column)->title);
    }
    measure_columns(table, is_reshaped);
    show_rows(table, row ? row->id : nullptr);
    table_move_sideways(table, 0);
}

void table_set_filter(Table *table, const char *filter)
{
    const SheetRow *row = table_row(table);
    g_free(table->filter);
    table->filter = filter && *filter ? g_strdup(filter) : nullptr;
    table->selected = table->top = 0;
    show_rows(table, row && !table->filter ? row->id : nullptr);
}

void table_move(Table *table, int rows)
{
    int64_t wanted = (int64_t)table->selected + rows;
    table->selected = (int)CLAMP(wanted, 0, MAX(table_count(table) - 1, 0));
}

void table_move_page(Table *table, int pages)
{
    table->top += pages * table->page;
    table_move(table, pages * table->page);
}

void table_move_sideways(Table *table, int columns)
{
    int last = MAX((int)table->sheet->columns->len - 1, 0);
    int frozen = MIN((int)table->sheet->frozen, last);
    table->column = CLAMP(table->column + columns, 0, last);
    if (!table->has_cursor && (columns < 0 || table->has_columns_beyond)) {
        table->left = CLAMP(MAX(table->left, frozen) + columns, frozen, last);
    }
    table->left = MIN(table->left, last);
}

bool table_click(Table *table, int x, int y)
{
    for (guint i = 0; i < table->places->len; i++) {
        Rect place = g_array_index(table->places, Rect, i);
        int row = table->top + y - place.y;
        if (place.width && x >= place.x - 2 && x < place.x + place.width && y >= place.y &&
            y < place.y + place.height && row < table_count(table)) {
            bool again = row == table->selected && (!table->has_cursor || table->column == (int)i);
            table->selected = row;
            table->column = (int)i;
            return again;
        }
    }
    return false;
}

void table_toggle_mark(Table *table)
{
    const SheetRow *row = table_row(table);
    if (row && !g_hash_table_remove(table->marks, row->id)) {
        g_hash_table_add(table->marks, g_strdup(row->id));
    }
}

void table_toggle_all_marks(Table *table)
{
    bool added = false;
    for (int i = 0; i < table_count(table); i++) {
        added |= g_hash_table_add(table->marks, g_strdup(shown_row(table, i)->id));
    }
    if (!added) {
        g_hash_table_remove_all(table->marks);
    }
}

guint table_count_marks(const Table *table)
{
    guint count = 0;
    for (int i = 0; g_hash_table_size(table->marks) && i < table_count(table); i++) {
        count += (guint)g_hash_table_contains(table->marks, shown_row(table, i)->id);
    }
    return count;
}

GPtrArray *table_chosen(const Table *table)
{
    GPtrArray *chosen = g_ptr_array_new();
    for (int i = 0; i < table_count(table); i++) {
        if (g_hash_table_contains(table->marks, shown_row(table, i)->id)) {
            g_ptr_array_add(chosen, (void *)shown_row(table, i));
        }
    }
    if (!chosen->len && table_row(table)) {
        g_ptr_array_add(chosen, (void *)table_row(table));
    }
    return chosen;
}
