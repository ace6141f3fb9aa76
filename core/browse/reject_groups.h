/* An entity's open rejects, grouped by what is wrong with them. */
#pragma once

#include "core/browse/excerpt.h"
#include "core/warehouse.h"

typedef struct {
    /* What their reasons share; where they differ, the values and numbers in them are left out. */
    char *reason;
    char *kind;  /* the same for as long as the group exists */
    GArray *ids; /* of int64_t, rising */
    int64_t newest_run;
} RejectGroup;

/* Of RejectGroup, the largest first. */
GPtrArray *reject_groups_read(Warehouse *warehouse, const Entity *entity, GError **error);
/* The open rejects of one kind, as rows for rejects_decode. */
Batch *reject_groups_rows(Warehouse *warehouse, const char *entity, const char *kind,
                          Excerpt *excerpt, GError **error);
/* The same for one reject; there is no row once it isn't open. */
Batch *reject_groups_one(Warehouse *warehouse, const char *entity, int64_t id, GError **error);
