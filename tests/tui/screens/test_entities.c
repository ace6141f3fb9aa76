#include "tests/support/driver.h"
#include "tests/support/star.h"

static void open_entities(void)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("2");
}

static void answer(const char *keys, const char *text)
{
    driver_press(keys);
    driver_press("^U");
    driver_type(text);
    driver_press("Enter");
}

static void test_counts_columns_and_lineage(void **)
{
    open_entities();
    assert_contains(driver_selected(), "customer dimension 3 5 0");
    assert_shows("customer → sales");
    assert_contains(driver_line(" age "), "age integer versioned");
}

static void test_facts_that_wait_open_from_the_overview(void **)
{
    open_entities();
    driver_press("1");
    assert_contains(driver_selected(), "sales 1 fact at -99");
    assert_contains(driver_line("✓ M_F2W_SALES"), "4 read, 4 new");
    driver_press("Enter");
    assert_contains(driver_selected(), "4 Z9");
    assert_shows("1 of 1");
}

static void test_a_calendar_about_to_end_needs_attention(void **)
{
    assert_ok(fixture_apply("entities: {days: {kind: calendar, start: 2024-01-01, years: 1}}",
                            &test_error));
    assert_ok(
        load_files(fixture, &(FilesRequest){.entity = "days", .as_of = INSTANT_NONE}, &test_error));
    driver_open(nullptr, false);
    assert_contains(driver_selected(), "the calendar's last day is 2024-12-31");
    driver_press("Enter Enter G");
    assert_contains(driver_selected(), "2024-12-31");
}

static void test_reset_asks_with_the_name_and_the_rows(void **)
{
    open_entities();
    driver_press("R");
    assert_shows("Empty customer, which has 5 rows?");
    driver_press("y");
    assert_contains(driver_selected(), "customer dimension 0 0");
}

static void test_dropping_an_entity_and_a_column(void **)
{
    open_entities();
    driver_press("D");
    assert_shows("✗");
    driver_press("j D");
    assert_shows("sales, with 4 rows?");
    driver_press("y");
    assert_shows("1 entity");
    driver_press("c G D y");
    assert_shows("2 columns");
}

static void test_the_model_goes_to_a_file_and_back(void **)
{
    open_entities();
    answer("x", "out.yml");
    driver_press("j D y");
    answer("A", "out.yml");
    assert_shows("2 entities");
}

static int64_t customers_in(const char *path)
{
    g_autoptr(Warehouse) copy = warehouse_open(path, DB_READ, &test_error);
    int64_t count = 0;
    assert_ok(copy && db_integer(copy->db, "SELECT count(*) FROM customer_current", DB_NO_ARGS,
                                 &count, &test_error));
    return count;
}

static void test_backup_and_copy(void **)
{
    open_entities();
    answer("1 B", "-saved.db");
    assert_shows("Backup ended");
    assert_int_equal(customers_in("-saved.db"), 3);
    answer("C", "moved.db");
    assert_shows("Copied and verified");
    assert_int_equal(customers_in("moved.db"), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_counts_columns_and_lineage),
        driver_test(test_facts_that_wait_open_from_the_overview),
        driver_test(test_a_calendar_about_to_end_needs_attention),
        driver_test(test_reset_asks_with_the_name_and_the_rows),
        driver_test(test_dropping_an_entity_and_a_column),
        driver_test(test_the_model_goes_to_a_file_and_back),
        driver_test(test_backup_and_copy),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
