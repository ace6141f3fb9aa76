/* A calendar's columns, without its surrogate key and its other system columns. */
#pragma once

#include "db/db.h"

#define CALENDAR_SURROGATE "day_id"

constexpr int CALENDAR_DATE = 0;
constexpr int CALENDAR_HOLIDAY = 9;
constexpr int CALENDAR_WIDTH = 55;

extern const DbColumn calendar_columns[CALENDAR_WIDTH];
