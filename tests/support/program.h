/* Running the built program, $STARKEEP_PROGRAM, in the test's scratch folder. */
#pragma once

#include "tests/support/folder.h"

/* The texts hold until the test ends. */
typedef struct {
    int status;
    const char *out, *err;
} Outcome;

/* Runs a line of `sh` in which `starkeep` is the program, with no terminal, no input, no
 * $STARKEEP_DB and a data folder of its own. $PROJECT is the project's folder. */
Outcome program_shell(const char *line);
/* The same for a line that must succeed. Returns its output. */
const char *program_output(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Runs `starkeep ARGUMENTS`, which must exit with that status. */
#define program_run(status, arguments) program_expect(status, arguments, __FILE__, __LINE__)
Outcome program_expect(int status, const char *arguments, const char *file, int line);
/* Starts `starkeep ARGUMENTS`. The caller waits for it. */
GPid program_start(const char *arguments);

/* A file of the project, such as `docs/dbt.md`: its absolute path, and its text. */
const char *program_project_path(const char *path);
const char *program_project_file(const char *path);
