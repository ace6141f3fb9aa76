#include "tests/support/driver.h"
#include "tests/support/star.h"

static void test_reading_what_a_run_changed_and_undoing_it(void **)
{
    star_load();
    assert_ok(fixture_load("customer", "id,city,age\nA1,Bern,30\nB2,Lyon,9\nC3,Riga,\n", 12,
                           nullptr, &test_error));
    driver_open(nullptr, false);
    driver_press("4 Enter");
    assert_shows("3 read   1 new   1 closed");
    assert_contains(driver_selected(), "- closed B2 東京");
    assert_contains(driver_line("inserted"), "*東京 → Lyon");
    assert_shows("open → 2024-01-12");
    driver_press("u");
    assert_shows("Undo run 5 of customer? That takes back 2 rows.");
    driver_press("y");
    assert_shows("↶ undone");
    assert_query("SELECT city FROM customer_current WHERE id = 'B2'", "東京");
    driver_press("u");
    assert_shows("only a done run can be undone");
}

static void test_undoing_an_older_run_names_the_later_ones(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("4 G k u");
    assert_shows("Undo run 2 of customer, and the 1 later run?");
    driver_press("y");
    assert_query("SELECT run_no FROM mapping_histories WHERE status = 'undone' ORDER BY 1", "2 3");
}

static void test_an_undo_is_refused_if_a_run_came_after_the_question(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("4 j u");
    assert_ok(fixture_load("customer", "id,city,age\nA1,Graz,30\n", 12, nullptr, &test_error));
    driver_press("y");
    assert_shows("has changed since you confirmed");
    assert_query("SELECT count(*) FROM mapping_histories WHERE status = 'undone'", "0");
}

static void load_file(const char *path, const char *settings, int day)
{
    g_autoptr(Doc) overrides = doc_parse(settings, strlen(settings), nullptr, nullptr);
    FilesRequest request = {.entity = "customer",
                            .paths = (const char *[]){path, nullptr},
                            .overrides = overrides,
                            .as_of = fixture_day(day)};
    assert_ok(load_files(fixture, &request, &test_error));
}

static void test_a_failed_load_is_retried_with_its_flags(void **)
{
    star_load();
    load_file(folder_write("it's new.csv", "id,town\nA1,x\n"),
              "{feed: changes, nulls: [\"a,b\", \"it's\"]}", 12);
    driver_open(nullptr, false);
    assert_contains(driver_selected(), "run 5 failed");
    folder_write("it's new.csv", "id,city,age\nA1,\"a,b\",it's\n");
    driver_press("Enter r");
    assert_shows("Retry of run 5 ended");
    assert_query("SELECT id, city, age, valid_from FROM customer_current ORDER BY 1",
                 "A1|~|~|12 B2|東京|9|1 C3|Riga|~|9");
    driver_press("Esc");
    assert_hides("run 5 failed");
}

static void test_a_guard_is_overridden_only_after_a_question(void **)
{
    star_load();
    load_file(folder_write("empty.csv", "id,city,age\n"), "{}", 12);
    driver_open(nullptr, false);
    driver_press("4 r g");
    assert_contains(driver_selected(), "6 ✗ failed");
    assert_shows("F runs it with --force");
    driver_press("F");
    assert_shows("without its guards?");
    driver_press("y");
    assert_query("SELECT count(*) FROM customer_current", "0");
}

static const char *members(int count, const char *value)
{
    GString *csv = g_string_new("n,v\n");
    for (int i = 0; i < count; i++) {
        g_string_append_printf(csv, "m%05d,%s\n", i, value);
    }
    return folder_keep(g_string_free(csv, false));
}

static void test_a_long_diff_is_paged_and_filtered_whole(void **)
{
    assert_ok(fixture_load("many", members(30000, "old"), 1, "key=n", &test_error));
    assert_ok(fixture_load("many", members(30000, "new"), 2, nullptr, &test_error));
    driver_open(nullptr, false);
    driver_press("4 Enter");
    assert_shows("60,000 changes");
    driver_press("G");
    assert_contains(driver_selected(), "+ inserted m29999 *old → new");
    for (int i = 0; i < 100; i++) {
        driver_press("PgUp");
    }
    int page = 29999 - (int)g_ascii_strtoll(strstr(driver_selected(), " m") + 2, nullptr, 10);
    assert_true(page > 500 && page % 100 == 0);
    driver_press("g");
    assert_contains(driver_selected(), "- closed m00000");
    driver_press("/");
    driver_type("m21234");
    assert_shows("/m21234 · 2 found");
    driver_press("Enter Esc");
    assert_shows("60,000 changes");
}

static void test_another_programs_run_is_recorded(void **)
{
    driver_open(nullptr, false);
    driver_press("4 m n");
    driver_type("M_X, STAGING, ODS");
    driver_press("Enter b Esc u");
    assert_shows("another program recorded it");
    driver_press("E");
    driver_type("no extract");
    driver_press("Enter");
    assert_query("SELECT mapping_library, status, message FROM mapping_histories",
                 "M_X|failed|no extract");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_reading_what_a_run_changed_and_undoing_it),
        driver_test(test_undoing_an_older_run_names_the_later_ones),
        driver_test(test_an_undo_is_refused_if_a_run_came_after_the_question),
        driver_test(test_a_failed_load_is_retried_with_its_flags),
        driver_test(test_a_guard_is_overridden_only_after_a_question),
        driver_test(test_a_long_diff_is_paged_and_filtered_whole),
        driver_test(test_another_programs_run_is_recorded),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
