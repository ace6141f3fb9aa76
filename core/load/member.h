/* One member in the merge: its new rows and what is stored of it. */
#pragma once

#include "core/load/intake.h"
#include "core/load/stored.h"

typedef struct {
    const Value *key; /* the natural key, then the source id */
    Record packed_key;
    IntakeRow *rows;
    size_t row_count;
    StoredRow *stored;
    size_t stored_count;
    Arena *arena; /* emptied after each member */
} Member;

/* False for the rejects whose key couldn't be read, which travel as one member. */
static inline bool member_has_key(const Pipeline *pipeline, const Member *member)
{
    for (size_t i = 0; i < pipeline->layout->key.width; i++) {
        if (member->key[i].kind != VALUE_NULL) {
            return true;
        }
    }
    return false;
}

/* observe.c: what the rows say. Sorts them by time, and gives a reason to those that conflict or
 * are held back. Leaves the sweeps to the caller. */
News member_observe(Pipeline *pipeline, Member *member);
bool member_rows_agree(const IntakeRow *a, const IntakeRow *b);

/* member_roll.c: keeps the roll up to date, for a member whose one row confirms its open version,
 * and for one whose edits have been written. `edits` is nullptr where it has no timeline. */
bool member_roll_confirmed(const Pipeline *pipeline, const Member *member, int64_t version_id,
                           GError **error);
bool member_roll_edited(const Pipeline *pipeline, const Member *member, const Timeline *stored,
                        const Edits *edits, GError **error);

/* rejects.c: stores the rows that have a reason, and settles the rejects that `news` replaces. */
bool member_keep_rejects(Pipeline *pipeline, Member *member, const News *news, GError **error);
