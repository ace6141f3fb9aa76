/* Whether a duty is due is decided, and its outcome stored, under the lock of the job that runs. So
 * no two processes take one turn, and the turn of a process that dies is still due. */
#include "core/jobs/turn.h"

#include "core/jobs/alarm.h"
#include "core/jobs/duty.h"
#include "core/jobs/pass.h"
#include "core/jobs/slice_grid.h"
#include "core/load/recycle.h"
#include "db/cancel.h"

#include <inttypes.h>

typedef struct {
    Warehouse *warehouse;
    const JobsRequest *request;
    Model *model;
    Duty duty;
    DutyState state;
    int64_t step;
    const Job *job; /* nullptr where there is nothing to do */
    Instant started;

    Pass pass;
    bool failed_for_good;
} Turn;

static void turn_clear(Turn *turn)
{
    pass_clear(&turn->pass);
    duty_state_clear(&turn->state);
    g_clear_pointer(&turn->model, model_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Turn, turn_clear)

static bool is_under_way(const DutyState *state)
{
    return state->step > 0 && state->retry_at == INSTANT_NONE;
}

/* Finds the job whose turn it is, under today's model. */
static bool choose(Turn *turn, const char *name, int64_t step, GError **error)
{
    turn_clear(turn);
    turn->model = model_ref(turn->warehouse->model);
    turn->started = instant_now();
    turn->job = nullptr;
    Duty *duty = &turn->duty;
    DutyState *state = &turn->state;
    if (!duty_find(turn->model, name, duty, nullptr)) {
        return true;
    }
    if (!duty_state_read(turn->warehouse->db, name, state, error)) {
        return false;
    }
    if (turn->request->due && !(turn->request->dry_run && step > 0)) {
        if (duty_due_at(duty, state, turn->started) > turn->started) {
            return true;
        }
        bool starts_anew =
            !is_under_way(state) && duty_scheduled_at(duty, state, turn->started) <= turn->started;
        step = starts_anew || !duty_job(duty, state->step) ? 0 : state->step;
    }
    turn->step = step;
    turn->job = duty_job(duty, step);
    return true;
}

/* On success the lock is held, unless there is no job. */
static bool choose_and_lock(Turn *turn, const char *name, bool wait, int64_t step, GError **error)
{
    Warehouse *warehouse = turn->warehouse;
    bool ok = choose(turn, name, step, error);
    while (ok && turn->job) {
        g_autoptr(Model) model = model_ref(turn->model);
        const Job *job = turn->job;
        const char *scope =
            recycle_follows_elsewhere(model, job->entity) ? nullptr : job->entity->name;
        if (!(wait ? warehouse_lock : warehouse_try_lock)(warehouse, scope, error)) {
            return false;
        }
        ok = choose(turn, name, step, error);
        if (ok && turn->job == job) {
            break;
        }
        warehouse_unlock(warehouse);
    }
    return ok;
}

static void note_failure(const Turn *turn, DutyState *state)
{
    duty_state_forgive(state);
    state->failure = g_utf8_make_valid(turn->pass.failure->message, -1);
    state->failed_job = g_strdup(turn->job->name);
    state->failed_at = instant_now();
    state->failed_run = turn->pass.failed_run;
    /* A quoted row would outlive `erase` here. */
    char *quotation = strstr(state->failure, RUN_QUOTATION);
    if (quotation) {
        *quotation = '\0';
    }
}

static void end_round(DutyState *state)
{
    state->step = 0;
    state->failures = 0;
    state->retry_at = INSTANT_NONE;
}

static Instant retry_time(const Turn *turn)
{
    return duration_add(turn->job->retry_after, 1, instant_now(), turn->model->zone);
}

/* A run that stops early by request leaves the schedule alone. */
static void note_success(const Turn *turn, const Duty *duty, DutyState *state)
{
    duty_state_forgive(state);
    if (!turn->request->due && turn->request->until != INSTANT_NONE) {
        return;
    }
    end_round(state);
    if (!turn->request->due || duty != &turn->duty) {
        state->served_at = duty_serve(duty, state, turn->started);
    }
    if (turn->pass.waits && duty->job && turn->request->due) {
        state->retry_at = MAX(retry_time(turn), instant_now() + INSTANT_MINUTE);
    }
}

static void plan_retry(Turn *turn)
{
    DutyState *state = &turn->state;
    turn->failed_for_good = ++state->failures > turn->job->retries;
    if (turn->failed_for_good) {
        end_round(state);
        return;
    }
    state->step = turn->step;
    state->retry_at = retry_time(turn);
    g_autofree char *time = grid_time_text(turn->model, state->retry_at);
    jobs_note(turn->request, turn->duty.name, false, "retry %" PRId64 " of %d at %s",
              state->failures, turn->job->retries, time);
}

static void advance_duty(Turn *turn, bool is_cancelled)
{
    DutyState *state = &turn->state;
    const Duty *duty = &turn->duty;
    bool due = turn->request->due;
    if (due && turn->step == 0 && duty_scheduled_at(duty, state, turn->started) <= turn->started) {
        state->served_at = duty_serve(duty, state, turn->started);
    }
    if (is_cancelled) {
        end_round(state);
    } else if (turn->pass.failure) {
        note_failure(turn, state);
        turn->failed_for_good = true;
        if (due) {
            plan_retry(turn);
        }
    } else if (!duty_job(duty, turn->step + 1)) {
        note_success(turn, duty, state);
    } else if (due) {
        state->step = turn->step + 1;
        state->retry_at = INSTANT_NONE;
    }
}

/* Within a flow, the job has its own state too. */
static bool advance_job(const Turn *turn, GError **error)
{
    Db *db = turn->warehouse->db;
    const Duty duty = duty_of_job(turn->model, turn->job);
    g_auto(DutyState) state = {};
    if (!duty_state_read(db, duty.name, &state, error)) {
        return false;
    }
    if (turn->pass.failure) {
        note_failure(turn, &state);
    } else {
        note_success(turn, &duty, &state);
    }
    return duty_state_write(db, duty.name, &state, error);
}

static bool is_stopping(const JobsRequest *request)
{
    const JobsListener *listener = &request->listener;
    return !request->due || !listener->stopping || listener->stopping(listener->context);
}

/* A cancelled turn counts as taken, unless the process is ending: then it is still due. */
static bool record(Turn *turn, bool is_cancelled, GError **error)
{
    if (is_cancelled) {
        if (is_stopping(turn->request)) {
            return FAIL_AS(error, ERROR_CANCELLED, "cancelled");
        }
        cancel_reset();
        if (is_stopping(turn->request)) {
            cancel_request();
        }
    }
    if (turn->request->dry_run) {
        return true;
    }
    Db *db = turn->warehouse->db;
    advance_duty(turn, is_cancelled);
    bool has_own_state = turn->duty.flow && turn->job->enabled && !is_cancelled;
    return db_begin(db, error) &&
           db_finish(db,
                     duty_state_write(db, turn->duty.name, &turn->state, error) &&
                         (!has_own_state || advance_job(turn, error)),
                     error);
}

TurnEnd turn_take(Warehouse *warehouse, const JobsRequest *request, const char *name, bool wait,
                  int64_t *step, GError **error)
{
    g_auto(Turn) turn = {warehouse, request, .pass.request = request};
    GError *refusal = nullptr;
    if (!choose_and_lock(&turn, name, wait, *step, &refusal)) {
        bool is_busy = error_is(refusal, ERROR_BUSY);
        g_propagate_error(is_busy ? nullptr : error, refusal);
        return is_busy ? TURN_BUSY : TURN_STOPPED;
    }
    const Job *job = turn.job;
    if (!job) {
        return TURN_ENDED;
    }
    if (job->enabled) {
        pass_run(&turn.pass, warehouse, job);
    }
    const GError *failure = turn.pass.failure;
    bool is_cancelled = error_is(failure, ERROR_CANCELLED) || cancel_requested();
    bool ok = record(&turn, is_cancelled, error);
    warehouse_unlock(warehouse);

    if (!turn.pass.runs && !turn.pass.waits && !is_cancelled && !request->repeats) {
        jobs_note(request, job->name, false, "%s",
                  job->enabled ? "nothing is pending" : "it is disabled, and is passed over");
    }
    if (turn.failed_for_good) {
        alarm_raise(warehouse, request, job, "failed", turn.pass.failed_run, failure->message);
    }
    *step = turn.step + 1;
    const Job *next = duty_job(&turn.duty, *step);
    if (failure && next) {
        jobs_note(request, name, false, "the flow stops before %s", next->name);
    }
    if (!ok) {
        return TURN_STOPPED;
    }
    return next && !failure && !is_cancelled ? TURN_GOES_ON : TURN_ENDED;
}
