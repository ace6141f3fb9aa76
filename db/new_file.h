/* Writing a database file that gets its name only once it is whole. */
#pragma once

#include "db/error.h"

/* Fills the empty file at `partial`, and closes it. */
typedef bool (*NewFileWork)(const char *partial, void *context, GError **error);

/* Refuses a path that exists. `mode` is as for open(2). */
bool new_file_write(const char *path, int mode, NewFileWork work, void *context, GError **error);
