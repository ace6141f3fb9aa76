/* Work that reads all of an entity's rows. It tells the Browse's `progress`, and sorts in bounded
 * memory. */
#pragma once

#include "core/browse/query.h"

/* The surrogate keys (int64_t) of the query's rows, in its order. NULL sorts first, and text
 * without regard to the case of ASCII letters. */
GArray *scan_pick(const Browse *browse, GError **error);
/* The rows that still exist and match among these surrogate keys, in that order. */
Batch *scan_fetch(const Browse *browse, const int64_t *ids, size_t count, GError **error);
/* Gives `sink` the query's rows, in its order. */
bool scan_each(const Browse *browse, DbSink sink, GError **error);

typedef struct {
    Batch *commonest; /* a value and its count, the most frequent first */
    int64_t rows, distinct;
} ValueCounts;

/* Counts a column's values among the query's rows. The caller frees `counts->commonest`. */
bool scan_count_values(const Browse *browse, size_t place, size_t most, ValueCounts *counts,
                       GError **error);
