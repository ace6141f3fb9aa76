/* A dimension's members by key, each with the starts and keys of its versions.
 *
 * It is a hash table laid out in a spool, so one that outgrows its memory costs a read for each
 * look-up, and not the run. */
#pragma once

#include "core/store/layout.h"

typedef struct MemberIndex MemberIndex;

typedef struct {
    const Layout *dimension;
    bool any_source;   /* a member is its natural key alone; else that and its source id */
    bool durable;      /* it gives durable keys */
    const Batch *only; /* distinct members; nullptr: all */
    size_t memory;
} MemberIndexOptions;

MemberIndex *member_index_read(Db *db, const MemberIndexOptions *options, GError **error);
void member_index_free(MemberIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MemberIndex, member_index_free)

/* Whether fetching this many members by key is quicker than reading them all. */
bool member_index_prefers_fetching(const Layout *dimension, int64_t members);

/* For each of `members`, the key of its latest version that starts at or before its time, or of its
 * first; KEY_NOT_ARRIVED if there is no such member. Any thread may ask. */
bool member_index_find(const MemberIndex *index, const Batch *members, const Instant *times,
                       int64_t *keys, GError **error);

/* The value as one of the type, if it can be one; else as it is, which then matches nothing. */
Value value_as_key(const Value *value, Type type, const Model *model, Arena *arena);
