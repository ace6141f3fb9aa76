#include "core/jobs/preview.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "tests/support/jobs.h"

#define DAILY "slice: {column: ts, start: 2024-01-01, every: 1 day}"

static void define(const char *time_type, const char *settings)
{
    jobs_set_clock("2024-01-10 12:00");
    jobs_create_source(folder_keep(g_strdup_printf(
        "CREATE TABLE journal (id text, city text, ts %s, since text)", time_type)));
    assert_ok(fixture_apply(
        folder_keep(g_strdup_printf(
            "entities: {d: {kind: dimension, key: [id], columns: {id: text, city: text(4)}}}\n"
            "jobs: {j: {entity: d, source: app, table: journal, %s}}",
            settings)),
        &test_error));
}

/* `time` is a day of January 2024, with any time of day. */
static void add(const char *id, const char *city, const char *time)
{
    jobs_change_source("INSERT INTO journal VALUES ('%s', '%s', '2024-01-%s', '2024-01-01')", id,
                       city, time);
}

static const char *run_range(int from, int until)
{
    JobsRequest request = JOBS_REQUEST(ALL_JOBS);
    request.from = from ? fixture_day(from) : INSTANT_NONE;
    request.until = until ? fixture_day(until) : INSTANT_NONE;
    return jobs_log(request);
}

static void test_a_row_without_a_time_is_rejected_beside_a_late_one(void **)
{
    define("timestamp", DAILY);
    add("A", "a", "01 10:00:00");
    assert_runs("j:1", ALL_JOBS);
    add("late", "a", "01 09:59:00");
    jobs_change_source("INSERT INTO journal VALUES ('none', 'a', NULL, NULL)");
    assert_runs("j:2 j:1", ALL_JOBS);
    assert_query("SELECT sum(rows_rejected) FROM mapping_histories", "1");
    assert_runs("", ALL_JOBS);
}

