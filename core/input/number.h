/* Reading numbers exactly. */
#pragma once

#include "core/input/input.h"
#include "db/value.h"

/* Reads an integer, a decimal or a real, as parse_value does. `mark` is `.`, `,` or 0. A decimal
 * type of size 0 holds any number of up to 1,000 digits. */
const char *number_parse(Field field, Type type, char mark, Arena *arena, Value *value);

/* Orders two decimal values. */
int decimal_compare(const Value *a, const Value *b);
