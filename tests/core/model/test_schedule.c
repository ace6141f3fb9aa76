#include "core/model/schedule.h"
#include "tests/support/folder.h"

static Instant at(const char *text)
{
    Instant instant = 0;
    assert_true(instant_parse(text, strlen(text), &instant));
    return instant;
}

static const char *shown(Instant instant)
{
    char text[INSTANT_TEXT_SIZE];
    instant_format(instant, text);
    return folder_keep(g_strdup(text));
}

static const char *next(const char *text, const char *after, const char *zone_name)
{
    g_autoptr(GTimeZone) zone = zone_name ? g_time_zone_new_identifier(zone_name) : nullptr;
    Schedule schedule;
    assert_ok(schedule_parse(text, &schedule, &test_error));
    return shown(schedule_next(&schedule, at(after), zone));
}

static const char *plus(const char *text, int64_t times, const char *from)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("Europe/Berlin");
    Duration duration;
    assert_ok(duration_parse(text, &duration, &test_error));
    return shown(duration_add(duration, times, at(from), zone));
}

static void test_each_kind_of_schedule(void **)
{
    const char *monday = "2024-02-12 02:00:00";
    assert_string_equal(next("every 15 minutes", monday, nullptr), "2024-02-12 02:15:00");
    assert_string_equal(next("daily 02:00", monday, nullptr), "2024-02-13 02:00:00");
    assert_string_equal(next("Daily  2:01", monday, nullptr), "2024-02-12 02:01:00");
    assert_string_equal(next("weekly sun 00:00", monday, nullptr), "2024-02-18 00:00:00");
    assert_string_equal(next("monthly 31 23:59", monday, nullptr), "2024-02-29 23:59:00");
    assert_string_equal(next("yearly 02-29 01:00", "2024-03-01", nullptr), "2025-02-28 01:00:00");
    assert_true(schedule_next(&(Schedule){}, 0, nullptr) == INSTANT_NEVER);
}

static void test_clock_changes_neither_skip_nor_repeat_a_run(void **)
{
    const char *zone = "Europe/Berlin";
    assert_string_equal(next("daily 02:30", "2024-03-30 01:30:00", zone), "2024-03-31 01:30:00");
    assert_string_equal(next("daily 02:30", "2024-03-31 01:30:00", zone), "2024-04-01 00:30:00");
    assert_string_equal(next("daily 02:30", "2024-10-26 00:30:00", zone), "2024-10-27 00:30:00");
    assert_string_equal(next("daily 02:30", "2024-10-27 00:30:00", zone), "2024-10-28 01:30:00");
}

static void test_days_follow_the_wall_clock_and_hours_do_not(void **)
{
    assert_string_equal(plus("1 day", 1, "2024-03-30 23:00:00"), "2024-03-31 22:00:00");
    assert_string_equal(plus("24 hours", 1, "2024-03-30 23:00:00"), "2024-03-31 23:00:00");
    assert_string_equal(plus("1 month", 2, "2024-01-30 23:00:00"), "2024-03-30 23:00:00");
    assert_string_equal(plus("2 years", -1, "2024-02-29 12:00:00"), "2022-02-28 12:00:00");
    assert_true(duration_add((Duration){1000000, UNIT_WEEKS}, INT64_MAX, 0, nullptr) >
                at("9999-12-31"));
}

static void test_malformed_ones_are_refused(void **)
{
    static const char *const texts[] = {"",
                                        "daily",
                                        "daily 24:00",
                                        "every 0 hours",
                                        "weekly m 01:00",
                                        "monthly 32 01:00",
                                        "yearly 02-30 01:00",
                                        "every -1 days",
                                        "5 m"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_fails(schedule_parse(texts[i], &(Schedule){}, &test_error), "isn't a schedule");
        assert_fails(duration_parse(texts[i], &(Duration){}, &test_error), "length of time");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_each_kind_of_schedule),
        folder_test(test_clock_changes_neither_skip_nor_repeat_a_run),
        folder_test(test_days_follow_the_wall_clock_and_hours_do_not),
        folder_test(test_malformed_ones_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
