#include "core/jobs/alarm.h"

#include "core/jobs/duty.h"
#include "core/jobs/pass.h"
#include "core/jobs/slice_grid.h"
#include "db/cancel.h"
#include "db/sql.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int COMMAND_SECONDS = 60;
constexpr int POLL_MICROSECONDS = 5000;
constexpr int MOST_MESSAGE_CHARACTERS = 4000;

static bool select_time(Db *db, const char *sql, const Job *job, Instant *time, GError **error)
{
    g_autoptr(Batch) rows = db_select(db, "t", sql, DB_ARGS(value_text(job->name)), error);
    *time = rows && rows->count ? value_instant(rows->values) : INSTANT_NONE;
    return rows != nullptr;
}

bool job_freshness(Warehouse *warehouse, const Job *job, Freshness *freshness, GError **error)
{
    *freshness = (Freshness){};
    if (!select_time(
            warehouse->db,
            "SELECT h.end_tsp FROM sk_runs r JOIN mapping_histories h ON h.run_no = r.run_no "
            "WHERE r.job = $1 AND h.status = 'done' ORDER BY r.run_no DESC LIMIT 1",
            job, &freshness->done_at, error)) {
        return false;
    }
    freshness->since = freshness->done_at;
    if (freshness->since == INSTANT_NONE &&
        !select_time(warehouse->db,
                     "SELECT created_at FROM sk_model WHERE section = 'jobs' AND name = $1", job,
                     &freshness->since, error)) {
        return false;
    }
    freshness->is_overdue = job->enabled && job->expect_every.count &&
                            freshness->since != INSTANT_NONE &&
                            duration_add(job->expect_every, 1, freshness->since,
                                         warehouse->model->zone) <= instant_now();
    return true;
}

char *job_overdue_text(const Model *model, const Job *job, const Freshness *freshness)
{
    const Doc *definition = doc_get(doc_get(model->doc, "jobs"), job->name);
    g_autofree char *since = grid_time_text(model, freshness->since);
    return g_strdup_printf("overdue: a run is expected every %s, and none is done since %s",
                           doc_get_text(definition, "expect_every"), since);
}

/* In a group of its own, so that all that it starts can be ended with it. */
static void lead_group([[maybe_unused]] void *context)
{
    setpgid(0, 0);
}

static bool run_command(const char *command, GStrv environment, GError **error)
{
    GPid child = 0;
    if (!g_spawn_async_with_fds(
            nullptr, (char *[]){(char *)"/bin/sh", (char *)"-c", (char *)command, nullptr},
            environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_STDIN_FROM_DEV_NULL, lead_group,
            nullptr, &child, -1, STDERR_FILENO, -1, error)) {
        return false;
    }
    Instant deadline = g_get_monotonic_time() + COMMAND_SECONDS * INSTANT_SECOND;
    int status = 0;
    while (waitpid(child, &status, WNOHANG) == 0) {
        /* On a request to stop, it has a last second. */
        Instant now = g_get_monotonic_time();
        deadline = cancel_requested() ? MIN(deadline, now + INSTANT_SECOND) : deadline;
        if (now > deadline) {
            kill(-child, SIGKILL);
            waitpid(child, &status, 0);
            return FAIL(error, "it was ended; it has at most %d seconds", COMMAND_SECONDS);
        }
        g_usleep(POLL_MICROSECONDS);
    }
    return g_spawn_check_wait_status(status, error);
}

void alarm_raise(const Warehouse *warehouse, const JobsRequest *request, const Job *job,
                 const char *event, int64_t run_no, const char *message)
{
    if (!job->on_failure) {
        return;
    }
    g_autofree char *run = run_no ? sql_format("%d", run_no) : g_strdup("");
    g_autofree char *valid = g_utf8_make_valid(message, -1);
    g_autofree char *cut =
        g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), MOST_MESSAGE_CHARACTERS));
    const char *const details[][2] = {
        {"STARKEEP_EVENT", event},
        {"STARKEEP_JOB", job->name},
        {"STARKEEP_ENTITY", job->entity->name},
        {"STARKEEP_RUN_NO", run},
        {"STARKEEP_MESSAGE", cut},
        {"STARKEEP_WAREHOUSE", db_label(warehouse->db)},
    };
    g_auto(GStrv) environment = g_get_environ();
    for (size_t i = 0; i < G_N_ELEMENTS(details); i++) {
        environment = g_environ_setenv(environment, details[i][0], details[i][1], TRUE);
    }
    g_autoptr(GError) error = nullptr;
    if (!run_command(job->on_failure, environment, &error)) {
        jobs_note(request, job->name, false, "its on_failure command failed: %s", error->message);
    }
}

/* Of several processes, only one finds that the alarm is new. */
static bool claim_alarm(Warehouse *warehouse, const Job *job, Instant since, bool *is_new,
                        GError **error)
{
    g_auto(DutyState) seen = {}, state = {};
    *is_new = false;
    if (!duty_state_read(warehouse->db, job->name, &seen, error)) {
        return false;
    }
    if (seen.alarmed_for == since) {
        return true;
    }
    if (!warehouse_lock(warehouse, job->entity->name, error)) {
        return false;
    }
    bool ok = duty_state_read(warehouse->db, job->name, &state, error);
    *is_new = ok && state.alarmed_for != since;
    state.alarmed_for = since;
    ok = ok && duty_state_write(warehouse->db, job->name, &state, error);
    warehouse_unlock(warehouse);
    return ok;
}

bool alarm_if_overdue(Warehouse *warehouse, const JobsRequest *request, const Job *job,
                      GError **error)
{
    g_autoptr(Model) model = model_ref(warehouse->model);
    Freshness freshness = {};
    bool is_new = false;
    if ((job->expect_every.count && !job_freshness(warehouse, job, &freshness, error)) ||
        (freshness.is_overdue && !request->dry_run &&
         !claim_alarm(warehouse, job, freshness.since, &is_new, error))) {
        return false;
    }
    if (freshness.is_overdue && (is_new || !request->repeats)) {
        g_autofree char *text = job_overdue_text(model, job, &freshness);
        jobs_note(request, job->name, true, "%s", text);
        if (is_new) {
            alarm_raise(warehouse, request, job, "overdue", 0, text);
        }
    }
    return true;
}
