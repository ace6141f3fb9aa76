/* The view that most screens are: a table that is read in the background, with a panel about the
 * selected row. Such a screen is a ListClass. */
#pragma once

#include "tui/console/subject.h"
#include "tui/console/tasks.h"
#include "tui/widgets/table.h"

typedef struct {
    /* On a task's thread, inside a read transaction. nullptr: the view calls list_show itself. */
    bool (*read)(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error);
    bool is_slow; /* it is read on TASK_LONG */
    /* It is read again after a change, and with these also as runs move on, or each minute. */
    bool follows_live, follows_clock;
    const Binding *bindings; /* may be nullptr */

    /* These may be nullptr. */
    /* Fills the panel under the table, and returns its title. */
    const char *(*describe)(const Sheet *sheet, const SheetRow *row, Prose *panel);
    /* Draws a picture above the table, and takes its room off `area`. */
    void (*illustrate)(View *view, Canvas *canvas, Rect *area);
    void (*moved)(View *view);   /* the selection has */
    void (*refresh)(View *view); /* in place of `read` */
    void (*clear)(View *view);
} ListClass;

typedef struct {
    View view;
    const ListClass *class;
    Subject subject;
    Table *table;
    char *wanted_id; /* the row to select when the first sheet comes; may be set after list_new */
    bool has_sheet, is_stale;
    int64_t epoch, minute; /* the App's and the clock's, when it was last read */
    int panel_height;      /* only grows, so that the table doesn't shake as the selection moves */

    /* Of a list that is too long to be read whole. Its reader applies the filter. */
    size_t skip;
    char *filter;
    int leap; /* rows to move by when the next sheet comes */
} ListView;

/* Copies `subject`, which may be nullptr. */
View *list_new(const ListClass *class, const char *title, const Subject *subject);
/* For a view of `size` bytes that starts with a ListView. */
void *list_new_sized(const ListClass *class, size_t size, const char *title,
                     const Subject *subject);
/* Takes over the sheet. */
void list_show(View *view, Sheet *sheet);
void list_reload(View *view);

static inline Table *list_table(View *view)
{
    return ((ListView *)view)->table;
}

static inline const Subject *list_subject(View *view)
{
    return &((ListView *)view)->subject;
}

/* The selected row's item; nullptr if there are no rows. */
const void *list_item(View *view);

/* For bindings. Moving, filtering and viewing are there without being named. */
const char *list_needs_row(View *view);
Outcome list_mark(View *view);
Outcome list_mark_all(View *view);
Outcome list_view_row(View *view);
/* Whether the warehouse may have changed since this was last asked. */
bool list_is_behind(View *view);
