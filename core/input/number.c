#include "core/input/number.h"

#include <math.h>

constexpr int SAFE_INTEGER_DIGITS = 18;
constexpr int SAFE_REAL_DIGITS = 15;
constexpr int MOST_DIGITS = 1000;
constexpr int FAR_EXPONENT = 1 << 26;

static const char NOT_A_NUMBER[] = "is not a number";
static const char NOT_WHOLE[] = "is not a whole number";

/* The number 0.DIGITS times ten to the power of `point`. */
typedef struct {
    bool negative;
    char *digits; /* with no zero at either end; none for 0 */
    int count, point;
} Number;

static inline bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool skip_text(const char **at, const char *end, const char *text)
{
    size_t length = strlen(text);
    bool found = (size_t)(end - *at) >= length && memcmp(*at, text, length) == 0;
    *at += found ? length : 0;
    return found;
}

/* Whether the sign is a minus. */
static bool skip_sign(const char **at, const char *end)
{
    return !skip_text(at, end, "+") && (skip_text(at, end, "-") || skip_text(at, end, "\u2212"));
}

static bool skip_group_mark(const char **at, const char *end, char mark)
{
    return skip_text(at, end, mark == ',' ? "." : ",") || skip_text(at, end, " ") ||
           skip_text(at, end, "\u00A0") || skip_text(at, end, "\u202F") ||
           skip_text(at, end, "\u2009");
}

static int take_digits(const char **at, const char *end, Number *number)
{
    int before = number->count;
    while (*at < end && is_digit(**at)) {
        number->digits[number->count++] = *(*at)++;
    }
    return number->count - before;
}

/* The last group has three digits; others may have two, as in India. */
static bool take_whole_part(const char **at, const char *end, char mark, Number *number)
{
    int group = take_digits(at, end, number);
    if (!mark || !skip_group_mark(at, end, mark)) {
        return true;
    }
    if (group < 1 || group > 3 || number->digits[0] == '0') {
        return false;
    }
    do {
        group = take_digits(at, end, number);
    } while ((group == 2 || group == 3) && skip_group_mark(at, end, mark));
    return group == 3 && is_digit((*at)[-1]);
}

static bool take_exponent(const char **at, const char *end, Number *number)
{
    if (!skip_text(at, end, "e") && !skip_text(at, end, "E")) {
        return true;
    }
    bool negative = skip_sign(at, end);
    const char *start = *at;
    int exponent = 0;
    for (; *at < end && is_digit(**at); ++*at) {
        exponent = MIN(exponent * 10 + (**at - '0'), FAR_EXPONENT);
    }
    number->point += negative ? -exponent : exponent;
    return *at > start;
}

static bool number_scan(Field field, char mark, Arena *arena, Number *number)
{
    const char *at = field.text;
    const char *end = at + field.length;
    *number = (Number){.negative = skip_sign(&at, end), .digits = arena_bytes(arena, field.length)};
    if (!take_whole_part(&at, end, mark, number)) {
        return false;
    }
    number->point = number->count;
    if (skip_text(&at, end, mark == ',' ? "," : ".")) {
        take_digits(&at, end, number);
    }
    if (number->count == 0 || !take_exponent(&at, end, number) || at != end) {
        return false;
    }
    while (number->count > 0 && number->digits[0] == '0') {
        number->digits++;
        number->count--;
        number->point--;
    }
    while (number->count > 0 && number->digits[number->count - 1] == '0') {
        number->count--;
    }
    if (number->count == 0) {
        number->negative = false;
        number->point = 0;
    }
    return true;
}

static const char *why_unreadable(Field field, char mark, Arena *arena)
{
    Number number;
    if (!number_scan(field, '.', arena, &number) && !number_scan(field, ',', arena, &number)) {
        return NOT_A_NUMBER;
    }
    if (!mark) {
        return "has a comma or a space; set decimal_mark to \".\" or \",\" under input";
    }
    return mark == ',' ? "is not a number where decimal_mark is \",\""
                       : "is not a number where decimal_mark is \".\"";
}

static char number_digit(const Number *number, int place)
{
    return (char)(place >= 0 && place < number->count ? number->digits[place] : '0');
}

static const char *number_to_integer(const Number *number, Value *value)
{
    static const char too_large[] = "is too large for a 64-bit integer";
    if (number->count > number->point) {
        return NOT_WHOLE;
    }
    if (number->point > SAFE_INTEGER_DIGITS + 1) {
        return too_large;
    }
    uint64_t size = 0;
    for (int i = 0; i < number->point; i++) {
        size = size * 10 + (uint64_t)(number_digit(number, i) - '0');
    }
    if (size > (uint64_t)INT64_MAX + number->negative) {
        return too_large;
    }
    *value = value_integer((int64_t)(number->negative ? 0 - size : size));
    return nullptr;
}

