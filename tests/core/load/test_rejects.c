/* The error table, recycling and the guards. */
#include "core/load/recycle.h"
#include "tests/support/fixture.h"

#define D(settings)                                                                                \
    "entities: {d: {kind: dimension, key: [id], columns: {id: integer, n: integer}, " settings "}" \
    "}"

static void load(const char *csv, int day, const char *flags)
{
    assert_ok(fixture_load("d", csv, day, flags, &test_error));
}

static const char *open_rejects(void)
{
    return fixture_query("SELECT \"#id\", \"#line\" FROM sk_1_rejects WHERE \"#status\" = 0 "
                         "ORDER BY 1");
}

static void recycle(int64_t id, const char *field, const char *value)
{
    g_autoptr(Doc) edits = doc_map();
    if (field) {
        doc_set(edits, field, doc_text(value));
    }
    g_auto(RunResult) result = {};
    RecycleRequest request = {"d", &id, id != 0, .edits = edits};
    assert_ok(recycle_rejects(fixture, &request, &result, &test_error));
}

static const char *members(int count, const char *value)
{
    GString *csv = g_string_new("id,n\n");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(csv, "%d,%s\n", i, value);
    }
    return folder_keep(g_string_free(csv, FALSE));
}

static void test_a_row_is_kept_once_and_stays_discarded(void **)
{
    assert_ok(fixture_apply(D(""), &test_error));
    load("id,n\n1,x\n2,2\n", 1, nullptr);
    load("n,id\n2,2\nx,1\n", 1, nullptr);
    assert_string_equal(open_rejects(), "1|2");
    int64_t discarded = 0;
    assert_ok(discard_rejects(fixture, "d", nullptr, 0, &discarded, &test_error));
    assert_int_equal(discarded, 1);
    load("id,n\n1,x\n2,2\n", 1, nullptr);
    assert_string_equal(open_rejects(), "");
    assert_fails(discard_rejects(fixture, "d", (int64_t[]){1}, 1, &discarded, &test_error),
                 "no open reject 1");
}

static void test_an_unreadable_key_closes_nobody_until_it_is_resent(void **)
{
    assert_ok(fixture_apply(D(""), &test_error));
    load("id,n\n1,1\n2,1\n3,1\n", 1, nullptr);
    load("id,n\n1,1\n2x,1\n", 2, nullptr);
    assert_contains(fixture_result()->message, "closes nobody");
    assert_query("SELECT count(*) FROM d_current", "3");
    load("id,n\n1,1\n2,1\n", 2, nullptr);
    assert_query("SELECT count(*) FROM d_current", "2");
    assert_string_equal(open_rejects(), "");
}

static void test_a_history_is_held_back_and_recycled_whole(void **)
{
    assert_ok(fixture_apply(D("input: {feed: history, effective: at}"), &test_error));
    load("id,n,at\n1,1,2024-01-01\n1,x,2024-01-02\n1,3,2024-01-03\n2,1,2024-01-01\n", 0, nullptr);
    assert_int_equal(fixture_result()->counts.rejected, 3);
    assert_string_equal(fixture_versions("d", "id, n"), "2|1|1|open");
    recycle(2, "n", "2");
    assert_string_equal(fixture_versions("d", "id, n"), "1|1|1|2 1|2|2|3 1|3|3|open 2|1|1|open");
    assert_string_equal(open_rejects(), "");
}

static void test_one_of_two_conflicting_rows_settles_both(void **)
{
    assert_ok(fixture_apply(D(""), &test_error));
    load("id,n\n1,1\n1,2\n2,1\n", 1, nullptr);
    recycle(0, nullptr, nullptr);
    assert_int_equal(strlen(open_rejects()), strlen("1|2 2|3"));
    assert_contains(fixture_query("SELECT \"#reason\" FROM sk_1_rejects"), "(rejects 1 and 2)");
    recycle(g_ascii_strtoll(fixture_query("SELECT \"#id\" FROM sk_1_rejects WHERE \"#line\" = 3"),
                            nullptr, 10),
            nullptr, nullptr);
    assert_query("SELECT n FROM d WHERE id = 1", "2");
    assert_string_equal(open_rejects(), "");
}

static void test_a_corrected_key_loads_at_the_original_time(void **)
{
    assert_ok(fixture_apply(D(""), &test_error));
    load("id,n\n1,1\nx,1\n", 1, nullptr);
    load("id,n\n1,1\n", 5, nullptr);
    recycle(1, "id", "2");
    assert_string_equal(fixture_versions("d", "id"), "1|1|open 2|1|5");
}

