/* The operator's switches: enabling a job, and skipping a file. */
#include "core/jobs/duty.h"
#include "core/jobs/job_files.h"
#include "core/jobs/runner.h"
#include "core/store/apply.h"

typedef struct {
    const char *job, *file;
    bool enabled;
} Switch;

static bool set_enabled(Warehouse *warehouse, void *context, GError **error)
{
    const Switch *request = context;
    g_autoptr(Model) model = model_ref(warehouse->model);
    const Job *job = model_job(model, request->job, error);
    return job && apply_job_enabled(warehouse, job->name, request->enabled, error);
}

bool job_set_enabled(Warehouse *warehouse, const char *job, bool enabled, GError **error)
{
    return warehouse_change(warehouse, nullptr, set_enabled, &(Switch){job, .enabled = enabled},
                            error);
}

static const JobFile *find_file(const JobFiles *files, const char *name)
{
    g_autofree char *path = g_canonicalize_filename(name, nullptr);
    const JobFile *found = nullptr;
    for (guint i = 0; i < files->all->len; i++) {
        const JobFile *file = files->all->pdata[i];
        if (file->is_present &&
            (strcmp(file->name, name) == 0 || (!found && strcmp(file->path, path) == 0))) {
            found = file;
        }
    }
    return found;
}

/* The job's failure is over once the file that caused it is skipped. */
static bool forgive_run(Db *db, const Job *job, int64_t run_no, GError **error)
{
    g_auto(DutyState) state = {};
    if (!duty_state_read(db, job->name, &state, error)) {
        return false;
    }
    if (state.failed_run == run_no) {
        duty_state_forgive(&state);
    }
    return duty_state_write(db, job->name, &state, error);
}

static bool skip_file(Warehouse *warehouse, void *context, GError **error)
{
    const Switch *request = context;
    const Job *job = model_job(warehouse->model, request->job, error);
    if (!job || (!job->files && !FAIL(error, "the job %s reads no files", job->name))) {
        return false;
    }
    g_auto(JobReader) reader = {};
    g_autoptr(JobFiles) files = job_reader_open(&reader, warehouse, warehouse->model, job, error)
                                    ? job_files_read(&reader, LOOK_FOLDERS, error)
                                    : nullptr;
    if (!files) {
        return false;
    }
    const JobFile *file = find_file(files, request->file);
    if (!file) {
        return FAIL(error, "the job %s has no file %s: it reads %s in %s", job->name, request->file,
                    job->files, job->source->location);
    }
    g_autofree char *digest = file_digest(file->path, error);
    FileEntry entry = {SLICE_SKIPPED, digest, nullptr, file->entry.run_no};
    return digest && job_files_store(warehouse->db, job, file->name, &entry, error) &&
           forgive_run(warehouse->db, job, entry.run_no, error);
}

bool job_skip_file(Warehouse *warehouse, const char *job, const char *file, GError **error)
{
    return warehouse_change(warehouse, nullptr, skip_file, &(Switch){job, .file = file}, error);
}
