#include "db/sql.h"

#include <inttypes.h>

static void append_quoted(GString *sql, const char *text, char quote)
{
    g_string_append_c(sql, quote);
    for (; *text; text++) {
        if (*text == quote) {
            g_string_append_c(sql, quote);
        }
        g_string_append_c(sql, *text);
    }
    g_string_append_c(sql, quote);
}

static void append_list(GString *sql, const char *format, va_list arguments)
{
    for (; *format; format++) {
        if (*format != '%') {
            g_string_append_c(sql, *format);
            continue;
        }
        switch (*++format) {
        case 'N':
        case 'Q':
            append_quoted(sql, va_arg(arguments, const char *), *format == 'N' ? '"' : '\'');
            break;
        case 's':
            g_string_append(sql, va_arg(arguments, const char *));
            break;
        case 'd':
            g_string_append_printf(sql, "%" PRId64, va_arg(arguments, int64_t));
            break;
        default:
            g_assert(*format == '%');
            g_string_append_c(sql, '%');
        }
    }
}

char *sql_format(const char *format, ...)
{
    GString *sql = g_string_new(nullptr);
    va_list arguments;
    va_start(arguments, format);
    append_list(sql, format, arguments);
    va_end(arguments);
    return g_string_free(sql, FALSE);
}

void sql_append(GString *sql, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    append_list(sql, format, arguments);
    va_end(arguments);
}

void sql_append_columns(GString *sql, const DbTable *table, const char *alias)
{
    for (size_t i = 0; i < table->width; i++) {
        sql_append(sql, "%s%s%s%N", i ? ", " : "", alias ? alias : "", alias ? "." : "",
                   table->columns[i].name);
    }
}

bool sql_run(Db *db, GError **error, const char *format, ...)
{
    g_autoptr(GString) sql = g_string_new(nullptr);
    va_list arguments;
    va_start(arguments, format);
    append_list(sql, format, arguments);
    va_end(arguments);
    return db_run(db, sql->str, DB_NO_ARGS, error);
}
