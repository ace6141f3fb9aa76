#include "core/jobs/slice_grid.h"

#include "core/zone.h"

Instant grid_bound(const Model *model, const Job *job, int64_t number)
{
    return duration_add(job->slice.every, number, job->slice.start, model->zone);
}

int64_t grid_number(const Model *model, const Job *job, Instant time)
{
    if (time < job->slice.start) {
        return -1;
    }
    int64_t within = 0, beyond = 1;
    for (; grid_bound(model, job, beyond) <= time; beyond *= 2) {
        within = beyond;
    }
    while (beyond - within > 1) {
        int64_t middle = within + (beyond - within) / 2;
        *(grid_bound(model, job, middle) <= time ? &within : &beyond) = middle;
    }
    return within;
}

char *grid_time_text(const Model *model, Instant time)
{
    Instant wall = zone_to_wall(model->zone, time);
    char text[INSTANT_TEXT_SIZE];
    instant_format(wall, text);
    return g_strndup(text,
                     strlen(wall == instant_midnight(wall) ? "YYYY-MM-DD" : "YYYY-MM-DD HH:MM"));
}
