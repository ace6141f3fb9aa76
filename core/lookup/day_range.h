/* The days that a calendar has been filled with. */
#pragma once

#include "core/model/model.h"
#include "db/db.h"

typedef struct {
    int64_t first, last; /* day ids; 0 while it is empty */
} DayRange;

bool day_range_read(Db *db, const Entity *calendar, DayRange *range, GError **error);
/* The id of the local day of a date or a time; KEY_NOT_ARRIVED outside the range. */
int64_t day_range_find(DayRange range, const Value *value, const Model *model, Arena *arena);
