/* The demo's input: what a tea and coffee wholesaler's systems sent over three years. */
#pragma once

#include "db/error.h"
#include "db/instant.h"

typedef struct {
    const char *entity;
    Instant day;
} SampleFile;

/* Writes the files into `folder`, and lists the SampleFiles in the order in which they arrived. The
 * same `today` gives the same bytes. */
GArray *sample_write(const char *folder, Instant today, GError **error);

constexpr int SAMPLE_VISIT_DAYS = 60;

/* Writes the web shop's database into `folder`. Its visits start that many days before `today`, and
 * go on for a week after it, so that an agent finds new ones as time passes. */
bool sample_write_visits(const char *folder, Instant today, GError **error);
