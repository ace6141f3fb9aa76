#include "core/store/apply.h"
#include "db/sql.h"
#include "tests/support/fixture.h"

#define D(columns, more) \
    "entities: {d: {kind: dimension, key: id, columns: {id: text, " columns "}, " more "}}\n"
#define JOB(more) "sources: {s: {files: in}}\njobs: {j: {entity: d, source: s, files: x" more "}}"

static const char *exported(void)
{
    return folder_keep(doc_to_yaml(fixture->model->doc));
}

static const Column *column(const char *name)
{
    return entity_column(model_entity(fixture->model, "d", nullptr), name, nullptr);
}

static const char *changes_of(const char *yaml, ApplyOptions options)
{
    g_autoptr(Doc) doc = doc_parse(yaml, strlen(yaml), "m.yml", &test_error);
    g_autoptr(GPtrArray) changes = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    assert_ok(doc && apply_model(fixture, doc, &options, changes, &test_error));
    return folder_keep(g_strjoinv("; ", (GStrv)changes->pdata));
}

static void test_default_rows_and_views(void **)
{
    assert_ok(
        fixture_apply(D("n: integer, city: {type: text(2), reference: true}", ""), &test_error));
    assert_query("SELECT d_key, id, n, city, durable_key, source_id, valid_to, is_current, run_no "
                 "FROM d WHERE valid_from = '1900-01-01 00:00:00' ORDER BY 1",
                 "-99|N/A|~|N/A|-99|-99|open|Y|0 0|***|~|***|0|0|open|Y|0");
    assert_ok(fixture_load("d", "id,n,city\nA,1,x\nB,1,x\n", 1, nullptr, &test_error));
    assert_ok(fixture_load("d", "id,n,city\nA,1,y\nB,1,z\n", 2, nullptr, &test_error));
    assert_ok(fixture_load("d", "id,n,city\nA,2,y\n", 3, nullptr, &test_error));
    assert_query("SELECT id, n FROM d_current", "A|2");
    assert_query("SELECT * FROM d_members ORDER BY id", "A|1|1|y B|1|2|z");
}

static void test_only_named_definitions_are_replaced(void **)
{
    assert_string_equal(changes_of("settings: {undo_days: 3}\n" D("", "") JOB(""),
                                   (ApplyOptions){.folder = "/data/models/.."}),
                        "add setting undo_days; add source s; add dimension d; add job j");
    assert_string_equal(model_source(fixture->model, "s", nullptr)->location, "/data/in");
    const char *more = "settings: {timezone: Asia/Tokyo}\n" D("a: date", "");
    const char *before = exported(), *told = "add setting timezone; add column d.a (date)";
    assert_string_equal(changes_of(more, (ApplyOptions){.dry_run = true}), told);
    assert_string_equal(exported(), before);
    assert_string_equal(changes_of(more, (ApplyOptions){}), told);
    assert_true(fixture->model->undo_days == 3 && fixture->model->job_count == 1);

    int64_t revision = fixture->revision;
    assert_string_equal(changes_of(exported(), (ApplyOptions){}), "");
    assert_int_equal(fixture->revision, revision);
}

static void test_enabled_stays_unless_stated(void **)
{
    assert_ok(fixture_apply(D("", "") JOB(""), &test_error));
    assert_ok(apply_job_enabled(fixture, "J", false, &test_error));
    assert_ok(fixture_apply(JOB(", retries: 1"), &test_error));
    assert_false(fixture->model->jobs[0].enabled);
    assert_ok(fixture_apply(JOB(", enabled: yes"), &test_error));
    assert_true(fixture->model->jobs[0].enabled);
}

static void test_a_users_table_or_view_stops_everything(void **)
{
    assert_ok(sql_run(fixture->db, &test_error, "CREATE VIEW D_MEMBERS AS SELECT 1 AS mine"));
    assert_fails(fixture_apply("sources: {s: {files: x}}\n" D("", ""), &test_error),
                 "line 2: entities.d: the database already has a table or view d_members");
    assert_string_equal(exported(), "{}\n");
    assert_query("SELECT mine FROM d_members", "1");
}

static void test_the_time_fields_column_defaults_to_overwrite_latest(void **)
{
    assert_ok(fixture_apply(D("a: {from: Changed At}, b: text", ""), &test_error));
    assert_ok(fixture_apply(JOB(", input: {effective: changed_at}"), &test_error));
    assert_int_equal(column("a")->on_change, ON_CHANGE_OVERWRITE_LATEST);
    assert_ok(fixture_load("d", "id,changed at,b\nA,x,y\n", 1, nullptr, &test_error));

    const char *later =
        D("a: text, b: text, c: text", "input: {effective: b}") JOB(", input: {effective: c}");
    for (int i = 0; i < 2; i++) {
        assert_ok(fixture_apply(later, &test_error));
        assert_int_equal(column("a")->on_change, ON_CHANGE_OVERWRITE_LATEST);
        assert_contains(exported(), "b: {type: text, on_change: version}");
        assert_int_equal(column("c")->on_change, ON_CHANGE_OVERWRITE_LATEST);
    }
}

static void test_an_empty_entity_may_change_in_any_way(void **)
{
    assert_ok(fixture_apply(D("a: text", ""), &test_error));
    assert_ok(fixture_apply("settings: {high_date: 4000-01-01}", &test_error));
    assert_query("SELECT count(*) FROM d WHERE valid_to = '4000-01-01 00:00:00'", "2");
    assert_ok(
        fixture_apply("entities: {d: {kind: fact, key: n, columns: {n: date}}}", &test_error));
    assert_query("SELECT count(n) FROM d", "0");
}

static void test_a_first_load_takes_any_header(void **)
{
    assert_ok(fixture_load("D", "ID,,Price $,Price %,2024 Q1,updated_at,d key,#\nA,,1,2,3,4,5,6\n",
                           1, "key=id", &test_error));
    assert_query(
        "SELECT id, price, price_2, \"2024_q1\", updated_at, d_key, sk_d_key FROM d_current",
        "A|1|2|3|4|5|1");
    assert_true(column("price")->optional && !column("id")->optional);
    assert_ok(fixture_load("d", "id,run_no\nA,x\n", 2, nullptr, &test_error));
    assert_query("SELECT run_no_2, run_no FROM d_current", "x|2");
    assert_fails(fixture_load("a b", "id\nA\n", 1, "key=id", &test_error), "can't be a name");
}

static void test_undo_removes_a_runs_columns_but_not_later_or_needed_ones(void **)
{
    assert_ok(fixture_load("d", "id\nA\n", 1, "key=id", &test_error));
    assert_ok(fixture_load("d", "id,a,b\nA,x,y\n", 2, nullptr, &test_error));
    assert_ok(
        fixture_apply(D("z: {renamed_from: a}, b: text, c: {check: c <> b}", ""), &test_error));
    assert_ok(apply_undo_new_columns(fixture, "d", 2, &test_error));
    assert_null(column("z"));
    assert_query("SELECT name, addition FROM sk_additions ORDER BY addition", "b|2 c|3");
    assert_query("SELECT b, c FROM d_current", "y|~");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_default_rows_and_views),
        fixture_test(test_only_named_definitions_are_replaced),
        fixture_test(test_enabled_stays_unless_stated),
        fixture_test(test_a_users_table_or_view_stops_everything),
        fixture_test(test_the_time_fields_column_defaults_to_overwrite_latest),
        fixture_test(test_an_empty_entity_may_change_in_any_way),
        fixture_test(test_a_first_load_takes_any_header),
        fixture_test(test_undo_removes_a_runs_columns_but_not_later_or_needed_ones),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
