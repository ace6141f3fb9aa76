/* A job's slices or files, each with what became of it. */
#pragma once

#include "core/jobs/status.h"

typedef enum {
    SLICE_PENDING,
    SLICE_RUNNING,
    SLICE_DONE,
    SLICE_REJECTS, /* done, and rows were rejected */
    SLICE_FAILED,
    SLICE_SKIPPED,
} SliceState;

typedef struct {
    SliceState state;
    char *file;         /* its name within the source's folder; nullptr unless it is a file */
    Instant start, end; /* a file or a whole read has its as-of time, or INSTANT_NONE, in both */
    int64_t run_no;     /* its newest run, or 0 */
    int64_t rows, rejected;
    char *message; /* that run's notes, or why it failed; may be nullptr */
} JobSlice;

/* JobSlices, oldest first. Slices that had no rows are left out, and a job that reads its source
 * whole has one for each run. Of more than `most`, it gives those around the first pending one. */
GArray *job_slices(Warehouse *warehouse, const Job *job, JobsLook look, size_t most,
                   GError **error);

/* An empty list that frees its JobSlices' text. */
GArray *job_slices_new(void);
const char *slice_state_name(SliceState state);
