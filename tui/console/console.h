/* The console: the full-screen face of a warehouse. */
#pragma once

/* Runs on the terminal until the operator quits, and returns the exit status. */
int console_run(const char *target, bool read_only);
