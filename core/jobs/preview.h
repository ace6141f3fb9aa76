/* What a job would load next. It reads the source, and changes nothing. */
#pragma once

#include "core/input/input.h"
#include "core/jobs/slices.h"

typedef struct {
    /* Of JobSlice: the first pending ones. Those of a query have `rows` counted. */
    GArray *slices;
    Input *rows; /* the first rows of the file or the loading view; nullptr where there is none */
} JobPreview;

/* `job` is one of `model`'s, which need not be the stored model. */
JobPreview *job_preview(Warehouse *warehouse, const Model *model, const Job *job,
                        size_t most_slices, int64_t most_rows, GError **error);
void job_preview_free(JobPreview *preview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobPreview, job_preview_free)
