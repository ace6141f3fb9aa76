/* What surrounds the views: tabs, breadcrumbs, the status line and the key bar. */
#pragma once

#include "tui/console/app.h"

/* Draws the whole console. */
void frame_draw(App *app, Canvas *canvas);
/* The number of the screen whose tab was clicked, or 0. */
int frame_tab_clicked(const App *app, const Press *press);
/* A line across the area's first row, with a title (or nullptr) in it. */
void frame_rule(Canvas *canvas, Rect area, const char *title);
/* Beside the area's right edge: marks that say whether there is more above, and below. */
void frame_scroll_marks(Canvas *canvas, Rect area, bool above, bool below);
