/* Names and types, as a model spells them. */
#pragma once

#include "db/error.h"
#include "db/value.h"

/* A name is letters, digits and `_`, in any script. */
bool name_check(const char *name, GError **error);
/* The stored spelling: composed, and in lower case. */
char *name_fold(const char *name);
/* What to say about a name that isn't among `known` (of strings): `did you mean 'x'?`, or a list.
 */
char *name_advice(const char *name, const GPtrArray *known);

bool type_parse(const char *text, Type *type, GError **error);
bool type_equal(Type a, Type b);
/* Whether every value of `narrow` is a value of `wide`, a date being its midnight. */
bool type_holds(Type wide, Type narrow);
