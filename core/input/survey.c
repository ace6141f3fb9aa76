#include "core/input/survey.h"

#include "core/input/text.h"

#include <xxhash.h>

/* SQLite keeps a decimal of up to 15 digits as a number. */
constexpr int ROOMY_DIGITS = 15;
constexpr int SPARE_DIGITS = 2;
constexpr int MOST_DIGITS = 38;
constexpr int REAL_DIGITS = 17;
constexpr int MOST_HASHES = 4 << 20;

/* What all of a field's values so far have in common. */
typedef struct {
    bool seen;
    bool not_declared, not_number, not_integer, not_boolean, not_time;
    bool has_point, has_exponent, has_clock;
    bool truths[2];
    uint32_t whole_digits, fraction_digits, significant_digits;
} Evidence;

typedef struct {
    InputCursor *cursor;
    const InputSettings *settings;
    size_t width;
    ParseOptions parse;
    Arena arena;
    RawRow row;
    GError *fault;
} Scan;

static Scan scan_start(Input *input, const InputSettings *settings)
{
    input_rewind(input);
    return (Scan){
        .cursor = input_cursor_new(input),
        .settings = settings,
        .width = input_width(input),
        .parse = {.decimal_mark = settings->decimal_mark, .date_order = settings->date_order}};
}

/* Passes over the rows that a load would reject for their number of fields. */
static bool scan_next(Scan *scan)
{
    arena_reset(&scan->arena);
    while (input_cursor_next(scan->cursor, &scan->row, &scan->fault)) {
        if (scan->row.count == scan->width ||
            (scan->row.count < scan->width && scan->settings->short_rows == SHORT_ROWS_PAD)) {
            return true;
        }
    }
    return false;
}

static Field scan_field(const Scan *scan, size_t index)
{
    return field_without_null(field_trim(row_field(&scan->row, index)), scan->settings->nulls);
}

static bool scan_fits(Scan *scan, Field field, Type type, Value *value)
{
    return !parse_value(&field, type, &scan->parse, &scan->arena, value);
}

static bool scan_finish(Scan *scan, GError **error)
{
    input_cursor_free(scan->cursor);
    arena_clear(&scan->arena);
    if (scan->fault) {
        g_propagate_error(error, scan->fault);
    }
    return !scan->fault;
}

static bool field_has(Field field, char character)
{
    return memchr(field.text, character, field.length) != nullptr;
}

/* `007`, `+4712345678` and `12E3` are more likely codes, which would lose their spelling. */
static bool looks_like_code(Field field, bool has_exponent)
{
    size_t start = field.text[0] == '-';
    return field.text[0] == '+' ||
           (start + 1 < field.length && field.text[start] == '0' &&
            g_ascii_isdigit(field.text[start + 1])) ||
           (has_exponent && !field.native && !field_has(field, '.') && !field_has(field, ',') &&
            !field_has(field, '-') && !field_has(field, '+'));
}

static void weigh_number(Scan *scan, Field field, Evidence *evidence)
{
    Value value;
    bool has_exponent = field_has(field, 'e') || field_has(field, 'E');
    if (looks_like_code(field, has_exponent) ||
        !scan_fits(scan, field, TYPE_OF(VALUE_DECIMAL), &value)) {
        evidence->not_number = true;
        return;
    }
    const char *start = value.text + (value.text[0] == '-');
    const char *end = value.text + value.length;
    const char *point = memchr(start, '.', (size_t)(end - start));
    uint32_t whole = (uint32_t)((point ? point : end) - start);
    uint32_t fraction = point ? (uint32_t)(end - point - 1) : 0;
    for (; start < end && (*start == '0' || *start == '.'); start++) {
    }
    for (; start < end && end[-1] == '0'; end--) {
    }
    /* `1.50` asks for two places, although one would hold it. */
    char mark = (char)(scan->parse.decimal_mark == ',' && !field.native ? ',' : '.');
    const char *written = has_exponent ? nullptr : memchr(field.text, mark, field.length);
    fraction = written ? (uint32_t)(field.text + field.length - written - 1) : fraction;

    evidence->has_point |= fraction > 0;
    evidence->has_exponent |= has_exponent;
    evidence->not_integer |= !scan_fits(scan, field, TYPE_OF(VALUE_INTEGER), &value);
    evidence->whole_digits = MAX(evidence->whole_digits, whole);
    evidence->fraction_digits = MAX(evidence->fraction_digits, fraction);
    evidence->significant_digits =
        MAX(evidence->significant_digits, (uint32_t)(end - start) - (point > start && point < end));
}

/* Eight digits alone and the like of `2024-123` are valid dates, but more likely numbers. */
static bool looks_like_date(Field field)
{
    size_t marks = 0;
    for (size_t i = 0; i < field.length; i++) {
        marks += !g_ascii_isdigit(field.text[i]);
    }
    return marks >= 2;
}

