/* Three loaders, an agent and a reader work on one warehouse, and are killed at random, round after
 * round, $STARKEEP_SOAK_KILLS times. A file is loaded again only if the history doesn't say that it
 * is done. Each round must end with what the same files give without kills. */
#include "db/sql.h"
#include "tests/support/fixture.h"
#include "tests/support/program.h"

#include <sys/wait.h>

constexpr int FILES = 12;
constexpr int ROWS = 1500;
constexpr int USUAL_KILLS = 25;

static const char model[] =
    "sources: {drops: {files: .}}\n"
    "entities:\n"
    "  customer: {kind: dimension, key: id, columns: {id: integer, v: integer}}\n"
    "  product: {kind: dimension, key: id, columns: {id: integer, v: integer}}\n"
    "  sales: {kind: fact, key: n, columns: {n: integer, id: integer, v: integer}, lookups:\n"
    "    {customer_key: {entity: customer, by: id}, product_key: {entity: product, by: id}}}\n"
    "jobs: {products: {entity: product, source: drops, files: 'product_*.csv',\n"
    "  schedule: every 1 minutes, retries: 1000, retry_after: 0 minutes}}\n";

static const char keyed_sales[] =
    "SELECT n, s.v, s.valid_from, c.id, c.valid_from, p.id, p.valid_from FROM sales s"
    " JOIN customer c USING (customer_key) JOIN product p USING (product_key) ORDER BY n";
static const char *const results[] = {
    "SELECT id, v, valid_from, valid_to FROM customer ORDER BY id, valid_from, customer_key",
    "SELECT id, v, valid_from, valid_to FROM product ORDER BY id, valid_from, product_key",
    keyed_sales,
};

typedef struct {
    const char *command;
    const char *entity; /* of a loader */
    int day, stride;    /* the file that it is at, and the way to the next */
    GPid process;       /* 0 while it isn't running */
} Worker;

static const char *target;

static const char *file_name(const char *entity, int day)
{
    return folder_keep(g_strdup_printf("%s_2024-01-%02d.csv", entity, day));
}

static void write_files(void)
{
    for (int day = 1; day <= FILES; day++) {
        g_autoptr(GString) csv = g_string_new("n,id,v\n");
        for (int row = 0; row < ROWS; row++) {
            g_string_append_printf(csv, "%d,%d,%d\n", day * ROWS + row, row + day * 7,
                                   (row + day) / 4);
        }
        folder_write(file_name("customer", day), csv->str);
        folder_write(file_name("product", day), csv->str);
        folder_write(file_name("sales", day), csv->str);
    }
}

static void open_new_warehouse(int round)
{
    g_clear_pointer(&fixture, warehouse_close);
    target = target_new(folder_keep(g_strdup_printf("%d.db", round)));
    fixture = warehouse_open(target, DB_CREATE, &test_error);
    assert_ok(fixture && fixture_apply(model, &test_error));
    g_clear_pointer(&fixture, warehouse_close);
}

/* No connection stays open, so that the workers also meet a log that they must recover. */
static const char *ask(const char *sql)
{
    fixture = warehouse_open(target, DB_READ, &test_error);
    assert_ok(fixture);
    const char *answer = fixture_query(sql);
    g_clear_pointer(&fixture, warehouse_close);
    return answer;
}

static bool has_files_left(const Worker *worker)
{
    return worker->entity && worker->day >= 1 && worker->day <= FILES;
}

static void start(Worker *worker)
{
    if (!worker->process && (!worker->entity || has_files_left(worker))) {
        worker->process = program_start(folder_keep(
            g_strdup_printf("--db '%s' %s %s %s >/dev/null 2>>log", target, worker->command,
                            worker->entity ? worker->entity : "",
                            worker->entity ? file_name(worker->entity, worker->day) : "")));
    }
}

static bool is_loaded(const Worker *worker)
{
    g_autofree char *sql = sql_format("SELECT status FROM mapping_histories JOIN sk_runs USING "
                                      "(run_no) WHERE input = %Q AND status = 'done'",
                                      file_name(worker->entity, worker->day));
    return *ask(sql);
}

