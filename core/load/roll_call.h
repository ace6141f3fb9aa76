/* A roll in memory, against which a snapshot's rows are held. */
#pragma once

#include "core/load/roll.h"

/* As it is stored, in little-endian order. A later entry for a version replaces the earlier. */
typedef struct {
    uint64_t digest; /* or one of the marks below */
    uint64_t rest;   /* the version's id, above further bits of the digest */
} RollEntry;

enum { ROLL_CLOSED, ROLL_UNSETTLED };

RollEntry roll_entry(uint64_t seed, int64_t version_id, const RollRow *row);
RollEntry roll_mark(int64_t version_id, uint64_t mark);

RollCall *roll_call_new(uint64_t seed, int64_t members, int64_t last_version_id);
void roll_call_free(RollCall *call);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(RollCall, roll_call_free)

/* Adds stored entries that are older than those added so far. False if they don't fit. */
bool roll_call_add(RollCall *call, const char *entries, size_t count);

/* Any thread may call these two. A pause between them hides the wait for memory. */
RollEntry roll_call_ask(const RollCall *call, const RollRow *row);
/* Whether the row repeats an entry. */
bool roll_call_answer(RollCall *call, RollEntry asked);

/* Ends the call. Gives the ids of the open versions for which no row answered, in a
 * list that the call owns. */
GArray *roll_call_end(RollCall *call);
int64_t roll_call_answered(const RollCall *call);
bool roll_call_has_answered(const RollCall *call, int64_t version_id);
