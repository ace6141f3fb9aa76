/* Copies between the fixture's driver and SQLite, and from there back. */
#include "core/copy/copy.h"

#include "core/repair/erase.h"
#include "core/repair/undo.h"
#include "db/sql.h"
#include "tests/support/connections.h"
#include "tests/support/fixture.h"

#define STAR                                                                                       \
    "entities:\n"                                                                                  \
    "  days: {kind: calendar, start: 2024-01-01, end: 2024-01-09}\n"                               \
    "  d: {kind: dimension, key: [id], columns: {id: text, price: 'decimal(30,4)', ratio: real,\n" \
    "      ok: boolean, since: date, note: {type: text, on_change: overwrite}}}\n"                 \
    "  f: {kind: fact, key: [no], columns: {no: integer, id: text, at: timestamp},\n"              \
    "      lookups: {d_key: {entity: d, by: [id], at: at}, day: {entity: days, by: [at]}}}\n"
#define HEADER "id,price,ratio,ok,since,note\n"

static void load(const char *entity, const char *csv, int day)
{
    assert_ok(fixture_load(entity, csv, day, nullptr, &test_error));
}

static void load_star(void)
{
    assert_ok(fixture_apply(STAR, &test_error));
    load("days", nullptr, 0);
    load("d", HEADER "é,12345678901234567890.1234,0.30000000000000004,y,0001-01-01,a\nB,,,,,\n", 1);
    load("f", "no,id,at\n1,é,2024-01-06 10:00:00.000001\n2,Z,\n3,B,never\n", 2);
    load("d", HEADER "é,-0.5,1e300,n,2024-02-29,b\nB,,,,,\nC,cheap,,,,\n", 5);
}

/* Gives a row to each control table that has none, whatever tables there are. */
static void fill_empty_control_tables(void)
{
    g_auto(GStrv) names = db_tables(fixture->db, &test_error);
    for (GStrv name = names; *name; name++) {
        const char *everything = folder_keep(sql_format("SELECT * FROM %N", *name));
        if (!g_regex_match_simple("^sk_[a-z]", *name, 0, 0) || *fixture_query(everything)) {
            continue;
        }
        g_auto(Arena) arena = {};
        DbTable table;
        assert_ok(db_describe(fixture->db, everything, &arena, &table, &test_error));
        g_autoptr(GString) values = g_string_new(nullptr);
        for (size_t i = 0; i < table.width; i++) {
            bool is_number = table.columns[i].type.kind == VALUE_INTEGER;
            sql_append(values, "%s%s", i ? ", " : "", is_number ? "99" : "'2024-01-01 00:00:00'");
        }
        assert_ok(
            sql_run(fixture->db, &test_error, "INSERT INTO %N VALUES (%s)", *name, values->str));
    }
}

