#include "db/instant.h"
#include "tests/support/test.h"

#include <string.h>

static Instant parsed(const char *text)
{
    Instant instant = 0;
    assert_true(instant_parse(text, strlen(text), &instant));
    return instant;
}

static void assert_spelled(Instant instant, const char *wanted)
{
    char text[INSTANT_TEXT_SIZE];
    assert_int_equal(instant_format(instant, text), strlen(wanted));
    assert_string_equal(text, wanted);
}

static void every_day_agrees_with_glib(void **)
{
    GDate date;
    g_date_clear(&date, 1);
    g_date_set_dmy(&date, 1, G_DATE_JANUARY, 1);
    for (Instant day = parsed("0001-01-01"); g_date_get_year(&date) < 10000; day += INSTANT_DAY) {
        CivilDate civil = instant_date(day + INSTANT_DAY - 1);
        assert_true(civil.year == g_date_get_year(&date) && civil.day == g_date_get_day(&date) &&
                    civil.month == (int)g_date_get_month(&date) && civil_is_valid(civil) &&
                    instant_of_date(civil) == day && instant_midnight(day + 1) == day &&
                    instant_weekday(day) + 1 == (int)g_date_get_weekday(&date));
        g_date_add_days(&date, 1);
    }
}

static void a_fraction_is_spelled_only_where_there_is_one(void **)
{
    assert_spelled(0, "1970-01-01 00:00:00");
    assert_spelled(-1, "1969-12-31 23:59:59.999999");
    assert_spelled(parsed("0001-02-03 04:05:06.7"), "0001-02-03 04:05:06.700000");
    assert_spelled(parsed("9999-12-31 23:59:59.000"), "9999-12-31 23:59:59");
}

static void other_spellings_are_refused(void **)
{
    static const char *const texts[] = {"",
                                        "2024-1-01",
                                        "0000-01-01",
                                        "2023-02-29",
                                        "2024-13-01",
                                        "2024-01-01 24:00:00",
                                        "2024-01-01 10:00",
                                        "2024-01-01 10:00:00.",
                                        "2024-01-01 10:00:00.1234567",
                                        "2024-01-01 10:00:00+00",
                                        "2024-01-01 BC"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_false(instant_parse(texts[i], strlen(texts[i]), &(Instant){}));
    }
}

static void adding_months_stops_at_the_last_day(void **)
{
    Instant start = parsed("2024-01-31 10:00:00");
    assert_spelled(instant_add_months(start, 1), "2024-02-29 10:00:00");
    assert_spelled(instant_add_months(start, 13), "2025-02-28 10:00:00");
    assert_spelled(instant_add_months(start, -2), "2023-11-30 10:00:00");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_day_agrees_with_glib),
        cmocka_unit_test(a_fraction_is_spelled_only_where_there_is_one),
        cmocka_unit_test(other_spellings_are_refused),
        cmocka_unit_test(adding_months_stops_at_the_last_day),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
