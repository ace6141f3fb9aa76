/* SQL expressions in SQLite's dialect, evaluated apart from any warehouse. */
#pragma once

#include "db/error.h"
#include "db/value.h"

typedef struct Expr Expr;

typedef enum { TRUTH_FALSE, TRUTH_TRUE, TRUTH_UNKNOWN } Truth;

/* The names that `sql` reads, as it spells them. Fails unless it is one expression. */
GStrv expr_names(const char *sql, GError **error);

/* For one thread. `names` are those of expr_names, and `kinds` has the kind of each. Without
 * `kinds` they are fields: text that compares as a number where both sides read as numbers. */
Expr *expr_new(const char *sql, const char *const *names, const ValueKind *kinds, GError **error);
void expr_free(Expr *expr);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Expr, expr_free)

/* For fields such as `1.200,5`. At each call `numbers` holds, for each name, the decimal that its
 * text compares as, or NULL. */
void expr_use_numbers(Expr *expr, const Value *numbers);

/* `values` has one value for each name. The result is NULL, an integer, a real, or bytes that hold
 * until the next call. These return nullptr, or why these values have no result. */
const char *expr_evaluate(Expr *expr, const Value *values, Value *result);
const char *expr_test(Expr *expr, const Value *values, Truth *truth);
