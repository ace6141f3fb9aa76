/* Part of what a run changed, with each new version beside the one that it follows. */
#pragma once

#include "core/browse/excerpt.h"
#include "core/report/diff.h"

typedef struct {
    DiffRow row;
    const Value *followed; /* of an inserted version: the one that ends at its start, or nullptr */
} RunChange;

typedef struct {
    GArray *list;            /* of RunChange */
    Batch *states, *earlier; /* what they point into */
} RunChanges;

RunChanges *run_changes_read(const Diff *diff, Excerpt *excerpt, GError **error);
void run_changes_free(RunChanges *changes);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RunChanges, run_changes_free)

/* The version as the run left it, or as it was if the run removed it. */
static inline const Value *run_change_version(const RunChange *change)
{
    return change->row.after ? change->row.after : change->row.before;
}

/* The row against which this column counts as changed; nullptr if it doesn't. */
const Value *run_change_earlier(const Diff *diff, const RunChange *change, size_t place);
