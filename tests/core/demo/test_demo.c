#include "core/demo/demo.h"

#include "core/check/check.h"
#include "core/jobs/runner.h"
#include "core/jobs/status.h"
#include "tests/support/fixture.h"

static void no_finding([[maybe_unused]] void *context, const Finding *finding)
{
    fail_msg("%s: %s", finding->entity->name, finding->fault);
}

static bool prepare(void)
{
    bool built = false;
    assert_ok(demo_prepare(fixture_target(), &built, &test_error));
    return built;
}

static void assert_whole(void)
{
    assert_ok(check_warehouse(fixture, &(CheckRequest){.found = no_finding}, &test_error));
    assert_query("SELECT count(*) FROM sales WHERE customer_key = -99", "2");
    assert_query("SELECT count(*) FROM sales WHERE day_id = -99 OR product_key = -99", "0");
    assert_query("SELECT category FROM product WHERE sku = 'P012' ORDER BY valid_from",
                 "Pantry Tea");
}

static void test_it_is_built_once(void **)
{
    assert_true(prepare());
    assert_whole();
    assert_query("SELECT CAST(sum(rows_rejected) AS bigint) FROM mapping_histories", "3");
    const char *runs = fixture_query("SELECT count(*) FROM mapping_histories");
    assert_true(g_ascii_strtoll(runs, nullptr, 10) > 10);
    assert_false(prepare());
    assert_query("SELECT count(*) FROM mapping_histories", runs);
}

static int64_t pending_visits(void)
{
    g_autoptr(JobsStatus) status = jobs_status(fixture, LOOK_FOLDERS, &test_error);
    assert_ok(status);
    const JobStatus *visits = &g_array_index(status->jobs, JobStatus, status->jobs->len - 1);
    assert_string_equal(visits->name, "load_visits");
    return visits->pending;
}

static void test_it_leaves_slices_to_launch(void **)
{
    prepare();
    assert_in_range(pending_visits(), 19, 20);
    assert_ok(jobs_run(fixture, &JOBS_REQUEST(.due = true), &test_error));
    assert_in_range(pending_visits(), 0, 1);
    assert_query("SELECT count(*) FROM visits WHERE -99 IN (day_id, customer_key, product_key)",
                 "0");
    assert_query("SELECT DISTINCT status FROM mapping_histories", "done");
}

static void test_a_build_that_was_cut_short_is_completed(void **)
{
    bool built;
    assert_ok(db_script(fixture->db, "CREATE TABLE sales (in_the_way TEXT)", &test_error));
    assert_fails(demo_prepare(fixture_target(), &built, &test_error), "sales");
    assert_ok(db_script(fixture->db, "DROP TABLE sales", &test_error));
    assert_true(prepare());
    const char *versions = fixture_query("SELECT count(*) FROM customer");
    assert_ok(db_script(fixture->db, "DELETE FROM sk_counters WHERE name = 'demo_built'", nullptr));
    assert_true(prepare());
    assert_whole();
    assert_query("SELECT count(*) FROM customer", versions);
}

static void test_another_warehouse_is_refused(void **)
{
    bool built;
    assert_ok(fixture_load("customer", "id\n1\n", 1, "key=id", &test_error));
    assert_fails(demo_prepare(fixture_target(), &built, &test_error), "leaves it alone");
    assert_query("SELECT count(*) FROM mapping_histories", "1");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_it_is_built_once),
        fixture_test(test_it_leaves_slices_to_launch),
        fixture_test(test_a_build_that_was_cut_short_is_completed),
        fixture_test(test_another_warehouse_is_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
