#include "tests/support/driver.h"
#include "tests/support/star.h"

static void test_a_fault_leads_to_its_member(void **)
{
    star_load();
    driver_open(nullptr, true);
    driver_press("6 r");
    assert_shows("No fault");
    assert_contains(driver_line("✓ sales"), "4 rows, 1 at -99");
    assert_ok(db_run(fixture->db, "UPDATE customer SET is_current = 'Y' WHERE city = 'Oslo'",
                     DB_NO_ARGS, &test_error));
    driver_press("r");
    assert_contains(driver_selected(), "✗ customer A1");
    driver_press("Enter");
    assert_contains(driver_selected(), "1 2024-01-01 2024-01-05 Oslo");
    driver_press("Esc o");
    driver_type("nosuch");
    driver_press("Enter");
    assert_shows("no entity");
    driver_press("^U");
    driver_type("sales");
    driver_press("Enter");
    assert_shows("Checks of sales");
    assert_hides("customer");
}

static void test_comparing_with_the_source_and_opening_a_finding(void **)
{
    folder_write("in/c_2024-01-01.csv", "id,city\nA1,Oslo\nB2,Riga\n");
    assert_ok(fixture_apply(
        "sources: {drops: {files: in}}\n"
        "entities: {c: {kind: dimension, key: [id], columns: {id: text, city: text}}}\n"
        "jobs: {load_c: {entity: c, source: drops, files: '*.csv'}}\n",
        &test_error));
    driver_open(nullptr, false);
    driver_press("3 r 6 s");
    assert_shows("no difference from the sources");
    assert_ok(
        db_run(fixture->db, "UPDATE c SET city = 'Graz' WHERE id = 'B2'", DB_NO_ARGS, &test_error));
    driver_press("r");
    assert_shows("0 findings");
    driver_press("s");
    assert_contains(driver_selected(), "✗ c B2");
    driver_press("Enter");
    assert_shows("Checks › B2");
    assert_contains(driver_selected(), "Graz");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_a_fault_leads_to_its_member),
        driver_test(test_comparing_with_the_source_and_opening_a_finding),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
