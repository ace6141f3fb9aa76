/* One job's turn within a duty: its lock, its pass, and what follows for the schedule. */
#pragma once

#include "core/jobs/runner.h"

typedef enum {
    TURN_GOES_ON, /* the duty has a further step */
    TURN_ENDED,   /* the duty is done, has failed, or isn't due */
    TURN_BUSY,    /* the job's lock is taken, and the caller chose not to wait */
    TURN_STOPPED, /* with an error: the request was cancelled, or the warehouse failed */
} TurnEnd;

/* Runs the job at `*step` of the duty with this name, and moves the step on. Where the request is
 * for what is due, the stored step counts instead, so that processes share a duty. */
TurnEnd turn_take(Warehouse *warehouse, const JobsRequest *request, const char *name, bool wait,
                  int64_t *step, GError **error);