static void test_rejects_follow_their_reference_when_asked(void **)
{
    assert_ok(fixture_apply("entities:\n"
                            "  d: {kind: dimension, key: [id], input: {recycle: true},"
                            "      columns: {id: integer, n: {type: integer, references: r}}}\n"
                            "  r: {kind: dimension, key: [n], columns: {n: integer}}",
                            &test_error));
    load("id,n\n1,\n2,7\n", 1, nullptr);
    assert_query("SELECT count(*) FROM mapping_histories", "1");
    assert_ok(fixture_load("r", "n\n7\n", 2, nullptr, &test_error));
    assert_string_equal(fixture_versions("d", "id, n"), "1|~|1|open 2|7|1|open");
}

static void test_guards_change_nothing_unless_forced(void **)
{
    assert_ok(fixture_apply(D(""), &test_error));
    load(members(22, "1"), 1, nullptr);
    assert_fails(fixture_load("d", "id,n\n", 2, nullptr, &test_error), "no usable row");
    assert_fails(fixture_load("d", members(10, "1"), 2, nullptr, &test_error), "close 12 of 22");
    assert_fails(fixture_load("d", members(11, "x"), 2, "feed=changes", &test_error),
                 "11 of 11 rows are rejected");
    assert_fails(fixture_load("d", members(22, "2"), 99999, nullptr, &test_error), "a day ahead");
    assert_query("SELECT count(*), max(run_no) FROM d_current", "22|1");
    assert_string_equal(open_rejects(), "");
    assert_query("SELECT count(*) FROM mapping_histories WHERE status = 'failed'", "4");

    load(members(11, "1"), 2, nullptr);
    load("id,n\n", 3, "force");
    assert_query("SELECT count(*) FROM d_current", "0");
}

static void test_a_dry_run_counts_and_stores_nothing(void **)
{
    load("id,n\n1,1\n2,1\n", 1, "key=id");
    load("id,n,more\n1,2,x\n,1,x\n", 2, "dry_run");
    const RunCounts *counts = &fixture_result()->counts;
    assert_int_equal(counts->inserted, 1);
    assert_int_equal(counts->closed, 2);
    assert_int_equal(counts->rejected, 1);
    assert_int_equal(model_entity(fixture->model, "d", nullptr)->column_count, 2);
    assert_query("SELECT count(*), max(run_no) FROM d_current", "2|1");
    assert_query("SELECT count(*) FROM mapping_histories", "1");
}

static void test_rejects_outlive_added_and_renamed_columns(void **)
{
    assert_ok(fixture_apply(D(""), &test_error));
    load("id,n\n1,1\n2,2.5\n", 1, nullptr);
    assert_ok(fixture_apply("entities: {d: {kind: dimension, key: [id], columns: {id: integer,"
                            " m: {type: 'decimal(21,1)', renamed_from: n}, more: text}}}",
                            &test_error));
    assert_ok(fixture_apply("entities: {d: {kind: dimension, key: [no], columns: {more: text,"
                            " no: {type: integer, renamed_from: id},"
                            " size: {type: 'decimal(21,1)', renamed_from: m}}}}",
                            &test_error));
    recycle(0, nullptr, nullptr);
    assert_query("SELECT size, more FROM d WHERE no = 2", "2.5|~");
}

static void test_a_mended_row_keeps_its_place_in_the_sequence(void **)
{
    assert_ok(fixture_apply(D("input: {sequence: s}"), &test_error));
    load("id,n,s\n1,x,1\n1,2,2\n2,1,1\n2,x,2\n", 1, nullptr);
    assert_string_equal(open_rejects(), "1|2 2|5");
    recycle(0, "n", "9");
    assert_string_equal(fixture_versions("d", "id, n"), "1|2|1|open 2|9|1|open");
    assert_string_equal(open_rejects(), "");

    load("id,n,s\n1,x,1\n1,y,2\n2,9,1\n", 2, nullptr);
    recycle(4, "n", "5");
    assert_string_equal(fixture_versions("d", "id, n"), "1|2|1|2 1|5|2|open 2|9|1|open");
    assert_string_equal(open_rejects(), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_row_is_kept_once_and_stays_discarded),
        fixture_test(test_an_unreadable_key_closes_nobody_until_it_is_resent),
        fixture_test(test_a_history_is_held_back_and_recycled_whole),
        fixture_test(test_one_of_two_conflicting_rows_settles_both),
        fixture_test(test_a_corrected_key_loads_at_the_original_time),
        fixture_test(test_rejects_follow_their_reference_when_asked),
        fixture_test(test_guards_change_nothing_unless_forced),
        fixture_test(test_a_dry_run_counts_and_stores_nothing),
        fixture_test(test_rejects_outlive_added_and_renamed_columns),
        fixture_test(test_a_mended_row_keeps_its_place_in_the_sequence),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
