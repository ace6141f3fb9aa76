/* The one place that knows ncurses: keys in, a canvas out, and the colour of each role. */
#pragma once

#include "tui/widgets/canvas.h"
#include "tui/widgets/press.h"

bool terminal_open(GError **error);
/* Leaves the terminal as it was found. Safe to call twice, and from a handler of a fatal signal. */
void terminal_restore(void);
void terminal_close(void);
/* Gives the terminal to the shell for a while, or takes it back. */
void terminal_lend(bool lend);
void terminal_use_mouse(bool on);

/* An empty canvas of the terminal's size as it is now. */
Canvas *terminal_canvas(void);
/* `anew` trusts nothing that is on the screen. */
void terminal_show(const Canvas *canvas, bool anew);
/* False if no whole press is waiting. A paste's text holds until the next call. */
bool terminal_read(Press *press);
