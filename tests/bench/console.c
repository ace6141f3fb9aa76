/* Times the console on a fact of $ROWS rows (ten million), from a key to the finished screen.
 * It fails if a step that needs no scan takes 50 ms. */
#include "tests/support/driver.h"

#include <stdio.h>
#include <sys/resource.h>

constexpr int CUSTOMERS = 100000;
constexpr int PAGES = 60;
constexpr int MOST_MS = 50;

static int64_t rows = 10000000;
static gint64 started;
static int too_slow;

static void start(void)
{
    started = g_get_monotonic_time();
}

static double elapsed_ms(void)
{
    return (double)(g_get_monotonic_time() - started) / G_TIME_SPAN_MILLISECOND;
}

static void report(const char *step, double ms, bool scans)
{
    bool is_slow = !scans && ms >= MOST_MS;
    too_slow += is_slow;
    printf("%-48s %9.1f ms%s\n", step, ms, is_slow ? "  too slow" : "");
    fflush(stdout);
}

static void step(const char *name, const char *keys, const char *words, bool scans)
{
    start();
    driver_press_only(keys);
    driver_await(words);
    report(name, elapsed_ms(), scans);
}

static void write_inputs(void)
{
    FILE *customers = fopen("customer.csv", "w");
    FILE *sales = fopen("sales.csv", "w");
    assert_ok(customers && sales);
    fputs("id,name\n", customers);
    for (int id = 1; id <= CUSTOMERS; id++) {
        fprintf(customers, "%d,Customer %d\n", id, id);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    fputs("sale,id,note,amount\n", sales);
    for (int64_t sale = 1; sale <= rows; sale++) {
        const char *note = sale == 1 ? "first" : sale == rows ? "final" : "plain";
        fprintf(sales, "%" G_GINT64_FORMAT ",%d,%s sale,%d.50\n", sale,
                g_rand_int_range(random, 1, CUSTOMERS + 10), note,
                g_rand_int_range(random, 0, 5000));
    }
    assert_int_equal(fclose(customers) | fclose(sales), 0);
}

/* In a process of its own, so that the memory that is measured here is the console's. */
static void load(const char *entity)
{
    g_autofree char *file = g_strconcat(entity, ".csv", nullptr);
    const char *words[] = {
        g_getenv("STARKEEP_PROGRAM"), "--db", fixture_target(), "load", entity, file,
        "--as-of=2024-01-01",         nullptr};
    int status;
    assert_ok(g_spawn_sync(nullptr, (char **)words, nullptr, G_SPAWN_STDOUT_TO_DEV_NULL, nullptr,
                           nullptr, nullptr, nullptr, &status, &test_error) &&
              g_spawn_check_wait_status(status, &test_error));
    remove(file);
}

static void time_pages(const char *name, const char *key)
{
    double slowest = 0;
    for (int i = 0; i < PAGES; i++) {
        start();
        driver_press(key);
        slowest = MAX(slowest, elapsed_ms());
    }
    report(name, slowest, false);
}

static void time_browsing(void)
{
    start();
    driver_open(nullptr, false);
    driver_await("Latest runs");
    report("start, to the Overview", elapsed_ms(), false);
    driver_resize(200, 50);
    step("Entities", "2", "MEMBERS", false);
    step("first screen of rows", "j Enter", "first sale", false);
    time_pages("a page down, the slowest of 60", "PgDn");
    step("jump to the end", "G", "final sale", false);
    time_pages("a page up, the slowest of 60", "PgUp");
    step("all versions", "a", "all versions", false);
    step("as of a date", "t 2 0 2 4 - 0 6 - 0 1 Enter", "as of 2024-06-01 ─", false);
    step("back to the start", "g", "first sale", false);
    step("a fact's dimension row", "d", "Customer", false);
    driver_press("Esc t ^U Enter 4");
    step("first screen of the load's changes", "Enter", "first sale", false);
    step("the end of its changes", "G", "final sale", false);
    driver_press("2");
}

static void time_scans(void)
{
    step("a filter, until its progress shows", "/ f i n a l Enter", "% ", true);
    step("cancelling it", "Esc", "Cancelled", false);
    step("the whole filter", "/ f i n a l Enter", "1 of 1 ", true);
    driver_press("Esc l l l");
    step("a sort", "s", "amount ▲", true);
    step("jump to the end of the sorted rows", "G", "4999.50", false);
    step("value counts", "c", "values in", true);
    driver_press("Esc Esc");
}

static void time_under_lock(void)
{
    assert_ok(warehouse_lock(fixture, nullptr, &test_error) && db_begin(fixture->db, &test_error) &&
              db_run(fixture->db, "UPDATE customer SET name = 'held'", DB_NO_ARGS, &test_error));
    step("first screen, while a writer holds the lock", "Enter", "first sale", false);
    step("jump to the end, likewise", "G", "final sale", false);
    db_rollback(fixture->db);
    warehouse_unlock(fixture);
}

static void bench(void **)
{
    assert_ok(fixture_apply(
        "entities:\n"
        "  customer: {kind: dimension, key: [id], columns: {id: integer, name: text}}\n"
        "  sales:\n"
        "    kind: fact\n"
        "    key: [sale]\n"
        "    columns: {sale: integer, id: integer, note: text, amount: 'decimal(9,2)'}\n"
        "    lookups: {customer_key: {entity: customer, by: [id]}}\n",
        &test_error));
    write_inputs();
    load("customer");
    load("sales");
    printf("%" G_GINT64_FORMAT " rows\n", rows);
    time_browsing();
    time_scans();
    time_under_lock();
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    printf("%-48s %9ld MB\n", "peak memory", usage.ru_maxrss / 1024);
    assert_int_equal(too_slow, 0);
}

int main(void)
{
    if (g_getenv("ROWS")) {
        rows = g_ascii_strtoll(g_getenv("ROWS"), nullptr, 10);
    }
    const struct CMUnitTest tests[] = {driver_test(bench)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
