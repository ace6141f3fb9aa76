/* Starkeep's own commands, started as processes that outlive the console. */
#pragma once

#include "tui/console/view.h"

typedef struct {
    const char *label;            /* for messages: "Run of load_sales" */
    const char *const *arguments; /* after the program's name, ending in nullptr */
    bool show_output;             /* open what it printed when it ends, as for a dry run */
} Launch;

/* When the process ends, the operator is told how. No shell reads the arguments. */
Outcome launch_start(App *app, const Launch *launch);

/* The same, with this text as its standard input. */
Outcome launch_feed(App *app, const Launch *launch, const char *input);
/* For a process that isn't meant to end: nothing waits for it. */
Outcome launch_lasting(App *app, const Launch *launch);

/* Whether a process that was started here is running this job or flow, or waits to. */
bool launch_is_running(const App *app, const char *job);
/* The label of the oldest process that is awaited, or nullptr. */
const char *launch_pending(const App *app);
/* For the console itself: concludes one process that has ended, if there is one. */
bool launch_collect(App *app, Outcome *outcome);
/* Frees an element of App.launches, and leaves its process running. */
void launch_forget(void *launched);
