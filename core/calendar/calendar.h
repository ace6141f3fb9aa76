/* Filling a calendar's table. */
#pragma once

#include "core/load/run.h"

/* Adds the days that `request->entity` lacks and brings its holidays up to date, as one run.
 * `result` is filled also when the run fails. */
bool calendar_load(Warehouse *warehouse, const RunRequest *request, RunResult *result,
                   GError **error);
