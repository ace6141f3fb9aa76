/* What operators come to do, from start to end, by keys alone. */
#include "tests/support/filling.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static const char JANUARY[] = "Customer ID,Name,City,Phone,Joined\n"
                              "1,Ann,Oslo,555-1,2021-03-01\n2,Bob,Bern,555-2,2021-04-01\n";
static const char FEBRUARY[] = "Customer ID,Name,City,Phone,Joined\n"
                               "1,Anne,Graz,555-9,2022-01-01\n2,Bob,Bern,555-2,2021-04-01\n";

static void write_billing(void)
{
    g_autoptr(Db) db = db_open("billing.db", DB_CREATE, &test_error);
    assert_ok(db &&
              db_run(db,
                     "CREATE TABLE sales (sale_id integer PRIMARY KEY, customer_id integer, "
                     "sold_at timestamp)",
                     DB_NO_ARGS, &test_error) &&
              db_run(db,
                     "INSERT INTO sales VALUES (1, 1, '2024-01-02 09:00:00'), (2, 2, '2024-01-02 "
                     "10:00:00'), (3, 7, '2024-01-03 11:00:00')",
                     DB_NO_ARGS, &test_error));
}

static void test_from_an_empty_folder_to_the_rows_of_a_job(void **)
{
    folder_write("incoming/customers_2024-01-01.csv", JANUARY);
    folder_write("incoming/customers_2024-02-01.csv", FEBRUARY);
    driver_open("new.db", false);
    assert_shows("There is no warehouse at new.db yet");
    driver_press("Enter 7 n");
    filling_set("files", "incoming");
    assert_shows("It can be read, and has 2 files");
    filling_save();
    assert_string_equal(driver_selected(), "▸ incoming files 1 ✓ reachable incoming");

    driver_press("Enter");
    assert_string_equal(driver_line("Ann"), "1 Ann Oslo 555-1 2021-03-01");
    driver_press("m");
    assert_contains(driver_line("◆ key"), "customer_id integer");
    filling_go_to("columns");
    filling_go_to("name");
    driver_press("Space Down Down Space Space Down Left");
    assert_contains(driver_selected(), "joined date ‹ keep_first ›");
    filling_save();
    assert_shows("new job");
    assert_shows("customers_2024-02-01.csv");
    filling_save();
    assert_contains(driver_selected(), "load_customers");

    driver_press("r 2 Enter a");
    assert_contains(driver_line("Oslo"), "Anne Oslo 555-1 2021-03-01");
    assert_contains(driver_line("Graz"), "Anne Graz 555-9 2021-03-01");
}

static void test_from_an_empty_folder_to_a_checked_file(void **)
{
    folder_write("people.csv", JANUARY);
    driver_open("new.db", false);
    driver_press("Enter n Enter");
    driver_type("peo");
    driver_press("Enter");
    filling_save();
    driver_press("^S");
    assert_contains(driver_selected(), "people dimension 2 2");
    driver_press("6 r");
    assert_shows("✓");
    assert_hides("✗");
}

static void test_a_sliced_job_is_previewed_and_outlives_the_console(void **)
{
    write_billing();
    driver_open(nullptr, false);
    driver_press("7 n");
    filling_set("sqlite", "billing.db");
    filling_save();
    driver_press("m Enter");
    filling_go_to("kind");
    driver_press("Space");
    filling_save();
    filling_go_to("slice");
    driver_press("Enter");
    filling_go_to("column");
    driver_press("Enter");
    driver_type("sold");
    driver_press("Enter");
    filling_set("start", "2024-01-02");
    assert_string_equal(driver_line("2 rows"), "Next 2024-01-02 – 2024-01-03 2 rows");
    assert_contains(driver_line("2024-01-03 – "), "1 row");
    assert_shows("2024-01-02 09:00:00");
    filling_save();

    /* This holds the second slice up until it is cancelled. */
    assert_ok(db_script(fixture->db,
                        "CREATE TABLE brake AS SELECT 3 AS sale; CREATE TABLE laps (n integer)",
                        &test_error));
    driver_press("e");
    filling_go_to("after");
    driver_paste(
        "INSERT INTO laps WITH RECURSIVE n(i) AS (SELECT 1 FROM sales, brake WHERE sale_id = sale "
        "UNION ALL SELECT i + 1 FROM n WHERE i < 1e9) SELECT count(*) FROM n");
    driver_press("Esc");
    filling_save();
    driver_press_only("r");
    driver_await("loaded to 2024-01-02 10:00:00");
    driver_await("▶·");
    driver_await("▶ running");
    driver_await("%");
    driver_press_only("q");
    assert_true(driven->quit);

    driver_open(nullptr, false);
    driver_press("4");
    assert_contains(driver_selected(), "2 ▶");
    assert_contains(driver_selected(), "%");
    driver_press("c y");
    driver_await("cancelled");
    assert_ok(db_script(fixture->db, "DELETE FROM brake", &test_error));
    driver_press("3 r");
    driver_await("2024-01-03 11:00:00");
    assert_query("SELECT sale_id FROM sales_current ORDER BY 1", "1 2 3");
}

