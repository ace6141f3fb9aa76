/* A job or a flow, as something that is scheduled, and where it stands. A job is a flow of one. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    const char *name;
    const Flow *flow; /* nullptr for a job */
    const Job *job;   /* nullptr for a flow */
    const Model *model;
} Duty;

Duty duty_of_job(const Model *model, const Job *job);
Duty duty_of_flow(const Model *model, const Flow *flow);
/* The error, which may be nullptr, lists the names that there are. */
bool duty_find(const Model *model, const char *name, Duty *duty, GError **error);
/* The job at that step; nullptr past the last. */
const Job *duty_job(const Duty *duty, int64_t step);
const Schedule *duty_schedule(const Duty *duty);

/* Sorts Duties so that whatever one reads or looks up is loaded first. Others keep their order. */
void duties_order(GArray *duties);

/* A time that isn't set is INSTANT_NONE. */
typedef struct {
    Instant served_at; /* its schedule counts from here */
    int64_t step;      /* where a flow goes on, at once or at its retry */
    Instant retry_at;
    int64_t failures; /* in a row, while retries are left */
    char *failure, *failed_job;
    Instant failed_at;
    int64_t failed_run;
    Instant alarmed_for; /* it has been reported as overdue since this time */
} DutyState;

bool duty_state_read(Db *db, const char *name, DutyState *state, GError **error);
/* Inside the caller's lock. */
bool duty_state_write(Db *db, const char *name, const DutyState *state, GError **error);
void duty_state_clear(DutyState *state);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(DutyState, duty_state_clear)
/* Forgets why it failed. */
void duty_state_forgive(DutyState *state);

/* When its schedule next calls for it, which may be in the past; or INSTANT_NEVER. */
Instant duty_scheduled_at(const Duty *duty, const DutyState *state, Instant now);
/* The same, or its retry or its next step if that comes sooner. */
Instant duty_due_at(const Duty *duty, const DutyState *state, Instant now);
/* What `served_at` becomes when it starts now. */
Instant duty_serve(const Duty *duty, const DutyState *state, Instant now);
