/* A calendar's columns, without its surrogate key and its other system columns. */
#pragma once

#include "db/db.h"

#define CALENDAR_SURROGATE "day_id"

enum { CALENDAR_DATE = 0, CALENDAR_HOLIDAY = 9, CALENDAR_WIDTH = 55 };

extern const DbColumn calendar_columns[CALENDAR_WIDTH];
