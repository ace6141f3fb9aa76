/* Sorts records by the bytes of their keys, in bounded memory: what outgrows it is spilled to disk.
 * Records with equal keys come out together, in no particular order. */
#pragma once

#include "db/error.h"

#include <stdint.h>
#include <string.h>

typedef struct Sorter Sorter;
typedef struct SorterLane SorterLane;
typedef struct SorterCursor SorterCursor;

/* RECORD_SLACK bytes past its end may be read. */
typedef struct {
    const char *key, *body;
    uint32_t key_length, body_length;
} Record;

Sorter *sorter_new(const char *spill_folder);
void sorter_free(Sorter *sorter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Sorter, sorter_free)

/* A lane takes records from one thread, and the sorter owns it. `memory` is about what all of the
 * sorter's lanes hold together. */
SorterLane *sorter_lane(Sorter *sorter, size_t memory);
/* Room for a record of at most `size` bytes: its key, then its body. nullptr on an error. */
char *sorter_reserve(SorterLane *lane, size_t size, GError **error);
/* Adds the record that was written there, whose key and body end at these places. */
void sorter_commit(SorterLane *lane, const char *key_end, const char *body_end);
/* Sorts what the lane holds. Every lane is finished before a cursor is made. */
bool sorter_finish(SorterLane *lane, GError **error);

int64_t sorter_count(const Sorter *sorter);

/* A cursor stands before the first record. A sorter may have any number of them. */
SorterCursor *sorter_cursor(const Sorter *sorter);
void sorter_cursor_free(SorterCursor *cursor);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SorterCursor, sorter_cursor_free)

/* Moves on. At the end `record->key` is nullptr. The record holds until the next call. */
bool sorter_next(SorterCursor *cursor, Record *record, GError **error);

static inline int record_compare(const Record *a, const Record *b)
{
    int order = memcmp(a->key, b->key, MIN(a->key_length, b->key_length));
    return order ? order : (a->key_length > b->key_length) - (a->key_length < b->key_length);
}

/* Whether the record starts another group than `key`, which then becomes its key. */
static inline bool record_take_key(GString *key, const Record *record)
{
    if (key->len == record->key_length && memcmp(key->str, record->key, key->len) == 0) {
        return false;
    }
    g_string_append_len(g_string_truncate(key, 0), record->key, record->key_length);
    return true;
}
