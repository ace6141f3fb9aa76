/* What only the PostgreSQL driver has to get right. */
#include "db/sql.h"
#include "tests/support/connections.h"

#define SERVER "STARKEEP_TEST_POSTGRES"

static Db *open_schema(const char **target)
{
    *target = target_new_on(SERVER);
    return connections_open_target(*target, DB_CREATE);
}

static void a_password_is_never_shown(void **)
{
    /* The socket's folder is the test's own, where nothing listens. */
    g_autofree char *folder = g_get_current_dir();
    g_autofree char *host = g_uri_escape_string(folder, nullptr, FALSE);
    static const char *const forms[] = {
        "postgresql://u:s3cret@HOST/d",          "postgresql://u@HOST/d?password=s3cret",
        "postgresql://u:a@s3cret@HOST/d",        "postgresql://u:s3cret%zz@HOST/d",
        "postgresql://HOST:1/s3cret@HOST/d",     "postgresql://HOST:s3cret/x?y@HOST/d",
        "postgresql://HOST/d?password=a&s3cret", "postgresql://u:s3cret@[HOST/d",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++) {
        g_autoptr(GString) url = g_string_new(forms[i]);
        g_string_replace(url, "HOST", host, 0);
        g_autoptr(GError) error = nullptr;
        assert_null(db_open(url->str, DB_READ, &error));
        assert_contains(error->message, i < 2 ? "cannot connect to postgresql://u@" : "be read");
        assert_null(strstr(error->message, "s3cret"));
    }
    const char *url =
        folder_keep(g_strconcat(target_new_on(SERVER), "&sslpassword=s3cret", nullptr));
    assert_null(strstr(db_label(connections_open_target(url, DB_READ)), "s3cret"));
}

static void a_long_name_is_refused_not_cut(void **)
{
    Db *db = open_schema(&(const char *){});
    const char *longest = folder_keep(g_strnfill(63, 'n'));
    assert_ok(sql_run(db, &test_error, "CREATE TABLE %N (a text)", longest));
    assert_ok(db_begin(db, &test_error));
    assert_fails(sql_run(db, &test_error, "CREATE VIEW %s_current AS SELECT 1", longest),
                 "n_current' is too long");
    db_rollback(db);
    assert_ok(db_begin(db, &test_error));
    assert_fails(sql_run(db, &test_error, "CREATE TABLE t (%sé text)", longest + 1), "63 bytes");
    db_rollback(db);
    assert_rows(db, "SELECT to_regclass('t')", "~");
}

static void a_warehouse_needs_utf8_but_a_source_does_not(void **)
{
    const char *target = nullptr;
    Db *db = open_schema(&target);
    const char *name = connections_query(db, "SELECT current_schema");
    if (strcmp(connections_query(db, "SELECT rolcreatedb FROM pg_roles WHERE rolname = user"),
               "true") != 0) {
        skip();
    }
    assert_ok(sql_run(db, &test_error,
                      "CREATE DATABASE %N ENCODING LATIN1 LOCALE 'C' TEMPLATE template0", name));
    const char *url = folder_keep(g_strconcat(target, "&dbname=", name, nullptr));
    assert_fails(db_open(url, DB_CREATE, &test_error), "needs UTF8");
    assert_rows(connections_open_target(url, DB_SOURCE), "SELECT chr(233)", "é");
    assert_ok(sql_run(db, &test_error, "DROP DATABASE %N (FORCE)", name));
}

static void schemas_share_neither_tables_nor_locks_nor_runs(void **)
{
    const char *target = nullptr;
    Db *one = open_schema(&target), *two = open_schema(&target);
    connections_script(one, "CREATE TABLE t (a text)");
    const char *both = folder_keep(
        g_strconcat(target, ",", connections_query(one, "SELECT current_schema"), nullptr));
    assert_rows(connections_open_target(both, DB_WRITE), "SELECT to_regclass('t')", "~");
    assert_ok(db_lock(one, &(DbLock){.name = "t"}, 1, false, &test_error));
    assert_ok(db_lock(two, &(DbLock){.name = "t"}, 1, false, &test_error));
    db_progress_publish(one, &(DbProgress){.run_no = 1});
    assert_false(db_progress_read(two, 1, &(DbProgress){}));
    assert_fails(
        db_open(folder_keep(g_strconcat(target, "_gone", nullptr)), DB_CREATE, &test_error),
        "create the schema");
}

static void locks_are_shared_by_name_and_taken_all_or_none(void **)
{
    const char *target = nullptr;
    Db *one = open_schema(&target), *two = connections_open_target(target, DB_WRITE);
    const DbLock locks[] = {{"a", false}, {"model", true}, {"b", false}};
    assert_ok(db_lock(one, locks + 1, 2, false, &test_error));
    assert_fails(db_lock(two, locks, 3, false, &test_error), "another process");
    assert_fails(db_lock(two, &(DbLock){.name = "model"}, 1, false, &test_error), "another");
    assert_ok(db_lock(connections_open_target(target, DB_WRITE), locks, 2, false, &test_error));
}

static void a_script_leaves_the_settings_as_they_were(void **)
{
    Db *db = open_schema(&(const char *){});
    connections_script(db, "CREATE TABLE t AS SELECT date '2024-01-31'; SET search_path = public;"
                           "SET DateStyle = German");
    assert_rows(db, "SELECT * FROM t", "2024-01-31");
}

