/* Finding typed text in a value, in any case. */
#pragma once

#include <stddef.h>

char *match_pattern(const char *typed);
/* `text` needn't be terminated. */
bool match_found(const char *pattern, const char *text, size_t length);
