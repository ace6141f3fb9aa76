#include "core/calendar/calendar.h"
#include "core/repair/undo.h"
#include "tests/support/fixture.h"

#define T(settings) "entities: {t: {kind: calendar, " settings "}}"
#define WEEK "start: 2024-01-01, end: 2024-01-07"

static RunCounts counts;

static bool fill(const char *yaml, bool dry_run)
{
    RunRequest request = {.entity = "t",
                          .from_repository = "WAREHOUSE",
                          .slice_start = INSTANT_NONE,
                          .slice_end = INSTANT_NONE,
                          .dry_run = dry_run};
    g_auto(RunResult) result = {};
    bool ok =
        fixture_apply(yaml, &test_error) && calendar_load(fixture, &request, &result, &test_error);
    counts = result.counts;
    return ok;
}

static void test_widening_adds_days_and_rekeys_facts(void **)
{
    assert_ok(fill(T(WEEK), true));
    assert_int_equal(counts.inserted, 7);
    assert_query("SELECT day_id, day_name FROM t ORDER BY 1", "-99|N/A 0|***");
    assert_ok(fill(T(WEEK), false));
    assert_ok(fixture_apply("entities: {f: {kind: fact, key: d, columns: {d: date}, "
                            "lookups: {k: {entity: t, by: d}}}}",
                            &test_error));
    assert_ok(fixture_load("f", "d\n2023-12-31\n2024-01-02\n", 1, nullptr, &test_error));
    assert_query("SELECT k FROM f ORDER BY d", "-99 20240102");

    assert_ok(fill(T("start: 2023-12-30, end: 2024-01-08"), false));
    assert_query("SELECT run_no, count(*) FROM t_current GROUP BY run_no ORDER BY 1", "1|7 3|3");
    assert_query("SELECT k FROM f ORDER BY d", "20231231 20240102");
    g_autoptr(GArray) undone = undo_run(fixture, 3, false, &test_error);
    assert_ok(undone);
    assert_query("SELECT count(*) FROM t_current", "7");
    assert_query("SELECT k FROM f ORDER BY d", "-99 20240102");
}

static void test_a_loaded_calendar_keeps_its_meaning(void **)
{
    assert_ok(fixture_apply(T("start: 2000-01-01, years: 50, fiscal_start: 4"), &test_error));
    assert_ok(fill(T(WEEK), false));
    assert_fails(fill(T("start: 2024-01-02, years: 1"), false), "start by 2024-01-01");
    assert_fails(fill(T("start: 2020-01-01, end: 2024-01-06"), false), "narrower");
    assert_fails(fill(T(WEEK ", fiscal_start: 1"), false), "fiscal_start");
    assert_fails(fill(T(WEEK ", week_start: sunday"), false), "week_start");
    assert_fails(fill(T(WEEK ", fiscal_weeks: 4-4-5"), false), "fiscal_weeks");
    assert_ok(fill(T(WEEK ", fiscal_start: 7"), false));
    assert_true(counts.inserted == 0 && counts.updated == 0);
}

static Instant tenth_of_january(void)
{
    return fixture_day(10);
}

static void test_ahead_reaches_past_today(void **)
{
    instant_set_clock(tenth_of_january);
    bool ok = fill(T(WEEK ", ahead: 2 years"), false);
    instant_set_clock(nullptr);
    assert_ok(ok);
    assert_query("SELECT max(day_id) FROM t", "20260110");
    assert_ok(fill(T(WEEK), false));
    assert_query("SELECT max(day_id) FROM t", "20260110");
}

static void test_holidays_follow_their_file(void **)
{
    const char *yaml = T(WEEK ", holidays: h.csv");
    const char *query = "SELECT day_id, day_holiday FROM t_current WHERE day_holiday <> '' "
                        "ORDER BY 1";
    assert_fails(fill(yaml, false), "h.csv");
    folder_write("h.csv", "Name;Date\nA;2024-01-01\n B ;1 Jan 2024\nA;2024-01-01\nC;2030-01-01\n");
    assert_ok(fill(yaml, false));
    assert_query(query, "20240101|A; B");
    folder_write("h.csv", "date,name\n2024-01-06,E\n");
    assert_ok(fill(yaml, false));
    assert_int_equal(counts.updated, 2);
    folder_write("h.csv", "date,name\n2024-01-05,F\nsoon,G\n");
    assert_fails(fill(yaml, false), "h.csv, line 3");
    folder_write("h.csv", "date;name\r\n05/01/2024;F\r\n");
    assert_fails(fill(yaml, false), "the format yyyy-mm-dd");
    folder_write("h.csv", "2024-01-05,F\n");
    assert_fails(fill(yaml, false), "the header date,name");
    assert_query(query, "20240106|E");

    g_autoptr(GArray) undone = undo_run(fixture, 3, false, &test_error);
    assert_ok(undone);
    assert_query(query, "20240101|A; B");
    assert_query("SELECT count(*) FROM t_current", "7");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_widening_adds_days_and_rekeys_facts),
        fixture_test(test_a_loaded_calendar_keeps_its_meaning),
        fixture_test(test_ahead_reaches_past_today),
        fixture_test(test_holidays_follow_their_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
