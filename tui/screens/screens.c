#include "tui/screens/screens.h"

const Screen screens[SCREEN_COUNT] = {
    [SCREEN_OVERVIEW] = {"Overview", screen_overview},
    [SCREEN_ENTITIES] = {"Entities", screen_entities},
    [SCREEN_JOBS] = {"Jobs", screen_jobs},
    [SCREEN_RUNS] = {"Runs", screen_runs},
    [SCREEN_REJECTS] = {"Rejects", screen_rejects},
    [SCREEN_CHECKS] = {"Checks", screen_checks},
    [SCREEN_SOURCES] = {"Sources", screen_sources},
};
