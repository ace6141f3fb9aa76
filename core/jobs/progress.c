#include "core/jobs/progress.h"

#include "core/jobs/slice_grid.h"

#include <inttypes.h>

char *progress_origin(const Job *job)
{
    return g_strdup_printf("%" PRId64 " %s", job->source ? job->source->id : 0,
                           job->slice.column ? job->slice.column : "");
}

bool progress_read(Db *db, const Job *job, Progress *progress, GError **error)
{
    g_autofree char *origin = progress_origin(job);
    g_autoptr(Batch) rows = db_select(
        db, "tttti",
        "SELECT loaded_to, read_to, recheck_from, swept_at, swept_rows FROM sk_job_progress "
        "WHERE job = $1 AND entity = $2 AND origin = $3",
        DB_ARGS(value_text(job->name), value_text(job->entity->name), value_text(origin)), error);
    const Value *row = rows && rows->count ? rows->values : (const Value[5]){};
    *progress = (Progress){value_instant(&row[0]), value_instant(&row[1]), value_instant(&row[2]),
                           value_instant(&row[3]), row[4].integer};
    return rows != nullptr;
}

bool progress_write(Db *db, const Job *job, const Progress *progress, GError **error)
{
    g_autofree char *origin = progress_origin(job);
    return db_run(db,
                  "INSERT INTO sk_job_progress VALUES ($1, $2, $3, $4, $5, $6, $7, $8) "
                  "ON CONFLICT (job) DO UPDATE SET entity = $2, origin = $3, loaded_to = $4, "
                  "read_to = $5, recheck_from = $6, swept_at = $7, swept_rows = $8",
                  DB_ARGS(value_text(job->name), value_text(job->entity->name), value_text(origin),
                          value_timestamp(progress->loaded_to), value_timestamp(progress->read_to),
                          value_timestamp(progress->recheck_from),
                          value_timestamp(progress->swept_at), value_integer(progress->swept_rows)),
                  error);
}

Instant progress_lookback(const Model *model, const Job *job, const Progress *progress)
{
    if (progress->loaded_to == INSTANT_NONE) {
        return job->slice.start;
    }
    Instant from = duration_add(job->slice.lookback, -1, progress->loaded_to, model->zone);
    if (progress->recheck_from != INSTANT_NONE) {
        from = MIN(from, progress->recheck_from);
    }
    return MAX(from, job->slice.start);
}

int64_t progress_first_pending(const Model *model, const Job *job, const Progress *progress)
{
    Instant seen = progress->read_to == INSTANT_NONE ? INSTANT_NONE : progress->read_to - 1;
    return grid_number(model, job, MAX(seen, progress->loaded_to)) + 1;
}