static void a_source_gives_any_type_and_stays_read_only(void **)
{
    const char *target = nullptr;
    connections_script(open_schema(&target), "CREATE SEQUENCE s");
    Db *source = connections_open_target(target, DB_SOURCE);
    assert_rows(source,
                "SELECT timestamptz '2024-01-01 10:00+02', 'infinity'::date, 'NaN'::numeric, "
                "1.1::real, 1.50, ARRAY[1, 2], '{\"a\":1}'::json, 0.1::float8 + 0.2",
                "2024-01-01 08:00:00+00|infinity|NaN|1.1|1.5|{1,2}|{\"a\":1}|0.30000000000000004");
    assert_rows(source, "SELECT set_config('default_transaction_read_only', 'off', false)", "off");
    assert_fails(db_run(source, "SELECT nextval('s')", DB_NO_ARGS, &test_error), "only read");
}

static void a_failed_transaction_does_not_pass_for_committed(void **)
{
    Db *db = open_schema(&(const char *){});
    assert_ok(db_begin(db, &test_error));
    assert_fails(db_run(db, "SELECT 1 / 0", DB_NO_ARGS, &test_error), "zero");
    assert_fails(db_finish(db, true, &test_error), "cannot commit");
    assert_rows(db, "SELECT 1", "1");
}

static void a_value_is_never_rounded_to_fit(void **)
{
    Db *db = open_schema(&(const char *){});
    const DbTable table = {"t", &(DbColumn){"price", {VALUE_DECIMAL, 5, 1}}, 1};
    assert_ok(db_create_table(db, &table, false, &test_error));
    Value misfits[] = {value_decimal_trimmed("1.25", 4), value_text("cheap")};
    for (size_t i = 0; i < G_N_ELEMENTS(misfits); i++) {
        Batch row = {.width = 1, .count = 1, .values = &misfits[i]};
        assert_fails(db_insert(db, &table, &row, &test_error), "doesn't fit the column price");
    }
    assert_rows(db, "SELECT count(*) FROM t", "0");
}

static void cut_connection(const char *target, Db *db)
{
    const char *process = connections_query(db, "SELECT pg_backend_pid()");
    const char *sql = folder_keep(sql_format("SELECT pg_terminate_backend(%s, 60000)", process));
    assert_rows(connections_open_target(target, DB_WRITE), sql, "true");
}

static void a_lost_connection_returns_only_once_nothing_is_held(void **)
{
    const char *target = nullptr;
    Db *db = open_schema(&target);
    connections_script(db, "CREATE TABLE t (a text)");
    cut_connection(target, db);
    assert_ok(db_lock(db, &(DbLock){.name = "t"}, 1, false, &test_error));
    assert_ok(db_begin(db, &test_error));
    connections_script(db, "INSERT INTO t VALUES ('lost')");
    cut_connection(target, db);
    assert_fails(db_finish(db, true, &test_error), "lost the connection");
    assert_fails(db_begin(db, &test_error), "lost the connection");
    db_unlock(db);
    assert_rows(db, "SELECT count(*) FROM t", "0");
}

static void few_keys_use_the_index_straight_after_a_bulk_load(void **)
{
    Db *db = open_schema(&(const char *){});
    const DbColumn columns[] = {{"a", TYPE_OF(VALUE_INTEGER)}, {"b", TYPE_OF(VALUE_INTEGER)}};
    const DbTable table = {"t", columns, 2};
    g_autoptr(Batch) rows = batch_new(2);
    for (int64_t i = 0; i < 100000; i++) {
        batch_add(rows, (Value[]){value_integer(i), i % 2 ? value_integer(1) : VALUE_NONE});
    }
    assert_ok(db_begin(db, &test_error) && db_create_table(db, &table, false, &test_error));
    connections_script(db, "CREATE INDEX ON t (a, b)");
    assert_ok(db_insert(db, &table, rows, &test_error));
    const char *scans = "SELECT pg_stat_get_xact_numscans('t'::regclass)";
    const char *before = connections_query(db, scans);
    rows->count = 200;
    g_autoptr(Batch) found = batch_new(2);
    assert_ok(db_fetch(db, &table, nullptr, &table, rows, db_sink_batch(found), &test_error));
    assert_int_equal(found->count, rows->count);
    assert_ok(db_update(db, &table, rows, &test_error) && db_delete(db, &table, rows, &test_error));
    assert_rows(db, scans, before);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        connections_test(a_password_is_never_shown),
        connections_test(a_long_name_is_refused_not_cut),
        connections_test(a_warehouse_needs_utf8_but_a_source_does_not),
        connections_test(schemas_share_neither_tables_nor_locks_nor_runs),
        connections_test(locks_are_shared_by_name_and_taken_all_or_none),
        connections_test(a_script_leaves_the_settings_as_they_were),
        connections_test(a_source_gives_any_type_and_stays_read_only),
        connections_test(a_failed_transaction_does_not_pass_for_committed),
        connections_test(a_value_is_never_rounded_to_fit),
        connections_test(a_lost_connection_returns_only_once_nothing_is_held),
        connections_test(few_keys_use_the_index_straight_after_a_bulk_load),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
