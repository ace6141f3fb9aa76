/* A simulated month of an agent's life, with outages, late commits and killed runs. It must end
 * with the history that one load of all the data gives. */
#include "core/check/check.h"
#include "core/jobs/compare.h"
#include "tests/support/jobs.h"

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int STEP_HOURS = 6;
constexpr int STEPS = 30 * 24 / STEP_HOURS;
constexpr int MEMBERS = 12;
constexpr int MOST_MINUTES_LATE = 8 * 60;

#define SLICED \
    "source: app, slice: {column: ts, start: 2023-12-01, every: 1 day, lookback: 9 hours}"
#define SHOP "{kind: dimension, key: [id], columns: {id: integer, city: text}"
#define SALE "{kind: fact, key: [n], columns: {n: integer, id: integer, day: date}, lookups: "

static const char model[] =
    "sources: {drops: {files: in}}\n"
    "entities:\n"
    "  shop: " SHOP ", input: {deleted_when: city = 'gone'}}\n"
    "  shop_once: " SHOP ", input: {deleted_when: city = 'gone', effective: ts}}\n"
    "  sale: " SALE "{shop: {entity: shop, by: [id], at: day}}, input: {effective: day}}\n"
    "  sale_once: " SALE "{shop: {entity: shop_once, by: [id], at: day}},\n"
    "              input: {effective: day, sequence: ts}}\n"
    "  lease: " SHOP "}\n"
    "  lease_once: " SHOP ", input: {effective: day}}\n"
    "jobs:\n"
    "  sale: {entity: sale, table: sales, " SLICED "}\n"
    "  shop: {entity: shop, table: shops, " SLICED "}\n"
    "  lease: {entity: lease, source: drops, files: '*.csv', schedule: every 12 hours}\n"
    "  shop_once: {entity: shop_once, source: app, table: shops}\n"
    "  sale_once: {entity: sale_once, source: app, table: sales}\n"
    "flows: {hourly: {jobs: [sale, shop], schedule: every 1 hours}}\n";

static Instant now;
static int ticks_to_live; /* 0: for ever */

/* A run reads the clock before, inside and after its transaction. */
static Instant deadly_clock(void)
{
    if (ticks_to_live == 1) {
        (void)raise(SIGKILL);
    }
    ticks_to_live -= ticks_to_live > 0;
    return now;
}

static const char *spelled(Instant time)
{
    char text[INSTANT_TEXT_SIZE];
    instant_format(time, text);
    return folder_keep(g_strdup(text));
}

/* Each row has its own microsecond, so that none conflict. */
static void commit_rows(GRand *random, int step)
{
    static const char *const cities[] = {"Oslo", "Bern", "Riga", "gone"};
    g_autoptr(GString) sql = g_string_new("SELECT 1");
    for (int i = g_rand_int_range(random, 0, 5); i > 0; i--) {
        Instant at = now - g_rand_int_range(random, 1, MOST_MINUTES_LATE) * INSTANT_MINUTE +
                     (Instant)step * 10 + i;
        Instant day = instant_midnight(at) - g_rand_int_range(random, 0, 3) * INSTANT_DAY;
        int id = g_rand_int_range(random, 0, MEMBERS);
        const char *city = cities[g_rand_int_range(random, 0, G_N_ELEMENTS(cities))];
        g_string_append_printf(sql, "; INSERT INTO shops VALUES (%d, '%s', '%s')", id, city,
                               spelled(at));
        id = g_rand_int_range(random, 0, MEMBERS);
        g_string_append_printf(sql, "; INSERT INTO sales VALUES (%d, %d, '%.10s', '%s')", i, id,
                               spelled(day), spelled(at));
    }
    jobs_change_source("%s", sql->str);
}

