#include "tui/text.h"

#include "core/zone.h"

#include <langinfo.h>
#include <locale.h>
#include <wchar.h>

constexpr int CONTROL_PICTURES = 0x2400;
constexpr int DELETE_PICTURE = 0x2421;
constexpr int REPLACEMENT = 0xFFFD;

/* One character of a text, and what is drawn for it. */
typedef struct {
    gunichar drawn;
    size_t length, cells;
} Glyph;

static bool is_ascii = true;

void text_use_locale(const char *name)
{
    is_ascii = !setlocale(LC_CTYPE, name) || strcmp(nl_langinfo(CODESET), "UTF-8") != 0;
}

bool text_is_ascii(void)
{
    return is_ascii;
}

static bool reorders_text(gunichar character)
{
    return character == 0x061C || character == 0x200E || character == 0x200F ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069);
}

static Glyph glyph_mark(gunichar mark, size_t length)
{
    return (Glyph){is_ascii ? '?' : mark, length, 1};
}

static Glyph glyph_at(const char *text, size_t length)
{
    unsigned char first = (unsigned char)*text;
    if (first < ' ') {
        return glyph_mark(CONTROL_PICTURES + first, 1);
    }
    if (first < 0x80) {
        return first == 0x7F ? glyph_mark(DELETE_PICTURE, 1) : (Glyph){first, 1, 1};
    }
    gunichar character = g_utf8_get_char_validated(text, (gssize)length);
    if (!g_unichar_validate(character)) {
        return glyph_mark(REPLACEMENT, 1);
    }
    size_t bytes = (size_t)g_utf8_skip[first];
    int cells = is_ascii || reorders_text(character) ? -1 : wcwidth((wchar_t)character);
    return cells < 0 ? glyph_mark(REPLACEMENT, bytes) : (Glyph){character, bytes, (size_t)cells};
}

static size_t plain_prefix(const char *text, size_t length)
{
    size_t count = 0;
    while (count < length && text[count] >= ' ' && text[count] <= '~') {
        count++;
    }
    return count;
}

size_t text_append(GString *out, const char *text, size_t length, size_t cells)
{
    if (length <= cells && plain_prefix(text, length) == length) {
        g_string_append_len(out, text, (gssize)length);
        return length;
    }
    if (cells == 0) {
        return 0;
    }
    size_t width = 0;
    size_t cut_length = out->len; /* the longest start that leaves a cell for the mark */
    size_t cut_width = 0;
    for (size_t at = 0; at < length;) {
        Glyph glyph = glyph_at(text + at, length - at);
        if (width + glyph.cells > cells) {
            g_string_truncate(out, cut_length);
            g_string_append(out, is_ascii ? "~" : "…");
            return cut_width + 1;
        }
        g_string_append_unichar(out, glyph.drawn);
        at += glyph.length;
        width += glyph.cells;
        if (width < cells) {
            cut_length = out->len;
            cut_width = width;
        }
    }
    return width;
}

size_t text_width(const char *text, size_t length)
{
    size_t width = plain_prefix(text, length);
    for (size_t at = width; at < length;) {
        Glyph glyph = glyph_at(text + at, length - at);
        at += glyph.length;
        width += glyph.cells;
    }
    return width;
}

char *text_drawn(const char *text)
{
    GString *drawn = g_string_new(nullptr);
    text_append(drawn, text, strlen(text), TEXT_UNCUT);
    return g_string_free(drawn, FALSE);
}

const char *text_null_mark(void)
{
    return is_ascii ? "-" : "∅";
}

void text_append_value(GString *out, const Value *value, Type type, const Model *model)
{
    if (value->kind != VALUE_TIMESTAMP || !model) {
        value_append(out, value, type.scale);
    } else if (value->integer == model->high_date) {
        g_string_append(out, "open");
    } else {
        Value wall = value_timestamp(zone_to_wall(model->zone, value->integer));
        value_append(out, &wall, 0);
    }
}

bool text_is_number(Type type)
{
    return type.kind == VALUE_INTEGER || type.kind == VALUE_DECIMAL || type.kind == VALUE_REAL;
}
