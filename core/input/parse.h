/* Reading text as a value of a type. Nothing is guessed, rounded or cut. */
#pragma once

#include "core/input/input.h"
#include "db/value.h"

typedef struct {
    GTimeZone *zone;   /* of times that name none; nullptr is UTC */
    Instant high_date; /* never converted between zones */
    char decimal_mark;
    DateOrder date_order;
    const char *format; /* a strptime pattern, or nullptr */
    bool keeps_spaces;
} ParseOptions;

/* `field` is trimmed and not empty. The value's bytes are the field's or lie in `arena`. Returns
 * nullptr, or why it doesn't fit, in words that follow the value: `is not a whole number`. */
const char *parse_value(const Field *field, Type type, const ParseOptions *options, Arena *arena,
                        Value *value);

/* A value as an operator types it, as for a key on the command line. Empty text is NULL. */
bool parse_typed(const char *text, Type type, const ParseOptions *options, Arena *arena,
                 Value *value, GError **error);
/* A time as an operator types it, in UTC. */
bool parse_time(const char *text, GTimeZone *zone, Instant *time, GError **error);
/* The time in a file's name, in UTC; INSTANT_NONE if it has none. */
Instant parse_file_time(const char *path, GTimeZone *zone);
