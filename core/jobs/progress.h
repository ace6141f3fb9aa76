/* How far a job has come. Callers that write hold the lock and the transaction. */
#pragma once

#include "core/warehouse.h"

/* A time that isn't known is INSTANT_NONE. */
typedef struct {
    Instant loaded_to;    /* the newest slice time loaded; without slices, the last run's start */
    Instant read_to;      /* up to here, a whole pass has found nothing more */
    Instant recheck_from; /* older slices were loaded again from here, and newer ones not since */
    Instant swept_at;     /* when all of the source's rows were last looked at */
    int64_t swept_rows;   /* and how many there were */
} Progress;

bool progress_read(Db *db, const Job *job, Progress *progress, GError **error);
bool progress_write(Db *db, const Job *job, const Progress *progress, GError **error);

/* What the job's progress and its ledger of files are about, besides its entity. Once that
 * changes, they no longer count. */
char *progress_origin(const Job *job);

/* Where a sliced job's next pass starts to read. */
Instant progress_lookback(const Model *model, const Job *job, const Progress *progress);
/* The number of the first slice that no pass has looked at. */
int64_t progress_first_pending(const Model *model, const Job *job, const Progress *progress);
