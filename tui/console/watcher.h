/* Looks at the warehouse twice a second, and has the views refreshed when it has changed. It is a
 * view that is never shown, so that it can have tasks. */
#pragma once

#include "tui/console/view.h"

View *watcher_new(App *app);
/* Looks if it is time. Returns the milliseconds until the next look. */
int watcher_step(View *view);
/* Makes the next look come at once, and count as a change. */
void watcher_hurry(View *view);
