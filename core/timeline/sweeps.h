/* Sweeps: the instants at which one input spoke for all members of a source id. Snapshots are
 * sweeps, and so is a change feed that names most members at a single time. */
#pragma once

#include "db/db.h"

typedef struct {
    Instant at;
    bool is_snapshot;
    bool closes; /* members that it didn't name were absent */
} Sweep;

/* Sorted by time, one for each instant. */
typedef struct Sweeps Sweeps;

Sweeps *sweeps_new(void);
Sweeps *sweeps_copy(const Sweeps *sweeps);
void sweeps_free(Sweeps *sweeps);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sweeps, sweeps_free)

/* Returns whether it says anything that wasn't known. */
bool sweeps_add(Sweeps *sweeps, Sweep sweep);

/* The first sweep, or the first that closes, at `from` or later; INSTANT_NEVER if there is none. */
Instant sweeps_next(const Sweeps *sweeps, Instant from, bool closing);
/* The newest snapshot before `at`; INSTANT_NONE if there is none. */
Instant sweeps_previous_snapshot(const Sweeps *sweeps, Instant at);

Sweeps *sweeps_read(Db *db, int64_t entity_id, int64_t source_id, GError **error);
bool sweeps_store(Db *db, int64_t entity_id, int64_t source_id, int64_t run_no, Sweep sweep,
                  GError **error);
