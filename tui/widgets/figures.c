#include "tui/widgets/figures.h"

#include "core/zone.h"

G_GNUC_PRINTF(1, 2)
static Figure figure(const char *format, ...)
{
    Figure result;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(result.text, sizeof result.text, format, arguments);
    va_end(arguments);
    return result;
}

Figure figure_count(int64_t count)
{
    if (count > -1000 && count < 1000) {
        return figure("%d", (int)count);
    }
    return figure("%s,%03d", figure_count(count / 1000).text, (int)ABS(count % 1000));
}

Figure figure_counted(int64_t count, const char *noun)
{
    return figure("%s %s%s", figure_count(count).text, noun, count == 1 ? "" : "s");
}

Figure figure_short(double count)
{
    static const char *const units[] = {"", "k", "M", "G", "T"};
    size_t unit = 0;
    for (; count >= 999.5 && unit + 1 < G_N_ELEMENTS(units); unit++) {
        count /= 1000;
    }
    return figure("%.*f%s", unit && count < 9.95, count, units[unit]);
}

Figure figure_span(Instant span)
{
    span = MAX(span, 0);
    int seconds = (int)(span / INSTANT_SECOND % 60);
    int minutes = (int)(span / INSTANT_MINUTE % 60);
    if (span < INSTANT_SECOND) {
        return figure("%dms", (int)(span / 1000));
    }
    if (span < 10 * INSTANT_SECOND) {
        return figure("%d.%ds", seconds, (int)(span / (INSTANT_SECOND / 10) % 10));
    }
    if (span < INSTANT_HOUR) {
        return minutes ? figure("%dm %02ds", minutes, seconds) : figure("%ds", seconds);
    }
    return span < 2 * INSTANT_DAY ? figure("%dh %02dm", (int)(span / INSTANT_HOUR), minutes)
                                  : figure("%dd", (int)(span / INSTANT_DAY));
}

Figure figure_time(Instant time, const Model *model)
{
    if (time == INSTANT_NONE || time == model->high_date) {
        return figure("%s", time == INSTANT_NONE ? "" : "open");
    }
    Instant wall = zone_to_wall(model->zone, time);
    char text[INSTANT_TEXT_SIZE];
    instant_format(wall, text);
    size_t length =
        wall == instant_midnight(wall) ? strlen("YYYY-MM-DD") : strlen("YYYY-MM-DD HH:MM:SS");
    return figure("%.*s", (int)length, text);
}

Figure figure_recent(Instant time, const Model *model)
{
    if (time == INSTANT_NONE || time == INSTANT_NEVER) {
        return figure("%s", "");
    }
    Instant wall = zone_to_wall(model->zone, time);
    char text[INSTANT_TEXT_SIZE];
    instant_format(wall, text);
    text[strlen("YYYY-MM-DD HH:MM")] = '\0';
    bool is_today =
        instant_midnight(wall) == instant_midnight(zone_to_wall(model->zone, instant_now()));
    return figure("%s", text + (is_today ? strlen("YYYY-MM-DD ") : 0));
}

Figure figure_coming(Instant time, const Model *model)
{
    Figure whole = figure_recent(time, model);
    const char *clock = strchr(whole.text, ' ');
    if (!clock) {
        return whole;
    }
    return time < instant_now() + INSTANT_DAY
               ? figure("%s", clock + 1)
               : figure("%.*s", (int)(clock - whole.text), whole.text);
}

const char *figure_glyph(Role role)
{
    switch (role) {
    case ROLE_GOOD:
        return "✓";
    case ROLE_WARNING:
        return "!";
    case ROLE_BAD:
        return "✗";
    case ROLE_ACCENT:
        return "▶";
    default:
        return "·";
    }
}
