#include "core/input/clock_text.h"

#include <limits.h>
#include <string.h>
#include <time.h>

constexpr int LONGEST_TIME = 120;

static const char UNREADABLE[] = "is not a date in a known form; write 2024-01-31 or "
                                 "2024-01-31 09:30:00, or give the column a format";
static const char NO_SUCH_DAY[] = "is not a day of the calendar";
static const char NO_SUCH_TIME[] = "has no valid time of day";
static const char TOO_FINE[] = "is finer than a microsecond";

/* The readers below move through terminated text, and only where they succeed. */

static size_t count_digits(const char *at)
{
    return strspn(at, "0123456789");
}

static bool skip_one_of(const char **at, const char *characters)
{
    bool found = **at && strchr(characters, **at);
    *at += found;
    return found;
}

static bool skip_word(const char **at, const char *word)
{
    bool found = g_ascii_strncasecmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static void skip_spaces(const char **at)
{
    while (skip_word(at, " ") || skip_word(at, "\u00A0") || skip_word(at, "\u202F")) {
    }
}

/* The next `count` characters, which are digits. */
static int take_digits(const char **at, size_t count)
{
    int number = 0;
    while (count--) {
        number = number * 10 + (*(*at)++ - '0');
    }
    return number;
}

static bool take_number(const char **at, size_t least, size_t most, int *number)
{
    size_t count = count_digits(*at);
    if (count < least || count > most) {
        return false;
    }
    *number = take_digits(at, count);
    return true;
}

static bool take_month_name(const char **at, int *month)
{
    static const char *const names[] = {"january",   "february", "march",    "april",
                                        "may",       "june",     "july",     "august",
                                        "september", "october",  "november", "december"};
    size_t length = 0;
    while (g_ascii_isalpha((*at)[length])) {
        length++;
    }
    for (int i = 0; length >= 3 && i < 12; i++) {
        if (g_ascii_strncasecmp(*at, names[i], length) == 0) {
            *month = i + 1;
            *at += length;
            skip_one_of(at, ".");
            return true;
        }
    }
    return false;
}

/* `2024-W05-3` and `2024-031`, after the year and its dash. */
static bool take_week_or_day_of_year(const char **at, CivilDate *date)
{
    int week, day;
    Instant start = instant_of_date((CivilDate){date->year, 1, 1});
    Instant decides; /* the day that must lie in the year */
    if (skip_one_of(at, "W")) {
        if (!take_number(at, 2, 2, &week) || !skip_one_of(at, "-") ||
            !take_number(at, 1, 1, &day) || day < 1 || day > 7) {
            return false;
        }
        start += (3 - instant_weekday(start + 3 * INSTANT_DAY) + (week - 1) * 7) * INSTANT_DAY;
        decides = start + 3 * INSTANT_DAY;
    } else if (take_number(at, 3, 3, &day)) {
        decides = start + (day - 1) * INSTANT_DAY;
    } else {
        return false;
    }
    if (instant_date(decides).year != date->year) {
        return false;
    }
    *date = instant_date(start + (day - 1) * INSTANT_DAY);
    return true;
}

static bool take_year_first(const char **at, CivilDate *date)
{
    date->year = take_digits(at, 4);
    if (count_digits(*at) == 4) {
        date->month = take_digits(at, 2);
        date->day = take_digits(at, 2);
        return true;
    }
    const char mark[] = {**at, '\0'};
    if (!skip_one_of(at, "-/.")) {
        return false;
    }
    if (take_number(at, 1, 2, &date->month)) {
        return skip_one_of(at, mark) && take_number(at, 1, 2, &date->day);
    }
    return mark[0] == '-' && date->year > 0 && take_week_or_day_of_year(at, date);
}

static bool take_month_first(const char **at, CivilDate *date)
{
    if (!take_month_name(at, &date->month)) {
        return false;
    }
    skip_spaces(at);
    if (!take_number(at, 1, 2, &date->day)) {
        return false;
    }
    skip_one_of(at, ",");
    skip_spaces(at);
    return take_number(at, 4, 4, &date->year);
}

static const char *take_year_last(const char **at, DateOrder order, CivilDate *date)
{
    if (!take_number(at, 1, 2, &date->day)) {
        return UNREADABLE;
    }
    const char mark[] = {**at, '\0'};
    bool marked = skip_one_of(at, "-/.");
    skip_spaces(at);
    if (take_month_name(at, &date->month)) {
        skip_one_of(at, "-/,");
        skip_spaces(at);
        return take_number(at, 4, 4, &date->year) ? nullptr : UNREADABLE;
    }
    if (!marked || !take_number(at, 1, 2, &date->month) || !skip_one_of(at, mark)) {
        return UNREADABLE;
    }
    skip_spaces(at);
    if (!take_number(at, 4, 4, &date->year)) {
        return count_digits(*at) == 2
                   ? "has a year of two digits; give the column a format, such as \"%d/%m/%y\""
                   : UNREADABLE;
    }
    if (mark[0] == '.' || order == DATE_ORDER_DMY) {
        return nullptr;
    }
    *date = (CivilDate){.year = date->year, .month = date->day, .day = date->month};
    return order == DATE_ORDER_MDY
               ? nullptr
               : "may have the day or the month first; set date_order to dmy or mdy under input";
}

static const char *take_date(const char **at, DateOrder order, CivilDate *date)
{
    size_t digits = count_digits(*at);
    if (digits == 4 || digits == 8) {
        return take_year_first(at, date) ? nullptr : UNREADABLE;
    }
    if (digits == 0) {
        return take_month_first(at, date) ? nullptr : UNREADABLE;
    }
    return take_year_last(at, order, date);
}

/* False if it would have to be cut. */
static bool take_fraction(const char **at, Instant *fraction)
{
    *fraction = 0;
    for (Instant unit = INSTANT_SECOND / 10; g_ascii_isdigit(**at); ++*at, unit /= 10) {
        if (unit == 0 && **at != '0') {
            return false;
        }
        *fraction += unit * (**at - '0');
    }
    return true;
}

/* Negative if there is no such time of day. 24:00 is the end of the day. */
static Instant time_of_day(int hour, int minute, int second, Instant fraction)
{
    Instant time =
        hour * INSTANT_HOUR + minute * INSTANT_MINUTE + second * INSTANT_SECOND + fraction;
    return minute < 60 && second < 60 && time <= INSTANT_DAY ? time : -1;
}

/* `0930`, `093000`, `9:30` or `09:30:00`. Returns how many parts there are. */
static int take_clock(const char **at, const char *marks, int parts[static 3])
{
    size_t digits = count_digits(*at);
    int count = 0;
    if (digits == 4 || digits == 6) {
        while (count < (int)digits / 2) {
            parts[count++] = take_digits(at, 2);
        }
    } else if (take_number(at, 1, 2, &parts[count])) {
        for (count++; count < 3 && **at && count_digits(*at + 1) == 2 && skip_one_of(at, marks);) {
            parts[count++] = take_digits(at, 2);
        }
    }
    return count;
}

static bool take_offset(const char **at, ClockTime *time)
{
    skip_spaces(at);
    time->has_offset = skip_word(at, "Z") || skip_word(at, "UTC") || skip_word(at, "GMT");
    int sign = **at == '-' ? -1 : 1;
    if (!skip_one_of(at, "+-")) {
        return true;
    }
    int parts[3] = {};
    time->has_offset = true;
    int count = take_clock(at, ":", parts);
    Instant offset = time_of_day(parts[0], parts[1], parts[2], 0);
    time->offset = sign * offset;
    return count > 0 && offset >= 0 && offset < INSTANT_DAY;
}

static const char *take_time(const char **at, ClockTime *time)
{
    bool iso = skip_one_of(at, "Tt");
    skip_one_of(at, ",");
    skip_spaces(at);
    int parts[3] = {};
    int count = take_clock(at, ":", parts);
    Instant fraction = 0;
    if (count == 3 && **at && g_ascii_isdigit((*at)[1]) && skip_one_of(at, ".,") &&
        !take_fraction(at, &fraction)) {
        return TOO_FINE;
    }
    skip_spaces(at);
    bool afternoon = skip_word(at, "PM");
    if (afternoon || skip_word(at, "AM")) {
        if (parts[0] < 1 || parts[0] > 12) {
            return NO_SUCH_TIME;
        }
        parts[0] = parts[0] % 12 + 12 * afternoon;
    } else if (count < (iso ? 1 : 2)) {
        return UNREADABLE;
    }
    Instant of_day = time_of_day(parts[0], parts[1], parts[2], fraction);
    time->wall += of_day;
    if (!take_offset(at, time) || **at) {
        return UNREADABLE;
    }
    return of_day < 0 ? NO_SUCH_TIME : nullptr;
}

static bool copy_terminated(Field field, char text[static LONGEST_TIME + 1])
{
    if (field.length > LONGEST_TIME) {
        return false;
    }
    memcpy(text, field.text, field.length);
    text[field.length] = '\0';
    return true;
}

const char *clock_text_read(Field field, DateOrder order, ClockTime *time)
{
    char text[LONGEST_TIME + 1];
    if (!copy_terminated(field, text)) {
        return UNREADABLE;
    }
    const char *at = text;
    CivilDate date = {};
    const char *fault = take_date(&at, order, &date);
    if (fault || !civil_is_valid(date)) {
        return fault ? fault : NO_SUCH_DAY;
    }
    *time = (ClockTime){.wall = instant_of_date(date)};
    return *at ? take_time(&at, time) : nullptr;
}

/* strptime has no `%f`, so the fraction is taken out of the text before it sees it. */
static bool remove_fraction(char *text, const char *format_before, Instant *fraction)
{
    char *start = strptime(text, format_before, &(struct tm){});
    const char *end = start;
    if (!start || !take_fraction(&end, fraction) || end == start) {
        return false;
    }
    memmove(start, end, strlen(end) + 1);
    return true;
}

const char *clock_text_read_as(Field field, const char *format, ClockTime *time)
{
    static const char mismatch[] = "doesn't match the column's format";
    char text[LONGEST_TIME + 1];
    if (!copy_terminated(field, text)) {
        return mismatch;
    }
    Instant fraction = 0;
    g_autofree char *plain_format = nullptr;
    const char *split = strstr(format, "%f");
    if (split) {
        g_autofree char *before = g_strndup(format, (size_t)(split - format));
        if (!remove_fraction(text, before, &fraction)) {
            return mismatch;
        }
        format = plain_format = g_strconcat(before, split + 2, nullptr);
    }
    struct tm parts = {.tm_mday = 1, .tm_gmtoff = LONG_MIN};
    const char *end = strptime(text, format, &parts);
    if (!end || *end) {
        return mismatch;
    }
    CivilDate date = {MIN(parts.tm_year, 10000) + 1900, parts.tm_mon + 1, parts.tm_mday};
    Instant of_day = time_of_day(parts.tm_hour, parts.tm_min, parts.tm_sec, fraction);
    if (!civil_is_valid(date) || of_day < 0) {
        return of_day < 0 ? NO_SUCH_TIME : NO_SUCH_DAY;
    }
    *time = (ClockTime){.wall = instant_of_date(date) + of_day};
    if (parts.tm_gmtoff != LONG_MIN) {
        time->has_offset = true;
        time->offset = parts.tm_gmtoff * INSTANT_SECOND;
    }
    return nullptr;
}

static bool take_name_date(const char **at, Instant *day)
{
    const char *next = *at;
    size_t digits = count_digits(next);
    bool compact = digits == 8 || digits == 12 || digits == 14;
    if (!compact && digits != 4) {
        return false;
    }
    CivilDate date = {.year = take_digits(&next, 4)};
    const char mark[] = {*next, '\0'};
    if (compact) {
        date.month = take_digits(&next, 2);
        date.day = take_digits(&next, 2);
    } else if (!skip_one_of(&next, "-_.") || !take_number(&next, 2, 2, &date.month) ||
               !skip_one_of(&next, mark) || !take_number(&next, 2, 2, &date.day)) {
        return false;
    }
    /* Other runs of digits are more likely to be serial numbers. */
    if (!civil_is_valid(date) || (compact && (date.year < 1900 || date.year > 2999))) {
        return false;
    }
    *day = instant_of_date(date);
    *at = next;
    return true;
}

static void take_name_time(const char **at, ClockTime *time)
{
    const char *next = *at;
    skip_one_of(&next, "Tt_-. ");
    const char *second_date = next;
    int parts[3] = {};
    if (take_name_date(&second_date, &(Instant){}) || take_clock(&next, "-_.:", parts) < 2) {
        return;
    }
    Instant of_day = time_of_day(parts[0], parts[1], parts[2], 0);
    if (of_day >= 0) {
        time->wall += of_day;
        time->has_offset = *next == 'Z' && !g_ascii_isalpha(next[1]);
        *at = next;
    }
}

bool clock_text_find(const char *name, ClockTime *time)
{
    bool found = false;
    for (const char *at = name; *at;) {
        Instant day;
        if (take_name_date(&at, &day)) {
            found = true;
            *time = (ClockTime){.wall = day};
            take_name_time(&at, time);
        } else {
            at += MAX(count_digits(at), 1);
        }
    }
    return found;
}
