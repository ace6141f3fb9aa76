/* A dialog for SQL of several lines, from which the operator's own editor can be opened. */
#pragma once

#include "tui/console/view.h"

/* Gets the text when the dialog closes. `view` is the one that it was pushed on. */
typedef Outcome (*SqlTaker)(View *view, const char *text);

/* `help` is static. `first` is a press to start with, or nullptr. */
View *sql_dialog_new(const char *title, const char *help, const char *text, const Press *first,
                     SqlTaker take);
/* For an Outcome's `outside`: runs $VISUAL or $EDITOR on the text, and returns what it left. */
char *sql_edit_outside(const char *text, GError **error);