/* Returns whether it ended by being killed. */
static bool collect(Worker *worker, int wait_options)
{
    int status = 0;
    if (!worker->process || waitpid(worker->process, &status, wait_options) == 0) {
        return false;
    }
    worker->process = 0;
    bool killed = WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL;
    if (!killed && status != 0) {
        fail_msg("%s ended with %#x:\n%s", worker->command, status, program_output("tail log"));
    }
    if (worker->entity && (!killed || is_loaded(worker))) {
        worker->day += worker->stride;
    }
    return killed;
}

static bool kill_worker(Worker *worker)
{
    return worker->process && kill(worker->process, SIGKILL) == 0 && collect(worker, 0);
}

static Worker workers[5];

static int stop_workers(void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(workers); i++) {
        if (workers[i].process && kill(workers[i].process, SIGKILL) == 0) {
            waitpid(workers[i].process, nullptr, 0);
        }
    }
    return fixture_teardown(state);
}

/* Returns the number of kills. `pace` is how long one file takes, in microseconds. */
static int play_round(GRand *random, int64_t pace)
{
    workers[0] = (Worker){"load", "customer", 1, 2, 0};
    workers[1] = (Worker){"load", "customer", FILES, -2, 0};
    workers[2] = (Worker){"load", "sales", 1, 1, 0};
    workers[3] = (Worker){.command = "agent"};
    workers[4] = (Worker){.command = "check"};
    int kills = 0;
    while (has_files_left(&workers[0]) || has_files_left(&workers[1]) ||
           has_files_left(&workers[2])) {
        for (size_t i = 0; i < G_N_ELEMENTS(workers); i++) {
            collect(&workers[i], WNOHANG);
            start(&workers[i]);
        }
        g_usleep((gulong)g_rand_double_range(random, 0, 4.0 * (double)pace));
        kills += kill_worker(&workers[g_rand_int_range(random, 0, G_N_ELEMENTS(workers))]);
        assert_string_equal(ask("SELECT count(*) - (SELECT coalesce(sum(rows_inserted), 0) FROM "
                                "mapping_histories WHERE entity = 'sales') FROM sales"),
                            "0");
    }
    return kills + kill_worker(&workers[3]) + kill_worker(&workers[4]);
}

static void test_random_kills_lose_nothing_and_double_nothing(void **)
{
    const char *given = g_getenv("STARKEEP_SOAK_KILLS");
    int64_t wanted = given ? g_ascii_strtoll(given, nullptr, 10) : USUAL_KILLS;
    write_files();
    open_new_warehouse(0);
    int64_t began = g_get_monotonic_time();
    program_output("export STARKEEP_DB='%s'; starkeep load customer customer_*.csv &&"
                   " starkeep run && starkeep load sales sales_*.csv",
                   target);
    int64_t pace = (g_get_monotonic_time() - began) / 3 / FILES;
    const char *undisturbed[G_N_ELEMENTS(results)];
    for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
        undisturbed[i] = ask(results[i]);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    int64_t kills = 0, interrupted = 0;
    for (int round = 1; kills < wanted; round++) {
        open_new_warehouse(round);
        kills += play_round(random, pace);
        program_output("export STARKEEP_DB='%s'; starkeep run && starkeep check", target);
        for (size_t i = 0; i < G_N_ELEMENTS(results); i++) {
            assert_true(strcmp(ask(results[i]), undisturbed[i]) == 0);
        }
        assert_string_equal(ask("SELECT status, message FROM mapping_histories"
                                " WHERE status NOT IN ('done', 'interrupted')"),
                            "");
        assert_int_equal(g_ascii_strtoll(ask("SELECT count(*) FROM mapping_histories WHERE "
                                             "mapping_library = 'products' AND status = 'done'"),
                                         nullptr, 10),
                         FILES);
        interrupted += g_ascii_strtoll(
            ask("SELECT count(*) FROM mapping_histories WHERE status = 'interrupted'"), nullptr,
            10);
        program_output("rm -f %d.db*", round);
    }
    print_message("counted: %" G_GINT64_FORMAT " kills, %" G_GINT64_FORMAT
                  " of them inside a run\n",
                  kills, interrupted);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_setup_teardown(
        test_random_kills_lose_nothing_and_double_nothing, folder_setup, stop_workers)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
