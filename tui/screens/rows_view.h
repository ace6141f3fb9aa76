/* What the row browser's paging shares with its actions. */
#pragma once

#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/rows.h"

/* A sheet's data. */
typedef struct {
    Shown shown;
    Page page;
} Window;

typedef struct {
    ListView list;
    BrowseQuery query;   /* as the operator wants it */
    BrowseQuery on_show; /* that of the sheet */
    GArray *picked;      /* for the sheet's query; nullptr where its pages are walked */
    char *typed_where;   /* kept also if it was refused, to be mended */
    int64_t first_id;
} RowsView;

static inline const Window *window_of(View *view)
{
    return list_table(view)->sheet->data;
}

/* Follows a change of `query`. */
Outcome rows_requery(RowsView *rows, bool keeps_place);
Outcome rows_jump(RowsView *rows, AnchorKind end);
bool rows_are_being_scanned(const View *view);

extern const Binding rows_bindings[];
