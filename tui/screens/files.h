/* Files that the operator names in a prompt. */
#pragma once

#include "db/error.h"

#include <stdio.h>

/* The path as a shell would read it, with `~/` for the home folder. */
char *files_expand(const char *typed);
/* Refuses a file that is there. */
FILE *files_create(const char *path, GError **error);
/* Closes the file, and removes it unless all has gone well. Returns whether it has. */
bool files_finish(FILE *file, const char *path, bool ok, GError **error);
