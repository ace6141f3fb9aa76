/* Actions on the warehouse as a whole, and those that take data away. */
#pragma once

#include "core/repair/drop.h"
#include "tui/console/view.h"

/* These ask first, with the name and the number of rows. */
Outcome upkeep_reset(View *view, const char *entity);
Outcome upkeep_drop(View *view, DropKind kind, const char *name);

/* These ask for a file. */
Outcome upkeep_backup(View *view);
Outcome upkeep_export_model(View *view);
Outcome upkeep_apply_model(View *view);
/* Asks for a URL or a file. */
Outcome upkeep_copy(View *view);