static void test_slices_are_half_open_and_wait_for_the_clock(void **)
{
    define("timestamp", DAILY);
    jobs_change_source("INSERT INTO journal VALUES ('old', 'a', '2023-12-31 23:59:59', NULL)");
    add("A", "a", "01 23:59:59");
    add("A", "b", "02");
    add("B", "b", "02 10:00");
    add("C", "c", "10 12:00:01");
    assert_contains(jobs_standing("j"), "idle|10|");
    assert_string_equal(run_range(0, 2), "j:1");
    assert_string_equal(jobs_slice_states("j", 4), "done pending pending pending");
    assert_runs("j:2", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_contains(jobs_standing("j"), "idle|0|");
    jobs_set_clock("2024-01-10 12:00:01");
    assert_runs("j:1", ALL_JOBS);
    assert_query("SELECT slice_start, slice_end FROM mapping_histories ORDER BY 1",
                 "1|2 2|3 10|11");
}

static void test_the_look_back_catches_late_rows(void **)
{
    define("timestamp", DAILY);
    add("A", "a", "02 23:50");
    add("B", "a", "03 00:10");
    assert_runs("j:1 j:1", ALL_JOBS);
    add("C", "a", "03 00:20");
    assert_runs("j:1", ALL_JOBS);
    add("late", "a", "02 23:30");
    add("lost", "a", "02 23:19");
    assert_runs("j:2", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_string_equal(run_range(2, 3), "j:3");
    assert_runs("", ALL_JOBS);
    assert_query("SELECT count(*) FROM d_current", "5");
}

static void test_a_later_from_skips_nothing(void **)
{
    define("timestamp", DAILY);
    add("A", "a", "02");
    add("B", "a", "06");
    assert_string_equal(run_range(5, 0), "j:1 j:1");
}

/* Both rows are for one instant, and the newer corrects the older. */
static void test_reading_again_never_brings_back_a_corrected_row(void **)
{
    define("timestamp", DAILY ", input: {effective: since}");
    add("A", "bad", "02 23:50");
    add("A", "good", "03 00:10");
    assert_runs("j:1 j:1", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_string_equal(run_range(0, 3), "");
    add("B", "b", "09");
    assert_runs("j:1", ALL_JOBS);
    assert_string_equal(run_range(1, 3), "j:1");
    assert_runs("j:2", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_query("SELECT city FROM d_current WHERE id = 'A'", "good");
}

static void test_a_reject_is_reported_once(void **)
{
    define("text", DAILY);
    add("A", "too long", "02");
    jobs_change_source(
        "INSERT INTO journal VALUES ('B', 'b', NULL, NULL), ('C', 'c', 'soon', NULL)");
    assert_runs("j:3", ALL_JOBS);
    add("D", "d", "02 00:01");
    assert_runs("j:1", ALL_JOBS);
    jobs_change_source("INSERT INTO journal VALUES ('E', 'e', '2021-13-45', NULL)");
    assert_runs("j:3", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_query("SELECT rows_rejected FROM mapping_histories ORDER BY run_no", "3 0 1");
}

static void test_a_large_source_is_narrowed_to_every_spelling(void **)
{
    define("text", DAILY);
    jobs_change_source(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 20000) "
        "INSERT INTO journal SELECT i, 'a', '2020-01-01', NULL FROM n");
    add("A", "a", "05");
    assert_runs("j:1", ALL_JOBS);
    jobs_change_source(
        "INSERT INTO journal (id, ts) VALUES (1, '06.01.2024'), (2, '6 Jan 2024'), "
        "(3, '2024/01/06'), (4, 'January 6, 2024'), (5, '2024-01-05T20:00:00-10:00'), "
        "(6, ' 2024-01-06'), (7, NULL), (8, '')");
    assert_runs("j:8", ALL_JOBS);
    jobs_change_source("INSERT INTO journal (id, ts) VALUES (9, '2021-13-45')");
    jobs_set_clock("2024-01-12");
    assert_runs("j:3", ALL_JOBS);
    assert_query("SELECT count(*) FROM d_current", "7");
}

static void test_a_failed_slice_holds_the_later_ones(void **)
{
    define("timestamp", DAILY);
    add("A", "a", "02");
    jobs_change_source(
        "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 11) "
        "INSERT INTO journal SELECT i, 'too long', '2024-01-08', NULL FROM n");
    add("B", "b", "09");
    assert_runs("j:1 j:failed", ALL_JOBS);
    assert_string_equal(jobs_slice_states("j", 9), "done failed pending pending");
    jobs_change_source("ALTER TABLE journal RENAME TO away");
    assert_runs("j:failed", ALL_JOBS);
    assert_contains(jobs_notes(), "source app: ");
    jobs_change_source("ALTER TABLE away RENAME TO journal");
    assert_runs("j:11 j:1", NAMES("j"), .force = true);
    assert_string_equal(jobs_slice_states("j", 9), "done rejects done");
}

static void test_slices_follow_the_zone_across_a_clock_change(void **)
{
    assert_ok(fixture_apply("settings: {timezone: Europe/Oslo}", &test_error));
    define("timestamp", DAILY);
    jobs_set_clock("2024-04-02");
    jobs_change_source(
        "INSERT INTO journal (id, ts) VALUES (1, '2024-03-31'), (2, '2024-03-31 23:59')");
    assert_runs("j:2", ALL_JOBS);
    assert_query("SELECT slice_start, slice_end FROM mapping_histories",
                 "2024-03-30 23:00:00|2024-03-31 22:00:00");
}

static void test_a_time_with_an_offset_ignores_the_zone(void **)
{
    assert_ok(fixture_apply("settings: {timezone: Australia/Sydney}", &test_error));
    define("timestamptz", DAILY);
    add("A", "a", "02 00:00:00+00");
    jobs_change_source("INSERT INTO journal VALUES ('B', 'b', 'infinity', NULL)");
    assert_runs("j:2", ALL_JOBS);
    assert_ok(fixture_apply("entities: {e: {kind: dimension, key: [id], columns: {id: text}}}\n"
                            "jobs: {k: {entity: e, source: warehouse, table: d_current, slice: "
                            "{column: valid_from, start: 2024-01-01, every: 1 day}}}",
                            &test_error));
    assert_runs("k:1", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "id"), "A|2|open");
    assert_string_equal(fixture_versions("e", "id"), "A|2|open");
}

static void test_each_slice_may_be_a_snapshot(void **)
{
    define("timestamp", DAILY ", input: {feed: snapshot}");
    add("A", "a", "02");
    add("B", "b", "02");
    add("A", "a", "03");
    assert_runs("j:2 j:1", ALL_JOBS);
    jobs_change_source("INSERT INTO journal VALUES ('C', 'c', NULL, NULL)");
    assert_runs("j:1", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "id"), "A|2|open B|2|3");
}

static void test_a_key_view_picks_members_and_ends_those_without_rows(void **)
{
    define("timestamp", DAILY ", keys: 'SELECT * FROM changes', input: {effective: ts}");
    add("A", "a", "01");
    add("A", "b", "04");
    add("B", "b", "01");
    add("C", "c", "01");
    jobs_change_source("CREATE TABLE changes (id text, ts timestamp); "
                       "INSERT INTO changes VALUES ('A', '2024-01-05'), ('B', '2024-01-05')");
    assert_runs("j:3", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    jobs_change_source(
        "DELETE FROM journal WHERE id = 'B'; INSERT INTO changes VALUES ('B', '2024-01-07')");
    assert_runs("j:0", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "id, city"), "A|a|1|4 A|b|4|open B|b|1|7");
}

static void test_a_member_without_rows_ends_at_its_newest_pick(void **)
{
    define("timestamp", DAILY ", keys: 'SELECT * FROM changes', input: {effective: ts}");
    add("A", "a", "01");
    jobs_change_source("CREATE TABLE changes AS SELECT id, ts FROM journal");
    assert_runs("j:1", ALL_JOBS);
    jobs_change_source("DELETE FROM journal; INSERT INTO changes VALUES ('A', '2024-01-03'), "
                       "('A', '2024-01-07'), ('A', '2999-01-01')");
    assert_string_equal(run_range(0, 5), "j:0");
    assert_runs("j:0", ALL_JOBS);
    assert_string_equal(run_range(1, 0), "j:0 j:0 j:0");
    assert_string_equal(fixture_versions("d", "id"), "A|1|7");
}

static void test_a_loading_view_is_timed_and_ordered_by_the_slice_column(void **)
{
    define("timestamp", DAILY ", keys: 'SELECT id, ts FROM journal'");
    add("A", "a", "02");
    add("A", "b", "04");
    assert_runs("j:2 j:2", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "city"), "a|2|4 b|4|open");

    assert_ok(fixture_apply("jobs: {j: {entity: d, source: app, table: journal, " DAILY
                            ", keys: 'SELECT id, ts FROM journal', input: {effective: since}}}",
                            &test_error));
    assert_runs("j:2", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "city"), "b|1|open");
}