static void test_a_database_of_either_kind_feeds_an_entity(void **)
{
    const char *target = target_new("shop.db");
    g_autoptr(Db) db = db_open(target, DB_CREATE, &test_error);
    assert_ok(db && db_script(db,
                              "CREATE TABLE shops (id integer PRIMARY KEY, city text);"
                              "INSERT INTO shops VALUES (1, 'Oslo'), (2, 'Bern')",
                              &test_error));
    driver_open(nullptr, false);
    driver_press("7 n");
    filling_set("name", "shop");
    filling_set(target_is_postgres() ? "postgres" : "sqlite", target);
    assert_shows("shops");
    filling_save();
    assert_contains(driver_selected(), "✓ reachable");
    driver_press("m Enter");
    filling_save();
    filling_save();
    driver_press("r");
    assert_query("SELECT id, city FROM shops_current ORDER BY 1", "1|Oslo 2|Bern");
}

static void test_silent_sources_hold_up_no_other(void **)
{
    /* It listens, and never answers. */
    struct sockaddr_un address = {AF_UNIX, ".s.PGSQL.5432"};
    int server = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    assert_ok(server >= 0);
    assert_int_equal(bind(server, (struct sockaddr *)&address, sizeof address), 0);
    assert_int_equal(listen(server, 16), 0);
    g_autofree char *here = g_get_current_dir();
    g_autoptr(GString) model = g_string_new("sources:\n");
    for (int i = 0; i < 6; i++) {
        g_string_append_printf(
            model, "  mute%d: {postgres: 'host=%s port=5432 connect_timeout=0'}\n", i, here);
    }
    g_string_append(model, "  sound: {files: .}\n");
    assert_ok(fixture_apply(model->str, &test_error));
    driver_open(nullptr, false);
    driver_press_only("7");
    driver_await("✓ reachable");
    driver_press_only("6 r");
    driver_await("No fault");
    driver_press_only("7");
    assert_contains(driver_line("mute0"), "trying");
    close(server);
    driver_settle();
    assert_contains(driver_line("mute5"), "✗ unreachable");
}

static void test_a_failed_run_is_found_mended_and_retried(void **)
{
    folder_write("incoming/c_2024-01-01.csv", "id,town\n1,Oslo\n");
    assert_ok(fixture_apply(
        "sources: {drops: {files: incoming}}\n"
        "entities: {customer: {kind: dimension, key: id, columns: {id: integer, city: text}}}\n"
        "jobs: {nightly: {entity: customer, source: drops, files: '*.csv'}}",
        &test_error));
    driver_open(nullptr, false);
    driver_press("3 r 1");
    driver_settle();
    assert_contains(driver_selected(), "✗ nightly");
    driver_press("Enter");
    assert_shows("city");
    driver_press("e");
    filling_go_to("map");
    driver_press("Enter");
    filling_go_to("city");
    driver_press("Enter Down");
    assert_shows("▸ town");
    driver_press("Enter ^S");
    assert_contains(driver_line("map.city"), "+ map.city town");
    driver_press("Enter r 1 1");
    driver_settle();
    assert_shows("Nothing needs attention");
    assert_query("SELECT id, city FROM customer_current", "1|Oslo");
}

static void add_lookup(const char *entity)
{
    filling_go_to("add a look-up");
    driver_press("Enter");
    driver_type(entity);
    driver_press("Enter");
}

static void test_a_calendar_and_a_fact_with_lookups(void **)
{
    assert_ok(
        fixture_apply("entities: {customer: {kind: dimension, key: id, columns: {id: integer}}}",
                      &test_error) &&
        fixture_load("customer", "id\n1\n", 1, nullptr, &test_error));
    folder_write("sales.csv",
                 "id,customer_id,sold_at\n1,1,2024-01-02 09:00\n2,7,2024-01-03 10:00\n");
    driver_open(nullptr, false);
    driver_press("2 n Down Down Enter");
    filling_set("start", "2024-01-01");
    filling_set("end", "2024-01-31");
    assert_shows("31 days");
    filling_save();
    assert_contains(driver_selected(), "calendar calendar 31");

    driver_press("n Enter");
    driver_type("sales");
    driver_press("Enter");
    filling_set("kind", "fact");
    add_lookup("customer");
    add_lookup("calendar");
    filling_save();
    assert_stored("entities.sales.lookups.customer_key",
                  "entity: customer, by: customer_id, at: sold_at");
    driver_press("^S");
    assert_query("SELECT id, customer_key, day_id FROM sales ORDER BY 1",
                 "1|1|20240102 2|-99|20240103");
}

static void test_the_first_screen_opens_the_demo(void **)
{
    g_autofree char *data = g_canonicalize_filename("data", nullptr);
    g_setenv("XDG_DATA_HOME", data, true);
    driver_open("new.db", false);
    driver_press("2");
    assert_shows("The screens need a warehouse");
    driver_press("Down Enter");
    driver_settle();
    driver_press("2");
    assert_shows("dimension");
    assert_true(g_str_has_prefix(driven->target, data));
    assert_false(g_file_test("new.db", G_FILE_TEST_EXISTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_the_first_screen_opens_the_demo),
        driver_test(test_from_an_empty_folder_to_the_rows_of_a_job),
        driver_test(test_from_an_empty_folder_to_a_checked_file),
        driver_test(test_a_sliced_job_is_previewed_and_outlives_the_console),
        driver_test(test_a_database_of_either_kind_feeds_an_entity),
        driver_test(test_silent_sources_hold_up_no_other),
        driver_test(test_a_failed_run_is_found_mended_and_retried),
        driver_test(test_a_calendar_and_a_fact_with_lookups),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
