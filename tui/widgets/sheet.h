/* What a table shows: columns, and rows of text. Any thread may build one. */
#pragma once

#include "core/browse/excerpt.h"
#include "core/model/model.h"
#include "db/arena.h"
#include "tui/widgets/prose.h"

#include <stdint.h>

typedef struct {
    const char *title;
    bool right; /* numbers */
    /* A picture in place of text, drawn from the row's item in `least` to `most` cells. */
    void (*paint)(Canvas *canvas, Rect area, const void *item);
    int least, most;
} SheetColumn;

typedef struct {
    const char *text; /* nullptr is NULL */
    Role role;
} SheetCell;

typedef struct {
    const char *id;   /* the same row has the same id after a refresh */
    const void *item; /* whatever the screen wants to know of it */
    SheetCell *cells;
} SheetRow;

typedef struct {
    GArray *columns, *rows;
    size_t frozen;       /* the first columns, which don't scroll sideways */
    const char *summary; /* beside the breadcrumbs; may be nullptr */
    const char *empty;   /* said where there are no rows; may be nullptr */
    Prose *lead;         /* above the rows */
    const void *data;    /* whatever the screen wants to know of the whole */
    Model *model;        /* that its items point into; may be nullptr */
    /* The rows that a list wants. A reader that leaves `total` at 0 gives all that there are. */
    Excerpt excerpt;

    Arena arena;
    GArray *kept;
    size_t filled; /* cells of the last row */
} Sheet;

Sheet *sheet_new(void);
void sheet_free(Sheet *sheet);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sheet, sheet_free)

/* Text that lives as long as the sheet. */
const char *sheet_format(Sheet *sheet, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Makes `owned` (or nullptr) live as long as the sheet, and returns it. */
void *sheet_keep(Sheet *sheet, void *owned, GDestroyNotify free_owned);
#define SHEET_KEEP(sheet, owned, free_owned) sheet_keep(sheet, owned, (GDestroyNotify)(free_owned))

void sheet_use_model(Sheet *sheet, Model *model);

/* All columns come before the first row. Titles are copied. */
void sheet_add_column(Sheet *sheet, SheetColumn column);
void sheet_add_columns(Sheet *sheet, const SheetColumn *columns, size_t count);

/* Starts a row. Its cells are then added from left to right; those left out are blank. */
void sheet_add_row(Sheet *sheet, const void *item, const char *id_format, ...) G_GNUC_PRINTF(3, 4);
/* Copies `text`. nullptr is shown as NULL. */
void sheet_add(Sheet *sheet, Role role, const char *text);
void sheet_addf(Sheet *sheet, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);

static inline const SheetColumn *sheet_column(const Sheet *sheet, size_t index)
{
    return &g_array_index(sheet->columns, SheetColumn, index);
}

static inline const SheetRow *sheet_row(const Sheet *sheet, size_t index)
{
    return &g_array_index(sheet->rows, SheetRow, index);
}
