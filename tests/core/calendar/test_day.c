#include "core/calendar/day.h"
#include "tests/support/folder.h"

static const CalendarSettings defaults = {.fiscal_start = 7};

static const Value *value_of(const Value *row, const char *name)
{
    size_t i = 0;
    while (strcmp(calendar_columns[i].name, name) != 0) {
        i++;
    }
    return &row[i];
}

static int64_t number(const Value *row, const char *level, const char *name)
{
    char column[32];
    g_snprintf(column, sizeof column, "%s_%s", level, name);
    return value_of(row, column)->integer;
}

/* The values of the columns whose names start with `prefix`. */
static const char *shown(CalendarSettings settings, CivilDate date, const char *prefix)
{
    g_auto(Arena) arena = {};
    Value row[CALENDAR_WIDTH];
    calendar_day(&settings, instant_of_date(date), &arena, row);
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < CALENDAR_WIDTH; i++) {
        assert_true(i == CALENDAR_HOLIDAY || row[i].kind == calendar_columns[i].type.kind);
        if (g_str_has_prefix(calendar_columns[i].name, prefix)) {
            value_append(g_string_append(text, text->len ? "|" : ""), &row[i], 0);
        }
    }
    return folder_keep(g_string_free(text, FALSE));
}

static void test_a_whole_row(void **)
{
    assert_string_equal(
        shown(defaults, (CivilDate){2024, 2, 12}, ""),
        "2024-02-12|2024-02-12 00:00:00|2024-02-12 23:59:59|2460353|Monday|Mon|Y|N|N||"
        "100202407|7|7th|202407|200202402|2|February|Feb|202402|29|"
        "300020241|1|1st Quarter|1st Qtr|20241|91|400002024|2024|2024|366|"
        "500202434|34|34th|34th Financial Week|202434|"
        "600202408|8|8th|8th Fin Mth|8th Financial Month|202408|"
        "700020243|3|3rd|3rd Fin Qtr|3rd Financial Quarter|20243|"
        "800002024|2024|2023/2024|2023/2024 Fin yr|2023/2024 Financial Year|366|2024|7");
}

static void test_edges_of_years(void **)
{
    assert_string_equal(shown(defaults, (CivilDate){2012, 12, 31}, "nwk_name"), "54th");
    assert_string_equal(shown(defaults, (CivilDate){2012, 12, 31}, "iso"), "2013|1");
    assert_string_equal(shown(defaults, (CivilDate){1, 1, 1}, "fyr_name"), "0/1");
    assert_string_equal(shown(defaults, (CivilDate){9999, 12, 31}, "fyr_year"), "10000");
    CalendarSettings january = {.fiscal_start = 1};
    assert_string_equal(shown(january, (CivilDate){2024, 5, 5}, "fyr_name"), "2024");
    january.fiscal_weeks = FISCAL_445;
    assert_string_equal(shown(january, (CivilDate){2024, 12, 30}, "fwk_ordering"), "202501");
    CalendarSettings retail = {.fiscal_start = 2,
                               .fiscal_named_by_start = true,
                               .week_start = 6,
                               .fiscal_weeks = FISCAL_454};
    assert_string_equal(shown(retail, (CivilDate){2024, 2, 3}, "fwk_ordering"), "202353");
    assert_string_equal(shown(retail, (CivilDate){2024, 2, 3}, "fmn_month"), "12");
    assert_string_equal(shown(retail, (CivilDate){2024, 2, 4}, "fwk_ordering"), "202401");
}

static void assert_follows(const CalendarSettings *settings, Instant day, const Value *before,
                           const Value *row)
{
    static const char *const periods[][3] = {{"nwk", "week", "nyr"},    {"nmn", "month", "nyr"},
                                             {"nqt", "quarter", "nyr"}, {"fwk", "week", "fyr"},
                                             {"fmn", "month", "fyr"},   {"fqt", "quarter", "fyr"}};
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        const char *level = periods[i][0], *unit = periods[i][1], *year = periods[i][2];
        bool new_year = number(row, year, "id") != number(before, year, "id");
        bool new_period = number(row, level, "id") != number(before, level, "id");
        assert_true(number(row, level, "id") >= number(before, level, "id"));
        assert_int_equal(number(row, level, unit),
                         new_year ? 1 : number(before, level, unit) + new_period);
        bool starts_week = instant_weekday(day) == settings->week_start;
        if (*unit == 'w') {
            assert_int_equal(new_period, new_year || starts_week);
        } else if (new_period) {
            assert_true(*level == 'f' && settings->fiscal_weeks ? starts_week
                                                                : instant_date(day).day == 1);
        }
    }
    CivilDate date = instant_date(day);
    GDate reference;
    g_date_clear(&reference, 1);
    g_date_set_dmy(&reference, (GDateDay)date.day, (GDateMonth)date.month, (GDateYear)date.year);
    assert_int_equal(number(row, "iso", "week"), g_date_get_iso8601_week_of_year(&reference));
}

static void test_periods_follow_each_other_under_any_settings(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int round = 0; round < 30; round++) {
        CalendarSettings settings = {.fiscal_start = g_rand_int_range(random, 1, 13),
                                     .fiscal_named_by_start = g_rand_boolean(random),
                                     .week_start = g_rand_int_range(random, 0, 7),
                                     .fiscal_weeks = (FiscalWeeks)g_rand_int_range(random, 0, 4)};
        Instant day = instant_of_date((CivilDate){g_rand_int_range(random, 1, 9990), 1, 1});
        g_auto(Arena) arena = {};
        Value rows[2][CALENDAR_WIDTH];
        calendar_day(&settings, day, &arena, rows[0]);
        for (int i = 1; i < 800; i++) {
            day += INSTANT_DAY;
            calendar_day(&settings, day, &arena, rows[i % 2]);
            assert_follows(&settings, day, rows[1 - i % 2], rows[i % 2]);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_a_whole_row),
        folder_test(test_edges_of_years),
        folder_test(test_periods_follow_each_other_under_any_settings),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
