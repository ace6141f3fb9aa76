#include "core/browse/attention.h"

#include "core/browse/links.h"
#include "core/browse/pulse.h"
#include "core/browse/run_log.h"
#include "core/jobs/status.h"
#include "db/sql.h"

constexpr Instant CALENDAR_WARNING = 90 * INSTANT_DAY;

static void attention_clear(void *data)
{
    Attention *attention = data;
    g_free(attention->name);
    g_free(attention->message);
}

static void add(GArray *list, AttentionKind kind, const char *name, int64_t number, Instant time,
                const char *message)
{
    Attention attention = {kind, g_strdup(name), number, time, g_strdup(message)};
    g_array_append_val(list, attention);
}

/* A failure no longer matters once its job or its entity has been dropped. */
static bool add_failed_runs(Warehouse *warehouse, GArray *list, GError **error)
{
    g_autoptr(RunLog) log = run_log_unmended(warehouse->db, error);
    for (size_t i = 0; log && i < log->count; i++) {
        const LoggedRun *run = &log->runs[i];
        if (!run->job && (!run->is_own ||
                          (run->entity && model_entity(warehouse->model, run->entity, nullptr)))) {
            add(list, ATTENTION_FAILED_RUN, run->mapping, run->run_no, run->start, run->message);
        }
    }
    return log != nullptr;
}

/* A job knows best whether it has failed: one bad file may lie between good ones. */
static bool add_jobs(Warehouse *warehouse, GArray *list, GError **error)
{
    g_autoptr(JobsStatus) status = jobs_status(warehouse, LOOK_STORED, error);
    int64_t due = 0;
    for (guint i = 0; status && i < status->jobs->len; i++) {
        const JobStatus *job = &g_array_index(status->jobs, JobStatus, i);
        if (job->failure && job->state != JOB_DISABLED && job->state != JOB_RUNNING) {
            add(list, job->failed_run ? ATTENTION_FAILED_RUN : ATTENTION_FAILED_JOB, job->name,
                job->failed_run, job->failed_at, job->failure);
        }
        if (job->overdue) {
            add(list, ATTENTION_OVERDUE, job->name, 0, job->done_at, nullptr);
        }
        due += job->state == JOB_DUE;
    }
    if (due && !status->agents) {
        add(list, ATTENTION_NO_AGENT, "agent", due, INSTANT_NONE, nullptr);
    }
    return status != nullptr;
}

static bool add_calendar(Warehouse *warehouse, const Entity *calendar, GArray *list, GError **error)
{
    g_autofree char *sql =
        sql_format("SELECT %N FROM %N WHERE %N > 0 ORDER BY %N DESC LIMIT 1",
                   calendar->columns[calendar->key[0]].name, calendar->name,
                   calendar->system[SYSTEM_SURROGATE], calendar->system[SYSTEM_SURROGATE]);
    g_autoptr(Batch) last = db_select(warehouse->db, "d", sql, DB_NO_ARGS, error);
    if (last && (!last->count || last->values->integer < instant_now() + CALENDAR_WARNING)) {
        add(list, ATTENTION_CALENDAR, calendar->name, 0,
            last->count ? last->values->integer : INSTANT_NONE, nullptr);
    }
    return last != nullptr;
}

static bool add_entity(Warehouse *warehouse, const Entity *entity, GArray *list, GError **error)
{
    if (entity->kind == ENTITY_CALENDAR) {
        return add_calendar(warehouse, entity, list, error);
    }
    int64_t rejects = 0;
    int64_t not_arrived = 0;
    if (!pulse_open_rejects(warehouse, entity, &rejects, error) ||
        !links_count_not_arrived(warehouse, entity, &not_arrived, error)) {
        return false;
    }
    if (rejects) {
        add(list, ATTENTION_REJECTS, entity->name, rejects, INSTANT_NONE, nullptr);
    }
    if (not_arrived) {
        add(list, ATTENTION_NOT_ARRIVED, entity->name, not_arrived, INSTANT_NONE, nullptr);
    }
    return true;
}

static int more_urgent_first(const void *a, const void *b)
{
    return (int)((const Attention *)a)->kind - (int)((const Attention *)b)->kind;
}

GArray *attention_read(Warehouse *warehouse, GError **error)
{
    g_autoptr(GArray) list = g_array_new(false, false, sizeof(Attention));
    g_array_set_clear_func(list, attention_clear);
    bool ok = add_failed_runs(warehouse, list, error) && add_jobs(warehouse, list, error);
    for (size_t i = 0; ok && i < warehouse->model->entity_count; i++) {
        ok = add_entity(warehouse, &warehouse->model->entities[i], list, error);
    }
    g_array_sort(list, more_urgent_first);
    return ok ? g_steal_pointer(&list) : nullptr;
}
