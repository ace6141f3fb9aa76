/* Tests of the drivers: an empty database, and connections to it that close when the test ends. */
#pragma once

#include "db/db.h"
#include "tests/support/target.h"

int connections_teardown(void **state);
#define connections_test(test) \
    cmocka_unit_test_setup_teardown(test, folder_setup, connections_teardown)

/* A further connection to the test's database, which the first call makes. */
Db *connections_open(DbMode mode);
Db *connections_open_target(const char *other, DbMode mode);
const char *connections_target(void);

/* Rows as text, which holds until the test ends: `|` between values, a space between rows, and `~`
 * for NULL. */
const char *connections_text(const Batch *rows);
/* A query's result, each value as the kind that the database holds. */
const char *connections_query(Db *db, const char *sql);
#define assert_rows(db, sql, rows) assert_string_equal(connections_query(db, sql), rows)
void connections_script(Db *db, const char *sql);

/* Polls a condition that another thread or process will make true, for a minute at most. */
#define assert_eventually(condition)             \
    for (int polls = 0; !(condition); polls++) { \
        assert_true(polls < 6000);               \
        g_usleep(10000);                         \
    }
