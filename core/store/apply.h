/* Changing the stored model, and the tables with it. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    const char *label;  /* names the definitions in messages */
    const char *folder; /* relative paths start here; nullptr: the working folder */
    bool dry_run;
} ApplyOptions;

/* Replaces the definitions that `doc` names, all or nothing. Takes the lock and the transaction.
 * Adds a line for each change to `changes`, a list of owned strings, unless that is nullptr. */
bool apply_model(Warehouse *warehouse, const Doc *doc, const ApplyOptions *options,
                 GPtrArray *changes, GError **error);

/* A dimension with no key yet, and an optional text column for each field that has a name. System
 * columns that clash with them are moved away. */
Doc *apply_text_dimension(const char *name, const char *const *fields);

/* The rest work inside the caller's lock and transaction. They replace `warehouse->model`; after a
 * rollback, warehouse_refresh brings the old one back. */

/* Creates a dimension of text columns for a first load. `fields` and `key` are spelled as in the
 * header; `input` holds the settings to store, or is nullptr. */
bool apply_first_load(Warehouse *warehouse, const char *entity, const char *const *fields,
                      const char *const *key, const Doc *input, GError **error);
/* Adds an optional text column for each field, on behalf of a run. */
bool apply_new_columns(Warehouse *warehouse, const char *entity, const char *const *fields,
                       int64_t run_no, GError **error);
/* Removes the columns that a run added. */
bool apply_undo_new_columns(Warehouse *warehouse, const char *entity, int64_t run_no,
                            GError **error);
bool apply_job_enabled(Warehouse *warehouse, const char *job, bool enabled, GError **error);
