/* Telling how a run ended. */
#pragma once

#include "core/load/run.h"
#include "tui/cli/command.h"

/* Says the run's counts and notes, or why it failed, and records its status in the call. `input`
 * names what it read; `error` is nullptr if it is done. */
void run_summary_say(Call *call, const char *entity, const char *input, const RunResult *result,
                     const GError *error);
/* All of that as one line, for a log. */
char *run_summary_line(const char *input, const RunResult *result);
