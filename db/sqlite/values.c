/* How values and types are spelled in SQLite. */
#include "db/sqlite/sqlite.h"

#include <math.h>

static const double powers_of_ten[SQLITE_DECIMAL_DIGITS + 1] = {
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};

SqliteRow sqlite_row(const DbTable *shape)
{
    return (SqliteRow){shape, g_new0(SqliteCell, shape->width), g_new0(Value, shape->width)};
}

void sqlite_row_clear(SqliteRow *row)
{
    for (size_t i = 0; row->cells && i < row->shape->width; i++) {
        if (row->cells[i].wide) {
            g_string_free(row->cells[i].wide, TRUE);
        }
    }
    g_free(row->cells);
    g_free(row->values);
}

/* Both the digits and the power are exact doubles, so their quotient is the nearest one. */
static bool decimal_as_number(const Value *value, Value *number)
{
    int64_t digits = 0;
    size_t count = 0, scale = 0;
    for (uint32_t i = value->text[0] == '-'; i < value->length; i++) {
        if (value->text[i] == '.') {
            scale = value->length - i - 1;
            continue;
        }
        digits = digits * 10 + (value->text[i] - '0');
        count += digits > 0;
        if (count > SQLITE_DECIMAL_DIGITS || scale > SQLITE_DECIMAL_DIGITS) {
            return false;
        }
    }
    digits = value->text[0] == '-' ? -digits : digits;
    *number = scale ? value_real((double)digits / powers_of_ten[scale]) : value_integer(digits);
    return true;
}

static Value decimal_as_text(const Value *value, Type type, SqliteCell *cell)
{
    cell->wide = cell->wide ? g_string_truncate(cell->wide, 0) : g_string_new(nullptr);
    value_append(cell->wide, value, type.scale);
    return value_bytes(VALUE_TEXT, cell->wide->str, cell->wide->len);
}

static Value time_as_text(const Value *value, SqliteCell *cell)
{
    if (cell->formatted.kind != value->kind || cell->formatted.integer != value->integer) {
        cell->formatted = *value;
        cell->length =
            (uint32_t)(value->kind == VALUE_DATE ? instant_format_date(value->integer, cell->text)
                                                 : instant_format(value->integer, cell->text));
    }
    return value_bytes(VALUE_TEXT, cell->text, cell->length);
}

Value sqlite_stored_form(const Value *value, Type type, SqliteCell *cell)
{
    Value number;
    switch (value->kind) {
    case VALUE_BOOLEAN:
        return value_integer(value->integer);
    case VALUE_DATE:
    case VALUE_TIMESTAMP:
        return time_as_text(value, cell);
    case VALUE_DECIMAL:
        return type.size <= SQLITE_DECIMAL_DIGITS && decimal_as_number(value, &number)
                   ? number
                   : decimal_as_text(value, type, cell);
    default:
        return *value;
    }
}

void sqlite_bind(sqlite3_stmt *statement, int index, const Value *value, Type type,
                 SqliteCell *cell)
{
    Value stored = sqlite_stored_form(value, type, cell);
    switch (stored.kind) {
    case VALUE_INTEGER:
        sqlite3_bind_int64(statement, index, stored.integer);
        break;
    case VALUE_REAL:
        sqlite3_bind_double(statement, index, stored.real);
        break;
    case VALUE_TEXT:
        sqlite3_bind_text(statement, index, stored.text, (int)stored.length, SQLITE_STATIC);
        break;
    case VALUE_BLOB:
        sqlite3_bind_blob(statement, index, stored.text, (int)stored.length, SQLITE_STATIC);
        break;
    default:
        sqlite3_bind_null(statement, index);
    }
}

/* `digits` over ten to the `scale`. */
static Value decimal_of_digits(int64_t digits, uint32_t scale, SqliteCell *cell)
{
    char *end = cell->text + sizeof cell->text, *start = end;
    uint64_t rest = digits < 0 ? 0 - (uint64_t)digits : (uint64_t)digits;
    for (uint32_t place = 0; rest || place <= scale; place++, rest /= 10) {
        if (place == scale && scale) {
            *--start = '.';
        }
        *--start = (char)('0' + rest % 10);
    }
    if (digits < 0) {
        *--start = '-';
    }
    return value_decimal_trimmed(start, (size_t)(end - start));
}

static Value read_integer(int64_t integer, Type type, SqliteCell *cell)
{
    switch (type.kind) {
    case VALUE_DECIMAL:
        return decimal_of_digits(integer, 0, cell);
    case VALUE_REAL:
        return value_real((double)integer);
    case VALUE_BOOLEAN:
        return value_number(integer == 0 || integer == 1 ? VALUE_BOOLEAN : VALUE_INTEGER, integer);
    default:
        return value_integer(integer);
    }
}

static Value read_real(double real, Type type, SqliteCell *cell)
{
    if (type.kind == VALUE_DECIMAL && type.scale <= SQLITE_DECIMAL_DIGITS) {
        double digits = rint(real * powers_of_ten[type.scale]);
        if (fabs(digits) <= powers_of_ten[SQLITE_DECIMAL_DIGITS] &&
            digits / powers_of_ten[type.scale] == real) {
            return decimal_of_digits((int64_t)digits, type.scale, cell);
        }
    }
    return isfinite(real) ? value_real(real) : value_text(real < 0 ? "-Inf" : "Inf");
}

