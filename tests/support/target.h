/* Empty databases for a test: files in its scratch folder, or, where $STARKEEP_TEST_POSTGRES has a
 * server's URL, schemas of their own there. */
#pragma once

#include "tests/support/folder.h"

/* A folder_test whose schemas are dropped when it ends. */
int target_teardown(void **state);
#define target_test(test) cmocka_unit_test_setup_teardown(test, folder_setup, target_teardown)

bool target_is_postgres(void);

/* The results hold until the test ends. This one is `file` itself, or a new schema's URL. */
const char *target_new(const char *file);
/* A new schema on the server that this variable names. Skips the test if it names none. */
const char *target_new_on(const char *variable);

/* Skips a test of what only SQLite has, in the run on PostgreSQL. */
void target_need_sqlite(void);
