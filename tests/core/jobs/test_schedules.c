#include "core/jobs/compare.h"
#include "db/cancel.h"
#include "tests/support/jobs.h"

#define ALARM "on_failure: 'echo $STARKEEP_EVENT $STARKEEP_JOB $STARKEEP_RUN_NO >> alarms'"

/* Two jobs that read a row each, `a` with these settings. */
static void define(const char *settings, const char *flows)
{
    jobs_create_source("CREATE TABLE a (id text); INSERT INTO a VALUES ('x');"
                       "CREATE TABLE b (id text); INSERT INTO b VALUES ('x')");
    assert_ok(fixture_apply(
        folder_keep(g_strdup_printf("entities:\n"
                                    "  da: {kind: dimension, key: [id], columns: {id: text}}\n"
                                    "  db: {kind: dimension, key: [id], columns: {id: text}}\n"
                                    "jobs:\n"
                                    "  a: {entity: da, source: app, table: a, %s}\n"
                                    "  b: {entity: db, source: app, table: b}\n"
                                    "flows: {%s}",
                                    settings, flows)),
        &test_error));
}

static const char *due_at(const char *time)
{
    jobs_set_clock(time);
    return jobs_log(JOBS_REQUEST(.due = true));
}

#define assert_due(time, runs) assert_string_equal(due_at(time), runs)

static const char *alarms(void)
{
    char *text = nullptr;
    return g_file_get_contents("alarms", &text, nullptr, nullptr) ? folder_keep(text) : "";
}

static void test_a_missed_time_runs_once(void **)
{
    define("schedule: daily 02:00", "");
    assert_due("2024-01-01 12:00", "a:1");
    assert_string_equal(jobs_standing("a"),
                        "scheduled|0|waits for 2024-01-02 02:00, but no agent is running");
    assert_due("2024-01-02 01:59:59", "");
    assert_due("2024-01-09 12:00", "a:1");
    assert_due("2024-01-09 12:00", "");
    assert_due("2024-01-10 02:00", "a:1");
}

static void test_clock_changes_neither_skip_nor_double(void **)
{
    assert_ok(fixture_apply("settings: {timezone: Europe/Oslo}", &test_error));
    define("schedule: daily 02:30", "");
    assert_due("2024-03-30 01:30", "a:1");
    assert_due("2024-03-31 01:29", "");
    assert_due("2024-03-31 01:30", "a:1");
    assert_due("2024-04-01 00:30", "a:1");
    assert_due("2024-10-26 00:30", "a:1");
    assert_due("2024-10-27 00:30", "a:1");
    assert_due("2024-10-27 01:30", "");
    assert_due("2024-10-28 01:30", "a:1");
}

static void test_an_interval_survives_the_jitter_of_cron(void **)
{
    define("schedule: every 5 minutes", "");
    assert_due("2024-01-01 12:00:02", "a:1");
    assert_due("2024-01-01 12:05:01", "a:1");
    assert_due("2024-01-01 12:10:40", "a:1");
    assert_due("2024-01-01 12:14:59", "");
    assert_due("2024-01-01 12:15:00", "a:1");
}

static void test_a_run_by_hand_counts(void **)
{
    define("schedule: daily 02:00", "");
    jobs_set_clock("2024-01-01 12:00");
    assert_runs("a:1", .due = true, .dry_run = true);
    assert_runs("a:1", NAMES("a"));
    assert_due("2024-01-01 12:01", "");
}

static void test_retries_end_in_one_alarm(void **)
{
    define("schedule: daily 02:00, retries: 2, " ALARM, "");
    jobs_change_source("ALTER TABLE a RENAME TO away");
    assert_due("2024-01-01 02:00", "a:failed");
    assert_contains(jobs_standing("a"), "retrying|0|retry 1 of 2 at 2024-01-01 02:05");
    assert_due("2024-01-01 02:04", "");
    assert_due("2024-01-01 02:05", "a:failed");
    assert_string_equal(alarms(), "");
    assert_due("2024-01-01 02:10", "a:failed");
    assert_due("2024-01-01 23:00", "");
    assert_string_equal(alarms(), "failed a 3\n");
    assert_contains(jobs_standing("a"), "failed|0|failed: source app");
    assert_due("2024-01-02 02:00", "a:failed");
    jobs_change_source("ALTER TABLE away RENAME TO a");
    assert_due("2024-01-02 02:05", "a:1");
    assert_contains(jobs_standing("a"), "scheduled|");
}

static void test_a_run_by_hand_has_no_retries(void **)
{
    define(ALARM, "");
    jobs_change_source("DROP TABLE a");
    assert_runs("a:failed b:1", .dry_run = true);
    assert_runs("a:failed b:1", ALL_JOBS);
    assert_string_equal(alarms(), "failed a 1\n");
    assert_due("2999-01-01", "");
}

