/* The seven screens. */
#pragma once

#include "tui/console/view.h"

typedef enum {
    SCREEN_OVERVIEW,
    SCREEN_ENTITIES,
    SCREEN_JOBS,
    SCREEN_RUNS,
    SCREEN_REJECTS,
    SCREEN_CHECKS,
    SCREEN_SOURCES,
    SCREEN_COUNT,
} ScreenId;

typedef struct {
    const char *title;
    View *(*open)(void);
} Screen;

extern const Screen screens[SCREEN_COUNT];

View *screen_overview(void);
View *screen_entities(void);
View *screen_jobs(void);
View *screen_runs(void);
View *screen_rejects(void);
View *screen_checks(void);
View *screen_sources(void);

/* Shown in place of the screens where there is no warehouse yet. It ends with app_open. */
View *screen_first_run(void);
