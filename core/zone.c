#include "core/zone.h"

bool zone_open(const char *name, GTimeZone **zone, GError **error)
{
    *zone = nullptr;
    if (g_ascii_strcasecmp(name, "UTC") == 0) {
        return true;
    }
    *zone = g_time_zone_new_identifier(name);
    return *zone || FAIL(error, "unknown time zone '%s': use a name such as Europe/Berlin", name);
}

static Instant offset_at(GTimeZone *zone, Instant utc)
{
    int64_t seconds = utc / INSTANT_SECOND - (utc % INSTANT_SECOND < 0);
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, seconds);
    return g_time_zone_get_offset(zone, interval) * INSTANT_SECOND;
}

Instant zone_to_utc(GTimeZone *zone, Instant wall)
{
    if (!zone) {
        return wall;
    }
    /* The offset from before any nearby change serves both skipped and repeated times. */
    Instant before = offset_at(zone, wall - INSTANT_DAY);
    Instant after = offset_at(zone, wall - before);
    bool changed = after != before && offset_at(zone, wall - after) == after;
    return wall - (changed ? after : before);
}

Instant zone_to_wall(GTimeZone *zone, Instant utc)
{
    return zone ? utc + offset_at(zone, utc) : utc;
}
