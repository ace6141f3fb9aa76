/* What a listing shows, as a described query: it can be streamed whole, or paged by its id. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    DbTable table;     /* the first column is an integer id */
    const char *where; /* SQL, never nullptr; further parameters are numbered after `args` */
    DbArgs args;
    const char *order; /* SQL: the order in which listing_stream gives the rows */
    /* For showing its times; nullptr where they are local already, as a calendar's are. */
    const Model *zoned_by;

    Model *model;
    Arena arena;
} Listing;

typedef enum { ROWS_CURRENT, ROWS_AS_OF, ROWS_ALL } RowsScope;

typedef struct {
    RowsScope scope;   /* only ROWS_ALL has rows 0 and -99 */
    Instant as_of;     /* ROWS_AS_OF */
    const char *where; /* the operator's SQL expression, or nullptr */
} RowsFilter;

/* An entity's rows, with the columns of its Layout. */
Listing *listing_rows(Warehouse *warehouse, const char *entity, const RowsFilter *filter,
                      GError **error);
/* The versions of the member with these key values, under every source id, oldest first. */
Listing *listing_history(Warehouse *warehouse, const char *entity, const Value *key,
                         GError **error);

/* The columns of mapping_histories. */
enum {
    RUNS_RUN_NO,
    RUNS_MAPPING,
    RUNS_START,
    RUNS_END,
    RUNS_STATUS,
    RUNS_ENTITY,
    RUNS_SLICE_START,
    RUNS_SLICE_END,
    RUNS_READ,
    RUNS_REJECTED,
    RUNS_INSERTED,
    RUNS_CLOSED,
    RUNS_UPDATED,
    RUNS_MESSAGE,
    RUNS_WIDTH,
};

/* The mapping history, oldest first; with `entity`, only its runs. */
Listing *listing_runs(Warehouse *warehouse, const char *entity);
/* An entity's open rejects as they are stored, for rejects_decode. */
Listing *listing_rejects(Warehouse *warehouse, const char *entity, GError **error);

void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

bool listing_stream(const Listing *listing, Db *db, DbSink sink, GError **error);
bool listing_count(const Listing *listing, Db *db, int64_t *count, GError **error);
