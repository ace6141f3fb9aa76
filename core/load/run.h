/* A run's life: lock, `running`, one transaction, and then `done` or the reason why not. */
#pragma once

#include "core/store/layout.h"
#include "core/warehouse.h"
#include "db/control.h"

typedef struct Run Run;

/* A message quotes a row only at its end, after these words, so that `erase` can cut it off. */
#define RUN_QUOTATION "; the first is "

typedef struct {
    const char *entity;
    const char *job;   /* nullptr outside a job */
    const char *input; /* what is read, as the history names it */
    const Doc *call;   /* what is needed to repeat it, or nullptr */
    const char *from_repository;
    Instant slice_start, slice_end; /* or INSTANT_NONE */
    bool dry_run;

    /* These may be nullptr. `before` and `after` are called inside the transaction, first and last,
     * but not in a dry run. */
    void (*progress)(void *context, const DbProgress *progress);
    bool (*before)(void *context, Run *run, GError **error);
    bool (*after)(void *context, Run *run, GError **error);
    void *context;
} RunRequest;

typedef struct {
    int64_t run_no; /* 0 for a dry run, and where none was started */
    RunStatus status;
    RunCounts counts;
    int64_t rekeyed;
    bool has_news; /* it stored something that wasn't known: a version, an instant or a reject */
    char *message; /* its notes, or why it failed; may be nullptr */
} RunResult;

void run_result_note(RunResult *result, const char *format, ...) G_GNUC_PRINTF(2, 3);
void run_result_clear(RunResult *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunResult, run_result_clear)

struct Run {
    Warehouse *warehouse;
    const RunRequest *request;
    RunResult *result;
    int64_t run_no;
    Instant started;
    Layout *layout; /* set by run_open_entity */
    /* Look-ups into the entity before this time are as they were; INSTANT_NONE: any may differ. */
    Instant reach;

    Layout *layout_before; /* a shallow copy, for its counters */
    Instant reported;
};

typedef bool (*RunWork)(Run *run, void *context, GError **error);

bool run_perform(Warehouse *warehouse, const RunRequest *request, RunWork work, void *context,
                 RunResult *result, GError **error);

/* Reads `run->layout`, once the entity has its final columns. What the work then adds to the
 * layout's counters is stored with the run. */
bool run_open_entity(Run *run, GError **error);
/* Whether it may write the first versions that its entity has ever had. */
bool run_is_first(const Run *run);
#define run_note(run, ...) run_result_note((run)->result, __VA_ARGS__)
/* Reports progress, at most a few times a second. False if the run has been cancelled. */
bool run_progress(Run *run, const char *phase, int64_t rows, double fraction, GError **error);
