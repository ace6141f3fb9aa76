/* Taking runs back. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    int64_t run_no;
    char *job, *input; /* may be nullptr */
    int64_t rows;      /* that it inserted, closed or updated */
} UndoneRun;

/* The UndoneRuns that undoing `run_no` takes: the entity's later ones, newest first, and itself
 * last. Fails where it can't be undone. */
GArray *undo_plan(Warehouse *warehouse, int64_t run_no, GError **error);
/* Returns that list. Without `and_later`, refuses where it has more than one run. */
GArray *undo_run(Warehouse *warehouse, int64_t run_no, bool and_later, GError **error);
