/* Keeping every fact's keys equal to those of a fresh look-up. */
#pragma once

#include "core/store/layout.h"
#include "core/warehouse.h"

/* How a dimension or a calendar has changed. */
typedef struct {
    /* Facts that have found a member, at this look-up time or later, may now find another row.
     * INSTANT_NONE: at any time. INSTANT_NEVER: none. */
    Instant since;
    const GArray *stale;   /* of int64_t: the surrogate keys that they hold; nullptr: any */
    bool has_departures;   /* a member has lost its last version */
    bool has_arrivals;     /* facts at -99 may now find a member */
    const Batch *arrivals; /* those members' natural keys; nullptr: any */
} TargetChange;

/* These work inside the caller's lock and transaction, and add to `*rekeyed`. */

bool rekey_facts_of(Warehouse *warehouse, const Entity *target, const TargetChange *change,
                    int64_t *rekeyed, GError **error);
/* All look-ups of the fact's rows that match `where` (SQL or nullptr). */
bool rekey_fact(Warehouse *warehouse, const Entity *fact, const char *where, int64_t *rekeyed,
                GError **error);

/* Changes nothing. Gives `sink` the surrogate key, the key held and the right key, of each row for
 * which they differ; the sink may use the connection. */
bool rekey_find_wrong(Warehouse *warehouse, const Entity *fact, size_t lookup, DbSink sink,
                      GError **error);