static bool is_plain_decimal(const char *text, size_t length)
{
    size_t sign = text[0] == '-', whole = strspn(text + sign, "0123456789");
    size_t end = sign + whole;
    if (text[end] == '.') {
        end += 1 + strspn(text + end + 1, "0123456789");
    }
    return whole > 0 && end == length;
}

static Value read_text(const char *text, size_t length, Type type, SqliteCell *cell)
{
    if (type.kind == VALUE_DATE || type.kind == VALUE_TIMESTAMP) {
        if (length && length == cell->length && memcmp(text, cell->text, length) == 0) {
            return cell->formatted;
        }
        Instant time = 0;
        if (instant_parse(text, length, &time) &&
            (type.kind == VALUE_TIMESTAMP || time == instant_midnight(time))) {
            memcpy(cell->text, text, length);
            cell->length = (uint32_t)length;
            return cell->formatted = value_number(type.kind, time);
        }
    } else if (type.kind == VALUE_DECIMAL && is_plain_decimal(text, length)) {
        return value_decimal_trimmed(text, length);
    }
    /* Text holds no NUL, so one that another program stored makes the value a blob. */
    return value_bytes(memchr(text, '\0', length) ? VALUE_BLOB : VALUE_TEXT, text, length);
}

void sqlite_read(SqliteRow *row, size_t column, sqlite3_value *stored)
{
    Type type = row->shape->columns[column].type;
    SqliteCell *cell = &row->cells[column];
    Value *value = &row->values[column];
    const char *bytes = nullptr;
    switch (sqlite3_value_type(stored)) {
    case SQLITE_INTEGER:
        *value = read_integer(sqlite3_value_int64(stored), type, cell);
        break;
    case SQLITE_FLOAT:
        *value = read_real(sqlite3_value_double(stored), type, cell);
        break;
    case SQLITE_TEXT:
        bytes = (const char *)sqlite3_value_text(stored);
        *value = read_text(bytes, (size_t)sqlite3_value_bytes(stored), type, cell);
        break;
    case SQLITE_BLOB:
        bytes = sqlite3_value_blob(stored);
        *value = value_bytes(VALUE_BLOB, bytes ? bytes : "", (size_t)sqlite3_value_bytes(stored));
        break;
    default:
        *value = VALUE_NONE;
    }
}

/* The word TEXT gives a column text affinity, so that a comparison with '2024' stays one of text.
 */
char *sqlite_type_name(Type type)
{
    static const char *const names[] = {
        [VALUE_INTEGER] = "INTEGER", [VALUE_BOOLEAN] = "BOOLEAN",
        [VALUE_DATE] = "DATE TEXT",  [VALUE_TIMESTAMP] = "TIMESTAMP TEXT",
        [VALUE_REAL] = "REAL",       [VALUE_TEXT] = "TEXT",
        [VALUE_BLOB] = "BLOB",
    };
    if (type.kind == VALUE_DECIMAL) {
        return g_strdup_printf("DECIMAL%s(%u,%u)", type.size > SQLITE_DECIMAL_DIGITS ? " TEXT" : "",
                               type.size, type.scale);
    }
    return g_strdup(names[type.kind]);
}

Type sqlite_declared_type(const char *declaration)
{
    static const struct {
        const char *word;
        ValueKind kind;
    } words[] = {
        {"TIMESTAMP", VALUE_TIMESTAMP}, {"DATETIME", VALUE_TIMESTAMP}, {"DATE", VALUE_DATE},
        {"BOOL", VALUE_BOOLEAN},        {"DECIMAL", VALUE_DECIMAL},    {"NUMERIC", VALUE_DECIMAL},
        {"INT", VALUE_INTEGER},         {"CHAR", VALUE_TEXT},          {"TEXT", VALUE_TEXT},
        {"CLOB", VALUE_TEXT},           {"REAL", VALUE_REAL},          {"FLOA", VALUE_REAL},
        {"DOUB", VALUE_REAL},
    };
    g_autofree char *upper = g_ascii_strup(declaration ? declaration : "", -1);
    Type type = {};
    for (size_t i = 0; i < G_N_ELEMENTS(words) && !type.kind; i++) {
        type.kind = strstr(upper, words[i].word) ? words[i].kind : VALUE_NULL;
    }
    char *sizes = strchr(upper, '(');
    if (sizes && (type.kind == VALUE_DECIMAL || type.kind == VALUE_TEXT)) {
        type.size = (uint32_t)g_ascii_strtoull(sizes + 1, &sizes, 10);
        sizes = strchr(sizes, ',');
        type.scale = sizes ? (uint32_t)g_ascii_strtoull(sizes + 1, nullptr, 10) : 0;
    }
    return type.kind == VALUE_DECIMAL && type.size == 0 ? TYPE_OF(VALUE_NULL) : type;
}
