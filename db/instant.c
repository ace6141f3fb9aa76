#include "db/instant.h"

#include <glib.h>

/* Years are counted from March here, which puts the leap day last. */
constexpr int DAYS_IN_400_YEARS = 146097;
constexpr int DAYS_IN_4_YEARS = 1461;
constexpr int DAYS_FROM_YEAR_0_TO_1970 = 719468;
constexpr int DATE_LENGTH = 10;
constexpr int SECONDS_LENGTH = 19;
constexpr int FRACTION_DIGITS = 6;

static Instant (*current_clock)(void);

static int64_t floor_divide(int64_t number, int64_t divisor)
{
    return number / divisor - (number % divisor < 0);
}

int civil_days_in_month(int year, int month)
{
    static const int days[] = {31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31};
    return days[month - 1] + (month == 2 && year % 4 == 0 && (year % 100 != 0 || year % 400 == 0));
}

bool civil_is_valid(CivilDate date)
{
    return date.year >= 1 && date.year <= 9999 && date.month >= 1 && date.month <= 12 &&
           date.day >= 1 && date.day <= civil_days_in_month(date.year, date.month);
}

static int64_t days_before_year(int64_t year)
{
    return year * 365 + year / 4 - year / 100 + year / 400;
}

Instant instant_of_date(CivilDate date)
{
    int month = (date.month + 9) % 12;
    int64_t days = days_before_year(date.year - (month >= 10)) + (153 * month + 2) / 5 + date.day;
    return (days - 1 - DAYS_FROM_YEAR_0_TO_1970) * INSTANT_DAY;
}

/* Centuries, years and months each follow from one division, in quarters of a day. */
CivilDate instant_date(Instant instant)
{
    uint32_t quarters =
        4 * (uint32_t)(floor_divide(instant, INSTANT_DAY) + DAYS_FROM_YEAR_0_TO_1970) + 3;
    uint32_t of_century = quarters % DAYS_IN_400_YEARS | 3;
    uint32_t year = quarters / DAYS_IN_400_YEARS * 100 + of_century / DAYS_IN_4_YEARS;
    uint32_t day_of_year = of_century % DAYS_IN_4_YEARS / 4;
    uint32_t month = (5 * day_of_year + 2) / 153;
    return (CivilDate){.year = (int)(year + (month >= 10)),
                       .month = (int)(month < 10 ? month + 3 : month - 9),
                       .day = (int)(day_of_year - (153 * month + 2) / 5 + 1)};
}

Instant instant_midnight(Instant instant)
{
    return floor_divide(instant, INSTANT_DAY) * INSTANT_DAY;
}

int instant_weekday(Instant instant)
{
    int64_t since_monday = floor_divide(instant, INSTANT_DAY) + 3;
    return (int)(since_monday - floor_divide(since_monday, 7) * 7);
}

Instant instant_add_months(Instant instant, int months)
{
    CivilDate date = instant_date(instant);
    int index = date.year * 12 + date.month - 1 + months;
    date.year = (int)floor_divide(index, 12);
    date.month = index - date.year * 12 + 1;
    date.day = MIN(date.day, civil_days_in_month(date.year, date.month));
    return instant_of_date(date) + (instant - instant_midnight(instant));
}

/* Writes `count` digits and then `after`; returns the place behind them. */
static inline char *put_digits(char *text, unsigned number, int count, char after)
{
#pragma GCC unroll 6
    for (int i = count - 1; i >= 0; i--) {
        text[i] = (char)('0' + number % 10);
        number /= 10;
    }
    text[count] = after;
    return text + count + 1;
}

size_t instant_format_date(Instant instant, char text[static INSTANT_TEXT_SIZE])
{
    CivilDate date = instant_date(instant);
    char *next = put_digits(text, (unsigned)date.year, 4, '-');
    next = put_digits(next, (unsigned)date.month, 2, '-');
    put_digits(next, (unsigned)date.day, 2, '\0');
    return DATE_LENGTH;
}

size_t instant_format(Instant instant, char text[static INSTANT_TEXT_SIZE])
{
    int64_t of_day = instant - instant_midnight(instant);
    unsigned seconds = (unsigned)(of_day / INSTANT_SECOND);
    unsigned fraction = (unsigned)(of_day % INSTANT_SECOND);
    text[instant_format_date(instant, text)] = ' ';
    char *next = put_digits(text + DATE_LENGTH + 1, seconds / 3600, 2, ':');
    next = put_digits(next, seconds / 60 % 60, 2, ':');
    next = put_digits(next, seconds % 60, 2, fraction ? '.' : '\0');
    if (fraction) {
        next = put_digits(next, fraction, FRACTION_DIGITS, '\0');
    }
    return (size_t)(next - 1 - text);
}

/* Negative unless all are digits. */
static inline int get_digits(const char *text, size_t count)
{
    int number = 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) {
        if (text[i] < '0' || text[i] > '9') {
            return -1;
        }
        number = number * 10 + (text[i] - '0');
    }
    return number;
}

/* The microseconds in `.f` to `.ffffff`, or a negative number. */
static int get_fraction(const char *text, size_t length)
{
    if (text[0] != '.' || length < 2 || length > FRACTION_DIGITS + 1) {
        return -1;
    }
    int fraction = get_digits(text + 1, length - 1);
    for (size_t digits = length - 1; digits < FRACTION_DIGITS; digits++) {
        fraction *= 10;
    }
    return fraction;
}

bool instant_parse(const char *text, size_t length, Instant *instant)
{
    if (length < DATE_LENGTH || text[4] != '-' || text[7] != '-') {
        return false;
    }
    CivilDate date = {get_digits(text, 4), get_digits(text + 5, 2), get_digits(text + 8, 2)};
    if (!civil_is_valid(date)) {
        return false;
    }
    *instant = instant_of_date(date);
    if (length == DATE_LENGTH) {
        return true;
    }
    if (length < SECONDS_LENGTH || text[10] != ' ' || text[13] != ':' || text[16] != ':') {
        return false;
    }
    int hour = get_digits(text + 11, 2);
    int minute = get_digits(text + 14, 2);
    int second = get_digits(text + 17, 2);
    int fraction =
        length > SECONDS_LENGTH ? get_fraction(text + SECONDS_LENGTH, length - SECONDS_LENGTH) : 0;
    *instant += hour * INSTANT_HOUR + minute * INSTANT_MINUTE + second * INSTANT_SECOND + fraction;
    return (hour | minute | second | fraction) >= 0 && hour < 24 && minute < 60 && second < 60;
}

Instant instant_now(void)
{
    return current_clock ? current_clock() : g_get_real_time();
}

void instant_set_clock(Instant (*clock)(void))
{
    current_clock = clock;
}
