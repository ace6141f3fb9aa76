/* An expression is run as `SELECT (expression) FROM (SELECT ?1 AS name, …)` on a connection of its
 * own. A field is text with a collation that orders two numbers as numbers. Numeric affinity
 * wouldn't do: under it `day >= '2024'` holds for every date, as text sorts after all numbers. */
#include "db/expr.h"

#include "db/sqlite/expr_rewrite.h"

#include <math.h>
#include <sqlite3.h>

constexpr int LONGEST_RESULT = 32 << 20;
constexpr int LONGEST_NUMBER = 63;
constexpr int EXACT_DIGITS = 15;

struct Expr {
    sqlite3 *connection;
    sqlite3_stmt *statement;
    int count;
    const Value *values, *numbers; /* of the current call; `numbers` may be nullptr */
};

/* Copies the text, terminated, if it is a number. */
static bool copy_number(const char *text, int length, char number[static LONGEST_NUMBER + 1],
                        double *real)
{
    if (length == 0 || length > LONGEST_NUMBER || !strchr("+-.0123456789", text[0])) {
        return false;
    }
    memcpy(number, text, (size_t)length);
    number[length] = '\0';
    char *end;
    *real = g_ascii_strtod(number, &end);
    return !*end && strspn(number, "+-.0123456789eE") == (size_t)length && isfinite(*real);
}

/* For numbers that are equal as doubles, and so have the same sign and size: long ids. */
static int compare_digits(const char *a, const char *b)
{
    int sign = *a == '-' ? -1 : 1;
    a += strspn(a, "+-0.");
    b += strspn(b, "+-0.");
    if ((*a == '9' && *b == '1') || (*a == '1' && *b == '9')) {
        return sign * (*b - *a); /* 999… is below 1000… */
    }
    for (;;) {
        a += *a == '.';
        b += *b == '.';
        if (!g_ascii_isdigit(*a) && !g_ascii_isdigit(*b)) {
            return 0;
        }
        int digit_a = g_ascii_isdigit(*a) ? *a++ : '0';
        int digit_b = g_ascii_isdigit(*b) ? *b++ : '0';
        if (digit_a != digit_b) {
            return sign * (digit_a - digit_b);
        }
    }
}

/* The same, but a field that its input spells in another way counts as the number it stands for. */
static bool read_number(const Expr *expr, const char *text, int length,
                        char number[static LONGEST_NUMBER + 1], double *real)
{
    for (int i = 0; expr->numbers && i < expr->count; i++) {
        if (expr->numbers[i].kind != VALUE_NULL && expr->values[i].length == (uint32_t)length &&
            memcmp(expr->values[i].text, text, (size_t)length) == 0) {
            return copy_number(expr->numbers[i].text, (int)expr->numbers[i].length, number, real);
        }
    }
    return copy_number(text, length, number, real);
}

static int compare_fields(void *expr, int length_a, const void *a, int length_b, const void *b)
{
    char number_a[LONGEST_NUMBER + 1], number_b[LONGEST_NUMBER + 1];
    double real_a, real_b;
    if (read_number(expr, a, length_a, number_a, &real_a) &&
        read_number(expr, b, length_b, number_b, &real_b)) {
        return real_a == real_b ? compare_digits(number_a, number_b) : real_a < real_b ? -1 : 1;
    }
    int order = memcmp(a, b, (size_t)MIN(length_a, length_b));
    return order ? order : length_a - length_b;
}

static void give_no_match(sqlite3_context *context, [[maybe_unused]] int count,
                          [[maybe_unused]] sqlite3_value **arguments)
{
    sqlite3_result_blob(context, "\xFF", 1, SQLITE_STATIC);
}

/* SQLite's arithmetic would read `10,5` as 10, and `n/a` as 0. */
static void give_number(sqlite3_context *context, [[maybe_unused]] int count,
                        sqlite3_value **arguments)
{
    const char *text = (const char *)sqlite3_value_text(arguments[0]);
    char number[LONGEST_NUMBER + 1];
    double real;
    if (text && read_number(sqlite3_user_data(context), text, sqlite3_value_bytes(arguments[0]),
                            number, &real)) {
        sqlite3_result_text(context, number, -1, SQLITE_TRANSIENT);
    } else if (text) {
        g_autofree char *shown = g_utf8_substring(text, 0, MIN(g_utf8_strlen(text, -1), 60));
        g_autofree char *fault = g_strdup_printf(
            "\"%s\" is not a number%s", shown,
            strchr(text, ',') ? "; set decimal_mark to \".\" or \",\" under input" : "");
        sqlite3_result_error(context, fault, -1);
    }
}

