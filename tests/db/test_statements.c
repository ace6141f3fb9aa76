/* Statements and transactions, which must behave alike on every driver. */
#include "db/cancel.h"
#include "db/driver.h"
#include "db/sql.h"
#include "tests/support/connections.h"

#include <stdatomic.h>

#define ENDLESS "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "

static Db *open_with_table(void)
{
    Db *db = connections_open(DB_CREATE);
    assert_ok(!db->driver->initialize || db->driver->initialize(db, &test_error));
    connections_script(db, "CREATE TABLE t (id BIGINT PRIMARY KEY, v TEXT);"
                           "INSERT INTO t VALUES (1, 'a'), (2, NULL)");
    return db;
}

static void parameters_go_by_number(void **)
{
    Db *db = open_with_table();
    assert_ok(db_run(db, "INSERT INTO t VALUES ($3, $1), ($3 + 1, $4)",
                     DB_ARGS(value_text("it's \\ $2"), VALUE_NONE, value_integer(3), VALUE_NONE),
                     &test_error));
    assert_int_equal(db_changes(db), 2);
    assert_rows(db, "SELECT * FROM t WHERE id > 2 ORDER BY 1", "3|it's \\ $2 4|~");
}

static void results_take_the_wanted_kinds(void **)
{
    Db *db = open_with_table();
    g_autoptr(Batch) rows =
        db_select(db, "iibrtdi",
                  "SELECT sum(id), 1 = 1, 1, 2, '2024-01-02 03:04:05', '2024-01-02', 'x' FROM t",
                  DB_NO_ARGS, &test_error);
    assert_ok(rows);
    assert_string_equal(connections_text(rows), "3|1|true|2|2024-01-02 03:04:05|2024-01-02|x");
    static const ValueKind kinds[] = {VALUE_INTEGER,   VALUE_INTEGER, VALUE_BOOLEAN, VALUE_REAL,
                                      VALUE_TIMESTAMP, VALUE_DATE,    VALUE_TEXT};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        assert_int_equal(rows->values[i].kind, kinds[i]);
    }
}

static void names_and_literals_stay_what_they_are(void **)
{
    Db *db = connections_open(DB_CREATE);
    const DbColumn columns[] = {{"order", TYPE_OF(VALUE_INTEGER)}, {"a\"é", TYPE_OF(VALUE_TEXT)}};
    assert_ok(db_create_table(db, &(DbTable){"date", columns, 2}, true, &test_error));
    assert_ok(sql_run(db, &test_error, "INSERT INTO %N VALUES (1, %Q)", "date", "\\'); --"));
    assert_rows(db, "SELECT \"a\"\"é\" FROM \"date\"", "\\'); --");
    g_auto(GStrv) tables = db_tables(db, &test_error);
    g_auto(GStrv) key = db_primary_key(db, "date", &test_error);
    assert_ok(tables && key);
    assert_string_equal(folder_keep(g_strjoinv(",", tables)), "date");
    assert_string_equal(folder_keep(g_strjoinv(",", key)), "order");
}

static void a_statement_is_only_one(void **)
{
    Db *db = open_with_table();
    assert_fails(db_run(db, "SELECT 1; DELETE FROM t", DB_NO_ARGS, &test_error), "statement");
    assert_rows(db, "SELECT count(*) FROM t", "2");
}

static void a_script_cannot_end_its_transaction(void **)
{
    Db *db = open_with_table();
    static const char *const scripts[] = {"DELETE FROM t; COMMIT", "DELETE FROM t; END; SELECT 1",
                                          "ROLLBACK; DELETE FROM t"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        assert_ok(db_begin(db, &test_error));
        assert_fails(db_script(db, scripts[i], &test_error), "no place inside a run");
        db_rollback(db);
        assert_rows(db, "SELECT count(*) FROM t", "2");
    }
    connections_script(db, "-- nothing");
    connections_script(db, "SELECT 1; UPDATE t SET v = 'x''$$\\' WHERE id = 2; -- done");
    assert_rows(db, "SELECT v FROM t WHERE id = 2", "x'$$\\");
}

static void describing_runs_nothing(void **)
{
    Db *db = open_with_table();
    connections_script(db, "CREATE TABLE d (a VARCHAR(7), b NUMERIC(9,2), c DATE, n NUMERIC)");
    assert_ok(db_begin(db, &test_error));
    g_auto(Arena) arena = {};
    DbTable shape = {};
    assert_fails(db_describe(db, "DELETE FROM t RETURNING id", &arena, &shape, &test_error),
                 "only reads");
    assert_fails(db_describe(db, "SELECT nothing_here FROM t", &arena, &shape, &test_error),
                 "nothing_here");
    assert_ok(db_describe(db, "SELECT * FROM d;", &arena, &shape, &test_error));
    static const char *const wanted[] = {"a text(7)", "b decimal(9,2)", "c date", "n null"};
    assert_int_equal(shape.width, G_N_ELEMENTS(wanted));
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++) {
        const char *type = folder_keep(type_to_text(shape.columns[i].type));
        assert_string_equal(folder_keep(g_strjoin(" ", shape.columns[i].name, type, nullptr)),
                            wanted[i]);
    }
    assert_ok(db_commit(db, &test_error));
    assert_rows(db, "SELECT count(*) FROM t", "2");
}

