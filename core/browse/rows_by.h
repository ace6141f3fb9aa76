/* Fetching rows by keys, in the keys' order, which db_fetch doesn't promise. */
#pragma once

#include "core/browse/query.h"

/* Adds to `rows` those of the listing whose columns `by`, at `places` in a row, equal a key. */
bool rows_by(const Browse *browse, const DbTable *by, const size_t *places, const Batch *keys,
             Batch *rows, GError **error);
