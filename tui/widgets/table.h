/* A sheet on the screen, with a selection, marks, a filter, and scrolling both ways. */
#pragma once

#include "tui/widgets/sheet.h"

#define TABLE_NO_MATCH "Nothing has “%s”. Esc shows everything."

typedef struct {
    Sheet *sheet;
    GArray *shown; /* of guint: the rows that pass the filter */
    int selected;  /* among those */
    int top;
    bool centres; /* the next drawing has the selected row in the middle */
    int page;     /* how many rows the last drawing had room for */

    bool is_still;   /* it is only looked at, so no selection is drawn */
    bool has_cursor; /* one column is selected too; else moving sideways only scrolls */
    int column;
    int left; /* the first column drawn after the frozen ones */

    char *filter;      /* or nullptr */
    GHashTable *marks; /* of row ids */

    GArray *needs;  /* of int: the cells that each column's text takes */
    GArray *places; /* of Rect: where each column's rows were drawn; empty where they weren't */
    bool has_columns_beyond;
} Table;

Table *table_new(void);
void table_free(Table *table);

/* Takes over the sheet. The selected row and the marks stay with their ids. */
void table_set_sheet(Table *table, Sheet *sheet);
/* Shows the rows that have this text in a cell, in any case. nullptr or empty shows all. */
void table_set_filter(Table *table, const char *filter);

int table_count(const Table *table);
/* The selected row; nullptr if there are none. */
const SheetRow *table_row(const Table *table);
/* Selects the row, and scrolls it to the middle unless it was selected already. An id that ends in
 * a line break picks the first row whose id starts with it. */
void table_bring_to_middle(Table *table, const char *id);
/* These stop at the ends. */
void table_move(Table *table, int rows);
void table_move_page(Table *table, int pages);
void table_move_sideways(Table *table, int columns);
/* Selects what was drawn there. True if that row was selected already. */
bool table_click(Table *table, int x, int y);

void table_toggle_mark(Table *table);
/* Marks every shown row, or none if all are marked. */
void table_toggle_all_marks(Table *table);
/* Of the shown rows. */
guint table_count_marks(const Table *table);
/* The shown SheetRows that are marked, or else the selected one. */
GPtrArray *table_chosen(const Table *table);

void table_draw(Table *table, Canvas *canvas, Rect area);