static void a_reader_keeps_its_view_even_after_an_error(void **)
{
    Db *writer = open_with_table(), *reader = connections_open(DB_READ);
    assert_ok(db_begin(writer, &test_error));
    connections_script(writer, "DELETE FROM t");
    assert_ok(db_begin_read(reader, &test_error));
    assert_rows(reader, "SELECT count(*) FROM t", "2");
    assert_ok(db_commit(writer, &test_error));
    assert_fails(db_run(reader, "SELECT nothing_here FROM t", DB_NO_ARGS, &test_error), "nothing");
    assert_rows(reader, "SELECT count(*) FROM t", "2");
    db_rollback(reader);
    assert_rows(reader, "SELECT count(*) FROM t", "0");
}

static void readers_and_sources_cannot_write(void **)
{
    Db *db = open_with_table();
    for (DbMode mode = DB_SOURCE; mode <= DB_READ; mode++) {
        assert_fails(db_run(connections_open(mode), "DELETE FROM t", DB_NO_ARGS, &test_error),
                     "read");
    }
    assert_rows(db, "SELECT count(*) FROM t", "2");
}

static bool refuse_row([[maybe_unused]] void *context, [[maybe_unused]] const Value *row,
                       GError **error)
{
    return FAIL(error, "enough");
}

static void a_sink_stops_an_endless_stream(void **)
{
    Db *db = open_with_table();
    const DbColumn column = {"i", TYPE_OF(VALUE_INTEGER)};
    assert_fails(db_stream(db, ENDLESS "SELECT i FROM n", DB_NO_ARGS,
                           &(DbTable){nullptr, &column, 1}, (DbSink){refuse_row, nullptr},
                           &test_error),
                 "enough");
    assert_fails(db_scan(db, &(DbTable){"t", &(DbColumn){"id", column.type}, 1}, nullptr,
                         (DbSink){refuse_row, nullptr}, &test_error),
                 "enough");
    assert_rows(db, "SELECT count(*) FROM t", "2");
}

static atomic_bool has_ended;

static void *keep_interrupting(void *db)
{
    while (!atomic_load(&has_ended)) {
        db_interrupt(db);
        g_usleep(1000);
    }
    return nullptr;
}

static void assert_endless_query_is_cancelled(Db *db)
{
    g_autoptr(GError) error = nullptr;
    assert_false(db_run(db, ENDLESS "SELECT count(*) FROM n", DB_NO_ARGS, &error));
    assert_true(error_is(error, ERROR_CANCELLED));
}

static void another_thread_interrupts_a_statement(void **)
{
    Db *db = open_with_table();
    GThread *thread = g_thread_new("interrupter", keep_interrupting, db);
    assert_endless_query_is_cancelled(db);
    atomic_store(&has_ended, true);
    g_thread_join(thread);
    assert_rows(db, "SELECT count(*) FROM t", "2");
}

static void a_cancel_stops_long_work_but_not_the_rollback(void **)
{
    Db *db = open_with_table();
    assert_ok(db_begin(db, &test_error));
    connections_script(db, "DELETE FROM t");
    cancel_request();
    assert_endless_query_is_cancelled(db);
    db_rollback(db);
    cancel_reset();
    assert_rows(db, "SELECT count(*) FROM t", "2");
}

static void a_mistyped_address_is_neither_shown_nor_a_file(void **)
{
    static const char *const targets[] = {"postgre://u:s3cret@h/d", "host=h password=s3cret",
                                          "postgresql:/u:s3cret@h"};
    for (size_t i = 0; i < G_N_ELEMENTS(targets); i++) {
        g_autoptr(GError) error = nullptr;
        assert_null(db_open(targets[i], DB_CREATE, &error));
        assert_contains(error->message, "postgresql://");
        assert_null(strstr(error->message, "s3cret"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        connections_test(parameters_go_by_number),
        connections_test(results_take_the_wanted_kinds),
        connections_test(names_and_literals_stay_what_they_are),
        connections_test(a_statement_is_only_one),
        connections_test(a_script_cannot_end_its_transaction),
        connections_test(describing_runs_nothing),
        connections_test(a_reader_keeps_its_view_even_after_an_error),
        connections_test(readers_and_sources_cannot_write),
        connections_test(a_sink_stops_an_endless_stream),
        connections_test(another_thread_interrupts_a_statement),
        connections_test(a_cancel_stops_long_work_but_not_the_rollback),
        connections_test(a_mistyped_address_is_neither_shown_nor_a_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
