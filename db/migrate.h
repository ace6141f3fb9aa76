/* The warehouse's format version, and the steps from each version to the next. */
#pragma once

#include "db/db.h"

int64_t migrate_newest_format(void);

/* Changes nothing. 0 is a database that may become a warehouse. Refuses a newer format, and a file
 * that holds something else. */
bool migrate_read_format(Db *db, int64_t *format, GError **error);
/* Brings the format up to the newest, in one transaction. The caller holds the lock. */
bool migrate_to_newest(Db *db, GError **error);
