/* Numbers, times and states in few cells. The results need no freeing: use `figure_x(…).text`. */
#pragma once

#include "core/model/model.h"
#include "tui/widgets/canvas.h"

typedef struct {
    char text[64];
} Figure;

/* `1,234,567` */
Figure figure_count(int64_t count);
/* `1 row`, `1,200 rows`: the noun takes an `s`. */
Figure figure_counted(int64_t count, const char *noun);
/* `840`, `12k`, `1.2M` */
Figure figure_short(double count);
/* `40ms`, `1.2s`, `3m 05s`, `2h 10m`, `4d` */
Figure figure_span(Instant span);
/* On the warehouse's wall clock, to the second; a midnight is just its date, and the high date is
 * `open`. INSTANT_NONE is empty. */
Figure figure_time(Instant time, const Model *model);
/* For a time near now: `14:05` today, else `2024-03-14 14:05`. */
Figure figure_recent(Instant time, const Model *model);
/* For a time to come: `02:00` within a day, else its date. */
Figure figure_coming(Instant time, const Model *model);

/* The glyph that goes with a role, so that no state is told by colour alone. */
const char *figure_glyph(Role role);
