/* Writing straight into a GString, where a call for each piece would cost too much. */
#pragma once

#include <glib.h>

/* The string's end, with room for `size` more bytes. */
static inline char *room_in(GString *text, size_t size)
{
    size_t length = text->len;
    if (text->allocated_len - length <= size) {
        g_string_truncate(g_string_set_size(text, length + size), length);
    }
    return text->str + length;
}

/* Makes what was written there, up to `end`, a part of the string. */
static inline void room_close(GString *text, char *end)
{
    *end = '\0';
    text->len = (size_t)(end - text->str);
}
