/* A day's row, which follows from its date and the settings alone. */
#pragma once

#include "core/calendar/columns.h"
#include "core/model/model.h"

/* 20240212 for 2024-02-12. */
int64_t calendar_day_id(Instant day);

/* Fills the CALENDAR_WIDTH `values`, with no holiday. Text that isn't constant lies in `arena`. */
void calendar_day(const CalendarSettings *settings, Instant day, Arena *arena, Value *values);
