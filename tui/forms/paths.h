/* Files and folders, as forms show and take them. */
#pragma once

#include "tui/forms/picker.h"

/* The absolute path for what was typed; `~/` is the home folder. */
char *paths_absolute(const char *typed);
/* An absolute path, from the working folder if it lies there. */
char *paths_short(const char *path);
/* The Choices in a folder: `../`, its folders, each ending in `/`, and with `has_files` its files.
 */
GArray *paths_list(const char *folder, bool has_files, bool has_hidden);
