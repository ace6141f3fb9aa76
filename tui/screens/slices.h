/* A job's slices: as a bar, and as a list. */
#pragma once

#include "core/jobs/slices.h"
#include "tui/console/view.h"
#include "tui/widgets/prose.h"

/* Opens on the one of `known`, JobSlices, that matters most. */
View *slices_new(const char *job, const GArray *known);
/* `slices` are JobSlices. Where there are more than cells, a cell shows the gravest of its own. */
void slices_paint_bar(Canvas *canvas, Rect area, const GArray *slices);
void slices_write_legend(Prose *prose);
/* Asks for the range, and starts the job on it. `from` and `until` may be INSTANT_NONE. */
Outcome slices_load_again(View *view, const char *job, Instant from, Instant until);
/* Starts a job or a flow. `flag` is one of `run`'s, or nullptr. */
Outcome slices_run(View *view, const char *name, const char *flag);
