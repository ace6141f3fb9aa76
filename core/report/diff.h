/* What one run did to each version that it touched, as the data kept for undo tells it. */
#pragma once

#include "core/store/layout.h"
#include "core/warehouse.h"

typedef enum { DIFF_INSERTED, DIFF_CLOSED, DIFF_UPDATED, DIFF_REMOVED } DiffChange;

typedef struct {
    DiffChange change;
    /* Rows of the diff's table, which hold only during the call. `before` is nullptr for an
     * inserted version, and `after` for a removed one. */
    const Value *before, *after;
} DiffRow;

typedef struct {
    Db *db;
    Layout *layout;
    const DbTable *table; /* the entity's */
    int64_t run_no;
    int64_t key_after, key_last;
    int64_t count; /* of versions touched */
} Diff;

/* Fails, and says why, where the run has no such data. Call this and diff_stream in one read
 * transaction. */
Diff *diff_open(Warehouse *warehouse, int64_t run_no, GError **error);
void diff_free(Diff *diff);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Diff, diff_free)

/* It must not use the connection. False with no error ends the stream early, as a success. */
typedef bool (*DiffSink)(void *context, const DiffRow *row, GError **error);

/* A member's versions come together, except in a large diff, which is in surrogate key order. */
bool diff_stream(const Diff *diff, DiffSink sink, void *context, GError **error);
/* The same, without the first `skip` changes. */
bool diff_stream_from(const Diff *diff, int64_t skip, DiffSink sink, void *context, GError **error);

const char *diff_change_name(DiffChange change);
/* Whether the row has both sides, and they differ in that column, `run_no` and `updated_at` aside.
 */
bool diff_column_changed(const Diff *diff, const DiffRow *row, size_t column);
