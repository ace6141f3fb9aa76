/* Changes to the model of an entity that is loaded. */
#include "core/load/recycle.h"
#include "core/repair/undo.h"
#include "db/sql.h"
#include "tests/support/fixture.h"
#include "tests/support/target.h"

#define D(columns, more) \
    "entities: {d: {kind: dimension, key: id, columns: {id: text, " columns "}, " more "}}\n"
#define F(lookups)                                                                          \
    "entities: {f: {kind: fact, key: n, columns: {n: integer, a: text, b: text}, lookups: " \
    "{" lookups "}}}"

static void apply(const char *yaml)
{
    assert_ok(fixture_apply(yaml, &test_error));
}

static void load(const char *csv, int day)
{
    assert_ok(fixture_load("d", csv, day, nullptr, &test_error));
}

static void undo(int64_t run_no)
{
    g_autoptr(GArray) undone = undo_run(fixture, run_no, false, &test_error);
    assert_ok(undone);
}

static void test_an_added_column_is_filled_by_its_first_value(void **)
{
    apply(D("", ""));
    load("id\nA\n", 1);
    assert_ok(db_script(fixture->db, "CREATE VIEW mine AS SELECT id FROM d_current", &test_error));
    apply(D("a: text, b: {type: integer, on_change: overwrite}", ""));
    assert_query("SELECT id FROM mine", "A");
    assert_ok(db_script(fixture->db, "DROP VIEW mine", &test_error));
    assert_query("SELECT a, b FROM d ORDER BY d_key", "N/A|~ ***|~ ~|~");
    apply(D("c: {renamed_from: a}, b: {type: integer, on_change: overwrite}", ""));
    load("id,c,b\nA,x,1\n", 2);
    assert_string_equal(fixture_versions("d", "id, c, b"), "A|x|1|1|open");
}

static void test_renames_chain_repeat_and_reach_undo(void **)
{
    apply(D("a: {on_change: overwrite}, b: text", ""));
    load("id,a,b\nA,1,2\n", 1);
    load("id,a,b\nA,3,2\n", 2);
    const char *renamed =
        "entities: {d: {kind: dimension, key: k, system_columns: {run_no: batch}, "
        "columns: {k: {renamed_from: id}, a: date, b: {renamed_from: a, "
        "on_change: overwrite}, run_no: {renamed_from: b}}}}";
    for (int i = 0; i < 2; i++) {
        apply(renamed);
        assert_query("SELECT k, a, b, run_no, batch FROM d_current", "A|~|3|2|2");
    }
    assert_null(strstr(folder_keep(doc_to_yaml(fixture->model->doc)), "renamed_from"));
    undo(2);
    assert_query("SELECT k, a, b, run_no, batch FROM d_current", "A|~|1|2|1");
}

static void test_widened_values_equal_those_that_come_later(void **)
{
    const char *csv = "id,t,i,j,m,day\nA,ab,9223372036854775807,-7,0.1,2024-07-01\nB,,,,,\n";
    apply("settings: {timezone: Europe/Berlin}\n" D(
        "t: text(2), i: integer, j: integer, m: decimal(4,2), day: date", ""));
    load(csv, 1);
    load("id,t,i,j,m,day\nB,,,,,\n", 2);
    assert_ok(db_script(fixture->db, "CREATE INDEX mine ON d (m)", &test_error));
    const char *view = target_is_postgres()
                           ? "CREATE VIEW my_view AS SELECT t AS m FROM d WHERE id = 'A'"
                           : "CREATE VIEW my_view AS SELECT m FROM d_current";
    assert_ok(db_script(fixture->db, view, &test_error));
    apply(D("t: text, i: decimal(21,2), j: decimal(3,2), m: decimal(20,4), day: timestamp", ""));
    undo(2);
    assert_query("SELECT CAST(i AS text), CAST(m AS text), day FROM d_current WHERE id = 'A'",
                 "9223372036854775807.00|0.1000|2024-06-30 22:00:00");
    load(csv, 3);
    assert_int_equal(fixture_result()->counts.inserted, 0);
    assert_query("SELECT count(m) FROM my_view", "1");
    assert_ok(db_script(fixture->db, "DROP INDEX mine", &test_error));
}

