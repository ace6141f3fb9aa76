#include "core/model/schedule.h"

#include "core/zone.h"

#include <string.h>

constexpr int MOST_UNITS = 1000000;
constexpr int MONTHS_IN_ALL_YEARS = 12 * 10000;
constexpr int LEAP_YEAR = 2000;

/* The words of `text`, in lower case. */
static GStrv split_words(const char *text)
{
    g_autofree char *lower = g_ascii_strdown(text, -1);
    GStrv words = g_strsplit_set(lower, " \t\n", -1);
    size_t count = 0;
    for (size_t i = 0; words[i]; i++) {
        if (*words[i]) {
            words[count++] = words[i];
        } else {
            g_free(words[i]);
        }
    }
    words[count] = nullptr;
    return words;
}

static bool read_number(const char *text, int least, int most, int *number)
{
    guint64 value = 0;
    bool ok = g_ascii_string_to_unsigned(text, 10, (guint64)least, (guint64)most, &value, nullptr);
    *number = (int)value;
    return ok;
}

static bool read_duration(const char *count, const char *unit, Duration *duration)
{
    static const char *const units[] = {"minutes", "hours", "days", "weeks", "months", "years"};
    for (TimeUnit i = 0; i < G_N_ELEMENTS(units); i++) {
        if (g_str_has_prefix(units[i], unit) && strlen(unit) + 1 >= strlen(units[i])) {
            duration->unit = i;
            return read_number(count, 0, MOST_UNITS, &duration->count);
        }
    }
    return false;
}

bool duration_parse(const char *text, Duration *duration, GError **error)
{
    g_auto(GStrv) words = split_words(text);
    return (g_strv_length(words) == 2 && read_duration(words[0], words[1], duration)) ||
           FAIL(error,
                "'%s' isn't a length of time: write a whole number and minutes, hours, days, "
                "weeks, months or years",
                text);
}

Instant duration_add(Duration duration, int64_t times, Instant from, GTimeZone *zone)
{
    static const Instant lengths[] = {INSTANT_MINUTE, INSTANT_HOUR, INSTANT_DAY, 7 * INSTANT_DAY};
    /* Steps are capped where they leave every valid date behind, so that nothing overflows. */
    const int64_t most_steps =
        duration.unit >= UNIT_MONTHS
            ? MONTHS_IN_ALL_YEARS
            : INSTANT_DAY * 31 * MONTHS_IN_ALL_YEARS / lengths[duration.unit];
    int64_t steps = CLAMP(times, -most_steps, most_steps) * duration.count;
    steps *= duration.unit == UNIT_YEARS ? 12 : 1;
    steps = CLAMP(steps, -most_steps, most_steps);
    if (steps == 0 || duration.unit < UNIT_DAYS) {
        return steps ? from + steps * lengths[duration.unit] : from;
    }
    Instant wall = zone_to_wall(zone, from);
    return zone_to_utc(zone, duration.unit >= UNIT_MONTHS ? instant_add_months(wall, (int)steps)
                                                          : wall + steps * lengths[duration.unit]);
}

/* Reads two numbers with `mark` between them, each from `least` to its own most. */
static bool read_pair(const char *text, const char *mark, int least, const int most[static 2],
                      int numbers[static 2])
{
    g_auto(GStrv) parts = g_strsplit(text, mark, 3);
    return g_strv_length(parts) == 2 && read_number(parts[0], least, most[0], &numbers[0]) &&
           read_number(parts[1], least, most[1], &numbers[1]);
}

static bool read_day(const char *period, const char *day, Schedule *schedule)
{
    static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday"};
    if (strcmp(period, "weekly") == 0) {
        schedule->kind = SCHEDULE_WEEKLY;
        while (schedule->day < 7 && !g_str_has_prefix(days[schedule->day], day)) {
            schedule->day++;
        }
        return schedule->day < 7 && strlen(day) >= 3;
    }
    if (strcmp(period, "monthly") == 0) {
        schedule->kind = SCHEDULE_MONTHLY;
        return read_number(day, 1, 31, &schedule->day);
    }
    int date[2];
    if (strcmp(period, "yearly") != 0 || !read_pair(day, "-", 1, (int[]){12, 31}, date)) {
        return false;
    }
    *schedule = (Schedule){.kind = SCHEDULE_YEARLY, .month = date[0], .day = date[1]};
    return civil_is_valid((CivilDate){LEAP_YEAR, date[0], date[1]});
}

static bool read_schedule(GStrv words, Schedule *schedule)
{
    guint count = g_strv_length(words);
    if (count == 3 && strcmp(words[0], "every") == 0) {
        schedule->kind = SCHEDULE_EVERY;
        return read_duration(words[1], words[2], &schedule->every) && schedule->every.count > 0;
    }
    if (count == 2 && strcmp(words[0], "daily") == 0) {
        schedule->kind = SCHEDULE_DAILY;
    } else if (count != 3 || !read_day(words[0], words[1], schedule)) {
        return false;
    }
    int time[2] = {0, 0};
    bool ok = read_pair(words[count - 1], ":", 0, (int[]){23, 59}, time);
    schedule->minute_of_day = time[0] * 60 + time[1];
    return ok;
}

bool schedule_parse(const char *text, Schedule *schedule, GError **error)
{
    g_auto(GStrv) words = split_words(text);
    *schedule = (Schedule){};
    return read_schedule(words, schedule) ||
           FAIL(error,
                "'%s' isn't a schedule: write every 15 minutes, every 2 hours, daily 02:00, "
                "weekly mon 02:00, monthly 1 02:00 or yearly 12-31 02:00",
                text);
}

/* A day of the month that this month lacks falls on its last. */
static bool falls_on(const Schedule *schedule, Instant day)
{
    CivilDate date = instant_date(day);
    bool is_day_of_month =
        date.day == MIN(schedule->day, civil_days_in_month(date.year, date.month));
    switch (schedule->kind) {
    case SCHEDULE_WEEKLY:
        return instant_weekday(day) == schedule->day;
    case SCHEDULE_MONTHLY:
        return is_day_of_month;
    case SCHEDULE_YEARLY:
        return is_day_of_month && date.month == schedule->month;
    default:
        return true;
    }
}

Instant schedule_next(const Schedule *schedule, Instant after, GTimeZone *zone)
{
    if (schedule->kind == SCHEDULE_NONE) {
        return INSTANT_NEVER;
    }
    if (schedule->kind == SCHEDULE_EVERY) {
        return duration_add(schedule->every, 1, after, zone);
    }
    /* From the day before, whose time a clock change may have moved past midnight. */
    Instant day = instant_midnight(zone_to_wall(zone, after)) - INSTANT_DAY;
    for (;; day += INSTANT_DAY) {
        Instant time = zone_to_utc(zone, day + schedule->minute_of_day * INSTANT_MINUTE);
        if (time > after && falls_on(schedule, day)) {
            return time;
        }
    }
}
