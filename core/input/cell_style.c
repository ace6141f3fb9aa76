#include "core/input/cell_style.h"

#include "core/input/number.h"
#include "core/input/text.h"

#include <math.h>

constexpr int DAYS_TO_YEAR_10000 = 2958466;
constexpr int FALSE_LEAP_DAY = 60;

CellStyle cell_style_built_in(int64_t id)
{
    bool has_time = (id >= 18 && id <= 22) || id == 32 || id == 33 || id == 45 || id == 47;
    bool east_asian = (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
    return (CellStyle){.has_date = (id >= 14 && id <= 17) || id == 22 || (east_asian && !has_time),
                       .has_time = has_time};
}

CellStyle cell_style_of_code(const char *code)
{
    size_t zeros = strspn(code, "0");
    CellStyle style = {.least_digits = (uint8_t)(code[zeros] || zeros > UINT8_MAX ? 0 : zeros)};
    bool has_m = false; /* months, or minutes */
    for (const char *at = code; *at && *at != ';'; at++) {
        char letter = g_ascii_tolower(*at);
        if (letter == '[' && at[1] && strchr("hmsHMS", at[1]) && (at[2] == ']' || at[2] == at[1])) {
            return (CellStyle){}; /* a length of time stays a number of days */
        }
        const char *close = letter == '"'   ? strchr(at + 1, '"')
                            : letter == '[' ? strchr(at, ']')
                                            : nullptr;
        if (close) {
            at = close;
        } else if (strchr("\\_*", letter) && at[1]) {
            at++;
        } else {
            style.has_date |= letter == 'y' || letter == 'd';
            style.has_time |= letter == 'h' || letter == 's';
            has_m |= letter == 'm';
        }
    }
    style.has_date |= has_m && !style.has_time;
    return style;
}

static void append_time(GString *out, double days, CellStyle style, bool from_1904)
{
    /* Excel counts a 29 February 1900, and is exact to the millisecond. */
    CivilDate day_0 = from_1904 ? (CivilDate){1904, 1, 1}
                                : (CivilDate){1899, 12, days < FALSE_LEAP_DAY ? 31 : 30};
    Instant time = instant_of_date(day_0) + llround(days * 86400e3) * 1000;
    char text[INSTANT_TEXT_SIZE];
    if (!style.has_date && days < 1) {
        instant_format(time, text);
        g_string_append(out, strchr(text, ' ') + 1);
    } else {
        bool is_day = time == instant_midnight(time) && !style.has_time;
        (is_day ? instant_format_date : instant_format)(time, text);
        g_string_append(out, text);
    }
}

void cell_append_number(GString *out, const char *stored, CellStyle style, bool from_1904)
{
    size_t length = strlen(stored);
    if (strspn(stored, "0123456789") == length && !style.has_date && !style.has_time) {
        for (size_t i = length; length > 0 && i < style.least_digits; i++) {
            g_string_append_c(out, '0');
        }
        g_string_append(out, stored);
        return;
    }
    char *end;
    double number = g_ascii_strtod(stored, &end);
    bool is_number = end > stored && !*end && isfinite(number);
    if (is_number && (style.has_date || style.has_time) && number >= 0 &&
        number < DAYS_TO_YEAR_10000) {
        append_time(out, number, style, from_1904);
    } else if (is_number && strpbrk(stored, ".eE")) {
        /* Excel shows 15 digits, and so never the noise in 0.30000000000000004. */
        char shown[G_ASCII_DTOSTR_BUF_SIZE];
        g_ascii_formatd(shown, sizeof shown, "%.15g", number);
        g_auto(Arena) arena = {};
        Value plain;
        number_parse(field_of(shown, strlen(shown)), TYPE_OF(VALUE_DECIMAL), 0, &arena, &plain);
        value_append(out, &plain, 0);
    } else {
        g_string_append(out, stored);
    }
}
