/* Delimited text. A row ends at LF, CRLF or CR. A quote opens a quoted field only at the field's
 * start, spaces aside; elsewhere it is a character like any other. */
#pragma once

#include "core/input/format.h"

extern const Format delimited_format;
