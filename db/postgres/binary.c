/* Values in the server's binary format, for COPY and for arrays. */
#include "db/postgres/postgres.h"

#include <math.h>

/* The server counts days and microseconds from 2000-01-01. */
#define EPOCH (10957 * INSTANT_DAY)
#define YEAR_1 (-719162 * INSTANT_DAY)
#define YEAR_10000 (2932897 * INSTANT_DAY)

/* A numeric is a count of groups, the weight of the first, a sign, a scale, and then the groups,
 * each of four decimal digits. */
constexpr int GROUP_DIGITS = 4;
constexpr int NUMERIC_HEADER = 8;
constexpr int NUMERIC_NEGATIVE = 0x4000;

static inline void put_number(GString *out, int64_t number, size_t size)
{
    uint64_t bytes = GUINT64_TO_BE((uint64_t)number << (64 - 8 * size));
    size_t length = out->len;
    if (length + sizeof bytes >= out->allocated_len) {
        g_string_set_size(out, length + sizeof bytes);
    }
    memcpy(out->str + length, &bytes, sizeof bytes);
    out->len = length + size;
}

void postgres_put_number(GString *out, int64_t number, size_t size)
{
    put_number(out, number, size);
}

static inline void put_field(GString *out, int64_t number, size_t size)
{
    put_number(out, (int64_t)size, 4);
    put_number(out, number, size);
}

static inline int64_t get_number(const char *bytes, size_t size)
{
    uint64_t number = 0;
    memcpy(&number, bytes, size);
    return (int64_t)GUINT64_FROM_BE(number) >> (64 - 8 * size);
}

static void put_decimal(GString *out, const char *text, size_t length)
{
    bool negative = text[0] == '-';
    const char *digits = text + negative, *end = text + length;
    const char *point = memchr(digits, '.', (size_t)(end - digits));
    int64_t whole = (point ? point : end) - digits, scale = point ? end - point - 1 : 0;
    int64_t before = (whole + GROUP_DIGITS - 1) / GROUP_DIGITS;
    int64_t groups = before + (scale + GROUP_DIGITS - 1) / GROUP_DIGITS;
    put_number(out, NUMERIC_HEADER + 2 * groups, 4);
    put_number(out, groups, 2);
    put_number(out, before - 1, 2);
    put_number(out, negative ? NUMERIC_NEGATIVE : 0, 2);
    put_number(out, scale, 2);
    for (int64_t place = whole - before * GROUP_DIGITS; groups > 0; groups--) {
        int64_t group = 0;
        for (int i = 0; i < GROUP_DIGITS; i++, place++) {
            bool is_there = place >= 0 && place < whole + scale;
            group = group * 10 + (is_there ? digits[place + (place >= whole)] - '0' : 0);
        }
        put_number(out, group, 2);
    }
}

static Value get_decimal(const char *bytes, GString *text)
{
    int64_t groups = get_number(bytes, 2), weight = get_number(bytes + 2, 2);
    int64_t sign = get_number(bytes + 4, 2);
    if (sign != 0 && sign != NUMERIC_NEGATIVE) {
        return value_text("NaN");
    }
    g_string_truncate(text, 0);
    if (sign) {
        g_string_append_c(text, '-');
    }
    bool begun = false;
    for (int64_t power = MAX(weight, 0); power >= MIN(weight - groups + 1, 0); power--) {
        int64_t index = weight - power;
        int64_t group =
            index >= 0 && index < groups ? get_number(bytes + NUMERIC_HEADER + 2 * index, 2) : 0;
        if (power == -1) {
            g_string_append_c(text, '.');
        }
        for (int64_t unit = 1000; unit; unit /= 10) {
            begun = begun || group >= unit || (power == 0 && unit == 1);
            if (begun) {
                g_string_append_c(text, (char)('0' + group / unit % 10));
            }
        }
    }
    return value_decimal_trimmed(text->str, text->len);
}

