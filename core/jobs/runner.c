#include "core/jobs/runner.h"

#include "core/jobs/alarm.h"
#include "core/jobs/duty.h"
#include "core/jobs/staging.h"
#include "core/jobs/turn.h"
#include "db/cancel.h"

static bool has_names(const JobsRequest *request)
{
    return request->names && request->names[0];
}

static bool check_request(const JobsRequest *request, GError **error)
{
    if (request->force && !has_names(request)) {
        return FAIL_AS(error, ERROR_USAGE, "--force needs the names of the jobs that it is for");
    }
    if (request->due && (request->from != INSTANT_NONE || request->until != INSTANT_NONE)) {
        return FAIL_AS(error, ERROR_USAGE, "--due can't be combined with --from or --until");
    }
    return request->until == INSTANT_NONE || request->from < request->until ||
           FAIL_AS(error, ERROR_USAGE, "--from must lie before --until");
}

static bool add_named(const Model *model, const char *name, GArray *duties, GError **error)
{
    Duty duty;
    if (!duty_find(model, name, &duty, error)) {
        return false;
    }
    if (duty.job && !duty.job->enabled) {
        return FAIL(error, "the job %s is disabled: switch it on with `enable %s`", duty.name,
                    duty.name);
    }
    for (guint i = 0; i < duties->len; i++) {
        if (g_array_index(duties, Duty, i).name == duty.name) {
            return true;
        }
    }
    g_array_append_val(duties, duty);
    return true;
}

static GArray *select_duties(const Model *model, const JobsRequest *request, GError **error)
{
    g_autoptr(GArray) duties = g_array_new(FALSE, FALSE, sizeof(Duty));
    for (size_t i = 0; has_names(request) && request->names[i]; i++) {
        if (!add_named(model, request->names[i], duties, error)) {
            return nullptr;
        }
    }
    /* Flows come first: a job that one has just run is no longer due by itself. */
    for (size_t i = 0; !has_names(request) && request->due && i < model->flow_count; i++) {
        Duty duty = duty_of_flow(model, &model->flows[i]);
        g_array_append_val(duties, duty);
    }
    for (size_t i = 0; !has_names(request) && i < model->job_count; i++) {
        Duty duty = duty_of_job(model, &model->jobs[i]);
        if (duty.job->enabled) {
            g_array_append_val(duties, duty);
        }
    }
    return g_steal_pointer(&duties);
}

static GArray *select_due(Db *db, const GArray *duties, GError **error)
{
    g_autoptr(GArray) due = g_array_new(FALSE, FALSE, sizeof(Duty));
    Instant now = instant_now();
    for (guint i = 0; i < duties->len; i++) {
        const Duty *duty = &g_array_index(duties, Duty, i);
        g_auto(DutyState) state = {};
        if (!duty_state_read(db, duty->name, &state, error)) {
            return nullptr;
        }
        if (duty_due_at(duty, &state, now) <= now) {
            g_array_append_vals(due, duty, 1);
        }
    }
    return g_steal_pointer(&due);
}

/* Leaves in `duties` those whose lock was taken. */
static bool run_duties(Warehouse *warehouse, const JobsRequest *request, GArray *duties, bool wait,
                       GError **error)
{
    for (guint i = 0; i < duties->len;) {
        const char *name = g_array_index(duties, Duty, i).name;
        int64_t step = 0;
        TurnEnd end = TURN_GOES_ON;
        while (end == TURN_GOES_ON) {
            end = turn_take(warehouse, request, name, wait, &step, error);
        }
        if (end == TURN_STOPPED) {
            return false;
        }
        if (end == TURN_BUSY) {
            i++;
        } else {
            g_array_remove_index(duties, i);
        }
    }
    return true;
}

static bool is_among(const GArray *duties, const char *job)
{
    for (guint i = 0; i < duties->len; i++) {
        const Duty *duty = &g_array_index(duties, Duty, i);
        for (int64_t step = 0; duty_job(duty, step); step++) {
            if (strcmp(duty_job(duty, step)->name, job) == 0) {
                return true;
            }
        }
    }
    return false;
}

/* What is called for by the passing of time, whether or not a job ran. */
static bool look_after_jobs(Warehouse *warehouse, const JobsRequest *request, const GArray *duties,
                            GError **error)
{
    g_autoptr(Model) model = model_ref(warehouse->model);
    const Job *end = model->jobs + model->job_count;
    bool ok = true;
    for (const Job *job = model->jobs; ok && job < end; job++) {
        ok = (has_names(request) && !is_among(duties, job->name)) ||
             (cancel_check(error) && alarm_if_overdue(warehouse, request, job, error));
    }
    for (const Job *job = model->jobs; ok && !request->dry_run && job < end; job++) {
        ok = staging_expire(warehouse, job, error);
        if (!ok) {
            g_prefix_error(error, "the old staging tables of %s can't be dropped: ", job->name);
        }
    }
    return ok;
}

bool jobs_run(Warehouse *warehouse, const JobsRequest *request, GError **error)
{
    if (!check_request(request, error) || !warehouse_refresh(warehouse, error)) {
        return false;
    }
    g_autoptr(Model) model = model_ref(warehouse->model);
    g_autoptr(GArray) duties = select_duties(model, request, error);
    if (!duties) {
        return false;
    }
    g_autoptr(GArray) left =
        request->due ? select_due(warehouse->db, duties, error) : g_array_copy(duties);
    if (!left) {
        return false;
    }
    duties_order(left);
    /* What is due and locked is most likely another agent's at this moment, so it comes last. */
    return (!request->due || run_duties(warehouse, request, left, false, error)) &&
           run_duties(warehouse, request, left, true, error) &&
           look_after_jobs(warehouse, request, duties, error);
}
