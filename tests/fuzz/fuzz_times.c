/* Times in a zone, in file names, and under a format, which is the data's second line. */
#include "core/input/parse.h"
#include "core/zone.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static GTimeZone *zone;
    g_assert_true(zone || zone_open("Australia/Lord_Howe", &zone, nullptr));
    g_autofree char *text = fuzz_text(data, size);
    char *format = strchr(text, '\n');
    if (format) {
        *format++ = '\0';
    }
    g_auto(Arena) arena = {};
    Value value;
    if (parse_typed(text, TYPE_OF(VALUE_TIMESTAMP), &(ParseOptions){.zone = zone, .format = format},
                    &arena, &value, nullptr) &&
        value.kind != VALUE_NULL) {
        g_assert_true(civil_is_valid(instant_date(value.integer)));
    }
    Instant named = parse_file_time(text, zone);
    g_assert_true(named == INSTANT_NONE || civil_is_valid(instant_date(named)));
    return 0;
}
