/* A sliced job's rows, read from its source once and then taken in the order of their slice times.
 * With a key view, these are the key view's rows. */
#pragma once

#include "core/jobs/reader.h"

typedef struct SliceRows SliceRows;

typedef struct {
    Instant from, to; /* half-open */
    Instant known_to; /* rows before this time have been read by an earlier pass; or INSTANT_NONE */
    bool only_counts; /* no rows will be taken, so the loading view isn't needed */
    /* Looks at every row of a SQLite source, to find unreadable times that sort among old ones. */
    bool sweeps;
    void (*progress)(void *context, const DbProgress *progress); /* may be nullptr */
    void *context;
} SliceRange;

/* The reader outlives the result. */
SliceRows *slice_rows_read(const JobReader *reader, const SliceRange *range, GError **error);
void slice_rows_free(SliceRows *rows);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SliceRows, slice_rows_free)

/* How many rows the source gave, within the range or not. */
int64_t slice_rows_seen(const SliceRows *rows);
/* The rows whose slice time can't be read, which it keeps; nullptr if there are none. */
Input *slice_rows_unsliced(const SliceRows *rows);
/* The time of the next row; INSTANT_NEVER at the end. */
Instant slice_rows_next(const SliceRows *rows);

/* Passes over the rows before `end`, and counts them. */
bool slice_rows_skip(SliceRows *rows, Instant end, int64_t *count, GError **error);
/* The time of the last row that was taken or passed over; INSTANT_NONE before any. */
Instant slice_rows_last(const SliceRows *rows);
/* A copy of `head` (or nullptr), followed by the rows before `end`, which it takes. */
Input *slice_rows_take(SliceRows *rows, Input *head, Instant end, GError **error);
/* A copy of rows that were taken, and if asked, of those without a time. */
Input *slice_rows_copy(SliceRows *rows, Input *taken, bool with_unsliced, GError **error);
/* Takes over `taken`, and adds to `parts` the LoadParts that it stands for. */
bool slice_rows_add_parts(SliceRows *rows, Input *taken, GArray *parts, GError **error);
