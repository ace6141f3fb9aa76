#include "tui/cli/json.h"

#include "db/room.h"

static bool is_plain(char byte)
{
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

static void append_escaped(GString *out, const char *text, size_t length)
{
    for (const char *end = text + length; text < end;) {
        gunichar character = *text ? g_utf8_get_char_validated(text, end - text) : 0;
        if (!g_unichar_validate(character)) {
            g_string_append(out, "\\ufffd");
            text++;
            continue;
        }
        if (character == '"' || character == '\\' || character == '\n') {
            g_string_append_c(out, '\\');
            g_string_append_c(out, character == '\n' ? 'n' : *text);
        } else if (character < ' ' || (character > '~' && character < 0xA0)) {
            g_string_append_printf(out, "\\u%04x", character);
        } else {
            g_string_append_unichar(out, character);
        }
        text = g_utf8_next_char(text);
    }
}

void json_append_text(GString *out, const char *text, size_t length)
{
    char *next = room_in(out, length + 1);
    *next++ = '"';
    size_t plain = 0;
    while (plain < length && is_plain(text[plain])) {
        *next++ = text[plain++];
    }
    room_close(out, next);
    append_escaped(out, text + plain, length - plain);
    g_string_append_c(out, '"');
}

void json_append_value(GString *out, const Value *value, uint32_t scale)
{
    switch (value->kind) {
    case VALUE_NULL:
        g_string_append(out, "null");
        break;
    case VALUE_TEXT:
    case VALUE_BLOB:
        json_append_text(out, value->text, value->length);
        break;
    case VALUE_DATE:
    case VALUE_TIMESTAMP:
        g_string_append_c(out, '"');
        value_append(out, value, 0);
        g_string_append_c(out, '"');
        break;
    default:
        value_append(out, value, scale);
    }
}
