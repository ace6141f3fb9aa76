/* The actions of every view that isn't modal. */
#pragma once

#include "tui/console/view.h"

extern const Binding general_bindings[];

Outcome general_close(View *view);
Outcome general_refresh(View *view);
/* Asks first if a change hasn't been written yet. */
Outcome general_quit(View *view);
/* Lists the keys of the view. */
Outcome general_help(View *view);
/* Goes to a screen; from there, back to its first view. */
Outcome general_go_to(View *view, int number);
