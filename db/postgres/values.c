/* PostgreSQL's types, and values as it spells them under the session's settings. */
#include "db/postgres/postgres.h"

#include <math.h>

/* A type's modifier counts a header of this size in. */
constexpr int MODIFIER_OFFSET = 4;

const PostgresType *postgres_type(ValueKind kind)
{
    static const PostgresType types[] = {
        [VALUE_NULL] = {"text", OID_TEXT},
        [VALUE_INTEGER] = {"bigint", OID_INT8},
        [VALUE_BOOLEAN] = {"boolean", OID_BOOL},
        [VALUE_DATE] = {"date", OID_DATE},
        [VALUE_TIMESTAMP] = {"timestamp", OID_TIMESTAMP},
        [VALUE_REAL] = {"double precision", OID_FLOAT8},
        [VALUE_TEXT] = {"text", OID_TEXT},
        [VALUE_DECIMAL] = {"numeric", OID_NUMERIC},
        [VALUE_BLOB] = {"bytea", OID_BYTEA},
    };
    return &types[kind];
}

/* Text has no length, because default rows hold `N/A` in any column. It sorts by its bytes, which
 * is fast, is the same on every server, and is the order in which a load writes it. */
char *postgres_type_name(Type type)
{
    if (type.kind == VALUE_DECIMAL && type.size) {
        return g_strdup_printf("numeric(%u,%u)", type.size, type.scale);
    }
    return g_strconcat(postgres_type(type.kind)->name,
                       type.kind == VALUE_TEXT ? " COLLATE \"C\"" : "", nullptr);
}

static ValueKind kind_of(Oid oid)
{
    switch (oid) {
    case OID_INT2:
    case OID_INT4:
    case OID_INT8:
        return VALUE_INTEGER;
    case OID_BOOL:
        return VALUE_BOOLEAN;
    case OID_DATE:
        return VALUE_DATE;
    case OID_TIMESTAMP:
    case OID_TIMESTAMPTZ:
        return VALUE_TIMESTAMP;
    case OID_FLOAT4:
    case OID_FLOAT8:
        return VALUE_REAL;
    case OID_NUMERIC:
        return VALUE_DECIMAL;
    case OID_BYTEA:
        return VALUE_BLOB;
    default:
        return VALUE_TEXT;
    }
}

Type postgres_declared_type(Oid oid, int modifier)
{
    Type type = TYPE_OF(kind_of(oid));
    uint32_t sizes = modifier > MODIFIER_OFFSET ? (uint32_t)modifier - MODIFIER_OFFSET : 0;
    if (oid == OID_VARCHAR || oid == OID_BPCHAR) {
        type.size = sizes;
    } else if (oid == OID_NUMERIC) {
        type = (Type){VALUE_DECIMAL, sizes >> 16, sizes & 0xffff};
        return type.size && type.scale <= type.size ? type : TYPE_OF(VALUE_NULL);
    }
    return type.kind == VALUE_BLOB ? TYPE_OF(VALUE_NULL) : type;
}

/* `held` is an integer, a real or a decimal. */
static Value read_number(const char *text, size_t length, ValueKind held, ValueKind wanted)
{
    if (!g_ascii_isdigit(text[text[0] == '-'])) {
        return value_bytes(VALUE_TEXT, text, length); /* NaN or Infinity */
    }
    if (held == VALUE_REAL || wanted == VALUE_REAL) {
        double real = g_ascii_strtod(text, nullptr);
        return isfinite(real) ? value_real(real) : value_bytes(VALUE_TEXT, text, length);
    }
    gint64 integer = 0;
    bool is_integer = wanted != VALUE_DECIMAL && (held == VALUE_INTEGER || wanted == VALUE_INTEGER);
    if (!is_integer ||
        !g_ascii_string_to_signed(text, 10, INT64_MIN, INT64_MAX, &integer, nullptr)) {
        return value_decimal_trimmed(text, length);
    }
    bool is_boolean = wanted == VALUE_BOOLEAN && (integer == 0 || integer == 1);
    return value_number(is_boolean ? VALUE_BOOLEAN : VALUE_INTEGER, integer);
}

/* Times beyond the years 1 to 9999 stay text. So does one with a zone, unless a time is wanted:
 * its `+00` tells a source's reader that it isn't local. */
static Value read_time(const char *text, size_t length, Oid oid, ValueKind wanted)
{
    bool is_wanted = wanted == VALUE_DATE || wanted == VALUE_TIMESTAMP;
    size_t offset = oid == OID_TIMESTAMPTZ && is_wanted ? strlen("+00") : 0;
    Instant time = 0;
    if (!instant_parse(text, length - offset, &time)) {
        return value_bytes(VALUE_TEXT, text, length);
    }
    if (wanted == VALUE_DATE && time != instant_midnight(time)) {
        return value_timestamp(time);
    }
    return value_number(is_wanted ? wanted : kind_of(oid), time);
}

static inline int hex_value(char digit)
{
    return (digit & 0xf) + 9 * (digit >> 6);
}

static Value read_blob(char *text, size_t length)
{
    const char *digits = text + strlen("\\x");
    size_t count = length / 2 - 1;
    for (size_t i = 0; i < count; i++, digits += 2) {
        text[i] = (char)(hex_value(digits[0]) * 16 + hex_value(digits[1]));
    }
    return value_bytes(VALUE_BLOB, text, count);
}

Value postgres_read(char *text, size_t length, Oid oid, ValueKind wanted)
{
    ValueKind held = kind_of(oid);
    switch (held) {
    case VALUE_BOOLEAN:
        return value_number(wanted == VALUE_INTEGER ? wanted : held, text[0] == 't');
    case VALUE_DATE:
    case VALUE_TIMESTAMP:
        return read_time(text, length, oid, wanted);
    case VALUE_BLOB:
        return read_blob(text, length);
    case VALUE_TEXT:
        return wanted == VALUE_DATE || wanted == VALUE_TIMESTAMP
                   ? read_time(text, length, oid, wanted)
                   : value_bytes(VALUE_TEXT, text, length);
    default:
        return read_number(text, length, held, wanted);
    }
}
