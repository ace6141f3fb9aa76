/* What holds on every screen. */
#include "tests/support/driver.h"
#include "tests/support/star.h"
#include "tui/console/frame.h"
#include "tui/text.h"

/* Passes every kind of view, and changes nothing. */
static const char TOUR[] =
    "1 ? Esc Enter Esc 2 c Esc R n Enter l s c Esc v Esc / a Enter Enter Enter Esc Esc "
    "3 4 Enter Esc m Esc 5 Enter Enter e Esc 6 r 7";

static void tour(void (*look)(void))
{
    star_load();
    assert_ok(fixture_load("customer", "id,city,age\nD4,Zoë\x1b[2J,ten\n", 12, "feed=changes",
                           &test_error));
    driver_open(nullptr, false);
    g_auto(GStrv) keys = g_strsplit(TOUR, " ", -1);
    for (char **key = keys; *key; key++) {
        driver_press(*key);
        look();
    }
}

static void draw_at_every_size(void)
{
    static const int widths[] = {0, 1, 2, 5, 9, 20, 41, 80, 250};
    static const int heights[] = {0, 1, 2, 3, 4, 5, 7, 12, 24, 70};
    for (size_t i = 0; i < G_N_ELEMENTS(widths) * G_N_ELEMENTS(heights); i++) {
        driver_resize(widths[i % G_N_ELEMENTS(widths)], heights[i / G_N_ELEMENTS(widths)]);
        g_auto(GStrv) lines = g_strsplit(driver_screen(), "\n", -1);
        for (char **line = lines; *line; line++) {
            assert_true(text_width(*line, strlen(*line)) <=
                        (size_t)widths[i % G_N_ELEMENTS(widths)]);
            assert_null(strchr(*line, '\x1b'));
        }
    }
    driver_resize(80, 24);
}

static void test_every_view_fits_any_size(void **)
{
    tour(draw_at_every_size);
}

/* The console's own glyphs have twins; only data may turn into question marks. */
static void draw_in_ascii(void)
{
    text_use_locale("C");
    g_autoptr(Canvas) canvas = canvas_new(80, 24);
    frame_draw(driven, canvas);
    g_autofree char *text = canvas_to_text(canvas);
    assert_true(g_str_is_ascii(text));
    for (int x = 0; x < canvas->width; x++) {
        assert_int_not_equal(canvas->cells[x].role, ROLE_MARK);
    }
    text_use_locale("C.UTF-8");
}

static void test_every_view_draws_in_ascii(void **)
{
    tour(draw_in_ascii);
}

static void check_keys_are_distinct(void)
{
    g_autoptr(GPtrArray) bindings = view_bindings(app_top(driven));
    for (guint i = 0; i < bindings->len; i++) {
        ActionId own = ((const Binding *)g_ptr_array_index(bindings, i))->action;
        g_auto(GStrv) keys = g_strsplit(action_get(own)->keys, " ", -1);
        for (guint j = 0; j < i; j++) {
            ActionId other = ((const Binding *)g_ptr_array_index(bindings, j))->action;
            if (action_has_key(other, press_code(keys[0])) && own != ACTION_BACK) {
                fail_msg("%s has two meanings in %s", keys[0], app_top(driven)->title);
            }
        }
    }
}

static void test_no_key_has_two_meanings_in_one_view(void **)
{
    tour(check_keys_are_distinct);
}

static void test_read_only_says_why_and_changes_nothing(void **)
{
    star_load();
    driver_open(nullptr, true);
    driver_press("2 R");
    assert_shows("Empty the entity: read-only");
    driver_press("y 4 u y ?");
    assert_contains(driver_line("Undo the run"), "(read-only)");
    assert_query("SELECT count(*) FROM customer_current", "3");
}

static void test_a_paste_is_text_and_never_keys(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("2");
    driver_paste("Ryq");
    assert_shows("the paste was ignored");
    assert_false(driven->quit);
    driver_press("/");
    driver_paste("sal");
    assert_contains(driver_selected(), "sales");
    assert_query("SELECT count(*) FROM customer_current", "3");
}

