/* A warehouse of each format, as scripts/dump-format left it, still works with this program. */
#include "db/migrate.h"
#include "tests/support/connections.h"
#include "tests/support/contents.h"
#include "tests/support/program.h"

static const char *restore(int format)
{
    const char *path = folder_keep(g_strdup_printf("%d.db", format));
    g_autofree char *dump = g_strdup_printf("tests/formats/%03d.sql", format);
    g_autoptr(Db) db = db_open(path, DB_CREATE, &test_error);
    assert_ok(db);
    connections_script(db, "PRAGMA journal_mode = WAL");
    assert_ok(db_begin(db, &test_error) && db_script(db, program_project_file(dump), &test_error) &&
              db_commit(db, &test_error));
    assert_int_equal(
        g_ascii_strtoll(connections_query(db, "SELECT version FROM sk_format"), nullptr, 10),
        format);
    return path;
}

static const char *in(const char *warehouse, const char *line)
{
    return program_output("export STARKEEP_DB=%s; set -e; %s", warehouse, line);
}

static void test_each_format_goes_on_working(void **)
{
    static const char versions[] = "starkeep rows customer --all --where 'id > 0' --format csv | "
                                   "cut -d, -f2-5 | sed 1d | sort";
    folder_write("late_2024-01-02.csv", "id,city,credit,phone\n1,Nice,1,11\n2,Rome,20,22\n"
                                        "3,Riga,30,33\n4,Graz,40,44\n9,Kiel,9,99\n");
    for (int format = 1; format <= migrate_newest_format(); format++) {
        const char *old = restore(format);
        in(old, "starkeep mapping add UPGRADE STAGING ODS; starkeep check");
        assert_string_equal(in(old, "starkeep export > m.yml; starkeep apply m.yml"),
                            "The model is unchanged.\n");
        assert_string_equal(in(old, versions), "1,Bern,10.50,11\n1,Oslo,10.50,11\n"
                                               "2,Rome,20.00,23\n3,Riga,30.00,33\n");

        assert_null(strstr(in(old, "starkeep run buyers"), "inserted"));

        /* Its rejects, pins, erasures, look-ups and before-images all mean what they meant. */
        in(old, "starkeep recycle customer --set credit=31; starkeep load customer late_*.csv;"
                " starkeep check");
        assert_string_equal(in(old, versions), "1,Bern,10.50,11\n1,Nice,1.00,11\n1,Oslo,10.50,11\n"
                                               "2,Rome,20.00,23\n3,Riga,30.00,33\n3,Riga,31.00,33\n"
                                               "9,Kiel,9.00,99\n");
        in(old, "starkeep undo 4 --and-later; starkeep check");
        assert_string_equal(in(old, versions),
                            "1,Oslo,10.50,11\n2,Rome,20.00,22\n3,Riga,30.00,33\n");
    }
}

/* It fails when a released migration is edited, or a table changes without a new format. */
static void test_each_format_becomes_what_a_new_warehouse_is(void **)
{
    static const char shape[] =
        "SELECT s.name, c.name, c.type || char(10) FROM sqlite_schema s LEFT JOIN "
        "pragma_table_info(s.name) c"
        " WHERE s.type <> 'trigger' AND s.name NOT GLOB 'stg_*' ORDER BY 1, 2";
    for (int format = 1; format <= migrate_newest_format(); format++) {
        const char *old = restore(format);
        in(old, "starkeep mapping add UPGRADE STAGING ODS; starkeep export > m.yml;"
                " rm -f new.db*; starkeep --db new.db apply m.yml");
        g_autoptr(Db) upgraded = db_open(old, DB_READ, &test_error);
        g_autoptr(Db) new = db_open("new.db", DB_READ, &test_error);
        assert_ok(upgraded && new);
        assert_same_contents(connections_query(upgraded, shape), connections_query(new, shape));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_each_format_goes_on_working),
        folder_test(test_each_format_becomes_what_a_new_warehouse_is),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
