/* The rows of a run as they were read, where its job keeps them. */
#pragma once

#include "db/db.h"

/* The first `limit` rows. `shape` lives in `arena`. */
Batch *staged_read(Db *db, int64_t run_no, size_t limit, Arena *arena, DbTable *shape,
                   GError **error);
