#include "tui/screens/screens.h"

#include "tui/console/list_view.h"

static View *empty_list(void)
{
    static const ListClass class = {0};
    return list_new(&class, "Starkeep", NULL);
}

const Screen screens[SCREEN_COUNT] = {
    [SCREEN_OVERVIEW] = {"Overview", screen_overview},
    [SCREEN_ENTITIES] = {"Entities", screen_entities},
    [SCREEN_JOBS] = {"Jobs", screen_jobs},
    [SCREEN_RUNS] = {"Runs", screen_runs},
    [SCREEN_REJECTS] = {"Rejects", screen_rejects},
    [SCREEN_CHECKS] = {"Checks", screen_checks},
    [SCREEN_SOURCES] = {"Sources", empty_list},
};

View *screen_first_run(void)
{
    return empty_list();
}
