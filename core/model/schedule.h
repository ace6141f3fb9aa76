/* Lengths of time and schedules, as a model spells them. */
#pragma once

#include "db/error.h"
#include "db/instant.h"

typedef enum { UNIT_MINUTES, UNIT_HOURS, UNIT_DAYS, UNIT_WEEKS, UNIT_MONTHS, UNIT_YEARS } TimeUnit;

typedef struct {
    int count;
    TimeUnit unit;
} Duration;

typedef enum {
    SCHEDULE_NONE,
    SCHEDULE_EVERY,
    SCHEDULE_DAILY,
    SCHEDULE_WEEKLY,
    SCHEDULE_MONTHLY,
    SCHEDULE_YEARLY,
} ScheduleKind;

typedef struct {
    ScheduleKind kind;
    Duration every;
    int month, day; /* weekly: `day` 0 is Monday */
    int minute_of_day;
} Schedule;

bool duration_parse(const char *text, Duration *duration, GError **error);
/* `from` plus `times` durations. Days and longer units follow the zone's wall clock. */
Instant duration_add(Duration duration, int64_t times, Instant from, GTimeZone *zone);

bool schedule_parse(const char *text, Schedule *schedule, GError **error);
/* The first scheduled time after `after`; INSTANT_NEVER without a schedule. */
Instant schedule_next(const Schedule *schedule, Instant after, GTimeZone *zone);
