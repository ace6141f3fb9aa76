#include "db/control.h"
#include "db/migrate.h"
#include "tests/support/connections.h"

static Db *open_migrated(void)
{
    Db *db = connections_open(DB_CREATE);
    assert_ok(migrate_to_newest(db, &test_error));
    return db;
}

static void an_empty_database_becomes_the_newest_format_once(void **)
{
    int64_t format = -1;
    assert_ok(migrate_read_format(connections_open(DB_CREATE), &format, &test_error));
    assert_int_equal(format, 0);
    open_migrated();
    Db *db = open_migrated();
    assert_ok(migrate_read_format(db, &format, &test_error));
    assert_int_equal(format, migrate_newest_format());
    assert_rows(db, "SELECT count(*) FROM repositories", "8");
}

static void a_newer_format_is_refused(void **)
{
    Db *db = open_migrated();
    connections_script(db, "UPDATE sk_format SET version = 999");
    assert_fails(migrate_to_newest(db, &test_error), "upgrade Starkeep");
    assert_rows(db, "SELECT version FROM sk_format", "999");
}

static void a_table_in_the_way_is_left_alone(void **)
{
    Db *db = connections_open(DB_CREATE);
    connections_script(db, "CREATE TABLE repositories (mine TEXT)");
    assert_fails(migrate_to_newest(db, &test_error),
                 target_is_postgres() ? "repositories" : "isn't a Starkeep warehouse");
    g_auto(GStrv) tables = db_tables(db, &test_error);
    assert_ok(tables);
    assert_int_equal(g_strv_length(tables), 1);
}

static void a_run_is_numbered_and_ends_once(void **)
{
    Db *db = open_migrated();
    int64_t run_no = 0;
    assert_fails(control_run_begin(db, "M", nullptr, 0, 0, &run_no, &test_error), "no mapping 'M'");
    assert_fails(control_mapping_put(db, "M", "ODS", "ATTIC", &test_error), "no repository");
    assert_ok(control_mapping_put(db, "M", "ODS", "STAGING", &test_error));
    assert_ok(control_mapping_put(db, "M", "ODS", "WAREHOUSE", &test_error));
    assert_ok(control_run_begin(db, "M", nullptr, 0, INSTANT_NONE, &run_no, &test_error));
    assert_ok(control_run_end(db, run_no, RUN_DONE, &(RunCounts){.read = 5}, nullptr, &test_error));
    assert_fails(control_run_end(db, run_no, RUN_FAILED, nullptr, "x", &test_error),
                 "isn't running");
    assert_rows(db,
                "SELECT run_no, status, rows_read, slice_start, slice_end, rep_to "
                "FROM mapping_histories JOIN mapping_libraries ON mapping_name = mapping_library",
                "1|done|5|1970-01-01 00:00:00|~|WAREHOUSE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        connections_test(an_empty_database_becomes_the_newest_format_once),
        connections_test(a_newer_format_is_refused),
        connections_test(a_table_in_the_way_is_left_alone),
        connections_test(a_run_is_numbered_and_ends_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
