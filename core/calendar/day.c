#include "core/calendar/day.h"

constexpr int JULIAN_DAY_OF_1970 = 2440588;
constexpr int WEEKS_IN_QUARTER = 13;
constexpr int NAME_SIZE = 48;

/* A period's id is its level times this, which is above every day_id, plus its ordering. */
constexpr int LEVEL_SPAN = 100000000;

typedef enum {
    LEVEL_WEEK = 1,
    LEVEL_MONTH,
    LEVEL_QUARTER,
    LEVEL_YEAR,
    LEVEL_FISCAL_WEEK,
    LEVEL_FISCAL_MONTH,
    LEVEL_FISCAL_QUARTER,
    LEVEL_FISCAL_YEAR,
} Level;

/* Takes a row's values in the order of calendar_columns. */
typedef struct {
    Value *next;
    Arena *arena;
} Row;

static void put_number(Row *row, int64_t number)
{
    *row->next++ = value_integer(number);
}

static void put_id(Row *row, Level level, int ordering)
{
    put_number(row, (int64_t)level * LEVEL_SPAN + ordering);
}

static void put_flag(Row *row, bool flag)
{
    *row->next++ = value_text(flag ? "Y" : "N");
}

static void put_name_and_short_name(Row *row, const char *name)
{
    *row->next++ = value_text(name);
    *row->next++ = value_bytes(VALUE_TEXT, name, 3);
}

static void put_joined(Row *row, const char *start, const char *rest)
{
    char *text = arena_bytes(row->arena, strlen(start) + strlen(rest) + 1);
    g_stpcpy(g_stpcpy(text, start), rest);
    *row->next++ = value_text(text);
}

/* For numbers below 100. */
static void put_ordinal(Row *row, int number, const char *rest)
{
    static const char *const endings[] = {"th", "st", "nd", "rd"};
    int last = number % 10;
    char ordinal[NAME_SIZE];
    g_snprintf(ordinal, sizeof ordinal, "%d%s", number,
               endings[last > 3 || number / 10 == 1 ? 0 : last]);
    put_joined(row, ordinal, rest);
}

static Instant first_of(int year, int month)
{
    return instant_of_date((CivilDate){year, month, 1});
}

static int days_between(Instant from, Instant to)
{
    return (int)((to - from) / INSTANT_DAY);
}

static int days_into_week(const CalendarSettings *settings, Instant day)
{
    return (instant_weekday(day) - settings->week_start + 7) % 7;
}

/* Week 1 starts on the year's first day, and each `week_start` day begins the next. */
static int week_of(const CalendarSettings *settings, Instant year_start, Instant day)
{
    return (days_between(year_start, day) + days_into_week(settings, year_start)) / 7 + 1;
}

int64_t calendar_day_id(Instant day)
{
    CivilDate date = instant_date(day);
    return date.year * 10000 + date.month * 100 + date.day;
}

static void put_day(Row *row, Instant day, CivilDate date)
{
    static const char *const names[] = {"Monday", "Tuesday",  "Wednesday", "Thursday",
                                        "Friday", "Saturday", "Sunday"};
    int weekday = instant_weekday(day);
    bool ends_month = date.day == civil_days_in_month(date.year, date.month);
    *row->next++ = value_number(VALUE_DATE, day);
    *row->next++ = value_timestamp(day);
    *row->next++ = value_timestamp(day + INSTANT_DAY - INSTANT_SECOND);
    put_number(row, JULIAN_DAY_OF_1970 + days_between(0, day));
    put_name_and_short_name(row, names[weekday]);
    put_flag(row, weekday < 5);
    put_flag(row, ends_month);
    put_flag(row, ends_month && date.month % 3 == 0);
    *row->next++ = VALUE_NONE;
}

static void put_natural(Row *row, const CalendarSettings *settings, Instant day, CivilDate date)
{
    static const char *const months[] = {"January",   "February", "March",    "April",
                                         "May",       "June",     "July",     "August",
                                         "September", "October",  "November", "December"};
    int year = date.year, week = week_of(settings, first_of(year, 1), day);
    put_id(row, LEVEL_WEEK, year * 100 + week);
    put_number(row, week);
    put_ordinal(row, week, "");
    put_number(row, year * 100 + week);

    put_id(row, LEVEL_MONTH, year * 100 + date.month);
    put_number(row, date.month);
    put_name_and_short_name(row, months[date.month - 1]);
    put_number(row, year * 100 + date.month);
    put_number(row, civil_days_in_month(year, date.month));

    int quarter = (date.month + 2) / 3;
    Instant quarter_start = first_of(year, quarter * 3 - 2);
    put_id(row, LEVEL_QUARTER, year * 10 + quarter);
    put_number(row, quarter);
    put_ordinal(row, quarter, " Quarter");
    put_ordinal(row, quarter, " Qtr");
    put_number(row, year * 10 + quarter);
    put_number(row, days_between(quarter_start, instant_add_months(quarter_start, 3)));

    char name[NAME_SIZE];
    g_snprintf(name, sizeof name, "%d", year);
    put_id(row, LEVEL_YEAR, year);
    put_number(row, year);
    put_joined(row, name, "");
    put_number(row, days_between(first_of(year, 1), first_of(year + 1, 1)));
}

