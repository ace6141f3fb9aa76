#include "tui/screens/screens.h"

#include "tui/console/list_view.h"

static View *empty_list(void)
{
    static const ListClass class = {0};
    return list_new(&class, "Starkeep", NULL);
}

const Screen screens[SCREEN_COUNT] = {
    [SCREEN_OVERVIEW] = {"Overview", empty_list}, [SCREEN_ENTITIES] = {"Entities", empty_list},
    [SCREEN_JOBS] = {"Jobs", empty_list},         [SCREEN_RUNS] = {"Runs", empty_list},
    [SCREEN_REJECTS] = {"Rejects", empty_list},   [SCREEN_CHECKS] = {"Checks", empty_list},
    [SCREEN_SOURCES] = {"Sources", empty_list},
};

View *screen_first_run(void)
{
    return empty_list();
}
