#include "core/jobs/compare.h"
#include "core/jobs/source.h"
#include "core/jobs/source_draft.h"
#include "core/store/apply.h"
#include "tests/support/jobs.h"

#define DAILY "slice: {column: ts, start: 2024-01-01, every: 1 day}"
#define ENTITY_D "entities: {d: {kind: dimension, key: [id], columns: {id: text, city: text}}}\n"

static void test_layers_load_in_the_order_of_their_needs(void **)
{
    jobs_create_source("CREATE TABLE t (id text); INSERT INTO t VALUES ('x')");
    assert_ok(fixture_apply(
        "entities:\n"
        "  f: {kind: fact, key: [id], columns: {id: text}, lookups: {k: {entity: d, by: [id]}}}\n"
        "  d: {kind: dimension, key: [id], columns: {id: text}}\n"
        "  ods: {kind: dimension, key: [id], columns: {id: text}, repository: ODS}\n"
        "  raw: {kind: dimension, key: [id], columns: {id: text}, repository: STAGING}\n"
        "jobs:\n"
        "  f: {entity: f, source: app, table: t}\n"
        "  d: {entity: d, source: warehouse, query: SELECT id FROM ODS_current;}\n"
        "  ods: {entity: ods, source: warehouse, table: raw_current}\n"
        "  raw: {entity: raw, source: app, table: t}\n",
        &test_error));
    assert_runs("raw:1 ods:1 d:1 f:1", ALL_JOBS);
    assert_query("SELECT k FROM f", "1");
}

static void test_a_query_on_the_warehouse_sees_what_before_prepared(void **)
{
    assert_ok(fixture_apply(ENTITY_D
                            "jobs: {j: {entity: d, source: warehouse, table: work, before: "
                            "\"CREATE TABLE work AS SELECT 'A' AS id, 'Oslo' AS city\", "
                            "after: DROP TABLE work}}",
                            &test_error));
    assert_runs("j:1", ALL_JOBS);
    assert_query("SELECT id, city FROM d_current", "A|Oslo");
}

static void test_a_source_is_only_read(void **)
{
    jobs_create_source("CREATE TABLE t (id text, city text); INSERT INTO t VALUES ('x', 'y')");
    assert_ok(fixture_apply(ENTITY_D "jobs: {j: {entity: d, source: app, "
                                     "query: DELETE FROM t RETURNING *}}",
                            &test_error));
    assert_runs("j:failed", ALL_JOBS);
    assert_contains(jobs_notes(), "only reads");
    if (target_is_postgres()) {
        jobs_change_source("CREATE FUNCTION wipe() RETURNS SETOF t LANGUAGE sql "
                           "AS 'DELETE FROM t RETURNING *'");
        assert_ok(fixture_apply("jobs: {j: {entity: d, source: app, query: SELECT * FROM wipe()}}",
                                &test_error));
        assert_runs("j:failed", ALL_JOBS);
        assert_contains(jobs_notes(), "read-only");
    }
    assert_ok(fixture_apply("jobs: {j: {entity: d, source: app, table: t}}", &test_error));
    assert_runs("j:1", ALL_JOBS);
}

static void test_only_picked_members_are_read(void **)
{
    /* Reading the row of `b` overflows. */
    jobs_create_source(
        "CREATE TABLE t (id text PRIMARY KEY, n bigint, ts timestamp); INSERT INTO t "
        "VALUES ('a', 1, '2024-01-01'), ('b', -9223372036854775807 - 1, '2020-01-01')");
    assert_ok(fixture_apply(ENTITY_D "jobs: {j: {entity: d, source: app, keys: SELECT * FROM t, "
                                     "query: 'SELECT id, abs(n) AS city FROM t', " DAILY "}}",
                            &test_error));
    assert_runs("j:1", ALL_JOBS);
}

static void test_binary_values_load_as_text(void **)
{
    bool is_postgres = target_is_postgres();
    jobs_create_source(is_postgres
                           ? "CREATE TABLE t AS SELECT 'a' AS id, decode('00ff', 'hex') AS city"
                           : "CREATE TABLE t AS SELECT 'a' AS id, x'4f736c6f' AS city");
    assert_ok(fixture_apply(ENTITY_D "jobs: {j: {entity: d, source: app, table: t}}", &test_error));
    assert_runs("j:1", ALL_JOBS);
    assert_query("SELECT city FROM d_current", is_postgres ? "\\x00ff" : "Oslo");
}