static void drop_snapshot(GRand *random, Instant day, GString *all)
{
    g_autoptr(GString) file = g_string_new("id,city\n");
    for (int id = 0; id < MEMBERS; id++) {
        int city = g_rand_int_range(random, 0, 2);
        g_string_append_printf(file, "%d,%d\n", id, city);
        g_string_append_printf(all, "%d,%d,%s\n", id, city, spelled(day));
    }
    jobs_drop_file(folder_keep(g_strdup_printf("in/%.10s.csv", spelled(day))), file->str);
}

static void run_and_die(int ticks)
{
    /* No connection may cross a fork. */
    g_clear_pointer(&fixture, warehouse_close);
    pid_t child = fork();
    if (child == 0) {
        ticks_to_live = ticks;
        Warehouse *warehouse = warehouse_open(fixture_target(), DB_WRITE, nullptr);
        _exit(!warehouse || !jobs_run(warehouse, &JOBS_REQUEST(.due = true), nullptr));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(status == 0 || (WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL));
    fixture = warehouse_open(fixture_target(), DB_WRITE, &test_error);
    assert_ok(fixture);
}

static void run_in_an_outage(void)
{
    jobs_change_source("ALTER TABLE shops RENAME TO away");
    jobs_log(JOBS_REQUEST(.due = true));
    jobs_change_source("ALTER TABLE away RENAME TO shops");
}

static void live_a_month(GRand *random, GString *snapshots)
{
    for (int step = 0; step < STEPS; step++) {
        now = fixture_day(1) + step * INSTANT_HOUR * STEP_HOURS;
        commit_rows(random, step);
        /* Snapshots come in pairs, the newer one first. */
        if (step % 8 == 4 || step % 8 == 7) {
            drop_snapshot(random, instant_midnight(now) - (step % 8 == 7) * INSTANT_DAY, snapshots);
        }
        int luck = g_rand_int_range(random, 0, 10);
        if (luck < 4) {
            run_and_die(g_rand_int_range(random, 1, 30));
        } else if (luck < 5) {
            run_in_an_outage();
        } else if (luck < 8) {
            assert_null(strstr(jobs_log(JOBS_REQUEST(.due = true)), "failed"));
        }
    }
}

static void no_finding([[maybe_unused]] void *context, const Finding *finding)
{
    fail_msg("%s %s: %s", finding->entity->name, finding->key_text, finding->fault);
}

static const char *sales_with_shops(const char *suffix)
{
    return fixture_query(folder_keep(g_strdup_printf(
        "SELECT f.n, f.valid_from, f.valid_to, f.id, s.city, s.valid_from FROM sale%s f "
        "JOIN shop%s s ON s.shop%s_key = f.shop ORDER BY 1, 2",
        suffix, suffix, suffix)));
}

static void test_a_month_ends_like_one_load(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(GString) snapshots = g_string_new("id,city,day\n");
    instant_set_clock(deadly_clock);
    g_mkdir_with_parents("in", 0700);
    jobs_create_source("CREATE TABLE shops (id integer, city text, ts timestamp);"
                       "CREATE TABLE sales (n integer, id integer, day date, ts timestamp)");
    assert_ok(fixture_apply(model, &test_error));
    live_a_month(random, snapshots);

    now += INSTANT_DAY;
    assert_null(strstr(jobs_log(JOBS_REQUEST(ALL_JOBS)), "failed"));
    assert_runs("", NAMES("hourly", "lease"));
    assert_ok(fixture_load("lease_once", snapshots->str, 0, nullptr, &test_error));
    assert_string_equal(fixture_versions("shop", "id, city"),
                        fixture_versions("shop_once", "id, city"));
    assert_string_equal(fixture_versions("lease", "id, city"),
                        fixture_versions("lease_once", "id, city"));
    assert_string_equal(sales_with_shops(""), sales_with_shops("_once"));
    assert_query("SELECT DISTINCT status FROM mapping_histories ORDER BY 1",
                 "done failed interrupted");
    const CheckRequest check = {.found = no_finding};
    assert_ok(check_warehouse(fixture, &check, &test_error));
    assert_ok(jobs_check_sources(fixture, &check, &test_error));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_month_ends_like_one_load),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
