/* What holds for every form. */
#include "core/model/settings.h"
#include "tests/support/filling.h"
#include "tests/support/jobs.h"

static void open_model(bool read_only)
{
    folder_write("incoming/c_2024-01-01.csv", "id,city\n1,Oslo\n");
    assert_ok(
        fixture_apply("sources: {drops: {files: incoming}}\n"
                      "entities:\n"
                      "  customer: {kind: dimension, key: id, columns: {id: integer, city: text}}\n"
                      "  days: {kind: calendar, start: 2024-01-01, years: 1}\n"
                      "  sales: {kind: fact, key: id, columns: {id: integer}, lookups: {who: "
                      "{entity: customer, by: id}}}\n"
                      "jobs:\n"
                      "  nightly: {entity: customer, source: drops, files: '*.csv'}\n"
                      "  copy: {entity: sales, source: warehouse, table: customer_current}\n"
                      "flows: {both: [nightly, copy]}",
                      &test_error) &&
        fixture_load("customer", "id,city\n1,Oslo\n", 1, nullptr, &test_error));
    driver_open(nullptr, read_only);
}

static void edit(const char *screen, const char *row)
{
    driver_press(screen);
    driver_select(row);
    driver_press("e");
}

/* Unfolds everything, and adds the screen's text. */
static void add_unfolded(GString *seen)
{
    while (!strstr(driver_selected(), "[ save ]")) {
        driver_press(strstr(driver_selected(), "▶") ? "Enter Down" : "Down");
    }
    g_string_append(seen, driver_screen());
    driver_press("Esc");
}

static void test_every_setting_has_a_row(void **)
{
    static const char *const rows[][2] = {{"2", "customer"}, {"2", "days"}, {"2", "sales"},
                                          {"3", "nightly"},  {"3", "copy"}, {"3", "both"},
                                          {"7", "drops"}};
    open_model(false);
    driver_resize(100, 160);
    g_autoptr(GString) seen = g_string_new(nullptr);
    driver_press("S");
    add_unfolded(seen);
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++) {
        edit(rows[i][0], rows[i][1]);
        add_unfolded(seen);
    }
    for (SettingScope scope = SCOPE_SETTINGS; scope < SCOPE_COUNT; scope++) {
        size_t count;
        const Setting *settings = settings_of(scope, &count);
        for (size_t i = 0; i < count; i++) {
            g_autofree char *pattern = g_strdup_printf("^[ ▼]+%s( |$)", settings[i].name);
            assert_ok(g_regex_match_simple(pattern, seen->str, G_REGEX_MULTILINE, 0) ||
                      FAIL(&test_error, "no row for %s", settings[i].name));
            assert_in_range(strlen(settings[i].help), 1, 78);
        }
    }
}

static void test_a_wrong_field_is_explained_and_not_left(void **)
{
    open_model(false);
    edit("3", "nightly");
    filling_go_to("retries");
    assert_shows("How often a failed scheduled run is tried again");
    driver_type("many");
    driver_press("Down ^S");
    assert_contains(driver_selected(), "✗ retries many");
    assert_shows("'many' isn't a whole number");
    driver_press("Esc");
    assert_contains(driver_selected(), "retries 3");
    driver_press("Esc");
    assert_hides("edit nightly");
}

static void test_leaving_a_changed_form_asks(void **)
{
    open_model(false);
    edit("3", "nightly");
    filling_set("retries", "5");
    driver_press("Esc");
    assert_shows("discard your changes?");
    driver_press("n");
    assert_contains(driver_line("retries"), "retries 5");
    driver_press("Esc y");
    assert_hides("edit nightly");
    edit("3", "nightly");
    filling_set("retries", "5");
    driver_press("^Z Esc");
    assert_hides("edit nightly");
    assert_stored("jobs.nightly.retries", "");
}

static void test_saving_shows_the_change_and_stores_it_once_agreed(void **)
{
    open_model(false);
    edit("3", "nightly");
    filling_set("files", "c_*.csv");
    filling_go_to("enabled");
    driver_press("Space ^S");
    assert_shows("*.csv → c_*.csv");
    driver_press("Esc");
    assert_stored("jobs.nightly.files", "*.csv");
    filling_save();
    assert_stored("jobs.nightly",
                  "entity: customer, source: drops, files: c_*.csv, enabled: false");
    edit("3", "nightly");
    filling_go_to("enabled");
    driver_press("Space");
    filling_save();
    assert_stored("jobs.nightly.enabled", "");
}

static void test_saving_warns_of_a_query_that_fails(void **)
{
    open_model(false);
    edit("3", "copy");
    filling_go_to("query");
    driver_type("select * from nowhere");
    driver_press("Esc ^S");
    assert_contains(driver_line("The preview failed"), "warehouse");
}

static void test_a_refused_save_keeps_the_form(void **)
{
    open_model(false);
    edit("2", "customer");
    filling_go_to("city");
    driver_press("Delete ^S");
    assert_shows("it is loaded, so");
    assert_shows("Not saved");
    driver_press("^Z");
    assert_contains(driver_line("▶ city"), "city text");

    driver_press("Esc");
    edit("3", "copy");
    filling_go_to("slice");
    driver_press("Enter");
    filling_set("column", "valid_from");
    driver_press("^S");
    assert_contains(driver_selected(), "✗ start");
}

