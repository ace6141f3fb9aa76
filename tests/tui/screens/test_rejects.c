#include "tests/support/driver.h"
#include "tests/support/star.h"

static void open_rejects(void)
{
    star_load();
    assert_ok(fixture_load("customer",
                           "id,city,age\nD4,Graz,ten\nE5,Lyon,old\nF6,Turin\nG7,Ghent,7\n", 12,
                           "feed=changes", &test_error));
    driver_open(nullptr, false);
    assert_shows("Rejects(3)");
    assert_contains(driver_selected(), "customer 3 open rejects");
    driver_press("Enter");
}

static void test_correcting_a_row_and_recycling_it(void **)
{
    open_rejects();
    assert_contains(driver_selected(), "customer 2 5 age: \"…\" is not a whole number");
    driver_press("Enter Enter");
    assert_contains(driver_selected(), "✗ age ten");
    driver_press("e ^U 1 0 Enter k e ^U");
    driver_type("a=b, 'c'");
    driver_press("Enter");
    assert_contains(driver_line("*10"), "age ten *10");
    driver_press("r");
    assert_shows("no longer open");
    assert_shows("Rejects(2)");
    assert_query("SELECT city, age, valid_from FROM customer WHERE id = 'D4'", "a=b, 'c'|10|12");
}

static void test_marked_rows_are_corrected_together(void **)
{
    open_rejects();
    driver_press("Enter *");
    assert_shows("2 marked");
    driver_press("e");
    assert_shows("recycle 2 rows with age =");
    driver_press("^U 5 Enter");
    assert_query("SELECT id FROM customer WHERE age = 5 ORDER BY 1", "D4 E5");
    assert_shows("Rejects(1)");
}

static void test_a_row_that_fails_again_stays_open(void **)
{
    open_rejects();
    driver_press("r");
    assert_shows("ended with rejects");
    assert_shows("Rejects(3)");
}

static void test_discarding_asks_with_the_number(void **)
{
    open_rejects();
    driver_press("Space Space d");
    assert_shows("Give up 3 rejected rows of customer?");
    driver_press("y");
    assert_shows("No row is waiting");
    assert_hides("Rejects(");
}

static void test_a_large_group_is_paged_and_recycled_whole(void **)
{
    assert_ok(fixture_apply(
        "entities: {t: {kind: dimension, key: [n], columns: {n: integer, v: text(1)}}}",
        &test_error));
    g_autoptr(GString) csv = g_string_new("n,v\n");
    for (int n = 1; n <= 2500; n++) {
        g_string_append_printf(csv, "%d,v%d.\n", n, n);
    }
    assert_ok(fixture_load("t", csv->str, 1, "force", &test_error));
    driver_open(nullptr, false);
    driver_press("5 Enter G");
    assert_shows("2,500 rejects");
    assert_contains(driver_selected(), "v2500.");
    driver_press("/ v 7 .");
    assert_shows("1 found");
    assert_ok(fixture_apply(
        "entities: {t: {kind: dimension, key: [n], columns: {n: integer, v: text}}}", &test_error));
    driver_press("Esc Esc r");
    assert_query("SELECT count(*) FROM t_current", "2500");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_correcting_a_row_and_recycling_it),
        driver_test(test_marked_rows_are_corrected_together),
        driver_test(test_a_row_that_fails_again_stays_open),
        driver_test(test_discarding_asks_with_the_number),
        driver_test(test_a_large_group_is_paged_and_recycled_whole),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
