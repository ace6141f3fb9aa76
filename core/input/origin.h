/* Inside a binding: where each value comes from. The binding finds this out once, and its
 * converters follow it for every row. */
#pragma once

#include "core/input/binding.h"
#include "core/input/parse.h"

typedef enum { ORIGIN_NONE, ORIGIN_FIELD, ORIGIN_SQL, ORIGIN_NOW, ORIGIN_LINE } OriginKind;

typedef struct {
    OriginKind kind;
    const char *name; /* of the column or the setting, for reasons */
    int field;        /* ORIGIN_FIELD, else -1 */
    size_t formula;   /* ORIGIN_SQL: an index of the binding's formulas */
    Type type;
    ParseOptions parse;
} Origin;

/* An SQL expression over the input's fields. */
typedef struct {
    const char *sql;
    GStrv names;
    int *fields; /* one for each name */
    size_t count;
} Formula;

struct Binding {
    BindingOptions options;
    size_t width;
    GTimeZone *own_zone;
    ParseOptions parse;
    Instant open_from; /* an `effective_end` from here on is open */
    GArray *formulas;  /* of Formula */
    Origin *columns;
    Origin filter, deleted_when, slice, time, end, sequence;
    bool *missing;
    GPtrArray *extra;
};
