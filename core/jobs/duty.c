#include "core/jobs/duty.h"

#include "core/model/names.h"

/* A start this soon after a full minute counts as that minute, so that `every 5 minutes` under a
 * cron line of the same period misses no turn. */
#define START_UP_TIME (10 * INSTANT_SECOND)

Duty duty_of_job(const Model *model, const Job *job)
{
    return (Duty){job->name, .job = job, .model = model};
}

Duty duty_of_flow(const Model *model, const Flow *flow)
{
    return (Duty){flow->name, .flow = flow, .model = model};
}

bool duty_find(const Model *model, const char *name, Duty *duty, GError **error)
{
    const Job *job = model_job(model, name, nullptr);
    const Flow *flow = job ? nullptr : model_flow(model, name, nullptr);
    if (job || flow) {
        *duty = job ? duty_of_job(model, job) : duty_of_flow(model, flow);
        return true;
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < model->job_count; i++) {
        g_ptr_array_add(known, model->jobs[i].name);
    }
    for (size_t i = 0; i < model->flow_count; i++) {
        g_ptr_array_add(known, model->flows[i].name);
    }
    g_autofree char *advice = name_advice(name, known);
    return FAIL(error, "there is no job or flow '%s': %s", name, advice);
}

const Job *duty_job(const Duty *duty, int64_t step)
{
    if (duty->job) {
        return step == 0 ? duty->job : nullptr;
    }
    return step < g_strv_length(duty->flow->jobs)
               ? model_job(duty->model, duty->flow->jobs[step], nullptr)
               : nullptr;
}

const Schedule *duty_schedule(const Duty *duty)
{
    return duty->job ? &duty->job->schedule : &duty->flow->schedule;
}

static bool names_table(const char *sql, const Entity *entity)
{
    if (!sql) {
        return false;
    }
    g_autofree char *pattern = g_strdup_printf("\\b%s(_current|_members)?\\b", entity->name);
    return g_regex_match_simple(pattern, sql, G_REGEX_CASELESS, 0);
}

static bool job_needs(const Job *job, const Entity *other)
{
    const Entity *entity = job->entity;
    bool needs = job->source && job->source->kind == SOURCE_WAREHOUSE &&
                 (names_table(job->table, other) || names_table(job->query, other) ||
                  names_table(job->keys, other));
    for (size_t i = 0; i < entity->lookup_count; i++) {
        needs |= entity->lookups[i].target == other;
    }
    for (size_t i = 0; i < entity->column_count; i++) {
        needs |= g_strcmp0(entity->columns[i].references, other->name) == 0;
    }
    return needs && entity != other;
}

static bool duty_needs(const Duty *duty, const Duty *other)
{
    for (int64_t i = 0; duty_job(duty, i); i++) {
        for (int64_t j = 0; duty_job(other, j); j++) {
            if (job_needs(duty_job(duty, i), duty_job(other, j)->entity)) {
                return true;
            }
        }
    }
    return false;
}

static bool needs_any(const Duty *duty, const Duty *others, guint count)
{
    for (const Duty *other = others; other < others + count; other++) {
        if (other != duty && duty_needs(duty, other)) {
            return true;
        }
    }
    return false;
}

void duties_order(GArray *duties)
{
    for (guint placed = 0; placed < duties->len; placed++) {
        Duty *rest = &g_array_index(duties, Duty, placed);
        guint count = duties->len - placed, ready = 0;
        while (ready < count && needs_any(&rest[ready], rest, count)) {
            ready++;
        }
        /* In a circle none is ready, and the first goes first. */
        ready %= count;
        Duty next = rest[ready];
        memmove(rest + 1, rest, ready * sizeof *rest);
        *rest = next;
    }
}

bool duty_state_read(Db *db, const char *name, DutyState *state, GError **error)
{
    g_autoptr(Batch) rows =
        db_select(db, "titisstit",
                  "SELECT served_at, step, retry_at, failures, failure, failed_job, failed_at, "
                  "failed_run, alarmed_for FROM sk_duties WHERE name = $1",
                  DB_ARGS(value_text(name)), error);
    const Value *row = rows && rows->count ? rows->values : (const Value[9]){};
    *state = (DutyState){.served_at = value_instant(&row[0]),
                         .step = row[1].integer,
                         .retry_at = value_instant(&row[2]),
                         .failures = row[3].integer,
                         .failure = g_strdup(row[4].text),
                         .failed_job = g_strdup(row[5].text),
                         .failed_at = value_instant(&row[6]),
                         .failed_run = row[7].integer,
                         .alarmed_for = value_instant(&row[8])};
    return rows != nullptr;
}

bool duty_state_write(Db *db, const char *name, const DutyState *state, GError **error)
{
    return db_run(db,
                  "INSERT INTO sk_duties VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10) "
                  "ON CONFLICT (name) DO UPDATE SET served_at = $2, step = $3, retry_at = $4, "
                  "failures = $5, failure = $6, failed_job = $7, failed_at = $8, failed_run = $9, "
                  "alarmed_for = $10",
                  DB_ARGS(value_text(name), value_timestamp(state->served_at),
                          value_integer(state->step), value_timestamp(state->retry_at),
                          value_integer(state->failures), value_text(state->failure),
                          value_text(state->failed_job), value_timestamp(state->failed_at),
                          value_integer(state->failed_run), value_timestamp(state->alarmed_for)),
                  error);
}

void duty_state_clear(DutyState *state)
{
    g_clear_pointer(&state->failure, g_free);
    g_clear_pointer(&state->failed_job, g_free);
}

void duty_state_forgive(DutyState *state)
{
    duty_state_clear(state);
    state->failed_at = INSTANT_NONE;
    state->failed_run = 0;
}

Instant duty_scheduled_at(const Duty *duty, const DutyState *state, Instant now)
{
    const Schedule *schedule = duty_schedule(duty);
    if (schedule->kind == SCHEDULE_NONE) {
        return INSTANT_NEVER;
    }
    /* A start that lies well ahead was timed by a wrong clock. */
    return state->served_at == INSTANT_NONE || state->served_at > now + INSTANT_DAY
               ? now
               : schedule_next(schedule, state->served_at, duty->model->zone);
}

Instant duty_due_at(const Duty *duty, const DutyState *state, Instant now)
{
    if (duty->job && !duty->job->enabled) {
        return INSTANT_NEVER;
    }
    Instant scheduled = duty_scheduled_at(duty, state, now);
    if (state->retry_at != INSTANT_NONE) {
        return MIN(scheduled, state->retry_at);
    }
    return state->step ? MIN(scheduled, now) : scheduled;
}

Instant duty_serve(const Duty *duty, const DutyState *state, Instant now)
{
    const Schedule *schedule = duty_schedule(duty);
    if (schedule->kind != SCHEDULE_EVERY) {
        return now;
    }
    /* A late start doesn't shift the later ones, unless a whole turn was missed. */
    Instant scheduled = duty_scheduled_at(duty, state, now);
    if (scheduled < now && schedule_next(schedule, scheduled, duty->model->zone) > now) {
        return scheduled;
    }
    return now % INSTANT_MINUTE < START_UP_TIME ? now - now % INSTANT_MINUTE : now;
}
