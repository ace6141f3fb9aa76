/* Reading dates and times as they are written, before any zone is applied. */
#pragma once

#include "core/input/input.h"
#include "db/instant.h"

typedef struct {
    Instant wall;
    bool has_offset;
    Instant offset; /* east of UTC */
} ClockTime;

/* These return nullptr, or why the text is no time, as parse_value does. */
const char *clock_text_read(Field field, DateOrder order, ClockTime *time);
const char *clock_text_read_as(Field field, const char *format, ClockTime *time);

/* The last date in a file's name, with the time that follows it. */
bool clock_text_find(const char *name, ClockTime *time);
