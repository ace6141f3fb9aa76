/* What a source holds. */
#pragma once

#include "tui/console/view.h"

/* Its files or tables, with the first rows of the selected one. */
View *source_items_new(const char *source);
