/* Writing JSON's scalars. */
#pragma once

#include "db/value.h"

void json_append_text(GString *out, const char *text, size_t length);
/* Numbers stay numbers, digit for digit; dates and times are text. */
void json_append_value(GString *out, const Value *value, uint32_t scale);
