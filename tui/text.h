/* Text as a terminal may be given it: measured in cells, and unable to act on the terminal.
 *
 * Control characters, characters that reorder text and bytes that aren't UTF-8 are drawn as marks,
 * one cell each. In an ASCII locale, so is everything beyond ASCII. */
#pragma once

#include "core/model/model.h"

#define TEXT_UNCUT SIZE_MAX

/* Sets LC_CTYPE, which decides widths and marks: "" is the user's locale. Before any thread. */
void text_use_locale(const char *name);
bool text_is_ascii(void);

/* Appends the drawn text and returns its width. If it is wider than `cells`, it is cut, and its
 * last cell says so. */
size_t text_append(GString *out, const char *text, size_t length, size_t cells);
/* The width of the drawn text. */
size_t text_width(const char *text, size_t length);
/* The whole drawn text, as a new string. */
char *text_drawn(const char *text);
/* What stands for NULL. */
const char *text_null_mark(void);

/* Appends a value as people read it, not yet drawn: nothing for NULL, times in the warehouse's
 * zone, the high date as `open`, and decimals padded to their scale. Without a model, times stay as
 * they are, as a calendar's must. */
void text_append_value(GString *out, const Value *value, Type type, const Model *model);
/* Whether values of the type align right. */
bool text_is_number(Type type);