static int compare_rows(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The words of every table and view, in an order that no driver decides. */
static const char *contents(void)
{
    g_auto(GStrv) names = db_tables(fixture->db, &test_error);
    GString *text = g_string_new(nullptr);
    for (GStrv name = names; *name; name++) {
        const char *everything = folder_keep(sql_format("SELECT * FROM %N", *name));
        g_auto(GStrv) rows = g_strsplit(fixture_query(everything), " ", -1);
        qsort(rows, g_strv_length(rows), sizeof *rows, compare_rows);
        g_string_append_printf(text, "%s: %s\n", *name, folder_keep(g_strjoinv(" ", rows)));
    }
    return folder_keep(g_string_free(text, FALSE));
}

/* The fixture then is the copy. */
static void move_to(const char *target)
{
    g_auto(Copy) copy = {};
    assert_ok(copy_warehouse(fixture, target, &copy, &test_error));
    assert_int_equal(copy.left->len, 0);
    warehouse_close(fixture);
    fixture = warehouse_open(target, DB_WRITE, &test_error);
    assert_ok(fixture);
}

static void test_every_table_goes_there_and_back(void **)
{
    load_star();
    fill_empty_control_tables();
    assert_ok(db_script(fixture->db, "CREATE TABLE stg_7 (a text); INSERT INTO stg_7 VALUES ('x')",
                        &test_error));
    const char *original = contents();
    move_to("there.db");
    move_to(target_new("back.db"));
    assert_string_equal(contents(), original);
}

static void test_work_goes_on_in_the_copy(void **)
{
    load_star();
    int64_t removed = 0;
    assert_ok(erase_member(fixture, "f", (const char *[]){"2", nullptr}, &removed, &test_error));
    move_to("there.db");
    move_to(target_new("back.db"));
    g_autoptr(GArray) undone = undo_run(fixture, 4, false, &test_error);
    assert_ok(undone);
    load("d", HEADER "é,7,,,,c\nB,,,,,\n", 3);
    assert_int_equal(fixture_result()->run_no, 5);
    assert_string_equal(fixture_versions("d", "id, d_key, note"),
                        "B|1|~|1|open é|2|c|1|3 é|4|c|3|open");
    load("f", "no,id,at\n2,B,\n", 7);
    assert_query("SELECT no, d_key, day FROM f", "1|4|20240106");
}

static void test_a_large_table_has_its_indexes(void **)
{
    g_autoptr(GString) csv = g_string_new("id\n");
    for (int i = 0; i < 30000; i++) {
        g_string_append_printf(csv, "%d\n", i);
    }
    assert_ok(fixture_load("big", csv->str, 1, "key=id", &test_error));
    move_to(target_new("copy.db"));
    assert_query("SELECT count(*) FROM big_current", "30000");
    assert_false(
        db_run(fixture->db, "UPDATE big SET id = '1' WHERE id = '2'", DB_NO_ARGS, nullptr));
    assert_false(
        db_run(fixture->db, "UPDATE big SET big_key = 1 WHERE big_key = 2", DB_NO_ARGS, nullptr));
}

static void test_a_target_in_use_is_left_alone(void **)
{
    load_star();
    const char *original = contents();
    g_auto(Copy) copy = {};
    assert_fails(copy_warehouse(fixture, fixture_target(), &copy, &test_error),
                 target_is_postgres() ? "already holds" : "name a new file");
    assert_string_equal(contents(), original);
}

static void test_other_tables_are_named_and_left(void **)
{
    assert_ok(db_script(fixture->db, "CREATE TABLE mine (a text)", &test_error));
    g_auto(Copy) copy = {};
    assert_ok(copy_warehouse(fixture, "copy.db", &copy, &test_error));
    assert_int_equal(copy.left->len, 1);
    assert_string_equal(copy.left->pdata[0], "mine");
}

/* A trigger stands in for a database that doesn't keep what it is given. */
static void test_a_copy_that_differs_is_not_kept(void **)
{
    load_star();
    if (!target_is_postgres()) {
        skip();
    }
    const char *url = target_new(nullptr);
    g_autoptr(Warehouse) target = warehouse_open(url, DB_CREATE, &test_error);
    assert_ok(target);
    connections_script(target->db, "CREATE FUNCTION spoil() RETURNS trigger LANGUAGE plpgsql AS "
                                   "'BEGIN NEW.rows_read := 77; RETURN NEW; END';"
                                   "CREATE TRIGGER spoil BEFORE INSERT ON mapping_histories "
                                   "FOR EACH ROW EXECUTE FUNCTION spoil()");
    g_auto(Copy) failed = {};
    assert_fails(copy_warehouse(fixture, url, &failed, &test_error),
                 "mapping_histories: the 4 rows");
    assert_rows(target->db, "SELECT count(*) FROM mapping_libraries", "0");
    connections_script(target->db, "DROP FUNCTION spoil CASCADE");
    move_to(url);
}

static void test_a_backup_is_a_new_sqlite_file(void **)
{
    load_star();
    g_auto(Copy) first = {}, second = {};
    assert_ok(copy_backup(fixture, "backup.db", &first, &test_error));
    assert_fails(copy_backup(fixture, "backup.db", &second, &test_error), "backup.db");
    g_autoptr(Db) backup = db_open("backup.db", DB_READ, &test_error);
    assert_ok(backup);
    assert_rows(backup, "SELECT price FROM d WHERE d_key = 2", "12345678901234567890.1234");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_every_table_goes_there_and_back),
        fixture_test(test_work_goes_on_in_the_copy),
        fixture_test(test_a_large_table_has_its_indexes),
        fixture_test(test_a_target_in_use_is_left_alone),
        fixture_test(test_other_tables_are_named_and_left),
        fixture_test(test_a_copy_that_differs_is_not_kept),
        fixture_test(test_a_backup_is_a_new_sqlite_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
