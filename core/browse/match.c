#include "core/browse/match.h"

#include <glib.h>
#include <string.h>

static char *fold(const char *text, size_t length)
{
    g_autofree char *valid = g_utf8_make_valid(text, (gssize)length);
    return g_utf8_casefold(valid, -1);
}

char *match_pattern(const char *typed)
{
    g_autofree char *folded = fold(typed, strlen(typed));
    return g_utf8_normalize(folded, -1, G_NORMALIZE_NFC);
}

bool match_found(const char *pattern, const char *text, size_t length)
{
    /* Filters scan millions of values, and ASCII needs no copy. */
    unsigned char bits = 0;
    for (size_t i = 0; i < length; i++) {
        bits |= (unsigned char)text[i];
    }
    if (bits >= 0x80) {
        g_autofree char *folded = fold(text, length);
        return strstr(folded, pattern) != nullptr;
    }
    size_t size = strlen(pattern);
    for (size_t i = 0; i + size <= length; i++) {
        if (size == 0 || ((text[i] | 0x20) == (pattern[0] | 0x20) &&
                          g_ascii_strncasecmp(text + i, pattern, size) == 0)) {
            return true;
        }
    }
    return false;
}
