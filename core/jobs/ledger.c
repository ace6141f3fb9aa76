#include "core/jobs/ledger.h"

#include "core/jobs/job_files.h"
#include "core/jobs/progress.h"
#include "core/jobs/staging.h"
#include "core/store/apply.h"
#include "db/sql.h"

enum { RUN_JOB, RUN_ENTITY, RUN_FILE, RUN_DIGEST, RUN_REWIND_TO };

static bool rewind_job(Db *db, const Job *job, Instant to, GError **error)
{
    Progress progress;
    if (!progress_read(db, job, &progress, error)) {
        return false;
    }
    progress.loaded_to = MIN(progress.loaded_to, to);
    progress.read_to = INSTANT_NONE;
    return progress_write(db, job, &progress, error);
}

bool jobs_note_undone(Warehouse *warehouse, int64_t run_no, bool named, GError **error)
{
    Db *db = warehouse->db;
    g_autoptr(Batch) rows = db_select(db, "sssst",
                                      "DELETE FROM sk_job_runs WHERE run_no = $1 "
                                      "RETURNING job, entity, file, digest, rewind_to",
                                      DB_ARGS(value_integer(run_no)), error);
    if (!rows || !rows->count) {
        return rows != nullptr;
    }
    const Value *run = rows->values;
    const Job *job = model_job(warehouse->model, run[RUN_JOB].text, nullptr);
    if (!job || strcmp(job->entity->name, run[RUN_ENTITY].text) != 0) {
        return true;
    }
    if (run[RUN_FILE].text) {
        FileEntry entry = {.state = named ? SLICE_SKIPPED : SLICE_PENDING,
                           .digest = run[RUN_DIGEST].text,
                           .run_no = named ? run_no : 0};
        return job_files_store(db, job, run[RUN_FILE].text, &entry, error);
    }
    return rewind_job(db, job, value_instant(&run[RUN_REWIND_TO]), error) &&
           (!named || !job->source ||
            apply_job_enabled(warehouse, run[RUN_JOB].text, false, error));
}

char *jobs_undo_effect(const Model *model, const char *job_name)
{
    const Job *job = job_name ? model_job(model, job_name, nullptr) : nullptr;
    if (!job || !job->source) {
        return nullptr;
    }
    return job->files
               ? g_strdup_printf("%s passes over that file until its content changes", job->name)
               : g_strdup_printf("%s is rewound, and stays disabled until you enable it",
                                 job->name);
}

bool jobs_rewind_entity(Warehouse *warehouse, const Entity *entity, GError **error)
{
    Db *db = warehouse->db;
    return sql_run(db, error, "DELETE FROM sk_job_progress WHERE entity = %Q", entity->name) &&
           sql_run(db, error, "DELETE FROM sk_job_runs WHERE entity = %Q", entity->name) &&
           sql_run(
               db, error,
               "UPDATE sk_job_files SET state = %Q, run_no = 0 WHERE entity = %Q AND state <> %Q",
               slice_state_name(SLICE_PENDING), entity->name, slice_state_name(SLICE_SKIPPED));
}

bool jobs_forget_member(Warehouse *warehouse, const Entity *entity, const Value *key,
                        GError **error)
{
    return staging_forget_member(warehouse, entity, key, error);
}

bool jobs_forget_job(Warehouse *warehouse, const char *job, GError **error)
{
    static const char *const statements[] = {
        "DELETE FROM sk_job_files WHERE job = $1",
        "DELETE FROM sk_job_progress WHERE job = $1",
        "DELETE FROM sk_job_runs WHERE job = $1",
        "DELETE FROM sk_duties WHERE name = $1",
        "UPDATE sk_runs SET job = NULL WHERE job = $1",
    };
    bool ok = staging_forget_job(warehouse->db, job, error);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(statements); i++) {
        ok = db_run(warehouse->db, statements[i], DB_ARGS(value_text(job)), error);
    }
    return ok;
}
