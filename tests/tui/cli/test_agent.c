/* The agent as a process: its log, its signals, and changes of the model under it. */
#include "tests/support/jobs.h"
#include "tests/support/program.h"

#include <signal.h>
#include <sys/wait.h>

constexpr int POLL_MICROSECONDS = 20000;
constexpr int MOST_POLLS = 3000;

#define ENDLESS \
    "WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT max(i) AS id FROM n"

static void define(const char *job, const char *query)
{
    assert_ok(fixture_apply(
        folder_keep(g_strdup_printf(
            "entities: {%s: {kind: dimension, key: [id], columns: {id: text}}}\n"
            "jobs: {%s: {entity: %s, source: warehouse, query: '%s', schedule: every 9 hours}}",
            job, job, job, query)),
        &test_error));
}

static GPid agent;
static int agent_log;

static void start_agent(void)
{
    char *arguments[] = {(char *)g_getenv("STARKEEP_PROGRAM"), (char *)"--db",
                         (char *)fixture_target(), (char *)"agent", nullptr};
    assert_ok(g_spawn_async_with_pipes(nullptr, arguments, nullptr, G_SPAWN_DO_NOT_REAP_CHILD,
                                       nullptr, nullptr, &agent, nullptr, &agent_log, nullptr,
                                       &test_error));
}

/* Returns its log. */
static const char *stop_agent(int signal)
{
    int status = 0;
    assert_int_equal(kill(agent, signal), 0);
    assert_int_equal(waitpid(agent, &status, 0), agent);
    agent = 0;
    assert_int_equal(status, 0);
    g_autoptr(GIOChannel) pipe = g_io_channel_unix_new(agent_log);
    g_io_channel_set_close_on_unref(pipe, TRUE);
    char *log = nullptr;
    assert_int_equal(g_io_channel_read_to_end(pipe, &log, &(gsize){}, nullptr), G_IO_STATUS_NORMAL);
    return folder_keep(log);
}

static void await_runs(const char *runs)
{
    const char *sql = "SELECT mapping_library, status FROM mapping_histories ORDER BY run_no";
    for (int i = 0; i < MOST_POLLS && strcmp(fixture_query(sql), runs) != 0; i++) {
        g_usleep(POLL_MICROSECONDS);
    }
    assert_query(sql, runs);
}

static void test_cancelling_a_run_leaves_the_agent_at_work(void **)
{
    define("a", ENDLESS);
    start_agent();
    await_runs("a|running");
    assert_ok(db_cancel_run(fixture->db, 1, &test_error));
    await_runs("a|cancelled");
    define("b", "SELECT 1 AS id");
    await_runs("a|cancelled b|done");
    assert_null(strstr(program_output("starkeep --db '%s' jobs", fixture_target()), "no agent"));
    const char *log = stop_agent(SIGINT);
    assert_contains(log, " a: run 1 cancelled");
    assert_contains(log, " b: run 2, warehouse.query: 1 read, 1 inserted, 0 closed, 0 updated\n");
    assert_contains(program_output("starkeep --db '%s' jobs", fixture_target()), "no agent");
}

static void test_sigterm_cancels_the_run_and_leaves_it_due(void **)
{
    define("a", ENDLESS);
    start_agent();
    await_runs("a|running");
    assert_contains(stop_agent(SIGTERM), "agent: stopped\n");
    await_runs("a|cancelled");
    assert_contains(program_output("starkeep --db '%s' jobs --format csv", fixture_target()),
                    ",due,");
}

static void test_a_job_is_running_while_it_reads_its_source(void **)
{
    define("a", "SELECT 1 AS id");
    assert_ok(fixture_apply("jobs: {a: {entity: a, source: warehouse, query: '" ENDLESS
                            "', schedule: "
                            "daily 02:00, slice: {column: id, start: 2024-01-01, every: 1 day}}}",
                            &test_error));
    start_agent();
    for (int i = 0; i < MOST_POLLS && !g_str_has_prefix(jobs_standing("a"), "running"); i++) {
        g_usleep(POLL_MICROSECONDS);
    }
    assert_contains(jobs_standing("a"), "reading its source");
    stop_agent(SIGTERM);
    assert_contains(jobs_standing("a"), "due|");
}

static int end_agent(void **state)
{
    if (agent) {
        kill(agent, SIGKILL);
        waitpid(agent, nullptr, 0);
        agent = 0;
    }
    return fixture_teardown(state);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(test_cancelling_a_run_leaves_the_agent_at_work,
                                        fixture_setup, end_agent),
        cmocka_unit_test_setup_teardown(test_sigterm_cancels_the_run_and_leaves_it_due,
                                        fixture_setup, end_agent),
        cmocka_unit_test_setup_teardown(test_a_job_is_running_while_it_reads_its_source,
                                        fixture_setup, end_agent),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
