/* A command's lines: results on standard output, messages and progress on standard error. */
#pragma once

#include "db/db.h"

/* One line each, with control characters drawn as marks. */
void say_result(const char *format, ...) G_GNUC_PRINTF(1, 2);
void say_message(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* Shows how far long work is, on a terminal only, until the next line is said. */
void say_progress(const char *label, double fraction);
/* The same as a run's progress callback. It has no use for `context`. */
void say_run_progress(void *context, const DbProgress *progress);
void say_progress_end(void);

/* The ending that goes with the count: "" or "s". */
const char *plural(int64_t count);
