/* Running jobs and flows, and the operator's switches. */
#pragma once

#include "core/load/run.h"

/* Any of the functions may be nullptr. */
typedef struct {
    void (*progress)(void *context, const DbProgress *progress);
    /* Follows each run. `input` names what it read; `error` is nullptr if it is done. */
    void (*finished)(void *context, const Job *job, const char *input, const RunResult *result,
                     const GError *error);
    /* What else there is to say about a job or a flow. A fault, such as being overdue, fails the
     * call as a failed run does. */
    void (*noted)(void *context, const char *name, const char *note, bool is_fault);
    /* Whether the process is to end. Where it isn't, a cancelled scheduled run stops no other. */
    bool (*stopping)(void *context);
    void *context;
} JobsListener;

typedef struct {
    const char *const *names; /* jobs and flows, ending in nullptr; if none, every enabled job */
    Instant from, until;      /* or INSTANT_NONE */
    bool due;                 /* only what its schedule or a retry calls for */
    bool dry_run, force;
    bool repeats; /* it is made again and again, so an overdue job is noted only once */
    JobsListener listener;
} JobsRequest;

#define JOBS_REQUEST(...) ((JobsRequest){.from = INSTANT_NONE, .until = INSTANT_NONE, __VA_ARGS__})

/* False only if the whole request is refused or cancelled: a failed job goes to the listener, and
 * holds back only the rest of its flow. */
bool jobs_run(Warehouse *warehouse, const JobsRequest *request, GError **error);

/* These two take the lock and the transaction. */
bool job_set_enabled(Warehouse *warehouse, const char *job, bool enabled, GError **error);
/* Passes over a file until its content changes. `file` is its name in the folder, or its path. */
bool job_skip_file(Warehouse *warehouse, const char *job, const char *file, GError **error);
