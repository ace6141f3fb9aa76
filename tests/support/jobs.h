/* Driving the fixture's jobs: a clock to set, a source database, and a log of what runs said. */
#pragma once

#include "core/jobs/runner.h"
#include "core/jobs/slices.h"
#include "tests/support/fixture.h"

/* Stops the clock at a time in UTC. */
void jobs_set_clock(const char *time);
Instant jobs_time(const char *time);

/* Creates the source `app`, on the driver of the fixture, and runs the script in it. */
void jobs_create_source(const char *script);
void jobs_change_source(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* These make the request and give its runs, separated by spaces: `JOB:ROWS_READ` for one that is
 * done, else `JOB:STATUS`. The text holds until the test ends. */
const char *jobs_log(JobsRequest request);
const char *jobs_log_on(Warehouse *warehouse, JobsRequest request);
#define assert_runs(runs, ...) \
    assert_string_equal(jobs_log(JOBS_REQUEST(.listener = {}, __VA_ARGS__)), runs)
#define NAMES(...) .names = ((const char *const[]){__VA_ARGS__, nullptr})
#define ALL_JOBS .names = nullptr
/* The notes and the failures of the last request, a line each. */
const char *jobs_notes(void);

/* `STATE|PENDING|WHY` of a job or a flow. */
const char *jobs_standing(const char *name);
/* The states of a job's slices, separated by spaces. */
const char *jobs_slice_states(const char *job, size_t most);

/* Writes a file that is old enough to count as whole at once. */
void jobs_drop_file(const char *path, const char *text);
