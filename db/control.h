/* The control repository: mappings, their history and the counters. Callers hold the transaction.
 */
#pragma once

#include "db/db.h"

typedef enum {
    RUN_RUNNING,
    RUN_DONE,
    RUN_FAILED,
    RUN_CANCELLED,
    RUN_INTERRUPTED,
    RUN_UNDONE,
} RunStatus;

typedef struct {
    int64_t read, rejected, inserted, closed, updated;
} RunCounts;

const char *run_status_name(RunStatus status);

/* Raises the counter by one and gives its new value. */
bool control_next(Db *db, const char *counter, int64_t *value, GError **error);
bool control_counter(Db *db, const char *counter, int64_t *value, GError **error);

/* Adds the mapping, or changes its repositories. An unknown repository is refused. */
bool control_mapping_put(Db *db, const char *name, const char *from, const char *to,
                         GError **error);

/* Numbers a run of an existing mapping and records it as running. `entity` may be nullptr. */
bool control_run_begin(Db *db, const char *mapping, const char *entity, Instant slice_start,
                       Instant slice_end, int64_t *run_no, GError **error);
/* Refuses a run that isn't running. */
bool control_run_end(Db *db, int64_t run_no, RunStatus status, const RunCounts *counts,
                     const char *message, GError **error);