/* The server would round a decimal that has too many places. */
static bool decimal_fits(const Value *value, Type type)
{
    const char *point = memchr(value->text, '.', value->length);
    return !point || !type.size || value->text + value->length - point - 1 <= type.scale;
}

/* A value of another kind than its column's, where that loses nothing. */
static bool put_converted(GString *out, const Value *value, ValueKind kind)
{
    if (kind == VALUE_DECIMAL && value->kind == VALUE_INTEGER) {
        g_autofree char *digits = value_to_text(value);
        put_decimal(out, digits, strlen(digits));
    } else if (kind == VALUE_TIMESTAMP && value->kind == VALUE_DATE) {
        put_field(out, value->integer - EPOCH, 8);
    } else if (kind == VALUE_INTEGER && value->kind == VALUE_BOOLEAN) {
        put_field(out, value->integer, 8);
    } else {
        return false;
    }
    return true;
}

static bool put_value(GString *out, const Value *value, Type type)
{
    if (value->kind != type.kind && value->kind != VALUE_NULL) {
        return put_converted(out, value, type.kind);
    }
    switch (value->kind) {
    case VALUE_NULL:
        put_number(out, -1, 4);
        break;
    case VALUE_BOOLEAN:
        put_field(out, value->integer, 1);
        break;
    case VALUE_INTEGER:
    case VALUE_REAL:
        put_field(out, value->integer, 8);
        break;
    case VALUE_DATE:
        put_field(out, (value->integer - EPOCH) / INSTANT_DAY, 4);
        break;
    case VALUE_TIMESTAMP:
        put_field(out, value->integer - EPOCH, 8);
        break;
    case VALUE_DECIMAL:
        put_decimal(out, value->text, value->length);
        return decimal_fits(value, type);
    case VALUE_TEXT:
    case VALUE_BLOB:
        put_number(out, value->length, 4);
        g_string_append_len(out, value->text, value->length);
        break;
    }
    return true;
}

bool postgres_put(GString *out, const Value *value, const DbColumn *column, GError **error)
{
    if (G_LIKELY(put_value(out, value, column->type))) {
        return true;
    }
    g_autofree char *text = value_to_text(value);
    g_autofree char *shown = g_utf8_make_valid(text, (gssize)MIN(strlen(text), 60));
    g_autofree char *type = type_to_text(column->type);
    return FAIL(error, "'%s' doesn't fit the column %s, which is %s", shown, column->name, type);
}

/* `count` units from the server's epoch. */
static Value get_time(ValueKind kind, int64_t count, Instant unit)
{
    if (count < (YEAR_1 - EPOCH) / unit || count >= (YEAR_10000 - EPOCH) / unit) {
        return value_text(count < 0 ? "-infinity" : "infinity");
    }
    return value_number(kind, EPOCH + count * unit);
}

Value postgres_get(const char **bytes, ValueKind kind, GString *spare)
{
    int64_t length = get_number(*bytes, 4);
    const char *field = *bytes + 4;
    *bytes = field + MAX(length, 0);
    if (length < 0) {
        return VALUE_NONE;
    }
    Value number = {.kind = kind};
    switch (kind) {
    case VALUE_BOOLEAN:
        return value_number(kind, field[0]);
    case VALUE_INTEGER:
        return value_integer(get_number(field, 8));
    case VALUE_REAL:
        number.integer = get_number(field, 8);
        return isfinite(number.real) ? value_real(number.real) : value_text("NaN");
    case VALUE_DATE:
        return get_time(kind, get_number(field, 4), INSTANT_DAY);
    case VALUE_TIMESTAMP:
        return get_time(kind, get_number(field, 8), 1);
    case VALUE_DECIMAL:
        return get_decimal(field, spare);
    default:
        return value_bytes(kind == VALUE_BLOB ? kind : VALUE_TEXT, field, (size_t)length);
    }
}