static void weigh(Scan *scan, Field field, const Type *declared, Evidence *evidence)
{
    Value value;
    evidence->seen = true;
    if (declared && !evidence->not_declared) {
        evidence->not_declared = !scan_fits(scan, field, *declared, &value);
    }
    if (!evidence->not_number) {
        weigh_number(scan, field, evidence);
    }
    if (!evidence->not_boolean) {
        evidence->not_boolean = !scan_fits(scan, field, TYPE_OF(VALUE_BOOLEAN), &value);
        evidence->truths[!evidence->not_boolean && value.integer] = true;
    }
    if (!evidence->not_time) {
        evidence->not_time =
            !looks_like_date(field) || !scan_fits(scan, field, TYPE_OF(VALUE_TIMESTAMP), &value);
        evidence->has_clock |=
            field_has(field, ':') || !scan_fits(scan, field, TYPE_OF(VALUE_DATE), &value);
    }
}

static Type number_type(const Evidence *evidence)
{
    uint32_t digits = evidence->whole_digits + evidence->fraction_digits;
    if (evidence->has_exponent && evidence->significant_digits <= REAL_DIGITS) {
        return TYPE_OF(VALUE_REAL);
    }
    if (!evidence->has_point) {
        return TYPE_OF(evidence->not_integer ? VALUE_TEXT : VALUE_INTEGER);
    }
    if (digits > MOST_DIGITS) {
        return TYPE_OF(VALUE_TEXT);
    }
    uint32_t size = digits <= ROOMY_DIGITS ? ROOMY_DIGITS : digits + SPARE_DIGITS;
    return (Type){VALUE_DECIMAL, size, evidence->fraction_digits};
}

static Type conclude(const Evidence *evidence)
{
    if (!evidence->seen) {
        return TYPE_OF(VALUE_TEXT);
    }
    if (!evidence->not_number) {
        return number_type(evidence);
    }
    /* A column of nothing but `F` or `NO` may as well hold codes. */
    if (!evidence->not_boolean && evidence->truths[0] && evidence->truths[1]) {
        return TYPE_OF(VALUE_BOOLEAN);
    }
    if (!evidence->not_time) {
        return TYPE_OF(evidence->has_clock ? VALUE_TIMESTAMP : VALUE_DATE);
    }
    return TYPE_OF(VALUE_TEXT);
}

static const Type *declared_type(const Type *declared, size_t index)
{
    return declared && declared[index].kind != VALUE_NULL && declared[index].kind != VALUE_BLOB
               ? &declared[index]
               : nullptr;
}

FieldSurvey *survey_fields(Input *input, const Type *declared, const InputSettings *settings,
                           GError **error)
{
    Scan scan = scan_start(input, settings);
    g_autofree FieldSurvey *surveys = g_new0(FieldSurvey, scan.width + 1);
    g_autofree Evidence *evidence = g_new0(Evidence, scan.width);
    while (scan_next(&scan)) {
        for (size_t i = 0; i < scan.width; i++) {
            Field field = scan_field(&scan, i);
            surveys[i].has_nulls |= field.length == 0;
            if (field.length > 0) {
                weigh(&scan, field, declared_type(declared, i), &evidence[i]);
            }
        }
    }
    for (size_t i = 0; i < scan.width; i++) {
        const Type *type = declared_type(declared, i);
        surveys[i].type = type && !evidence[i].not_declared ? *type : conclude(&evidence[i]);
    }
    return scan_finish(&scan, error) ? g_steal_pointer(&surveys) : nullptr;
}

/* Never 0. */
static uint64_t hash_row(Scan *scan, const FieldSurvey *surveys, const size_t *fields, size_t count)
{
    uint64_t hash = 0;
    for (size_t i = 0; i < count; i++) {
        Field field = scan_field(scan, fields[i]);
        Value value = VALUE_NONE;
        if (field.length > 0) {
            scan_fits(scan, field, surveys[fields[i]].type, &value);
        }
        hash = value_has_bytes(&value)
                   ? XXH3_64bits_withSeed(value.text, value.length, hash)
                   : XXH3_64bits_withSeed(&value.integer, sizeof value.integer, hash);
    }
    return hash ? hash : 1;
}

/* False if it is there already. */
static bool add_hash(uint64_t *slots, size_t size, uint64_t hash)
{
    size_t slot = hash % size;
    while (slots[slot] && slots[slot] != hash) {
        slot = (slot + 1) % size;
    }
    bool is_new = !slots[slot];
    slots[slot] = hash;
    return is_new;
}

/* Each pass over the input looks at one share of the hashes. A table that fills up starts the
 * search again with a larger one, or with more shares. */
bool survey_is_unique(Input *input, const FieldSurvey *surveys, const size_t *fields, size_t count,
                      const InputSettings *settings, bool *unique, GError **error)
{
    size_t rows = (size_t)input_estimated_rows(input) * 2 + 1024;
    *unique = true;
    for (size_t share = 0; *unique && share <= rows / MOST_HASHES;) {
        size_t room = MIN(rows, MOST_HASHES);
        size_t size = 2 * room;
        g_autofree uint64_t *slots = g_new0(uint64_t, size);
        Scan scan = scan_start(input, settings);
        while (*unique && room > 0 && scan_next(&scan)) {
            uint64_t hash = hash_row(&scan, surveys, fields, count);
            if ((hash >> 40) % (rows / MOST_HASHES + 1) == share) {
                *unique = add_hash(slots, size, hash);
                room--;
            }
        }
        if (!scan_finish(&scan, error)) {
            return false;
        }
        share = room > 0 ? share + 1 : 0;
        rows *= room > 0 ? 1 : 4;
    }
    return true;
}
