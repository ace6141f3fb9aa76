/* What each feed says about a member, where order counts or a column comes and goes. */
#include "tests/support/fixture.h"

#define D(columns, settings) \
    "entities: {d: {kind: dimension, key: [id], columns: {id: text, " columns "}, " settings "}}"

static void load(const char *csv, int day, const char *flags)
{
    assert_ok(fixture_load("d", csv, day, flags, &test_error));
}

static void test_a_late_row_splits_an_unchanged_period(void **)
{
    assert_ok(fixture_apply(D("v: text", ""), &test_error));
    load("id,v\nA,a\n", 1, nullptr);
    load("id,v\nA,a\n", 9, nullptr);
    load("id,v\nA,b\n", 5, "feed=changes");
    assert_string_equal(fixture_versions("d", "id, v, d_key, durable_key"),
                        "A|a|1|1|1|5 A|b|2|1|5|9 A|a|3|1|9|open");
    const RunCounts *counts = &fixture_result()->counts;
    assert_int_equal(counts->inserted, 2);
    assert_int_equal(counts->closed, 1);
    assert_int_equal(counts->updated, 0);
}

static void test_loading_again_has_no_news(void **)
{
    assert_ok(fixture_apply(D("v: integer", ""), &test_error));
    for (int i = 0; i < 2; i++) {
        load("id,v\nA,1\nB,x\n", 1, nullptr);
        assert_int_equal(fixture_result()->has_news, i == 0);
    }
    assert_query("SELECT run_no FROM d WHERE d_key > 0", "1");
}

static void test_sources_have_members_of_their_own(void **)
{
    assert_ok(fixture_apply("sources: {east: {files: e, id: 2}}\n" D("v: text", ""), &test_error));
    load("id,v\nA,a\nB,b\n", 1, nullptr);
    load("id,v\nA,east\n", 2, "source=east");
    assert_query("SELECT id, source_id, v, durable_key FROM d_current ORDER BY 1, 2",
                 "A|1|a|1 A|2|east|3 B|1|b|2");
}

static void test_a_missing_column_keeps_its_value_of_that_time(void **)
{
    assert_ok(fixture_apply(D("v: text, w: {type: text, optional: true}", ""), &test_error));
    load("id,v,w\nA,a,old\n", 1, nullptr);
    load("id,v,w\nA,a,new\n", 9, nullptr);
    load("id,v\nA,b\nB,b\n", 5, nullptr);
    assert_contains(fixture_result()->message, "left as they were: w");
    assert_string_equal(fixture_versions("d", "id, v, w"),
                        "A|a|old|1|5 A|b|old|5|9 A|a|new|9|open B|b|~|5|9");
}

static void test_the_first_value_of_an_added_column_is_no_change(void **)
{
    load("id,v\nA,a\nB,b\n", 1, "key=id");
    load("id,v,w\nA,a,x\nB,b,\n", 2, nullptr);
    assert_string_equal(fixture_versions("d", "id, w, d_key"), "A|x|1|1|open B|~|2|1|open");
    load("id,v,w\nA,a,y\nB,b,y\n", 3, nullptr);
    assert_string_equal(fixture_versions("d", "id, w"), "A|x|1|3 A|y|3|open B|~|1|3 B|y|3|open");
}

static void test_a_snapshot_dates_back_to_the_previous_one_at_most(void **)
{
    assert_ok(fixture_apply(D("v: text", "input: {feed: snapshot, effective: at}"), &test_error));
    load("id,v,at\nA,a,\nB,a,\nC,a,\n", 10, nullptr);
    load("id,v,at\nA,b,2024-01-15\nB,b,2024-01-10\nC,b,2024-01-21\n", 20, nullptr);
    assert_query("SELECT id, valid_from FROM d_current ORDER BY 1", "A|15 B|20 C|20");
}

static void test_a_history_has_gaps_and_is_cut_by_later_rows(void **)
{
    assert_ok(fixture_apply(D("v: text", "input: {feed: history, effective: f, effective_end: t}"),
                            &test_error));
    load("id,v,f,t\nA,a,2024-01-01,2024-01-09\nA,b,2024-01-03,2024-01-04\n"
         "A,c,2024-01-06,2024-01-06\nA,d,2024-01-07,3000-01-01\n",
         0, nullptr);
    assert_string_equal(fixture_versions("d", "id, v"), "A|a|1|3 A|b|3|4 A|d|7|open");
    load("id,v,f,t\nA,e,2024-01-05,2024-01-06\n", 0, nullptr);
    assert_string_equal(fixture_versions("d", "id, v"), "A|a|1|3 A|b|3|4 A|e|5|6");
}

