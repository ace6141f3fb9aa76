#include "core/jobs/preview.h"

#include "core/jobs/job_files.h"
#include "core/jobs/progress.h"
#include "core/jobs/slice_grid.h"
#include "core/jobs/slice_rows.h"
#include "core/jobs/source_view.h"

/* The rows are those of the first pending file, or else of the newest. */
static bool preview_files(const JobReader *reader, size_t most_slices, int64_t most_rows,
                          JobPreview *preview, GError **error)
{
    g_autoptr(JobFiles) files = job_files_read(reader, LOOK_FOLDERS, error);
    const JobFile *shown = nullptr;
    for (guint i = 0; files && i < files->all->len && preview->slices->len < most_slices; i++) {
        const JobFile *file = files->all->pdata[i];
        SliceState state = job_file_state(file);
        shown = file->is_present && !preview->slices->len ? file : shown;
        if (state == SLICE_PENDING || state == SLICE_FAILED) {
            JobSlice slice = {state, g_strdup(file->name), file->as_of, .end = file->as_of};
            g_array_append_val(preview->slices, slice);
        }
    }
    if (!shown) {
        return files != nullptr;
    }
    g_autoptr(Input) input = job_reader_open_file(reader, shown->path, error);
    preview->rows =
        input ? rows_copy(input, most_rows, job_reader_spill_folder(reader), error) : nullptr;
    return preview->rows != nullptr;
}

static bool count_slices(const JobReader *reader, size_t most, GArray *slices, GError **error)
{
    const Job *job = reader->job;
    Progress progress;
    if (!progress_read(reader->warehouse->db, job, &progress, error)) {
        return false;
    }
    SliceRange range = {MAX(job->slice.start, progress.loaded_to + 1), instant_now() + 1,
                        INSTANT_NONE, .only_counts = true};
    g_autoptr(SliceRows) rows = slice_rows_read(reader, &range, error);
    bool ok = rows != nullptr;
    while (ok && slices->len < most && slice_rows_next(rows) != INSTANT_NEVER) {
        int64_t number = grid_number(reader->model, job, slice_rows_next(rows));
        JobSlice slice = {.start = grid_bound(reader->model, job, number),
                          .end = grid_bound(reader->model, job, number + 1)};
        ok = slice_rows_skip(rows, slice.end, &slice.rows, error);
        g_array_append_val(slices, slice);
    }
    return ok;
}

static bool preview_query(const JobReader *reader, size_t most_slices, int64_t most_rows,
                          JobPreview *preview, GError **error)
{
    g_autoptr(SourceView) view = source_view_open_job(reader, false, error);
    preview->rows = view ? source_view_input(view, most_rows, error) : nullptr;
    return preview->rows && (!reader->job->slice.column ||
                             count_slices(reader, most_slices, preview->slices, error));
}

JobPreview *job_preview(Warehouse *warehouse, const Model *model, const Job *job,
                        size_t most_slices, int64_t most_rows, GError **error)
{
    g_autoptr(JobPreview) preview = g_new0(JobPreview, 1);
    preview->slices = job_slices_new();
    g_auto(JobReader) reader = {};
    bool ok = !job->source || (job_reader_open(&reader, warehouse, model, job, error) &&
                               (job->files ? preview_files : preview_query)(
                                   &reader, most_slices, most_rows, preview, error));
    return ok ? g_steal_pointer(&preview) : nullptr;
}

void job_preview_free(JobPreview *preview)
{
    if (preview) {
        g_array_unref(preview->slices);
        g_clear_pointer(&preview->rows, input_free);
        g_free(preview);
    }
}
