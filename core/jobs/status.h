/* How far each job is, and why it waits. Nothing here changes anything or takes a transaction. */
#pragma once

#include "core/warehouse.h"

typedef enum {
    LOOK_STORED,  /* only at the warehouse: files count once a run has seen them */
    LOOK_FOLDERS, /* also at the folders of file jobs; never at a database source */
} JobsLook;

typedef enum {
    JOB_IDLE,      /* it has no schedule */
    JOB_SCHEDULED, /* its next time lies ahead */
    JOB_DUE,       /* an agent, or `run --due`, would start it now */
    JOB_RUNNING,
    JOB_RETRYING, /* it failed, and is tried again at its next time */
    JOB_FAILED,   /* its last try failed, and no retry is left */
    JOB_DISABLED,
} JobState;

/* Of a job or a flow. Text that doesn't apply is nullptr, and such a time is INSTANT_NONE. */
typedef struct {
    const char *name;
    const Job *job;   /* nullptr for a flow */
    const Flow *flow; /* nullptr for a job */
    JobState state;
    char *why;            /* the state in words: `retry 2 of 3 at 03:10`; never nullptr */
    const char *schedule; /* as the model spells it; without its own, that of the job's flow */
    Instant next;         /* when an agent starts it */
    int retry, retries;   /* JOB_RETRYING: the try that comes next is `retry` of `retries` */
    char *failure;        /* why its last try failed */
    Instant failed_at;
    int64_t failed_run;

    /* Jobs only. */
    Instant loaded_to; /* the newest slice time, or the as-of time of the newest file or read */
    int64_t pending;   /* files, or slices that have begun and that no run has looked at */
    Instant done_at;   /* the end of its newest done run */
    bool overdue;
    DbProgress live; /* `run_no` is 0 unless a run is at work, even while the source is read */
} JobStatus;

typedef struct {
    Model *model;
    GArray *jobs, *flows; /* of JobStatus, in the model's order */
    int agents;           /* how many are alive */
    Instant agent_since;  /* the start of the oldest of them */
} JobsStatus;

JobsStatus *jobs_status(Warehouse *warehouse, JobsLook look, GError **error);
void jobs_status_free(JobsStatus *status);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobsStatus, jobs_status_free)

const char *job_state_name(JobState state);