static void test_sequence_orders_rows_of_one_instant(void **)
{
    assert_ok(fixture_apply(D("v: text", ""), &test_error));
    load("id,v,n\nA,last,10\nA,first,9\nB,x,1\nB,y,1\nB,z,0\n", 1, "sequence=n");
    assert_query("SELECT id, v FROM d_current", "A|last");
    assert_int_equal(fixture_result()->counts.rejected, 2);
    load("id,v\nA,first\nA,last\n", 2, "sequence=_line");
    assert_query("SELECT id, v FROM d_current", "A|last");
}

static void test_change_columns_decide_alone(void **)
{
    assert_ok(fixture_apply(D("v: text, stamp: integer", "change_columns: [stamp]"), &test_error));
    load("id,v,stamp\nA,a,1\n", 1, nullptr);
    load("id,v,stamp\nA,noise,1\n", 2, nullptr);
    load("id,v,stamp\nA,b,2\n", 3, nullptr);
    assert_string_equal(fixture_versions("d", "id, v"), "A|a|1|3 A|b|3|open");
}

static void test_without_versioning_only_absence_ends_a_version(void **)
{
    assert_ok(fixture_apply(D("v: text", "versioning: false"), &test_error));
    load("id,v\nA,a\nB,a\n", 1, nullptr);
    load("id,v\nA,c\nB,c\n", 3, nullptr);
    load("id,v\nA,b\n", 2, nullptr);
    assert_string_equal(fixture_versions("d", "id, v"), "A|c|1|open B|c|1|2 B|c|3|open");
}

static void test_part_of_a_key_may_be_null(void **)
{
    assert_ok(fixture_apply("entities: {d: {kind: dimension, key: [a, b], "
                            "columns: {a: text, b: integer, v: text}}}",
                            &test_error));
    load("a,b,v\nA,,x\n,1,x\n,,x\n", 1, nullptr);
    assert_int_equal(fixture_result()->counts.rejected, 1);
    load("a,b,v\nA,,y\n", 2, "feed=changes");
    assert_query("SELECT a, b, v FROM d WHERE d_key > 0 ORDER BY d_key", "~|1|x A|~|x A|~|y");
}

static void test_arithmetic_follows_the_decimal_mark(void **)
{
    assert_ok(fixture_apply(D("v: {type: real, expr: price * 2}", ""), &test_error));
    load("id;price\nA;1.000,25\nB;free\n", 1, "decimal_mark=,");
    assert_query("SELECT id, v FROM d_current", "A|2000.5");
}

static void test_empty_json_lines_are_no_changes_but_no_snapshot(void **)
{
    assert_ok(fixture_apply(D("v: text", ""), &test_error));
    g_autoptr(Doc) changes = doc_map();
    assert_ok(input_settings_assign(changes, "feed=changes", &test_error));
    FilesRequest request = {"d", (const char *[]){folder_write("none.jsonl", "\n"), nullptr},
                            .as_of = INSTANT_NONE};
    assert_ok(load_files(fixture, &request, &test_error));
    request.overrides = changes;
    assert_ok(load_files(fixture, &request, &test_error));
    assert_query("SELECT status FROM mapping_histories ORDER BY run_no", "failed done");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_late_row_splits_an_unchanged_period),
        fixture_test(test_loading_again_has_no_news),
        fixture_test(test_sources_have_members_of_their_own),
        fixture_test(test_a_missing_column_keeps_its_value_of_that_time),
        fixture_test(test_the_first_value_of_an_added_column_is_no_change),
        fixture_test(test_a_snapshot_dates_back_to_the_previous_one_at_most),
        fixture_test(test_a_history_has_gaps_and_is_cut_by_later_rows),
        fixture_test(test_sequence_orders_rows_of_one_instant),
        fixture_test(test_change_columns_decide_alone),
        fixture_test(test_without_versioning_only_absence_ends_a_version),
        fixture_test(test_part_of_a_key_may_be_null),
        fixture_test(test_arithmetic_follows_the_decimal_mark),
        fixture_test(test_empty_json_lines_are_no_changes_but_no_snapshot),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
