/* Which rows of an entity an operator is looking at, and in which order. */
#pragma once

#include "core/report/listing.h"
#include "core/store/layout.h"

/* Text that isn't set is nullptr. */
typedef struct {
    char *entity;
    RowsScope scope;
    Instant as_of;
    char *link;  /* SQL from core/browse/links.h */
    char *where; /* the operator's SQL */
    char *text;  /* to be found in a value, as `spell` writes it */
    void (*spell)(GString *out, const Value *value, Type type, const Model *zoned_by);
    char *sort; /* a column; without one, and among equals, the order is the natural key's */
    bool descending;
} BrowseQuery;

BrowseQuery browse_query_copy(const BrowseQuery *query);
void browse_query_clear(BrowseQuery *query);
/* Whether its rows can only be found by reading them all. */
bool browse_query_scans(const BrowseQuery *query);

/* A query, ready to be run. Use it within one read transaction. */
typedef struct {
    Db *db;
    const BrowseQuery *query;
    Layout *layout;
    Listing *listing; /* all of the query but `text` and the order */
    /* The columns of the natural order, which an index keeps, and their places in a row. */
    DbTable order;
    size_t *order_places;

    /* Hears how far a scan is, and may stop it. May be nullptr. */
    bool (*progress)(void *context, double fraction, GError **error);
    void *context;
} Browse;

Browse *browse_open(Warehouse *warehouse, const BrowseQuery *query, GError **error);
void browse_free(Browse *browse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Browse, browse_free)

/* The place in a row of the column with that name. */
bool browse_find_column(const Browse *browse, const char *name, size_t *place, GError **error);
