#include "tests/support/driver.h"

static void open_jobs(void)
{
    folder_write("in/c_2024-01-01.csv", "id,city\nA1,Oslo\n");
    folder_write("in/c_2024-01-02.csv", "wrong\n1\n");
    folder_write("in/c_2024-01-03.csv", "id,city\nA1,Bern\n,nobody\n");
    assert_ok(fixture_apply(
        "sources: {drops: {files: in}}\n"
        "entities: {c: {kind: dimension, key: [id], columns: {id: text, city: text}}}\n"
        "jobs: {load_c: {entity: c, source: drops, files: '*.csv', keep_staging: 9 days}}\n"
        "flows: {nightly: [load_c]}\n",
        &test_error));
    driver_open(nullptr, false);
    driver_press("3");
}

static void test_the_bar_follows_a_run_and_a_bad_file_is_skipped(void **)
{
    open_jobs();
    assert_contains(driver_selected(), "load_c c ··· · idle, 3 pending");
    driver_press("r");
    assert_shows("Run of load_c failed");
    assert_contains(driver_selected(), "█✗▒ ✗ failed");
    driver_press("Enter");
    assert_contains(driver_selected(), "c_2024-01-02.csv ✗ failed");
    assert_shows("Why it failed");
    driver_press("s Esc");
    assert_contains(driver_selected(), "█○▒");
    driver_press("1");
    assert_hides("✗ load_c  run");
}

static void test_a_dry_run_stores_nothing(void **)
{
    open_jobs();
    driver_press("d");
    assert_shows("Dry run of load_c");
    assert_shows("1 inserted");
    assert_query("SELECT count(*) FROM c_current", "0");
}

static void test_a_disabled_job_says_why_it_cannot_run(void **)
{
    open_jobs();
    driver_press("t r");
    assert_contains(driver_selected(), "○ disabled");
    assert_shows("it is disabled; t enables it");
    driver_press("t j r");
    assert_query("SELECT city FROM c_current", "Bern");
}

static void test_a_slice_is_loaded_again_and_shows_its_staged_rows(void **)
{
    open_jobs();
    driver_press("r Enter G a");
    assert_shows("load again from 2024-01-01 to 2024-01-01 00:00:01");
    driver_press("Enter");
    assert_query("SELECT slice_start FROM mapping_histories WHERE run_no > 3", "1");
    driver_press("Enter s");
    assert_contains(driver_selected(), "A1 Oslo");
}

static void test_dropping_a_flow_and_a_job(void **)
{
    open_jobs();
    driver_press("j D");
    assert_shows("Drop the flow nightly?");
    driver_press("y D y");
    assert_shows("There is no job yet");
}

static void test_the_agent_is_started_and_stopped(void **)
{
    open_jobs();
    driver_press("A y");
    driver_await("agent running since");
    driver_press("A y");
    driver_await("no agent is running");
    assert_query("SELECT count(*) FROM sk_agents", "0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_the_bar_follows_a_run_and_a_bad_file_is_skipped),
        driver_test(test_a_dry_run_stores_nothing),
        driver_test(test_a_disabled_job_says_why_it_cannot_run),
        driver_test(test_a_slice_is_loaded_again_and_shows_its_staged_rows),
        driver_test(test_dropping_a_flow_and_a_job),
        driver_test(test_the_agent_is_started_and_stopped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
