#include "core/input/text.h"

#include "core/model/names.h"

constexpr int EXCERPT_CHARACTERS = 60;
/* GLib composes in quadratic time, so long text goes to it in pieces. */
constexpr int SHORTEST_PIECE = 256;
constexpr int LONGEST_PIECE = 1024;

static bool is_white_space(gunichar character)
{
    return g_unichar_isspace(character) || character == '\v' || character == 0x85;
}

Field field_trim_unicode(Field field)
{
    const char *start = field.text;
    const char *end = start + field.length;
    while (start < end && is_white_space(g_utf8_get_char(start))) {
        start = g_utf8_next_char(start);
    }
    while (start < end && is_white_space(g_utf8_get_char(g_utf8_prev_char(end)))) {
        end = g_utf8_prev_char(end);
    }
    field.text = start;
    field.length = (uint32_t)(end - start);
    return field;
}

/* Common characters of which any sequence is already composed. */
static bool is_settled(gunichar character)
{
    static const gunichar ranges[][2] = {{0x0000, 0x02FF}, {0x0388, 0x0482}, {0x1E00, 0x1EFF},
                                         {0x2010, 0x20BF}, {0x3041, 0x3096}, {0x30A0, 0x30FF},
                                         {0x4E00, 0x9FFF}, {0xAC00, 0xD7A3}};
    for (size_t i = 0; i < G_N_ELEMENTS(ranges); i++) {
        if (character <= ranges[i][1]) {
            return character >= ranges[i][0];
        }
    }
    return false;
}

static bool is_composed(Field field)
{
    for (const char *at = field.text; at < field.text + field.length; at = g_utf8_next_char(at)) {
        if ((uint8_t)*at >= 0xCC && !is_settled(g_utf8_get_char(at))) {
            return false;
        }
    }
    return true;
}

static bool may_join_previous(gunichar character)
{
    return g_unichar_ismark(character) || (character >= 0x1160 && character <= 0x11FF);
}

static const char *piece_end(const char *start, const char *end)
{
    const char *at = start;
    while (at < end && at - start < LONGEST_PIECE &&
           (at - start < SHORTEST_PIECE || may_join_previous(g_utf8_get_char(at)))) {
        at = g_utf8_next_char(at);
    }
    return at;
}

Field field_compose(Field field, Arena *arena)
{
    if (text_is_ascii(field.text, field.length) || is_composed(field)) {
        return field;
    }
    g_autoptr(GString) composed = g_string_sized_new(field.length);
    for (const char *start = field.text, *end = start + field.length; start < end;) {
        const char *next = piece_end(start, end);
        g_autofree char *piece = g_utf8_normalize(start, next - start, G_NORMALIZE_NFC);
        g_string_append(composed, piece);
        start = next;
    }
    field.text = arena_copy(arena, composed->str, composed->len);
    field.length = (uint32_t)composed->len;
    return field;
}

/* Whether 32 bytes are all ASCII and none is NUL. */
static inline bool is_plain_stretch(const char *bytes)
{
    uint64_t seen = 0;
    for (size_t i = 0; i < 32; i += sizeof seen) {
        uint64_t word = text_word(bytes + i);
        seen |= word | (word - EVERY_BYTE(1));
    }
    return !(seen & EVERY_BYTE(0x80));
}

size_t text_valid_length(const char *bytes, size_t length)
{
    size_t done = 0;
    while (done < length) {
        while (length - done >= 32 && is_plain_stretch(bytes + done)) {
            done += 32;
        }
        while (done < length && (signed char)bytes[done] > 0) {
            done++;
        }
        const char *end;
        if (done < length) {
            g_utf8_validate_len(bytes + done, MIN(length - done, 16), &end);
            if (end == bytes + done) {
                break;
            }
            done = (size_t)(end - bytes);
        }
    }
    return done;
}

bool text_check_utf8(const char *bytes, size_t length, const char *label, int64_t line,
                     GError **error)
{
    size_t valid = text_valid_length(bytes, length);
    return valid == length ||
           FAIL(error,
                "%s, line %" G_GINT64_FORMAT ": byte 0x%02X is not UTF-8 text; save the file as "
                "UTF-8, or name its encoding under input, such as `encoding: %s`",
                label, line + text_count_lines(bytes, valid), (uint8_t)bytes[valid],
                memchr(bytes, 0, length) ? "utf-16" : "windows-1252");
}

int64_t text_count_lines(const char *bytes, size_t length)
{
    constexpr int LANES = 16;
    constexpr int MOST_IN_A_LANE = 255;
    int64_t lines = 0;
    size_t at = 0;
    /* Loops of a fixed length, which compilers turn into vector instructions. */
    while (length - at > LANES) {
        uint8_t counts[LANES] = {};
        for (int round = 0; round < MOST_IN_A_LANE && length - at > LANES; round++, at += LANES) {
            const char *part = bytes + at;
            for (size_t i = 0; i < LANES; i++) {
                counts[i] +=
                    (uint8_t)((part[i] == '\n') | ((part[i] == '\r') & (part[i + 1] != '\n')));
            }
        }
        for (size_t i = 0; i < LANES; i++) {
            lines += counts[i];
        }
    }
    for (; at < length; at++) {
        lines +=
            bytes[at] == '\n' || (bytes[at] == '\r' && (at + 1 == length || bytes[at + 1] != '\n'));
    }
    return lines;
}

void text_append_excerpt(GString *out, Field field)
{
    const char *end = field.text + field.length;
    const char *cut = field.text;
    for (int i = 0; i < EXCERPT_CHARACTERS && cut < end; i++) {
        cut = g_utf8_next_char(cut);
    }
    g_string_append_c(out, '"');
    g_string_append_len(out, field.text, cut - field.text);
    g_string_append(out, cut < end ? "…\"" : "\"");
}

static bool is_accent(gunichar character)
{
    bool is_variation_selector = character >= 0xFE00 && character <= 0xFE0F;
    return g_unichar_ismark(character) && !is_variation_selector;
}

char *field_name_normal(const char *name)
{
    g_autofree char *valid = g_utf8_make_valid(name, -1);
    g_autofree char *folded = name_fold(valid);
    GString *normal = g_string_new(nullptr);
    bool in_word = false;
    for (const char *at = folded; *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        bool was_in_word = in_word;
        in_word = g_unichar_isalnum(character) || (was_in_word && is_accent(character));
        if (in_word && !was_in_word && normal->len > 0) {
            g_string_append_c(normal, '_');
        }
        if (in_word) {
            g_string_append_unichar(normal, character);
        }
    }
    return g_string_free(normal, FALSE);
}

char *field_spelled_name(Field field)
{
    field = field_trim(field);
    char *name = g_strndup(field.text, field.length <= LONGEST_FIELD_NAME ? field.length : 0);
    g_autofree char *normal = field_name_normal(name);
    if (!*normal) {
        *name = '\0';
    }
    return name;
}
