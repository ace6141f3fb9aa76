/* Schedules and durations always move forward. */
#include "core/model/schedule.h"
#include "core/zone.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GTimeZone *zone;
    g_assert_true(zone || zone_open("Europe/Berlin", &zone, nullptr));
    g_autofree char *text = fuzz_text(data, size);
    Instant time =
        instant_of_date((CivilDate){2024, 1, 1}) + g_str_hash(text) % 9000 * INSTANT_HOUR;
    Schedule schedule;
    if (schedule_parse(text, &schedule, nullptr)) {
        g_assert_true(schedule_next(&schedule, time, zone) > time);
    }
    Duration duration;
    if (duration_parse(text, &duration, nullptr) && duration.count > 0) {
        g_assert_true(duration_add(duration, 3, time, zone) > time);
    }
    return 0;
}
