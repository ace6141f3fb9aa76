/* The seven screens, and the views that open from more than one place. */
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

/* Shown in place of the screens where there is no warehouse yet. It ends with app_open. */
View *screen_first_run(void);
