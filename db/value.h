/* Column types and their values. A value never owns its bytes. */
#pragma once

#include "db/instant.h"

#include <glib.h>
#include <string.h>

typedef enum {
    VALUE_NULL,
    VALUE_INTEGER,
    VALUE_BOOLEAN,
    VALUE_DATE,
    VALUE_TIMESTAMP,
    VALUE_REAL,    /* finite, and never -0 */
    VALUE_TEXT,    /* UTF-8 without NUL */
    VALUE_DECIMAL, /* in its shortest plain spelling (`-0.5`, `1200`), so equal numbers are equal
                      bytes */
    VALUE_BLOB,
} ValueKind;

typedef struct {
    ValueKind kind;
    uint32_t size;  /* text: most characters, 0 for any number; decimal: precision */
    uint32_t scale; /* decimal */
} Type;

typedef struct {
    ValueKind kind;
    uint32_t length; /* of `text` */
    union {
        int64_t integer; /* integer, boolean, date, timestamp */
        double real;
        const char *text; /* text, decimal, blob; not always terminated */
    };
} Value;

/* -1, 0 or 1, for qsort. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

#define TYPE_OF(value_kind) ((Type){.kind = (value_kind)})
#define VALUE_NONE ((Value){.kind = VALUE_NULL})

static inline Value value_number(ValueKind kind, int64_t integer)
{
    return (Value){.kind = kind, .integer = integer};
}

static inline Value value_bytes(ValueKind kind, const char *text, size_t length)
{
    return (Value){.kind = kind, .length = (uint32_t)length, .text = text};
}

static inline Value value_integer(int64_t integer)
{
    return value_number(VALUE_INTEGER, integer);
}

static inline Value value_real(double real)
{
    return (Value){.kind = VALUE_REAL, .real = real == 0 ? 0 : real};
}

/* INSTANT_NONE gives NULL. */
static inline Value value_timestamp(Instant instant)
{
    return instant == INSTANT_NONE ? VALUE_NONE : value_number(VALUE_TIMESTAMP, instant);
}

/* nullptr gives NULL. */
static inline Value value_text(const char *text)
{
    return text ? value_bytes(VALUE_TEXT, text, strlen(text)) : VALUE_NONE;
}

/* NULL gives INSTANT_NONE. */
static inline Instant value_instant(const Value *value)
{
    return value->kind == VALUE_NULL ? INSTANT_NONE : value->integer;
}

static inline bool value_has_bytes(const Value *value)
{
    return value->kind >= VALUE_TEXT;
}

/* NULL equals NULL. */
static inline bool value_equal(const Value *a, const Value *b)
{
    if (a->kind != b->kind) {
        return false;
    }
    if (value_has_bytes(a)) {
        return a->length == b->length && memcmp(a->text, b->text, a->length) == 0;
    }
    return a->kind == VALUE_NULL || a->integer == b->integer;
}

/* Appends the value as text that reads back as the same value: nothing for NULL, `true` or `false`,
 * timestamps in UTC, and decimals with at least `scale` digits after the point. */
void value_append(GString *out, const Value *value, uint32_t scale);
/* The same as a new string, with no padding; nullptr for NULL. */
char *value_to_text(const Value *value);

/* The decimal that plain digits spell (`-12.500`), as a part of the same bytes. */
Value value_decimal_trimmed(const char *text, size_t length);

/* The type as a model spells it: `text(60)`, `decimal(12,2)`. */
char *type_to_text(Type type);
