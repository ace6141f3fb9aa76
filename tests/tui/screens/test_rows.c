#include "tests/support/driver.h"
#include "tests/support/star.h"

static void open_customers(void)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("2 Enter");
}

static void enter(const char *key, const char *text)
{
    driver_press(key);
    driver_press("^U");
    driver_type(text);
    driver_press("Enter");
}

static void test_from_a_fact_to_its_version_its_history_and_the_past(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("2 j");
    assert_shows("no job → sales");
    driver_press("Enter d");
    assert_contains(driver_selected(), "A1 2024-01-01 2024-01-05 Oslo");
    driver_press("Enter");
    assert_shows("2 versions, 2 facts");
    assert_contains(driver_line("Bern"), "2 2024-01-05 open *Bern 30");
    driver_press("Esc");
    enter("t", "2024-01-03");
    assert_shows("as of 2024-01-03");
    assert_contains(driver_selected(), "Oslo");
    assert_hides("Bern");
    enter("t", "2024-01-06");
    assert_shows("Bern");
    assert_hides("Riga");
    driver_press("Esc");
    assert_contains(driver_selected(), "1 A1 2024-01-02");
}

static void test_a_member_leads_to_its_facts(void **)
{
    open_customers();
    driver_press("f");
    assert_shows("sales of A1");
    assert_shows("1 of 2");
    driver_press("Esc Enter f");
    assert_shows("1 of 1");
    assert_contains(driver_selected(), "2 A1 2024-01-06");
}

static void test_history_shows_absences(void **)
{
    open_customers();
    driver_press("G Enter k");
    assert_contains(driver_selected(), "2024-01-05 2024-01-09 ○ absent");
    assert_shows("It left on 2024-01-05, and came back on 2024-01-09.");
    assert_ok(fixture_load("customer", "id,city,age\nA1,Bern,30\n", 12, nullptr, &test_error));
    driver_settle();
    driver_press("G");
    assert_shows("It left on 2024-01-12, and hasn't come back.");
}

static void test_a_filter_that_finds_no_current_row_points_to_the_history(void **)
{
    open_customers();
    enter("/", "oslo");
    assert_shows("Press a to search all versions");
    driver_press("a");
    assert_contains(driver_selected(), "Oslo");
    driver_press("Enter Esc");
    assert_shows("/oslo · all versions · 1 of 1");
    driver_press("Esc");
    assert_contains(driver_selected(), "Oslo");
    assert_shows("Riga");
}

static void test_sorting_goes_up_down_and_off(void **)
{
    open_customers();
    driver_press("l l s");
    assert_shows("age ▲");
    assert_contains(driver_selected(), "C3 Riga ∅");
    driver_press("j");
    assert_contains(driver_selected(), "B2");
    driver_press("s");
    assert_contains(driver_selected(), "A1");
    driver_press("s");
    assert_hides("▼");
}

static void test_bad_sql_is_refused_and_can_be_mended(void **)
{
    open_customers();
    enter("w", "age > 10 and nosuch");
    assert_shows("nosuch");
    assert_shows("current · 3 rows");
    driver_press("w");
    assert_shows("where age > 10 and nosuch");
    driver_press("Esc");
    enter("w", "age > 10");
    assert_shows("A1");
    assert_hides("B2");
    enter("w", "1 = 1); DELETE FROM customer; --");
    assert_query("SELECT count(*) FROM customer_current", "3");
}

static void test_counts_lead_to_their_rows(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("2 j Enter l c");
    assert_contains(driver_selected(), "A1 2 50.0%");
    driver_press("j Enter");
    assert_contains(driver_selected(), "3 B2");
    assert_shows("1 of 1");
}

static void test_export_writes_what_is_shown_and_never_overwrites(void **)
{
    open_customers();
    enter("w", "age is not null");
    driver_press("l l s");
    enter("x", "out.csv");
    assert_shows("Wrote 2 rows to out.csv");
    g_autofree char *text = nullptr;
    assert_ok(g_file_get_contents("out.csv", &text, nullptr, &test_error));
    assert_contains(strstr(text, "B2,東京"), "A1,Bern");
    enter("x", "out.csv");
    assert_shows("File exists");
}

static void test_the_selection_stays_with_its_member(void **)
{
    open_customers();
    driver_press("j");
    assert_ok(fixture_load("customer", "id,city,age\nA0,Graz,1\nB2,Lyon,9\n", 12, "feed=changes",
                           &test_error));
    driver_await("Graz");
    assert_contains(driver_selected(), "B2 Lyon");
}

static void test_paging_passes_every_row_once(void **)
{
    g_autoptr(GString) csv = g_string_new("n,half\n");
    for (int n = 1000; n < 1700; n++) {
        g_string_append_printf(csv, "%d,%d\n", n, n / 2);
    }
    assert_ok(fixture_load("numbers", csv->str, 1, "key=n", &test_error));
    driver_open(nullptr, false);
    driver_press("2 Enter");
    for (int n = 1000; n < 1400; n++) {
        assert_contains(driver_selected(), folder_keep(g_strdup_printf("▸ %d ", n)));
        driver_press("j");
    }
    driver_press("G k");
    assert_contains(driver_selected(), "▸ 1698 ");
    driver_press("g");
    assert_contains(driver_selected(), "▸ 1000 ");
}

static void test_wide_rows_scroll_past_a_frozen_key_and_long_cells_open(void **)
{
    g_autofree char *filler = g_strnfill(70, 'w');
    const char *csv =
        folder_keep(g_strdup_printf("k,a,b,c,d\nK1,%s,%s,%s tail,last\n", filler, filler, filler));
    assert_ok(fixture_load("wide", csv, 1, "key=k", &test_error));
    driver_open(nullptr, false);
    driver_press("2 Enter");
    assert_shows("w…");
    assert_hides("last");
    driver_press("l l l l");
    assert_contains(driver_selected(), "K1");
    assert_contains(driver_selected(), "last");
    driver_press("v");
    assert_shows("tail");
}

static void test_erasing_names_the_member_and_asks(void **)
{
    open_customers();
    driver_press("X");
    assert_shows("Erase A1 from customer, with 2 rows?");
    driver_press("Enter n");
    assert_query("SELECT count(*) FROM customer WHERE id = 'A1'", "2");
    driver_press("X y");
    assert_query("SELECT count(*) FROM customer WHERE id = 'A1'", "0");
    assert_hides("Bern");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_from_a_fact_to_its_version_its_history_and_the_past),
        driver_test(test_a_member_leads_to_its_facts),
        driver_test(test_history_shows_absences),
        driver_test(test_a_filter_that_finds_no_current_row_points_to_the_history),
        driver_test(test_sorting_goes_up_down_and_off),
        driver_test(test_bad_sql_is_refused_and_can_be_mended),
        driver_test(test_counts_lead_to_their_rows),
        driver_test(test_export_writes_what_is_shown_and_never_overwrites),
        driver_test(test_the_selection_stays_with_its_member),
        driver_test(test_paging_passes_every_row_once),
        driver_test(test_wide_rows_scroll_past_a_frozen_key_and_long_cells_open),
        driver_test(test_erasing_names_the_member_and_asks),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
