/* The help, made from the table of commands. */
#pragma once

#include "tui/cli/command.h"

/* The console's help is the overview of all commands. */
void help_print(const Command *command);
