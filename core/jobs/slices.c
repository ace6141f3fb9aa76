#include "core/jobs/slices.h"

#include "core/jobs/job_files.h"
#include "core/jobs/progress.h"
#include "core/jobs/slice_grid.h"
#include "db/control.h"

#define RUN_KINDS "isiistts"
#define SELECT_RUNS                                                                      \
    "SELECT h.run_no, h.status, h.rows_read, h.rows_rejected, h.message, "               \
    "coalesce(h.slice_start, h.start_tsp), coalesce(h.slice_end, h.start_tsp), r.input " \
    "FROM sk_runs r JOIN mapping_histories h ON h.run_no = r.run_no "

/* The job's runs that still stand, and its newest if that isn't done and has yet to be made good.
 */
#define SHOWN_RUNS                                                                             \
    "(SELECT run_no FROM sk_job_runs WHERE job = $1 UNION ALL "                                \
    "SELECT run_no FROM mapping_histories WHERE status IN ('running', 'failed') AND run_no = " \
    "(SELECT max(run_no) FROM sk_runs WHERE job = $1))"

enum {
    ROW_RUN_NO,
    ROW_STATUS,
    ROW_READ,
    ROW_REJECTED_ROWS,
    ROW_MESSAGE,
    ROW_START,
    ROW_END,
    ROW_INPUT
};

const char *slice_state_name(SliceState state)
{
    static const char *const names[] = {
        [SLICE_PENDING] = "pending", [SLICE_RUNNING] = "running", [SLICE_DONE] = "done",
        [SLICE_REJECTS] = "rejects", [SLICE_FAILED] = "failed",   [SLICE_SKIPPED] = "skipped",
    };
    return names[state];
}

static void slice_clear(void *data)
{
    JobSlice *slice = data;
    g_free(slice->file);
    g_free(slice->message);
}

GArray *job_slices_new(void)
{
    GArray *slices = g_array_new(FALSE, FALSE, sizeof(JobSlice));
    g_array_set_clear_func(slices, slice_clear);
    return slices;
}

static bool has_status(const Value *run, RunStatus status)
{
    return strcmp(run[ROW_STATUS].text, run_status_name(status)) == 0;
}

static JobSlice slice_of_run(const Value *run)
{
    JobSlice slice = {.state = run[ROW_REJECTED_ROWS].integer ? SLICE_REJECTS : SLICE_DONE,
                      .start = run[ROW_START].integer,
                      .end = run[ROW_END].integer,
                      .run_no = run[ROW_RUN_NO].integer,
                      .rows = run[ROW_READ].integer,
                      .rejected = run[ROW_REJECTED_ROWS].integer,
                      .message = g_strdup(run[ROW_MESSAGE].text)};
    if (!has_status(run, RUN_DONE)) {
        slice.state = has_status(run, RUN_RUNNING) ? SLICE_RUNNING : SLICE_FAILED;
    }
    return slice;
}

/* Where a window of `most` starts, so that about half of it lies before `focus`. */
static size_t window_start(size_t count, size_t focus, size_t most)
{
    return count <= most ? 0 : MIN(focus - MIN(focus, most / 2), count - most);
}

static JobSlice slice_of_file(const JobFile *file, SliceState state, GHashTable *runs,
                              const Value *running)
{
    const Value *run =
        state == SLICE_PENDING ? nullptr : g_hash_table_lookup(runs, &file->entry.run_no);
    bool is_running = running && g_strcmp0(running[ROW_INPUT].text, file->path) == 0;
    run = is_running ? running : run;
    JobSlice slice = run ? slice_of_run(run) : (JobSlice){};
    slice.state = is_running || (run && state == SLICE_DONE) ? slice.state : state;
    slice.file = g_strdup(file->name);
    slice.start = slice.end = file->as_of;
    return slice;
}

