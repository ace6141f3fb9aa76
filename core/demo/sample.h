/* The demo's input: what a tea and coffee wholesaler's systems sent over three years. */
#pragma once

#include "db/error.h"
#include "db/instant.h"

typedef struct {
    const char *entity;
    char *path;
} SampleFile;

/* Writes the files into `folder`, and lists the SampleFiles in the order in which they arrived. The
 * same `today` gives the same bytes. */
GArray *sample_write(const char *folder, Instant today, GError **error);
