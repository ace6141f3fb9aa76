/* Finding the header among an input's first rows, and with it the separator. */
#pragma once

#include "core/input/format.h"

/* Sets the header, and moves the input's start behind it. For delimited text, `separators` has the
 * ones to choose from; else it is nullptr. */
bool header_find(Input *input, const GPtrArray *wanted, const char *separators, GError **error);

/* The names as a message lists them. */
char *header_list(const char *const *names);