static void draft_and_apply(const char *source, const char *mask)
{
    g_autoptr(Doc) draft = source_draft_matching(
        fixture, model_source(fixture->model, source, nullptr), mask, &test_error);
    assert_ok(draft &&
              apply_model(fixture, draft, &(ApplyOptions){.label = "draft"}, nullptr, &test_error));
}

static void test_tables_are_drafted_with_their_types_and_keys(void **)
{
    jobs_create_source(
        "CREATE TABLE other (x text); CREATE TABLE \"CI Acct\" (name varchar(30), "
        "opened date, updated_at timestamp, fee numeric(6,2), n integer PRIMARY KEY);"
        "INSERT INTO \"CI Acct\" VALUES ('a', '2024-02-03', '2024-01-02', 1.5, 7)");
    const Source *app = model_source(fixture->model, "app", nullptr);
    g_auto(GStrv) names = source_names(fixture, app, &test_error);
    assert_ok(names);
    assert_string_equal(folder_keep(g_strjoinv("|", names)), "CI Acct|other");
    assert_fails(source_draft_matching(fixture, app, "acct", &test_error), "no table");
    draft_and_apply("app", "%acct");
    draft_and_apply("app", "%acct");
    assert_runs("load_ci_acct:1 load_ci_acct_2:1", ALL_JOBS);
    assert_query("SELECT n, opened, updated_at, fee FROM ci_acct_current", "7|2024-02-03|2|1.5");
    const Entity *entity = fixture->model->entities;
    assert_string_equal(entity->columns[entity->key[0]].name, "n");
}

static void test_dated_files_are_drafted_as_one_job(void **)
{
    jobs_drop_file("in/shops_2024-01-01.csv", "id,city\n1,Oslo\n");
    jobs_drop_file("in/shops_2024-01-02.csv", "id,city\n1,Bern\n");
    assert_ok(fixture_apply("sources: {drops: {files: in}}", &test_error));
    draft_and_apply("drops", "*");
    assert_runs("load_shops:1 load_shops:1", ALL_JOBS);
}

static void add_finding(void *findings, const Finding *finding)
{
    g_string_append_printf(findings, "%s=%.*s ", finding->key_text ? finding->key_text : "",
                           (int)strcspn(finding->fault, ":"), finding->fault);
}

static void add_pending(void *findings, const Job *job, int64_t count, const char *unit)
{
    g_string_append_printf(findings, "%s:%d-%s ", job->name, (int)count, unit);
}

static const char *differences(void)
{
    GString *findings = g_string_new(nullptr);
    assert_ok(jobs_check_sources(
        fixture, &(CheckRequest){.found = add_finding, .context = findings, .pending = add_pending},
        &test_error));
    return folder_keep(g_strchomp(g_string_free(findings, FALSE)));
}

static void compare_table(const char *settings, const char *expected)
{
    jobs_create_source("CREATE TABLE t (id text, city text, ts timestamp); INSERT INTO t VALUES "
                       "('kept', 'x', '2024-01-01'), ('edited', 'x', '2024-01-02'), "
                       "('gone', 'x', '2024-01-03')");
    assert_ok(
        fixture_apply(folder_keep(g_strdup_printf(
                          ENTITY_D "jobs: {j: {entity: d, source: app, table: t, %s}}", settings)),
                      &test_error));
    jobs_log(JOBS_REQUEST(ALL_JOBS));
    assert_string_equal(differences(), "");
    jobs_change_source("UPDATE t SET city = 'y' WHERE id = 'edited';"
                       "UPDATE t SET id = 'added' WHERE id = 'gone'");
    assert_string_equal(differences(), expected);
    jobs_change_source("DROP TABLE t");
    assert_string_equal(differences(), "=the source of j can't be compared");
}

static void test_a_snapshot_is_compared(void **)
{
    compare_table("", "added=missing edited=different gone=extra");
}

static void test_slices_are_compared(void **)
{
    compare_table(DAILY, "added=missing edited=different gone=extra");
}

static void test_a_key_view_is_compared(void **)
{
    compare_table(DAILY ", keys: SELECT * FROM t, input: {effective: ts}",
                  "added=missing edited=different gone=extra");
}