static void test_a_save_waits_for_the_lock_and_keeps_what_changed_meanwhile(void **)
{
    open_model(false);
    edit("2", "customer");
    filling_go_to("add a column");
    driver_press("Enter");
    driver_type("age");
    driver_press("Enter");
    filling_set("type", "integer");
    assert_ok(warehouse_lock(fixture, nullptr, &test_error));
    driver_press("^S");
    driver_press_only("Enter");
    driver_await("waiting for a load to end");
    driver_press_only("4");
    driver_await("M_F2W_CUSTOMER");
    assert_ok(
        fixture_load("customer", "id,city,zip\n1,Oslo,0150\n", 2, "new_columns=add", &test_error));
    warehouse_unlock(fixture);
    driver_await("Saved the entity customer");
    assert_query("SELECT id, zip, age FROM customer_current", "1|0150|~");
    driver_press("2");
    assert_hides("edit customer");
}

/* Saves a job behind a held lock, and leaves the form. */
static void leave_a_waiting_save(void)
{
    open_model(false);
    edit("3", "nightly");
    filling_set("retries", "7");
    assert_ok(warehouse_lock(fixture, nullptr, &test_error));
    driver_press("^S");
    driver_press_only("Enter");
    driver_await("waiting for a load to end");
    driver_press_only("Esc");
    assert_hides("retries");
}

static void test_a_save_that_was_left_is_written(void **)
{
    leave_a_waiting_save();
    warehouse_unlock(fixture);
    driver_await("Saved the job nightly");
    assert_hides("retries");
    assert_stored("jobs.nightly.retries", "7");
}

static void test_a_save_that_was_left_and_fails_keeps_its_edits(void **)
{
    leave_a_waiting_save();
    driver_press_only("4");
    assert_ok(db_script(fixture->db, "ALTER TABLE sk_model RENAME TO away", &test_error));
    warehouse_unlock(fixture);
    driver_await("is open again");
    assert_ok(db_script(fixture->db, "ALTER TABLE away RENAME TO sk_model", &test_error));
    driver_press("3");
    assert_contains(driver_line("retries"), "7");
    filling_save();
    assert_stored("jobs.nightly.retries", "7");
}

static void test_a_renamed_column_keeps_its_data_and_its_field(void **)
{
    open_model(false);
    driver_press("2 c j e Up");
    filling_set("name", "id");
    assert_shows("there is a column 'id' already");
    driver_press("^U");
    filling_set("name", "Town");
    filling_save();
    assert_query("SELECT town FROM customer_current", "Oslo");
    assert_stored("entities.customer.columns.town", "type: text, from: city");
}

static void test_a_folder_is_offered_with_its_number_of_files(void **)
{
    open_model(false);
    edit("7", "drops");
    filling_go_to("files");
    driver_press("Enter");
    assert_shows("take this folder, with 1 file");
}

static void test_a_run_is_summed_up_in_a_line(void **)
{
    open_model(false);
    jobs_drop_file("incoming/c_2024-01-01.csv", "id,city\n1,Oslo\n");
    jobs_drop_file("incoming/c_2024-01-02.csv", "id,city\n1,Bern\n");
    driver_press("3");
    driver_select("nightly");
    assert_shows("none; r runs it");
    driver_press("r");
    assert_shows("Run of nightly ended. It made 2 runs");
    jobs_drop_file("incoming/c_2024-01-03.csv", "id,city\n1,Graz\n");
    driver_press("r");
    assert_shows("Run of nightly ended. 1 read, 1 inserted, 1 closed");
}

static void test_a_paste_is_text(void **)
{
    open_model(false);
    edit("3", "copy");
    filling_go_to("query");
    driver_paste("select id -- \x13 q\nfrom customer_current\n");
    driver_type("where id > 0");
    driver_press("Esc");
    filling_go_to("on_failure");
    driver_paste("echo\ny\n");
    filling_go_to("[ save ]");
    driver_paste("\n\n");
    assert_hides("Save these changes?");
    driver_press("Enter");
    driver_paste("y\n");
    assert_shows("Save these changes?");
    driver_press("y");
    assert_stored("jobs.copy", "entity: sales, source: warehouse, query: select id -- \x13 q\nfrom "
                               "customer_current\nwhere id > 0, on_failure: echo y");
}

static void test_sql_is_written_in_lines_or_in_the_editor(void **)
{
    open_model(false);
    edit("3", "copy");
    filling_go_to("after");
    driver_type("select 1");
    driver_press("Left Enter Backspace Enter Up End Delete Enter Esc");
    g_setenv("VISUAL", "sed -i 's/1/2, 3/'", true);
    driver_press("^O");
    g_setenv("VISUAL", "false", true);
    driver_press("^O");
    assert_shows("The editor failed");
    filling_save();
    assert_stored("jobs.copy.after", "select \n2, 3");
}

