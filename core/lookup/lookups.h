/* Finding the keys that a fact's rows should hold. */
#pragma once

#include "core/store/layout.h"

/* A fact's surrogate keys fall into stretches of this many, and sk_stretches has the newest look-up
 * time of each, so that re-keying passes over those that a change can't reach. */
constexpr int64_t STRETCH_ROWS = 8192;
/* The end of an INSERT into it. */
#define KEEP_NEWEST_OF_STRETCH                                                         \
    "ON CONFLICT (entity_id, lookup, stretch) DO UPDATE SET newest = excluded.newest " \
    "WHERE sk_stretches.newest < excluded.newest"

typedef struct Lookups Lookups;

/* `rows` is about how many will be looked up. The layout must outlive the result. */
Lookups *lookups_new(Db *db, const Layout *fact, int64_t rows, GError **error);
/* The same for one look-up only. */
Lookups *lookups_new_one(Db *db, const Layout *fact, size_t lookup, int64_t rows, GError **error);
void lookups_free(Lookups *lookups);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Lookups, lookups_free)

/* Sets the look-up columns of whole rows of the fact's table. Besides those it reads only the id,
 * the source id, the start, and the columns that the look-ups name. */
bool lookups_fill(Lookups *lookups, Batch *rows, GError **error);
/* Stores the stretches of the rows that were filled. */
bool lookups_save(Lookups *lookups, GError **error);
