/* Moving between UTC and a zone's wall clock. A nullptr zone is UTC. */
#pragma once

#include "db/error.h"
#include "db/instant.h"

/* `*zone` is nullptr for UTC, which needs no conversion; else the caller unrefs it. */
bool zone_open(const char *name, GTimeZone **zone, GError **error);

/* A wall time that a clock change skips moves forward by the gap; a repeated one is the first. */
Instant zone_to_utc(GTimeZone *zone, Instant wall);
Instant zone_to_wall(GTimeZone *zone, Instant utc);
