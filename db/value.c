#include "db/value.h"

#include "db/room.h"

static void append_real(GString *out, double real)
{
    static const char *const formats[] = {"%.15g", "%.16g", "%.17g"};
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (g_ascii_strtod(g_ascii_formatd(text, sizeof text, formats[i], real), nullptr) == real) {
            break;
        }
    }
    g_string_append(out, text);
}

static void append_integer(GString *out, int64_t integer)
{
    char text[20];
    char *start = text + sizeof text;
    uint64_t rest = integer < 0 ? 0 - (uint64_t)integer : (uint64_t)integer;
    do {
        *--start = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (integer < 0) {
        *--start = '-';
    }
    g_string_append_len(out, start, text + sizeof text - start);
}

static void append_decimal(GString *out, const Value *value, uint32_t scale)
{
    const char *point = memchr(value->text, '.', value->length);
    size_t digits = point ? (size_t)(value->text + value->length - point - 1) : 0;
    g_string_append_len(out, value->text, value->length);
    if (!point && scale > 0) {
        g_string_append_c(out, '.');
    }
    for (; digits < scale; digits++) {
        g_string_append_c(out, '0');
    }
}

static void append_time(GString *out, const Value *time)
{
    char *text = room_in(out, INSTANT_TEXT_SIZE);
    room_close(out, text + (time->kind == VALUE_DATE ? instant_format_date(time->integer, text)
                                                     : instant_format(time->integer, text)));
}

void value_append(GString *out, const Value *value, uint32_t scale)
{
    switch (value->kind) {
    case VALUE_NULL:
        break;
    case VALUE_INTEGER:
        append_integer(out, value->integer);
        break;
    case VALUE_BOOLEAN:
        g_string_append(out, value->integer ? "true" : "false");
        break;
    case VALUE_DATE:
    case VALUE_TIMESTAMP:
        append_time(out, value);
        break;
    case VALUE_REAL:
        append_real(out, value->real);
        break;
    case VALUE_DECIMAL:
        append_decimal(out, value, scale);
        break;
    case VALUE_TEXT:
    case VALUE_BLOB:
        g_string_append_len(out, value->text, value->length);
        break;
    }
}

char *value_to_text(const Value *value)
{
    if (value->kind == VALUE_NULL) {
        return nullptr;
    }
    GString *text = g_string_new(nullptr);
    value_append(text, value, 0);
    return g_string_free(text, FALSE);
}

Value value_decimal_trimmed(const char *text, size_t length)
{
    if (memchr(text, '.', length)) {
        while (text[length - 1] == '0') {
            length--;
        }
        length -= text[length - 1] == '.';
    }
    bool negative_zero = length == 2 && text[0] == '-' && text[1] == '0';
    return value_bytes(VALUE_DECIMAL, text + negative_zero, length - negative_zero);
}

char *type_to_text(Type type)
{
    static const char *const names[] = {
        [VALUE_NULL] = "null", [VALUE_INTEGER] = "integer",     [VALUE_BOOLEAN] = "boolean",
        [VALUE_DATE] = "date", [VALUE_TIMESTAMP] = "timestamp", [VALUE_REAL] = "real",
        [VALUE_TEXT] = "text", [VALUE_DECIMAL] = "decimal",     [VALUE_BLOB] = "blob",
    };
    if (type.kind == VALUE_DECIMAL) {
        return g_strdup_printf("decimal(%u,%u)", type.size, type.scale);
    }
    return type.size ? g_strdup_printf("text(%u)", type.size) : g_strdup(names[type.kind]);
}
