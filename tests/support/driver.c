#include "tests/support/driver.h"

#include "tui/console/frame.h"
#include "tui/console/launch.h"
#include "tui/text.h"

constexpr int PATIENCE = 60 * G_TIME_SPAN_SECOND;
constexpr int MOST_ROWS = 1000;

App *driven;
static int width, height;

void driver_close(void)
{
    g_clear_pointer(&driven, app_free);
}

int driver_teardown(void **state)
{
    driver_close();
    return fixture_teardown(state);
}

const char *driver_screen(void)
{
    g_autoptr(Canvas) canvas = canvas_new(width, height);
    frame_draw(driven, canvas);
    return folder_keep(canvas_to_text(canvas));
}

static bool is_busy(void)
{
    size_t count = launch_pending(driven) != nullptr;
    for (TaskQueue queue = 0; queue < TASK_QUEUE_COUNT; queue++) {
        count += tasks_pending(driven->tasks, queue);
    }
    return count > 0;
}

/* Without `words`, until nothing is left to do. */
static void run_until(const char *words)
{
    gint64 end = g_get_monotonic_time() + PATIENCE;
    for (;;) {
        app_step(driven);
        if (words ? strstr(driver_screen(), words) != nullptr : !is_busy()) {
            driver_screen();
            return;
        }
        if (g_get_monotonic_time() > end) {
            test_stop(__FILE__, __LINE__, "waited for %s:\n%s", words ? words : "rest",
                      driver_screen());
        }
        app_wait(driven, 10);
    }
}

void driver_await(const char *words)
{
    run_until(words);
}

void driver_settle(void)
{
    app_refresh(driven);
    run_until(nullptr);
}

void driver_open(const char *target, bool read_only)
{
    driver_close();
    text_use_locale("C.UTF-8");
    AppOptions options = {target ? target : fixture_target(), read_only,
                          g_getenv("STARKEEP_PROGRAM"), nullptr};
    assert_ok(driven = app_new(&options, &test_error));
    driver_resize(80, 24);
    driver_settle();
}

void driver_resize(int new_width, int new_height)
{
    width = new_width;
    height = new_height;
}

static void press_keys(const char *keys, bool waits)
{
    g_auto(GStrv) names = g_strsplit(keys, " ", -1);
    for (char **name = names; *name; name++) {
        Press press = {.code = press_code(*name)};
        assert_int_not_equal(press.code, 0);
        app_press(driven, &press);
        if (waits) {
            run_until(nullptr);
        }
    }
}

void driver_press(const char *keys)
{
    press_keys(keys, true);
}

void driver_press_only(const char *keys)
{
    press_keys(keys, false);
}

void driver_type(const char *text)
{
    for (; *text; text = g_utf8_next_char(text)) {
        app_press(driven, &(Press){.code = g_utf8_get_char(text)});
    }
    run_until(nullptr);
}

void driver_paste(const char *text)
{
    app_press(driven, &(Press){.code = PRESS_PASTE, .text = text});
    run_until(nullptr);
}

const char *driver_line(const char *words)
{
    const char *screen = driver_screen();
    const char *start = strstr(screen, words);
    if (!start) {
        test_stop(__FILE__, __LINE__, "no line has \"%s\":\n%s", words, screen);
    }
    while (start > screen && start[-1] != '\n') {
        start--;
    }
    GString *line = g_string_new(nullptr);
    for (const char *at = start; *at != '\n'; at++) {
        if (*at != ' ' || (line->len && at[-1] != ' ')) {
            g_string_append_c(line, *at);
        }
    }
    return folder_keep(g_string_free(line, false));
}

const char *driver_selected(void)
{
    return driver_line("▸");
}

void driver_select(const char *words)
{
    driver_press("Home");
    for (int i = 0; i < MOST_ROWS && !strstr(driver_selected(), words); i++) {
        driver_press("Down");
    }
    assert_contains(driver_selected(), words);
}

void driver_check_hides(const char *words, const char *file, int line)
{
    if (strstr(driver_screen(), words)) {
        test_stop(file, line, "\"%s\" is on the screen:\n%s", words, driver_screen());
    }
}
