/* One operation on a small star, tried again and again while something goes wrong. */
#pragma once

#include "tests/support/fixture.h"

typedef struct {
    const char *name;
    bool (*perform)(GError **error); /* on `fixture` */
    bool tidies_afterwards;          /* it can fail after it has committed */
} Operation;

/* Runs `test` once for each operation, in a folder of its own. */
int trial_run_each(const char *title, void (*test)(const Operation *operation));

/* Makes `fixture` a new warehouse, in the state before the operation. */
void trial_prepare(void);
const char *trial_target(void);

typedef enum { STATE_BEFORE, STATE_AFTER } State;

/* Opens a warehouse as the next command would, and fails the test unless `check` passes and every
 * table is exactly as it is before the operation or after it. Runs that didn't succeed are first
 * taken out of the history. */
State trial_inspect(const char *path);

/* Inspects the fixture's warehouse after an attempt, whose `error` must agree with what is stored,
 * and prepares a new one if it took effect. Returns the status of a run that didn't succeed, or "".
 */
const char *trial_judge(const Operation *operation, const GError *error);

/* Adds to the figure that the test reports. */
void trial_count_fault(void);