static bool add_files(const JobReader *reader, JobsLook look, size_t most, GArray *slices,
                      GError **error)
{
    g_autoptr(JobFiles) files = job_files_read(reader, look, error);
    g_autoptr(Batch) rows =
        files ? db_select(reader->warehouse->db, RUN_KINDS,
                          SELECT_RUNS "WHERE r.job = $1 AND (h.status = 'running' OR r.run_no IN "
                                      "(SELECT run_no FROM sk_job_files WHERE job = $1))",
                          DB_ARGS(value_text(reader->job->name)), error)
              : nullptr;
    if (!rows) {
        return false;
    }
    g_autoptr(GHashTable) runs = g_hash_table_new(g_int64_hash, g_int64_equal);
    const Value *running = nullptr;
    for (size_t i = 0; i < rows->count; i++) {
        Value *run = batch_row(rows, i);
        g_hash_table_insert(runs, &run[ROW_RUN_NO].integer, run);
        running = has_status(run, RUN_RUNNING) ? run : running;
    }
    size_t count = files->all->len, focus = 0;
    while (focus < count && job_file_state(files->all->pdata[focus]) != SLICE_PENDING) {
        focus++;
    }
    for (size_t i = window_start(count, focus, most); i < count && slices->len < most; i++) {
        const JobFile *file = files->all->pdata[i];
        JobSlice slice = slice_of_file(file, job_file_state(file), runs, running);
        g_array_append_val(slices, slice);
    }
    return true;
}

/* Newest first. Of a slice's runs, only the last counts. */
static Batch *select_runs(Db *db, const Job *job, size_t most, GError **error)
{
    return db_select(
        db, RUN_KINDS,
        job->slice.column
            ? SELECT_RUNS "WHERE r.run_no IN (SELECT max(run_no) FROM mapping_histories "
                          "WHERE slice_start IS NOT NULL AND run_no IN " SHOWN_RUNS
                          " GROUP BY slice_start) ORDER BY h.slice_start DESC LIMIT $2"
            : SELECT_RUNS "WHERE r.run_no IN " SHOWN_RUNS " ORDER BY r.run_no DESC LIMIT $2",
        DB_ARGS(value_text(job->name), value_integer((int64_t)MIN(most, INT32_MAX))), error);
}

static bool add_runs(Warehouse *warehouse, const Job *job, size_t most, GArray *slices,
                     GError **error)
{
    const Model *model = warehouse->model;
    Progress progress;
    g_autoptr(Batch) runs = progress_read(warehouse->db, job, &progress, error)
                                ? select_runs(warehouse->db, job, most, error)
                                : nullptr;
    if (!runs) {
        return false;
    }
    int64_t next = 0, begun = 0;
    if (job->slice.column) {
        Instant shown_to = runs->count ? runs->values[ROW_END].integer - 1 : INSTANT_NONE;
        next = MAX(progress_first_pending(model, job, &progress),
                   grid_number(model, job, shown_to) + 1);
        begun = MAX(grid_number(model, job, instant_now()) + 1, next);
    }
    size_t first = window_start(runs->count + (size_t)(begun - next), runs->count, most);
    for (size_t i = first; i < runs->count; i++) {
        JobSlice slice = slice_of_run(batch_row(runs, runs->count - 1 - i));
        g_array_append_val(slices, slice);
    }
    for (; next < begun && slices->len < most; next++) {
        JobSlice slice = {.start = grid_bound(model, job, next),
                          .end = grid_bound(model, job, next + 1)};
        g_array_append_val(slices, slice);
    }
    return true;
}

GArray *job_slices(Warehouse *warehouse, const Job *job, JobsLook look, size_t most, GError **error)
{
    g_autoptr(GArray) slices = job_slices_new();
    g_auto(JobReader) reader = {};
    bool ok = job->files ? job_reader_open(&reader, warehouse, warehouse->model, job, error) &&
                               add_files(&reader, look, most, slices, error)
                         : add_runs(warehouse, job, most, slices, error);
    return ok ? g_steal_pointer(&slices) : nullptr;
}
