/* How a list is read: in the background, and where it is long, an excerpt at a time. */
#pragma once

#include "tui/console/list_view.h"

/* These do nothing for a list that has its first or last row already. */
void list_read_start(ListView *list);
void list_read_end(ListView *list);
/* Reads on if the selection nears the edge of the excerpt. */
void list_follow_selection(ListView *list);
/* False if the list is whole, so that its table can do the filtering. */
bool list_read_filtered(ListView *list, const char *text);