static void test_a_file_that_a_later_one_corrects_is_no_difference(void **)
{
    jobs_drop_file("in/2024-01-02.csv", "id,city,at\nA,bad,2024-01-01\nB,b,2024-01-01\n");
    jobs_drop_file("in/2024-01-03.csv", "id,city,at\nA,good,2024-01-01\n");
    assert_ok(fixture_apply(ENTITY_D "sources: {drops: {files: in}}\njobs: {j: {entity: d, "
                                     "source: drops, files: '*', input: {effective: at}}}",
                            &test_error));
    assert_runs("j:2 j:1", ALL_JOBS);
    assert_string_equal(differences(), "");
    assert_ok(db_script(fixture->db, "UPDATE d SET city = 'z' WHERE id = 'B'", &test_error));
    assert_string_equal(differences(), "B=different");
    jobs_drop_file("in/2024-01-04.csv", "id,city,at\nC,c,2024-01-01\n");
    jobs_drop_file("in/2024-01-03.csv", "id,city,at\nA,better,2024-01-01\n");
    assert_string_equal(differences(), "A=different B=different j:1-file");
}

static void test_an_empty_file_of_json_lines_is_no_difference(void **)
{
    jobs_drop_file("in/2024-01-02.jsonl", "{\"id\": \"A\", \"city\": \"a\"}\n");
    jobs_drop_file("in/2024-01-03.jsonl", "");
    assert_ok(fixture_apply(ENTITY_D "sources: {drops: {files: in}}\njobs: {j: {entity: d, "
                                     "source: drops, files: '*', input: {feed: changes}}}",
                            &test_error));
    assert_runs("j:1 j:0", ALL_JOBS);
    assert_string_equal(differences(), "");
}

static void test_an_old_snapshot_that_has_changed_is_compared(void **)
{
    jobs_drop_file("in/2024-01-02.csv", "id,city\nA,a\n");
    jobs_drop_file("in/2024-01-03.csv", "id,city\nA,b\n");
    assert_ok(fixture_apply(ENTITY_D "sources: {drops: {files: in}}\n"
                                     "jobs: {j: {entity: d, source: drops, files: '*'}}",
                            &test_error));
    assert_runs("j:1 j:1", ALL_JOBS);
    jobs_drop_file("in/2024-01-04.csv", "id,city\nB,b\n");
    assert_string_equal(differences(), "j:1-file");
    jobs_drop_file("in/2024-01-02.csv", "id,city\nA,other\n");
    assert_string_equal(differences(), "A=different j:1-file");
}

static void compare_up_to_progress(const char *settings)
{
    jobs_create_source("CREATE TABLE t (id text, city text, ts timestamp); INSERT INTO t VALUES "
                       "('moved', 'x', '2024-01-01'), ('edited', 'x', '2024-01-01'), "
                       "('both', 'x', '2024-01-01'), ('later', 'x', '2024-01-05')");
    assert_ok(
        fixture_apply(folder_keep(g_strdup_printf(
                          ENTITY_D "jobs: {j: {entity: d, source: app, table: t, %s}}", settings)),
                      &test_error));
    assert_string_equal(differences(), "j:4-row");
    jobs_set_clock("2024-01-04");
    assert_runs("j:3", ALL_JOBS);
    jobs_set_clock("2024-01-09");
    jobs_change_source("UPDATE t SET city = 'y', ts = '2024-01-06' WHERE id = 'moved';"
                       "INSERT INTO t VALUES ('both', 'y', '2024-01-06')");
    assert_string_equal(differences(), "j:3-row");
    jobs_change_source("UPDATE t SET city = 'y' WHERE id = 'edited';"
                       "INSERT INTO t VALUES ('late', 'x', '2024-01-02')");
    assert_string_equal(differences(), "edited=different late=missing j:3-row");
}

static void test_pending_slices_are_only_counted(void **)
{
    compare_up_to_progress(DAILY);
}

static void test_pending_picks_are_only_counted(void **)
{
    compare_up_to_progress(DAILY ", keys: 'SELECT id, ts FROM t', input: {effective: ts}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_layers_load_in_the_order_of_their_needs),
        fixture_test(test_a_query_on_the_warehouse_sees_what_before_prepared),
        fixture_test(test_a_source_is_only_read),
        fixture_test(test_only_picked_members_are_read),
        fixture_test(test_binary_values_load_as_text),
        fixture_test(test_tables_are_drafted_with_their_types_and_keys),
        fixture_test(test_dated_files_are_drafted_as_one_job),
        fixture_test(test_a_snapshot_is_compared),
        fixture_test(test_slices_are_compared),
        fixture_test(test_a_key_view_is_compared),
        fixture_test(test_a_file_that_a_later_one_corrects_is_no_difference),
        fixture_test(test_an_empty_file_of_json_lines_is_no_difference),
        fixture_test(test_an_old_snapshot_that_has_changed_is_compared),
        fixture_test(test_pending_slices_are_only_counted),
        fixture_test(test_pending_picks_are_only_counted),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