static void test_pickers_narrow_and_keep_the_order_of_marking(void **)
{
    open_model(false);
    driver_press("3 f");
    filling_set("name", "both");
    assert_shows("among the flows already");
    driver_type("2");
    driver_press("Enter Enter Down Space Up Space Enter");
    filling_set("schedule", "week");
    driver_press("Enter");
    filling_save();
    assert_stored("flows.both2", "jobs: copy, nightly, schedule: weekly mon 02:00");
    assert_contains(driver_selected(), "both2");
}

static void test_a_password_is_refused(void **)
{
    open_model(false);
    driver_press("7 n");
    filling_set("postgres", "dbname=erp password=secret");
    assert_shows("a password can't be stored");
    driver_press("Esc");
    assert_hides("secret");
}

static void test_a_source_is_tested_and_dropped(void **)
{
    open_model(false);
    driver_press("7 n");
    filling_set("files", "later");
    filling_save();
    assert_contains(driver_selected(), "later files 1 ✗ unreachable");
    folder_write("later/x.csv", "id\n");
    driver_press("t");
    assert_contains(driver_selected(), "✓ reachable");
    driver_press("D y");
    assert_stored("sources.later", "");
}

static void test_a_file_that_cannot_be_read_opens_at_its_settings(void **)
{
    open_model(false);
    folder_write("towns.csv", "id;town\n1;Z\xfcrich\n");
    driver_press("n Enter");
    driver_type("towns");
    driver_press("Enter");
    assert_contains(driver_selected(), "encoding");
    driver_type("latin1");
    driver_press("^R");
    filling_save();
    driver_press("^S");
    assert_query("SELECT id, town FROM towns_current", "1|Zürich");
}

static void test_a_load_takes_the_commands_flags(void **)
{
    open_model(false);
    folder_write("-a.csv", "Code,Note\nA,\"it's, none\"\n");
    driver_press("2 L");
    filling_set("file", "-*.csv");
    filling_set("entity", "notes");
    driver_press("Enter Enter");
    filling_set("as_of", "2024-01-05");
    filling_go_to("dry_run");
    driver_press("Space Down Enter");
    filling_set("nulls", "NA, \"it's, none\"");
    driver_press("^S");
    assert_shows("Dry run of notes");
    assert_stored("entities.notes", "");
    driver_press("Esc");
    filling_go_to("dry_run");
    driver_press("Space ^S");
    assert_query("SELECT code, note, valid_from FROM notes_current", "A|~|5");
}

static void test_read_only_says_why(void **)
{
    static const char *const keys[] = {"1 n", "1 S", "2 n", "2 e", "2 L", "3 n",
                                       "3 e", "3 f", "7 n", "7 e", "7 m"};
    open_model(true);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        driver_press(keys[i]);
        assert_shows(": read-only");
    }
}

static void test_any_keys_at_any_size(void **)
{
    static const char *const starts[] = {
        "2 e", "2 j j e", "3 e", "3 j e", "3 n", "2 L", "2 n Down Down Down Enter"};
    static const char *const keys[] = {"Down",  "Down", "Down",   "Up",        "Enter", "Enter",
                                       "Space", "Left", "Delete", "Backspace", "^Z",    "^P",
                                       "PgDn",  "Esc",  "a",      "1",         "東",    "F1"};
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    open_model(false);
    for (size_t start = 0; start < G_N_ELEMENTS(starts); start++) {
        driver_open(nullptr, false);
        driver_press(starts[start]);
        for (int i = 0; i < 300 && app_top(driven)->below; i++) {
            driver_resize(g_rand_int_range(random, 1, 180), g_rand_int_range(random, 1, 30));
            driver_press(keys[g_rand_int_range(random, 0, G_N_ELEMENTS(keys))]);
            assert_true(g_utf8_validate(driver_screen(), -1, nullptr));
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_every_setting_has_a_row),
        driver_test(test_a_wrong_field_is_explained_and_not_left),
        driver_test(test_leaving_a_changed_form_asks),
        driver_test(test_saving_shows_the_change_and_stores_it_once_agreed),
        driver_test(test_saving_warns_of_a_query_that_fails),
        driver_test(test_a_refused_save_keeps_the_form),
        driver_test(test_a_save_waits_for_the_lock_and_keeps_what_changed_meanwhile),
        driver_test(test_a_save_that_was_left_is_written),
        driver_test(test_a_save_that_was_left_and_fails_keeps_its_edits),
        driver_test(test_a_renamed_column_keeps_its_data_and_its_field),
        driver_test(test_a_folder_is_offered_with_its_number_of_files),
        driver_test(test_a_run_is_summed_up_in_a_line),
        driver_test(test_a_paste_is_text),
        driver_test(test_sql_is_written_in_lines_or_in_the_editor),
        driver_test(test_pickers_narrow_and_keep_the_order_of_marking),
        driver_test(test_a_password_is_refused),
        driver_test(test_a_source_is_tested_and_dropped),
        driver_test(test_a_file_that_cannot_be_read_opens_at_its_settings),
        driver_test(test_a_load_takes_the_commands_flags),
        driver_test(test_read_only_says_why),
        driver_test(test_any_keys_at_any_size),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
