#include "core/input/parse.h"

#include "core/input/clock_text.h"
#include "core/input/number.h"
#include "core/input/text.h"
#include "core/zone.h"

static const char *parse_text(Field field, Type type, Arena *arena, Value *value)
{
    field = field_compose(field, arena);
    *value = value_bytes(VALUE_TEXT, field.text, field.length);
    bool fits = type.size == 0 || field.length <= type.size ||
                g_utf8_strlen(field.text, field.length) <= type.size;
    return fits ? nullptr
                : "has more characters than its type holds; correct it, or widen the type";
}

static const char *parse_boolean(Field field, Value *value)
{
    static const char *const words[] = {"0", "1", "false", "true", "n", "y", "no", "yes", "f", "t"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (strlen(words[i]) == field.length &&
            g_ascii_strncasecmp(words[i], field.text, field.length) == 0) {
            *value = value_number(VALUE_BOOLEAN, (int64_t)(i % 2));
            return nullptr;
        }
    }
    return "is not one of true/false, t/f, yes/no, y/n or 1/0";
}

static const char *read_clock_time(Field field, const ParseOptions *options, ClockTime *time)
{
    *time = (ClockTime){};
    if ((!options->format || field.native) &&
        instant_parse(field.text, field.length, &time->wall)) {
        return nullptr;
    }
    if (!options->format) {
        return clock_text_read(field, options->date_order, time);
    }
    /* A native value that is no time, such as the number 20240131, still needs the format. */
    const char *fault = clock_text_read_as(field, options->format, time);
    return fault && field.native && !clock_text_read(field, DATE_ORDER_UNSET, time) ? nullptr
                                                                                    : fault;
}

static bool is_storable(Instant instant)
{
    constexpr Instant year_1 = -719162 * INSTANT_DAY;
    constexpr Instant year_10000 = 2932897 * INSTANT_DAY;
    return instant >= year_1 && instant < year_10000;
}

static Instant clock_time_in_utc(ClockTime time, GTimeZone *zone, Instant high_date)
{
    if (time.has_offset) {
        return time.wall - time.offset;
    }
    if (!zone || (high_date > 0 && instant_midnight(time.wall) == instant_midnight(high_date))) {
        return time.wall;
    }
    /* The calendar's first and last day stand for "always", in any zone. */
    Instant utc = zone_to_utc(zone, time.wall);
    return is_storable(utc) ? utc : time.wall;
}

static const char *parse_instant(Field field, ValueKind kind, const ParseOptions *options,
                                 Value *value)
{
    ClockTime time;
    const char *fault = read_clock_time(field, options, &time);
    if (fault) {
        return fault;
    }
    if (kind == VALUE_DATE && time.wall % INSTANT_DAY != 0) {
        return "has a time of day, which a date doesn't hold; make the column a timestamp";
    }
    Instant instant =
        kind == VALUE_DATE ? time.wall : clock_time_in_utc(time, options->zone, options->high_date);
    *value = value_number(kind, instant);
    return is_storable(instant) ? nullptr : "lies outside the years 1 to 9999";
}

const char *parse_value(const Field *field, Type type, const ParseOptions *options, Arena *arena,
                        Value *value)
{
    switch (type.kind) {
    case VALUE_INTEGER:
    case VALUE_DECIMAL:
    case VALUE_REAL:
        return number_parse(*field, type, (char)(field->native ? 0 : options->decimal_mark), arena,
                            value);
    case VALUE_BOOLEAN:
        return parse_boolean(*field, value);
    case VALUE_DATE:
    case VALUE_TIMESTAMP:
        return parse_instant(*field, type.kind, options, value);
    default:
        return parse_text(*field, type, arena, value);
    }
}

bool parse_typed(const char *text, Type type, const ParseOptions *options, Arena *arena,
                 Value *value, GError **error)
{
    size_t length = strlen(text);
    if (text_valid_length(text, length) < length) {
        return FAIL(error, "a value is not UTF-8 text");
    }
    Field field = field_of(arena_copy(arena, text, length), length);
    field = options->keeps_spaces ? field : field_trim(field);
    *value = VALUE_NONE;
    const char *fault = field.length ? parse_value(&field, type, options, arena, value) : nullptr;
    return !fault || FAIL(error, "\"%s\" %s", text, fault);
}

bool parse_time(const char *text, GTimeZone *zone, Instant *time, GError **error)
{
    g_auto(Arena) arena = {};
    Value value;
    if (!parse_typed(text, TYPE_OF(VALUE_TIMESTAMP), &(ParseOptions){.zone = zone}, &arena, &value,
                     nullptr) ||
        value.kind == VALUE_NULL) {
        return FAIL_AS(error, ERROR_USAGE,
                       "\"%s\" is not a time; write 2024-01-31 or 2024-01-31T09:30:00", text);
    }
    *time = value.integer;
    return true;
}

Instant parse_file_time(const char *path, GTimeZone *zone)
{
    g_autofree char *name = g_path_get_basename(path);
    ClockTime time;
    return clock_text_find(name, &time) ? clock_time_in_utc(time, zone, 0) : INSTANT_NONE;
}
