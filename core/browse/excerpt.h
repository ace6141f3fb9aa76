/* Part of a list that may be too long to hold: of the rows that have some text, `limit` of them
 * after the first `skip`. */
#pragma once

#include "db/db.h"

typedef struct {
    size_t skip, limit;
    char *pattern; /* from match_pattern; nullptr takes every row */
    size_t total;  /* a result: the rows that have the text, within the excerpt or not */
} Excerpt;

/* Counts the list's next row, and says whether it belongs to the excerpt. */
bool excerpt_admits(Excerpt *excerpt, const Value *row, size_t width);

/* The excerpt of a query's rows. `table` must have as many rows as the query. */
Batch *excerpt_select(Excerpt *excerpt, Db *db, const char *sql, const DbTable *table,
                      GError **error);