/* The first day of the fiscal year that starts in, or within three days of, this year. */
static Instant fiscal_year_start(const CalendarSettings *settings, int year)
{
    Instant first = first_of(year, settings->fiscal_start);
    if (settings->fiscal_weeks == FISCAL_MONTHS) {
        return first;
    }
    int past = days_into_week(settings, first);
    return first + (past <= 3 ? -past : 7 - past) * INSTANT_DAY;
}

static int fiscal_month(const CalendarSettings *settings, CivilDate date, int week)
{
    /* The weeks of a quarter that have passed when its second and its third month begin. */
    static const int begins[][2] = {
        [FISCAL_445] = {4, 8}, [FISCAL_454] = {4, 9}, [FISCAL_544] = {5, 9}};
    if (settings->fiscal_weeks == FISCAL_MONTHS) {
        return (date.month - settings->fiscal_start + 12) % 12 + 1;
    }
    const int *begin = begins[settings->fiscal_weeks];
    int passed = (week - 1) % WEEKS_IN_QUARTER;
    return MIN(12,
               (week - 1) / WEEKS_IN_QUARTER * 3 + 1 + (passed >= begin[0]) + (passed >= begin[1]));
}

static void put_fiscal(Row *row, const CalendarSettings *settings, Instant day, CivilDate date)
{
    int starts_in = date.year + 1;
    while (fiscal_year_start(settings, starts_in) > day) {
        starts_in--;
    }
    Instant start = fiscal_year_start(settings, starts_in);
    bool spans_two = settings->fiscal_start != 1;
    int year = starts_in + (spans_two && !settings->fiscal_named_by_start);
    int week = week_of(settings, start, day);
    put_id(row, LEVEL_FISCAL_WEEK, year * 100 + week);
    put_number(row, week);
    put_ordinal(row, week, "");
    put_ordinal(row, week, " Financial Week");
    put_number(row, year * 100 + week);

    int month = fiscal_month(settings, date, week);
    put_id(row, LEVEL_FISCAL_MONTH, year * 100 + month);
    put_number(row, month);
    put_ordinal(row, month, "");
    put_ordinal(row, month, " Fin Mth");
    put_ordinal(row, month, " Financial Month");
    put_number(row, year * 100 + month);

    int quarter = (month + 2) / 3;
    put_id(row, LEVEL_FISCAL_QUARTER, year * 10 + quarter);
    put_number(row, quarter);
    put_ordinal(row, quarter, "");
    put_ordinal(row, quarter, " Fin Qtr");
    put_ordinal(row, quarter, " Financial Quarter");
    put_number(row, year * 10 + quarter);

    char name[NAME_SIZE];
    int length = g_snprintf(name, sizeof name, "%d", starts_in);
    if (spans_two) {
        g_snprintf(name + length, sizeof name - (size_t)length, "/%d", starts_in + 1);
    }
    put_id(row, LEVEL_FISCAL_YEAR, year);
    put_number(row, year);
    put_joined(row, name, "");
    put_joined(row, name, " Fin yr");
    put_joined(row, name, " Financial Year");
    put_number(row, days_between(start, fiscal_year_start(settings, starts_in + 1)));
}

/* An ISO week belongs to the year of its Thursday. */
static void put_iso(Row *row, Instant day)
{
    Instant thursday = day + (3 - instant_weekday(day)) * INSTANT_DAY;
    int year = instant_date(thursday).year;
    put_number(row, year);
    put_number(row, days_between(first_of(year, 1), thursday) / 7 + 1);
}

void calendar_day(const CalendarSettings *settings, Instant day, Arena *arena, Value *values)
{
    Row row = {values, arena};
    CivilDate date = instant_date(day);
    put_day(&row, day, date);
    put_natural(&row, settings, day, date);
    put_fiscal(&row, settings, day, date);
    put_iso(&row, day);
    g_assert(row.next == values + CALENDAR_WIDTH);
}