static void test_a_loading_view_without_times_is_dated_by_its_picks(void **)
{
    define("timestamp", DAILY);
    assert_ok(fixture_apply("settings: {timezone: Etc/GMT-10}\n"
                            "jobs: {j: {entity: d, source: app, query: 'SELECT id, city FROM "
                            "journal', keys: 'SELECT * FROM changes', " DAILY "}}",
                            &test_error));
    add("A", "a", "01");
    jobs_change_source("CREATE TABLE changes (id text, ts timestamp); "
                       "INSERT INTO changes VALUES ('A', '2024-01-02 10:00')");
    assert_runs("j:1", ALL_JOBS);
    jobs_set_clock("2024-01-10 13:00");
    assert_runs("", ALL_JOBS);
    jobs_change_source(
        "UPDATE journal SET city = 'b'; INSERT INTO changes VALUES ('A', '2024-01-04 10:00')");
    assert_runs("j:1", ALL_JOBS);
    assert_string_equal(run_range(1, 0), "j:1 j:1");
    jobs_change_source("DELETE FROM journal; INSERT INTO changes VALUES ('A', '2024-01-06 10:00')");
    assert_runs("j:0", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "city"), "a|2|4 b|4|6");
}

static void test_the_look_back_counts_no_reject_twice(void **)
{
    define("timestamp", DAILY);
    for (int i = 0; i < 24; i++) {
        add(folder_keep(g_strdup_printf("m%d", i)), i < 12 ? "a" : "too long",
            i < 12 ? "01 05:00" : "01 10:00");
    }
    assert_runs("j:24", ALL_JOBS);
    add("late", "a", "01 09:59");
    add("late and bad", "too long", "01 09:59");
    assert_runs("j:14", ALL_JOBS);
    assert_query("SELECT rows_rejected FROM mapping_histories ORDER BY run_no DESC LIMIT 1", "1");
}

