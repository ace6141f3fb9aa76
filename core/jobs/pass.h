/* One pass of one job: the runs that load what is pending. The caller holds the entity's lock. */
#pragma once

#include "core/jobs/job_files.h"
#include "core/jobs/progress.h"
#include "core/jobs/runner.h"
#include "core/load/load.h"

typedef struct {
    const JobsRequest *request;
    JobReader reader;
    int runs;
    bool waits;      /* it left a file that is still being written */
    GError *failure; /* its first; a cancellation replaces it */
    int64_t failed_run;
} Pass;

/* Tells the request's listener of each run, and leaves the outcome in the pass. */
void pass_run(Pass *pass, Warehouse *warehouse, const Job *job);
void pass_clear(Pass *pass);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pass, pass_clear)

void jobs_note(const JobsRequest *request, const char *name, bool is_fault, const char *format, ...)
    G_GNUC_PRINTF(4, 5);

/* Outside its runs, as while it reads its source, a pass publishes its progress under this number,
 * which no run has. */
int64_t pass_live_number(const Job *job);

/* The rest is for the kinds of pass. */

/* One run's input, and what the job stores with it. */
typedef struct {
    const char *label;
    Instant start, end, as_of; /* or INSTANT_NONE */
    const Doc *overrides;
    const char *file, *digest; /* nullptr unless it is a file */
    bool rereads;              /* as in LoadRequest */
    Instant rewind_to;         /* a query's progress once the run is undone */

    bool (*open)(void *context, GArray *parts, GError **error);
    /* Called last in the run's transaction. May be nullptr. */
    bool (*store)(void *context, const Run *run, GError **error);
    void *context;
} Portion;

/* One that has no times. */
Portion portion_new(const char *label, void *context);

/* Makes the run. `result` is filled also when it fails. */
bool pass_load(Pass *pass, const Portion *portion, RunResult *result);
/* Whether that run would store anything new, or fail. */
bool pass_has_news(const Pass *pass, const Portion *portion);
/* Records a run that failed before there was anything to load. Takes over `cause`. */
void pass_fail(Pass *pass, GError *cause);

void pass_files(Pass *pass);
void pass_slices(Pass *pass);
