/* What the Jobs screen shares with its actions. Its sheet's data is the JobsStatus. */
#pragma once

#include "core/browse/pulse.h"
#include "core/jobs/status.h"
#include "tui/console/view.h"

/* A row's item. */
typedef struct {
    JobStatus status;     /* first, so that the item is a JobStatus too */
    const GArray *slices; /* nullptr for a flow */
    const LiveRun *live;
} JobRow;

extern const Binding job_bindings[];
