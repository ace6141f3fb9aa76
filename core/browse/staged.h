/* The rows of a run as they were read, where its job keeps them. */
#pragma once

#include "core/browse/excerpt.h"

/*  `shape` lives in `arena`. */
Batch *staged_read(Db *db, int64_t run_no, Excerpt *excerpt, Arena *arena, DbTable *shape,
                   GError **error);