static int authorize([[maybe_unused]] void *context, int action, [[maybe_unused]] const char *first,
                     [[maybe_unused]] const char *second, [[maybe_unused]] const char *database,
                     [[maybe_unused]] const char *trigger)
{
    return action == SQLITE_RECURSIVE || action == SQLITE_PRAGMA ? SQLITE_DENY : SQLITE_OK;
}

static Expr *expr_open(GError **error)
{
    g_autoptr(Expr) expr = g_new0(Expr, 1);
    if (sqlite3_open_v2(":memory:", &expr->connection, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        nullptr) != SQLITE_OK) {
        error_set(error, ERROR_FAILED, "cannot evaluate SQL: %s", sqlite3_errmsg(expr->connection));
        return nullptr;
    }
    sqlite3_db_config(expr->connection, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    sqlite3_db_config(expr->connection, SQLITE_DBCONFIG_ENABLE_LOAD_EXTENSION, 0, nullptr);
    sqlite3_db_config(expr->connection, SQLITE_DBCONFIG_ENABLE_FTS3_TOKENIZER, 0, nullptr);
    sqlite3_limit(expr->connection, SQLITE_LIMIT_LENGTH, LONGEST_RESULT);
    sqlite3_set_authorizer(expr->connection, authorize, nullptr);
    sqlite3_create_collation(expr->connection, "field", SQLITE_UTF8, expr, compare_fields);
    sqlite3_create_function(expr->connection, EXPR_NO_MATCH, 0, SQLITE_UTF8, nullptr, give_no_match,
                            nullptr, nullptr);
    sqlite3_create_function(expr->connection, EXPR_NUMBER, 1, SQLITE_UTF8, expr, give_number,
                            nullptr, nullptr);
    return g_steal_pointer(&expr);
}

void expr_free(Expr *expr)
{
    if (expr) {
        sqlite3_finalize(expr->statement);
        sqlite3_close(expr->connection);
        g_free(expr);
    }
}

static const char *cast_of(const ValueKind *kinds, size_t index)
{
    if (!kinds) {
        return "TEXT) COLLATE field";
    }
    ValueKind kind = kinds[index];
    return kind == VALUE_TEXT || kind == VALUE_DATE || kind == VALUE_TIMESTAMP ? "TEXT)"
                                                                               : "NUMERIC)";
}

static char *from_clause(const char *const *names, const ValueKind *kinds)
{
    sqlite3_str *from = sqlite3_str_new(nullptr);
    sqlite3_str_appendall(from, "FROM (SELECT 1 AS \"\"");
    for (size_t i = 0; names[i]; i++) {
        sqlite3_str_appendf(from, ", CAST(?%d AS %s AS \"%w\"", (int)i + 1, cast_of(kinds, i),
                            names[i]);
    }
    char *start = sqlite3_str_finish(from);
    char *clause = g_strconcat(start, ")", nullptr);
    sqlite3_free(start);
    return clause;
}

/* False also if text follows the statement. */
static bool expr_prepare(Expr *expr, const char *statement)
{
    const char *rest;
    sqlite3_finalize(g_steal_pointer(&expr->statement));
    return sqlite3_prepare_v2(expr->connection, statement, -1, &expr->statement, &rest) ==
               SQLITE_OK &&
           !*rest;
}

static bool fail_expression(const Expr *expr, const char *sql, GError **error)
{
    bool prepared = sqlite3_errcode(expr->connection) == SQLITE_OK;
    return FAIL(error, "`%s` is not a valid SQL expression: %s", sql,
                prepared ? "write one expression, without parameters"
                         : sqlite3_errmsg(expr->connection));
}

/* The name that the last statement lacked, or nullptr. Newer versions quote it and add a hint. */
static char *unknown_name(const Expr *expr)
{
    static const char prefix[] = "no such column: ";
    const char *message = sqlite3_errmsg(expr->connection);
    if (!g_str_has_prefix(message, prefix)) {
        return nullptr;
    }
    const char *name = message + strlen(prefix);
    const char *hint = name[0] == '"' ? g_strrstr(name + 1, "\" - should") : nullptr;
    return hint ? g_strndup(name + 1, (size_t)(hint - name - 1)) : g_strdup(name);
}

GStrv expr_names(const char *sql, GError **error)
{
    g_autoptr(Expr) expr = expr_open(error);
    if (!expr) {
        return nullptr;
    }
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (;;) {
        /* Only one expression, and no aggregate, fits both of these places. Beside a second table,
         * `oid` and `rowid` are names like any other. */
        g_autofree char *from = from_clause((const char *const *)names->pdata, nullptr);
        g_autofree char *bare =
            g_strdup_printf("SELECT 1 %s, (SELECT 1) WHERE CASE WHEN %s\nTHEN 1 END", from, sql);
        g_autofree char *enclosed = g_strdup_printf("SELECT 1 %s WHERE (%s\n)", from, sql);
        /* This one comes first, so that a message quotes nothing that the others add. */
        g_autofree char *last = g_strdup_printf("SELECT 1 %s, (SELECT 1) WHERE %s", from, sql);
        bool ok =
            expr_prepare(expr, last) && expr_prepare(expr, bare) && expr_prepare(expr, enclosed);
        if (ok && sqlite3_bind_parameter_count(expr->statement) == (int)names->len) {
            return (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
        }
        g_autofree char *name = unknown_name(expr);
        if (!name || g_strv_contains((const char *const *)names->pdata, name)) {
            fail_expression(expr, sql, error);
            return nullptr;
        }
        g_ptr_array_add(names, g_steal_pointer(&name));
    }
}

Expr *expr_new(const char *sql, const char *const *names, const ValueKind *kinds, GError **error)
{
    g_autoptr(Expr) expr = expr_open(error);
    if (!expr) {
        return nullptr;
    }
    expr->count = (int)g_strv_length((GStrv)names);
    g_autofree char *valid = g_utf8_make_valid(sql, -1);
    g_autofree char *confined = expr_rewrite(valid, kinds ? nullptr : names);
    g_autofree char *from = from_clause(names, kinds);
    g_autofree char *statement = g_strdup_printf("SELECT (%s\n) %s", confined, from);
    if (!expr_prepare(expr, statement)) {
        fail_expression(expr, sql, error);
        return nullptr;
    }
    return g_steal_pointer(&expr);
}

void expr_use_numbers(Expr *expr, const Value *numbers)
{
    expr->numbers = numbers;
}

static void bind_value(sqlite3_stmt *statement, int place, const Value *value)
{
    char text[MAX((int)INSTANT_TEXT_SIZE, LONGEST_NUMBER + 1)];
    double real;
    if (value->kind == VALUE_NULL) {
        sqlite3_bind_null(statement, place);
    } else if (value->kind == VALUE_INTEGER || value->kind == VALUE_BOOLEAN) {
        sqlite3_bind_int64(statement, place, value->integer);
    } else if (value->kind == VALUE_REAL) {
        sqlite3_bind_double(statement, place, value->real);
    } else if (value->kind == VALUE_DATE || value->kind == VALUE_TIMESTAMP) {
        (value->kind == VALUE_DATE ? instant_format_date : instant_format)(value->integer, text);
        sqlite3_bind_text(statement, place, text, -1, SQLITE_TRANSIENT);
    } else if (value->kind == VALUE_DECIMAL && value->length <= EXACT_DIGITS &&
               copy_number(value->text, (int)value->length, text, &real)) {
        sqlite3_bind_double(statement, place, real); /* so that 5.00 / 2 isn't 2 */
    } else {
        sqlite3_bind_text(statement, place, value->text, (int)value->length, SQLITE_STATIC);
    }
}

static const char *expr_run(Expr *expr, const Value *values)
{
    expr->values = values;
    sqlite3_reset(expr->statement);
    for (int i = 0; i < expr->count; i++) {
        bind_value(expr->statement, i + 1, &values[i]);
    }
    return sqlite3_step(expr->statement) == SQLITE_ROW ? nullptr : sqlite3_errmsg(expr->connection);
}

const char *expr_evaluate(Expr *expr, const Value *values, Value *result)
{
    const char *fault = expr_run(expr, values);
    if (fault) {
        return fault;
    }
    switch (sqlite3_column_type(expr->statement, 0)) {
    case SQLITE_NULL:
        *result = VALUE_NONE;
        return nullptr;
    case SQLITE_INTEGER:
        *result = value_integer(sqlite3_column_int64(expr->statement, 0));
        return nullptr;
    case SQLITE_FLOAT:
        *result = value_real(sqlite3_column_double(expr->statement, 0));
        return isfinite(result->real) ? nullptr : "the result is infinite";
    default: {
        const char *bytes = sqlite3_column_blob(expr->statement, 0);
        *result = value_bytes(VALUE_BLOB, bytes ? bytes : "",
                              (size_t)sqlite3_column_bytes(expr->statement, 0));
        return nullptr;
    }
    }
}

const char *expr_test(Expr *expr, const Value *values, Truth *truth)
{
    const char *fault = expr_run(expr, values);
    if (fault || sqlite3_column_type(expr->statement, 0) == SQLITE_NULL) {
        *truth = TRUTH_UNKNOWN;
    } else {
        *truth = sqlite3_column_double(expr->statement, 0) != 0 ? TRUTH_TRUE : TRUTH_FALSE;
    }
    return fault;
}