static void test_what_would_harm_data_is_refused(void **)
{
    static const char *const refusals[][2] = {
        {D("a: text(5)", ""), "drop d.n"},
        {D("a: text(4), n: integer", ""), "from text(5) to text(4)"},
        {D("a: text(5), n: real", ""), "from integer to real"},
        {D("a: text(5), n: decimal(4,2)", ""), "holds 100"},
        {D("a: {type: text, on_change: keep_first}, n: integer", ""), "from version to keep_first"},
        {D("a: text, n: integer", "versioning: false"), "versioning"},
        {D("a: text, n: integer", "first_valid_from: 1900-01-01"), "first_valid_from"},
        {D("a: {previous_of: b}, b: text, n: integer", ""), "previous_of"},
        {"entities: {d: {kind: fact, key: id, columns: {id: text, a: text, n: integer}}}", "kind"},
        {"entities: {d: {kind: dimension, key: a, columns: {id: text, a: text, n: integer}}}",
         "key"},
        {"settings: {timezone: Asia/Tokyo}", "timezone"},
        {"settings: {high_date: 4000-01-01}", "high_date"},
    };
    apply(D("a: text(5), n: integer", ""));
    load("id,a,n\nA,x,100\n", 1);
    int64_t revision = fixture->revision;
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++) {
        assert_fails(fixture_apply(refusals[i][0], &test_error), refusals[i][1]);
    }
    assert_int_equal(fixture->revision, revision);
    assert_string_equal(fixture_versions("d", "id, a, n"), "A|x|100|1|open");
}

static void test_with_only_rejects_a_type_may_be_mended(void **)
{
    apply(D("a: integer, b: {type: date, on_change: overwrite}, c: text", ""));
    assert_ok(fixture_load("d", "id,a,b,c\nA,x,y,z\n", 1, "force", &test_error));
    apply(D("a: {on_change: overwrite}, b: text", ""));
    g_auto(RunResult) result = {};
    assert_ok(recycle_rejects(fixture, &(RecycleRequest){.entity = "d"}, &result, &test_error));
    assert_string_equal(fixture_versions("d", "id, a, b"), "A|x|y|1|open");
}

static void test_a_source_keeps_the_id_of_its_rows(void **)
{
    apply(D("", "") "sources: {s: {files: .}}\njobs: {j: {entity: d, source: s, files: x}}");
    apply("sources: {s: {files: ., id: 2}}");
    assert_ok(fixture_load("d", "id\nA\n", 1, "source=s", &test_error));
    assert_ok(sql_run(fixture->db, &test_error, "UPDATE sk_runs SET job = 'j'"));
    assert_fails(fixture_apply("sources: {s: {files: .}}", &test_error), "under the id 2");
}

static void test_derived_columns_are_filled_at_once(void **)
{
    apply(D("city: text", ""));
    apply(F(""));
    load("id,city\nA,x\nB,x\n", 1);
    load("id,city\nA,y\nB,x\n", 2);
    assert_ok(fixture_load("f", "n,a,b\n1,A,B\n2,Z,\n", 3, nullptr, &test_error));
    apply(D("city: text, was: {previous_of: city}", ""));
    assert_query("SELECT was FROM d ORDER BY d_key", "N/A *** ~ ~ x");

    apply(F("k: {entity: d, by: a}"));
    assert_query("SELECT k FROM f_current ORDER BY n", "3 -99");
    apply(F("l: {entity: d, by: a, durable: true}, k: {entity: d, by: b}"));
    assert_query("SELECT k, l FROM f_current ORDER BY n", "2|1 0|-99");
    apply(F("l: {entity: d, by: a, durable: true}"));
    assert_fails(sql_run(fixture->db, &test_error, "SELECT k FROM f"), "k");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_an_added_column_is_filled_by_its_first_value),
        fixture_test(test_renames_chain_repeat_and_reach_undo),
        fixture_test(test_widened_values_equal_those_that_come_later),
        fixture_test(test_what_would_harm_data_is_refused),
        fixture_test(test_with_only_rejects_a_type_may_be_mended),
        fixture_test(test_a_source_keeps_the_id_of_its_rows),
        fixture_test(test_derived_columns_are_filled_at_once),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
