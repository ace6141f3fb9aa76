/* The mapping history as the console reads it: newest first, with what Starkeep knows beside it. */
#pragma once

#include "core/browse/excerpt.h"
#include "core/warehouse.h"
#include "db/control.h"

/* Text that isn't set is nullptr, and a time INSTANT_NONE. */
typedef struct {
    int64_t run_no;
    const char *mapping, *entity, *job, *input, *message;
    const char *call; /* of a `load`: its file and flags, as YAML */
    RunStatus status;
    Instant start, end, slice_start, slice_end;
    RunCounts counts;
    bool is_own; /* no other program recorded it */
} LoggedRun;

typedef struct {
    LoggedRun *runs;
    size_t count;
    Batch *rows;
} RunLog;

RunLog *run_log_newest(Db *db, Excerpt *excerpt, GError **error);
/* One run; fails if there is none of that number. */
RunLog *run_log_one(Db *db, int64_t run_no, GError **error);
/* Each entity's newest run that is done, if it has one. */
RunLog *run_log_last_loads(Db *db, GError **error);
/* Each mapping's newest run. */
RunLog *run_log_latest(Db *db, GError **error);
/* Runs that failed or were interrupted, and after which their mapping has done no better. */
RunLog *run_log_unmended(Db *db, GError **error);
void run_log_free(RunLog *log);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunLog, run_log_free)

/* Fills `rows` with what the entity's runs read for each of the last `days` days, today last. A
 * slice counts for the day on which it starts, and any other run for the day on which it ran. */
bool run_log_rows_per_day(Warehouse *warehouse, const Entity *entity, int64_t *rows, size_t days,
                          GError **error);
/* Each mapping's name and its two repositories. */
Batch *run_log_mappings(Db *db, GError **error);
