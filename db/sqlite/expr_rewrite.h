/* Edits to an expression's text that make SQLite treat fields as db/expr.h promises. */
#pragma once

/* The functions that the result calls: a value that equals nothing, and a field as a number. */
#define EXPR_NO_MATCH "sk_no_match"
#define EXPR_NUMBER "sk_number"

/* `sql` is UTF-8. `fields` ends in nullptr, or is nullptr where the expression reads none. */
char *expr_rewrite(const char *sql, const char *const *fields);
