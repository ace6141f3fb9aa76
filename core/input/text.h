/* Checking, trimming and composing the text of fields. */
#pragma once

#include "core/input/input.h"

#include <string.h>

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

static inline uint64_t text_word(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return GUINT64_FROM_LE(word);
}

static inline bool text_is_visible_ascii(char byte)
{
    return (signed char)byte > ' ';
}

static inline bool text_is_ascii(const char *text, size_t length)
{
    uint64_t seen = 0;
    if (length < sizeof seen) {
        for (size_t i = 0; i < length; i++) {
            seen |= (uint8_t)text[i];
        }
    } else {
        for (size_t i = 0; i + sizeof seen < length; i += sizeof seen) {
            seen |= text_word(text + i);
        }
        seen |= text_word(text + length - sizeof seen);
    }
    return !(seen & EVERY_BYTE(0x80));
}

static inline Field field_of(const char *text, size_t length)
{
    return (Field){.text = text, .length = (uint32_t)length};
}

/* True for most fields that aren't empty and have no white space at either end, and for no other.
 */
static inline bool field_is_trimmed(const Field *field)
{
    return field->length > 0 && text_is_visible_ascii(field->text[0]) &&
           text_is_visible_ascii(field->text[field->length - 1]);
}

Field field_trim_unicode(Field field);

/* Without Unicode white space at either end. */
static inline Field field_trim(Field field)
{
    return field.length == 0 || field_is_trimmed(&field) ? field : field_trim_unicode(field);
}

static inline bool field_is_blank(Field field)
{
    return field_trim(field).length == 0;
}

/* Empty if it is one of `nulls`, which may be nullptr. */
static inline Field field_without_null(Field field, GStrv nulls)
{
    for (; nulls && *nulls && field.length > 0; nulls++) {
        if (strlen(*nulls) == field.length && memcmp(*nulls, field.text, field.length) == 0) {
            field.length = 0;
        }
    }
    return field;
}

/* Empty beyond the row's end. */
static inline Field row_field(const RawRow *row, size_t index)
{
    return index < row->count ? row->fields[index] : field_of("", 0);
}

/* In NFC: the same bytes, or a copy in `arena`. */
Field field_compose(Field field, Arena *arena);

/* The length of the longest start of `bytes` that is UTF-8 without NUL. */
size_t text_valid_length(const char *bytes, size_t length);

/* Fails unless all of it is, and names the line; `line` is that of the first byte. */
bool text_check_utf8(const char *bytes, size_t length, const char *label, int64_t line,
                     GError **error);
/* How many lines end in these bytes, at LF, CRLF or CR. */
int64_t text_count_lines(const char *bytes, size_t length);

constexpr int LONGEST_FIELD_NAME = 4096;

/* A name for the header: trimmed, and empty if it has no letter or digit to be matched by. */
char *field_spelled_name(Field field);

/* Appends the text in quotes for a message, shortened if it is long. */
void text_append_excerpt(GString *out, Field field);
