/* The roll: a digest of how each open version's member was last observed.
 *
 * Most rows of a snapshot repeat what is stored. Where the snapshot is newer than all that is
 * known, such a row changes nothing, so it only answers the roll call, and neither it nor its
 * member goes through the merge.
 *
 * A roll holds nothing that the tables don't. A snapshot that finds none reads the whole table and
 * writes one, and later runs append what they change. Any other change to the versions, by anyone,
 * makes the database drop it, and so does a change of the model. */
#pragma once

#include "core/store/layout.h"

/* An entity's rolls, one for each source id, during one run. */
typedef struct Rolls Rolls;
typedef struct RollCall RollCall;

/* A member's sort key and its carried columns, both packed. */
typedef struct {
    const char *key, *values;
    size_t key_length, values_length;
} RollRow;

Rolls *rolls_read(Db *db, const Layout *layout, int64_t model_revision, GError **error);
void rolls_free(Rolls *rolls);

/* For a snapshot. Gives the roll to call if all that it knows lies before `as_of`, else nullptr.
 * Where the source id has no roll, a new one is begun, and every member must be noted. */
bool rolls_begin_snapshot(Rolls *rolls, int64_t source_id, Instant as_of, RollCall **call,
                          GError **error);

/* One source id's roll, as the run goes on writing it; nullptr if it has none. */
typedef struct Roll Roll;
Roll *rolls_find(const Rolls *rolls, int64_t source_id);
bool roll_is_new(const Roll *roll);
/* Something is known, or was rejected, for this time. */
void roll_note_time(Roll *roll, Instant time);
/* `row` is nullptr where not even a repeat may skip the merge. */
bool roll_note_open(Roll *roll, int64_t version_id, const RollRow *row, GError **error);
bool roll_note_closed(Roll *roll, int64_t version_id, GError **error);

/* After the run's last change to the versions. */
bool rolls_save(Rolls *rolls, GError **error);
/* Before a repair. */
bool rolls_forget(Db *db, const Layout *layout, GError **error);