static void test_each_screen_keeps_its_place_and_filter(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("4 / c u s t Enter j Enter 2 4");
    assert_shows("Runs › run 2");
    driver_press("Esc");
    assert_shows("/cust · 3 of 4");
    assert_contains(driver_selected(), "▸ 2 ");
    assert_ok(fixture_load("customer", "id,city,age\nA1,Graz,30\n", 12, nullptr, &test_error));
    driver_await("/cust · 4 of 5");
    assert_contains(driver_selected(), "▸ 2 ");
}

static void test_keys_answer_under_the_write_lock_and_a_change_waits(void **)
{
    star_load();
    driver_open(nullptr, false);
    assert_ok(warehouse_lock(fixture, nullptr, &test_error) && db_begin(fixture->db, &test_error) &&
              db_run(fixture->db, "UPDATE customer SET age = 1", DB_NO_ARGS, &test_error));
    driver_press("2 j R");
    driver_press_only("y k Enter");
    driver_await("Bern");
    driver_await("waiting for a load to end");
    driver_press_only("q");
    assert_shows("hasn't been written yet");
    driver_press_only("n");
    db_rollback(fixture->db);
    warehouse_unlock(fixture);
    driver_await("Emptied sales of 4 rows");
}

static void test_esc_cancels_a_slow_filter(void **)
{
    star_load();
    driver_open(nullptr, false);
    driver_press("2 Enter w");
    driver_type("age < (with recursive n(i) as (select 1 union all select 1 from n) select "
                "count(*) from n)");
    driver_press_only("Enter");
    driver_await("Esc cancels");
    driver_press("Esc");
    assert_shows("Cancelled");
    assert_shows("current · 3 rows");
}

static void click(int x, int y)
{
    app_press(driven, &(Press){.code = PRESS_CLICK, .x = x, .y = y});
    driver_settle();
}

static void test_clicks_choose_screens_and_rows(void **)
{
    star_load();
    driver_open(nullptr, false);
    click(15, 0);
    click(4, 4);
    assert_contains(driver_selected(), "sales");
    click(4, 4);
    assert_shows("Entities › sales");
}

static void test_times_are_in_the_warehouses_zone(void **)
{
    assert_ok(fixture_apply("settings: {timezone: Asia/Tokyo}", &test_error));
    assert_ok(fixture_load("t", "k\nK1\n", 1, "key=k", &test_error));
    driver_open(nullptr, false);
    driver_press("2 Enter");
    assert_contains(driver_selected(), "K1 2024-01-01 09:00:00 open");
}

/* Half of the keys don't wait for the one before. Those that write files, start an agent or
 * suspend are left out. */
static void test_random_keys_leave_a_sound_warehouse(void **)
{
    g_auto(GStrv) keys =
        g_strsplit("1 2 2 3 4 4 5 6 Enter Enter Enter Enter Esc Esc Esc j j k l l h g G PgDn / "
                   "Space * s w a t c d f v e r u m X y ? ^U",
                   " ", -1);
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    star_load();
    assert_ok(fixture_load("customer", "id,city,age\nD4,Graz,ten\nE5\n", 12, "feed=changes",
                           &test_error));
    driver_open(nullptr, false);
    for (int i = 0; i < 2000; i++) {
        const char *key = keys[g_rand_int_range(random, 0, (int)g_strv_length(keys))];
        (g_rand_boolean(random) ? driver_press : driver_press_only)(key);
        assert_shows("Overview");
    }
    driver_settle();
    driver_open(nullptr, false);
    driver_press("6 r");
    assert_shows("0 findings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        driver_test(test_every_view_fits_any_size),
        driver_test(test_every_view_draws_in_ascii),
        driver_test(test_no_key_has_two_meanings_in_one_view),
        driver_test(test_read_only_says_why_and_changes_nothing),
        driver_test(test_a_paste_is_text_and_never_keys),
        driver_test(test_each_screen_keeps_its_place_and_filter),
        driver_test(test_keys_answer_under_the_write_lock_and_a_change_waits),
        driver_test(test_esc_cancels_a_slow_filter),
        driver_test(test_clicks_choose_screens_and_rows),
        driver_test(test_times_are_in_the_warehouses_zone),
        driver_test(test_random_keys_leave_a_sound_warehouse),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
