/* The console without its terminal: presses go in, and a canvas comes out. */
#pragma once

#include "core/browse/pulse.h"
#include "tui/console/tasks.h"
#include "tui/screens/screens.h"

typedef struct {
    const char *target;
    bool read_only;
    const char *program; /* this program's file, for launch_start */
    /* Gives the terminal to the shell, or takes it back. May be nullptr. */
    void (*lend_terminal)(bool lend);
} AppOptions;

/* Views may read these; they change them through Outcomes. */
struct App {
    char *target;
    const char *program;
    bool read_only;
    void (*lend_terminal)(bool lend);

    Pulse *pulse;  /* the latest; nullptr until the first, and while there is no warehouse */
    int64_t epoch; /* rises whenever the warehouse may have changed */
    int64_t open_rejects;

    ScreenId screen;
    View *stacks[SCREEN_COUNT];         /* the top of each; nullptr until it is first shown */
    Rect tabs[SCREEN_COUNT];            /* where they were drawn */
    GPtrArray *set_aside[SCREEN_COUNT]; /* closed views that await their write */
    View *watcher;
    Press press; /* the one being handled */
    char *message;
    Role message_role;
    bool mouse, repaint, quit;

    Tasks *tasks;
    GPtrArray *launches;
    int wake[2];
    char *next_target;
    bool needs_drawing;
};

/* Fails if the target is there but can't be opened. */
App *app_new(const AppOptions *options, GError **error);
void app_free(App *app);

/* The model as last seen, or nullptr. It holds until the handler returns; model_ref keeps it. */
Model *app_model(const App *app);
/* Once the handler has returned, closes every view and starts over on that warehouse. */
void app_open(App *app, const char *target);

/* The rest is for the event loop. */

View *app_top(const App *app);
void app_press(App *app, const Press *press);
/* Takes in what tasks and processes have finished. Returns the milliseconds after which it wants to
 * be called again, if `wake[0]` doesn't become readable before. */
int app_step(App *app);
/* Makes the next step look at the warehouse and refresh what is in sight. */
void app_refresh(App *app);
/* Refreshes the views that are in sight. */
void app_refresh_views(App *app);
/* Waits that long, or until there is news. */
void app_wait(App *app, int milliseconds);
