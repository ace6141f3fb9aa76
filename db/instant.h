/* Points in time, the proleptic Gregorian calendar, and their stored spelling. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* Microseconds since 1970-01-01. A timestamp is in UTC; a date is its midnight, in no zone. */
typedef int64_t Instant;

#define INSTANT_NONE INT64_MIN /* no time; sorts before every time */
#define INSTANT_NEVER INT64_MAX
#define INSTANT_SECOND INT64_C(1'000'000)
#define INSTANT_MINUTE (60 * INSTANT_SECOND)
#define INSTANT_HOUR (60 * INSTANT_MINUTE)
#define INSTANT_DAY (24 * INSTANT_HOUR)

constexpr int INSTANT_TEXT_SIZE = 32;

typedef struct {
    int year, month, day;
} CivilDate;

int civil_days_in_month(int year, int month);
/* Whether the date exists and lies in the years 1 to 9999. */
bool civil_is_valid(CivilDate date);
Instant instant_of_date(CivilDate date);
CivilDate instant_date(Instant instant);
Instant instant_midnight(Instant instant);
/* 0 is Monday. */
int instant_weekday(Instant instant);
/* Keeps the time of day; a day that the month lacks becomes its last. */
Instant instant_add_months(Instant instant, int months);

/* `YYYY-MM-DD`. Returns the length; `text` is terminated. */
size_t instant_format_date(Instant instant, char text[static INSTANT_TEXT_SIZE]);
/* `YYYY-MM-DD HH:MM:SS`, with `.ffffff` where the fraction isn't zero. */
size_t instant_format(Instant instant, char text[static INSTANT_TEXT_SIZE]);
/* Reads those two spellings, with a fraction of 1 to 6 digits, and no others. */
bool instant_parse(const char *text, size_t length, Instant *instant);

Instant instant_now(void);
/* Replaces the clock behind instant_now; nullptr restores the system's. */
void instant_set_clock(Instant (*clock)(void));
