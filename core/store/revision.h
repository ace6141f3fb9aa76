/* One change of the stored model: from the warehouse's model to a whole new one. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    const char *label;     /* names the new model in messages; may be nullptr */
    GPtrArray *changes;    /* gets a line for each change; may be nullptr */
    int64_t run_no;        /* the run on whose behalf columns are added, or 0 */
    bool may_drop_columns; /* and their data */
    bool dry_run;          /* only checks and describes */
} Revision;

/* Checks `doc`, refuses what would harm loaded data, creates and alters tables, stores the model
 * and refreshes `warehouse->model`. Inside the caller's lock and transaction, unless it is a dry
 * run. The tables of an entity that `doc` lacks are the caller's to remove. */
bool revision_apply(Warehouse *warehouse, const Doc *doc, const Revision *revision, GError **error);

/* The new model, with `on_change` written out for the columns that a time field feeds. */
Model *revision_settle_defaults(Warehouse *warehouse, const Doc *doc, const char *label,
                                GError **error);
