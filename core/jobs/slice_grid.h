/* The bounds of a job's slices, and how times are worded in what jobs say. */
#pragma once

#include "core/model/model.h"

/* The start of the slice with this number, from 0. */
Instant grid_bound(const Model *model, const Job *job, int64_t number);
/* The number of the slice that holds `time`; -1 before the first. */
int64_t grid_number(const Model *model, const Job *job, Instant time);

/* In the warehouse's zone, to the minute; a midnight is only its date. */
char *grid_time_text(const Model *model, Instant time);
