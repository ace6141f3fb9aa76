/* A test's own empty warehouse, on either driver (see target.h), and short ways to drive it. */
#pragma once

#include "core/load/files.h"
#include "tests/support/target.h"

extern Warehouse *fixture;

int fixture_setup(void **state);
int fixture_teardown(void **state);
#define fixture_test(test) cmocka_unit_test_setup_teardown(test, fixture_setup, fixture_teardown)

/* What opens the same warehouse again: for warehouse_open, or for `--db`. */
const char *fixture_target(void);

bool fixture_apply(const char *yaml, GError **error);

/* Midnight UTC on that day of January 2024. Inline, because a test that links the fixture is run on
 * PostgreSQL too. */
static inline Instant fixture_day(int day)
{
    return instant_of_date((CivilDate){2024, 1, 1}) + (day - 1) * INSTANT_DAY;
}

/* Loads `csv` as of that day (0: now). `flags` is nullptr, or words separated by `;`: `force`,
 * `dry_run`, `key=A,B`, `source=NAME` and input settings such as `feed=changes`. */
bool fixture_load(const char *entity, const char *csv, int day, const char *flags, GError **error);
/* The result of the newest fixture_load. */
const RunResult *fixture_result(void);

/* A query's result as text, which holds until the test ends: `|` between values, a space between
 * rows, `~` for NULL, a midnight of January 2024 as its day, and the high date as `open`. */
const char *fixture_query(const char *sql);
#define assert_query(sql, rows) assert_string_equal(fixture_query(sql), rows)

/* Those columns, valid_from and valid_to of every version, by the first column and by time. */
const char *fixture_versions(const char *entity, const char *columns);
