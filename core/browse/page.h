/* A window onto a query's rows. No cursor stays open, and the size of the table doesn't matter:
 * without a filter or a sort, a page is found by walking the index of the natural key. */
#pragma once

#include "core/browse/query.h"

typedef enum { ANCHOR_START, ANCHOR_END, ANCHOR_ROW } AnchorKind;

typedef struct {
    AnchorKind kind;
    int64_t id; /* ANCHOR_ROW: a surrogate key. If there is no such row, it is the start. */
} Anchor;

typedef struct {
    Batch *rows;
    bool at_start, at_end;
    size_t anchor_row; /* the anchor's, or the nearest */
    size_t position;   /* page_of_picked: of the first row among all */
    /* page_walk gave up, because hardly any member has a row in the scope: use scan_pick. */
    bool needs_scan;
} Page;

/* These give about `reach` rows on either side of the anchor. */
bool page_walk(const Browse *browse, Anchor anchor, size_t reach, Page *page, GError **error);
bool page_of_picked(const Browse *browse, const GArray *picked, Anchor anchor, size_t reach,
                    Page *page, GError **error);
