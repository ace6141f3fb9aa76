/* Look-ups as SQL, so that a cluster's nodes re-key and check their own facts against their own
 * copies of the dimensions. The expressions name the fact's table without an alias. */
#pragma once

#include "core/store/layout.h"

/* What lookups_fill gives for a row. nullptr where the nodes can't tell: there is no cluster, the
 * dimension is itself spread, or a value must be converted to another type or zone. */
char *pushdown_key(const Db *db, const Layout *fact, size_t index);

/* Gives the rows that match `where` the key from pushdown_key, and adds to `*rekeyed`. */
bool pushdown_rekey(Db *db, const Layout *fact, size_t index, const char *key, const char *where,
                    int64_t *rekeyed, GError **error);
/* What lookups_save would store for those rows. */
bool pushdown_save_stretches(Db *db, const Layout *fact, size_t index, const char *where,
                             GError **error);