static const char *check_digits(int whole, int fraction, Type type)
{
    if (fraction > (type.size ? (int)type.scale : MOST_DIGITS)) {
        return "has more digits after the point than its type holds; correct it, or widen the type";
    }
    if (whole > (type.size ? (int)(type.size - type.scale) : MOST_DIGITS)) {
        return "has more digits before the point than its type holds; correct it, or widen the "
               "type";
    }
    return nullptr;
}

static const char *number_to_decimal(const Number *number, Type type, Arena *arena, Value *value)
{
    int whole = MAX(number->point, 0);
    int fraction = MAX(number->count - number->point, 0);
    const char *fault = check_digits(whole, fraction, type);
    if (fault) {
        return fault;
    }
    char *text = arena_bytes(arena, (size_t)whole + (size_t)fraction + sizeof "-0.");
    char *next = text;
    if (number->negative) {
        *next++ = '-';
    }
    for (int i = number->point - MAX(whole, 1); i < number->point + fraction; i++) {
        if (i == number->point) {
            *next++ = '.';
        }
        *next++ = number_digit(number, i);
    }
    *value = value_bytes(VALUE_DECIMAL, text, (size_t)(next - text));
    return nullptr;
}

static const char *number_to_real(const Number *number, Arena *arena, Value *value)
{
    size_t size = (size_t)number->count + 32;
    char *text = arena_bytes(arena, size);
    g_snprintf(text, size, "%s0.%.*se%d", number->negative ? "-" : "", number->count,
               number->digits, number->point);
    double real = g_ascii_strtod(text, nullptr);
    if (isinf(real) || (real == 0 && number->count > 0)) {
        return "is out of the range of a real";
    }
    *value = value_real(real);
    return nullptr;
}

/* Short numbers such as `-12.50`, which is nearly all of them, need no copy. */
static inline bool parse_plain(Field field, Type type, char mark, Value *value)
{
    static const double powers[] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    if (field.length > SAFE_INTEGER_DIGITS) {
        return false;
    }
    bool negative = field.text[0] == '-';
    const char *start = field.text + negative;
    const char *end = field.text + field.length;
    const char *at = start;
    int64_t digits = 0;
    for (; at < end && is_digit(*at); at++) {
        digits = digits * 10 + (*at - '0');
    }
    int whole = (int)(at - start);
    int fraction = 0;
    if (at + 1 < end && *at == '.' && mark != ',') {
        for (at++; at < end && is_digit(*at); at++, fraction++) {
            digits = digits * 10 + (*at - '0');
        }
    }
    if (at != end || whole == 0) {
        return false;
    }
    digits = negative ? -digits : digits;
    switch (type.kind) {
    case VALUE_INTEGER:
        *value = value_integer(digits);
        return fraction == 0;
    case VALUE_DECIMAL:
        *value = value_decimal_trimmed(field.text, field.length);
        return (whole == 1 || *start != '0') && !check_digits(whole, fraction, type);
    default:
        if (whole + fraction > SAFE_REAL_DIGITS) {
            return false;
        }
        *value = value_real((double)digits / powers[fraction]); /* both are exact */
        return true;
    }
}

const char *number_parse(Field field, Type type, char mark, Arena *arena, Value *value)
{
    if (parse_plain(field, type, mark, value)) {
        return nullptr;
    }
    Number number;
    if (!number_scan(field, mark, arena, &number)) {
        const char *fault = why_unreadable(field, mark, arena);
        return fault == NOT_A_NUMBER && type.kind == VALUE_INTEGER ? NOT_WHOLE : fault;
    }
    switch (type.kind) {
    case VALUE_INTEGER:
        return number_to_integer(&number, value);
    case VALUE_DECIMAL:
        return number_to_decimal(&number, type, arena, value);
    default:
        return number_to_real(&number, arena, value);
    }
}

static size_t whole_length(const Value *decimal)
{
    const char *point = memchr(decimal->text, '.', decimal->length);
    return point ? (size_t)(point - decimal->text) : decimal->length;
}

int decimal_compare(const Value *a, const Value *b)
{
    int sign = a->text[0] == '-' ? -1 : 1;
    if ((b->text[0] == '-') != (sign < 0)) {
        return sign;
    }
    if (whole_length(a) != whole_length(b)) {
        return whole_length(a) > whole_length(b) ? sign : -sign;
    }
    int order = memcmp(a->text, b->text, MIN(a->length, b->length));
    if (order == 0) {
        order = (int)a->length - (int)b->length;
    }
    return sign * ((order > 0) - (order < 0));
}