static void test_a_flow_is_retried_from_where_it_failed(void **)
{
    define("", "f: {jobs: [b, a, b], schedule: daily 02:00}");
    jobs_change_source("ALTER TABLE a RENAME TO away");
    assert_due("2024-01-01 02:00", "b:1 a:failed");
    assert_contains(jobs_standing("f"), "retrying|");
    assert_contains(jobs_standing("a"), "retrying|0|retry 1 of 3 at 2024-01-01 02:05");
    jobs_change_source("ALTER TABLE away RENAME TO a");
    assert_due("2024-01-01 02:05", "a:1 b:1");
    assert_due("2024-01-01 02:10", "");
    assert_ok(job_set_enabled(fixture, "b", false, &test_error));
    assert_due("2024-01-02 02:00", "a:1");
    assert_due("2024-01-02 02:00", "");
    assert_runs("a:1", NAMES("f"));
}

static void keep_fault(void *fault, const Finding *finding)
{
    *(const char **)fault = folder_keep(g_strdup(finding->fault));
}

static void test_an_overdue_job_raises_one_alarm(void **)
{
    jobs_set_clock("2024-01-01");
    define("expect_every: 1 day, " ALARM, "");
    due_at("2024-01-01 23:59");
    assert_string_equal(jobs_notes(), "");
    due_at("2024-01-02 00:00");
    due_at("2024-01-02 00:01");
    assert_contains(jobs_notes(), "a! overdue");
    assert_runs("", .due = true, .repeats = true);
    assert_string_equal(jobs_notes(), "");
    assert_string_equal(alarms(), "overdue a\n");
    const char *fault = "";
    assert_ok(jobs_check_overdue(
        fixture, &(CheckRequest){.found = keep_fault, .context = (void *)&fault}, &test_error));
    assert_contains(fault, "the job a is overdue");
    assert_runs("a:1", NAMES("a"));
    assert_string_equal(jobs_notes(), "");
    due_at("2024-01-04");
    assert_string_equal(alarms(), "overdue a\noverdue a\n");
}

static void cancel_run([[maybe_unused]] void *context, [[maybe_unused]] const Job *job,
                       [[maybe_unused]] const char *input, const RunResult *result,
                       [[maybe_unused]] const GError *error)
{
    if (result->run_no == 1) {
        cancel_request();
    }
}

static bool answer(void *answer)
{
    return *(const bool *)answer;
}

static bool run_and_cancel(bool is_ending)
{
    jobs_set_clock("2024-01-01 02:00");
    define("schedule: daily 02:00", "f: {jobs: [b, b], schedule: daily 02:00}");
    JobsListener listener = {.finished = cancel_run, .stopping = answer, .context = &is_ending};
    bool ok = jobs_run(fixture, &JOBS_REQUEST(.due = true, .listener = listener), &test_error);
    cancel_reset();
    return ok;
}

static void test_a_cancelled_turn_stops_only_its_flow(void **)
{
    assert_ok(run_and_cancel(false));
    assert_query("SELECT mapping_library FROM mapping_histories ORDER BY run_no", "b a");
    assert_due("2024-01-01 12:00", "");
}

static void test_a_turn_that_a_shutdown_cancels_is_still_due(void **)
{
    assert_fails(run_and_cancel(true), "cancelled");
    assert_due("2024-01-01 12:00", "b:1 b:1 a:1");
}

static void *run_due([[maybe_unused]] void *context)
{
    GError *error = nullptr;
    g_autoptr(Warehouse) warehouse = warehouse_open(fixture_target(), DB_WRITE, &error);
    if (warehouse) {
        jobs_run(warehouse, &JOBS_REQUEST(.due = true), &error);
    }
    return error;
}

static void test_agents_share_the_turns(void **)
{
    constexpr int AGENTS = 4;
    constexpr int DAYS = 5;
    define("", "f: {jobs: [a, b, a], schedule: daily 02:00}");
    for (int day = 1; day <= DAYS; day++) {
        jobs_set_clock(folder_keep(g_strdup_printf("2024-01-0%d 02:00", day)));
        GThread *agents[AGENTS];
        for (int i = 0; i < AGENTS; i++) {
            agents[i] = g_thread_new("agent", run_due, nullptr);
        }
        for (int i = 0; i < AGENTS; i++) {
            assert_null(g_thread_join(agents[i]));
        }
    }
    assert_query("SELECT mapping_library FROM mapping_histories ORDER BY run_no",
                 "a b a a b a a b a a b a a b a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_missed_time_runs_once),
        fixture_test(test_clock_changes_neither_skip_nor_double),
        fixture_test(test_an_interval_survives_the_jitter_of_cron),
        fixture_test(test_a_run_by_hand_counts),
        fixture_test(test_retries_end_in_one_alarm),
        fixture_test(test_a_run_by_hand_has_no_retries),
        fixture_test(test_a_flow_is_retried_from_where_it_failed),
        fixture_test(test_an_overdue_job_raises_one_alarm),
        fixture_test(test_a_cancelled_turn_stops_only_its_flow),
        fixture_test(test_a_turn_that_a_shutdown_cancels_is_still_due),
        fixture_test(test_agents_share_the_turns),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