static void test_a_pick_without_a_time_is_reported_once(void **)
{
    define("timestamp", DAILY ", keys: 'SELECT * FROM changes'");
    add("A", "a", "01");
    jobs_change_source("CREATE TABLE changes (id text, ts timestamp); "
                       "INSERT INTO changes VALUES ('A', '2024-01-02'), ('A', NULL)");
    assert_runs("j:1", ALL_JOBS);
    assert_runs("", ALL_JOBS);
    assert_query("SELECT rows_rejected FROM mapping_histories", "1");
}

static void test_undo_and_reset_rewind(void **)
{
    define("timestamp", DAILY);
    add("A", "a", "02");
    add("A", "b", "04");
    add("A", "c", "06");
    assert_runs("j:1 j:1 j:1", ALL_JOBS);
    g_autoptr(GArray) undone = undo_run(fixture, 2, true, &test_error);
    assert_ok(undone);
    assert_string_equal(jobs_standing("j"), "disabled|8|disabled");
    assert_fails(jobs_run(fixture, &JOBS_REQUEST(NAMES("j")), &test_error), "disabled");
    assert_ok(job_set_enabled(fixture, "j", true, &test_error));
    assert_runs("j:1 j:1", ALL_JOBS);
    assert_ok(reset_entity(fixture, "d", &(int64_t){}, &test_error));
    assert_runs("j:1 j:1 j:1", ALL_JOBS);
    assert_string_equal(fixture_versions("d", "id, city"), "A|a|2|4 A|b|4|6 A|c|6|open");
}

static void test_a_dry_run_and_a_preview_store_nothing(void **)
{
    define("timestamp", DAILY);
    add("A", "a", "02");
    add("B", "a", "02");
    add("A", "b", "04");
    assert_runs("j:2 j:1", .dry_run = true);
    g_autoptr(JobPreview) preview =
        job_preview(fixture, fixture->model, fixture->model->jobs, 1, 2, &test_error);
    assert_ok(preview);
    assert_int_equal(preview->slices->len, 1);
    assert_int_equal(g_array_index(preview->slices, JobSlice, 0).rows, 2);
    assert_int_equal(g_array_index(preview->slices, JobSlice, 0).start, fixture_day(2));
    assert_query("SELECT count(*) FROM mapping_histories", "0");
    assert_contains(jobs_standing("j"), "idle|10|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_row_without_a_time_is_rejected_beside_a_late_one),
        fixture_test(test_slices_are_half_open_and_wait_for_the_clock),
        fixture_test(test_the_look_back_catches_late_rows),
        fixture_test(test_a_later_from_skips_nothing),
        fixture_test(test_reading_again_never_brings_back_a_corrected_row),
        fixture_test(test_a_reject_is_reported_once),
        fixture_test(test_a_large_source_is_narrowed_to_every_spelling),
        fixture_test(test_a_failed_slice_holds_the_later_ones),
        fixture_test(test_slices_follow_the_zone_across_a_clock_change),
        fixture_test(test_a_time_with_an_offset_ignores_the_zone),
        fixture_test(test_each_slice_may_be_a_snapshot),
        fixture_test(test_a_key_view_picks_members_and_ends_those_without_rows),
        fixture_test(test_a_member_without_rows_ends_at_its_newest_pick),
        fixture_test(test_a_loading_view_is_timed_and_ordered_by_the_slice_column),
        fixture_test(test_a_loading_view_without_times_is_dated_by_its_picks),
        fixture_test(test_the_look_back_counts_no_reject_twice),
        fixture_test(test_a_pick_without_a_time_is_reported_once),
        fixture_test(test_undo_and_reset_rewind),
        fixture_test(test_a_dry_run_and_a_preview_store_nothing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
