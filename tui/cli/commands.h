/* The table of commands. */
#pragma once

#include "tui/cli/command.h"

typedef struct {
    const char *heading; /* in the help, where a group starts; else nullptr */
    const Command *command;
} CommandEntry;

/* It ends in an entry without a command. */
extern const CommandEntry commands[];

/* What runs when no command is named. */
extern const Command console_command;

extern const Command demo_command, help_command, complete_command;
extern const Command apply_command, export_command, import_command;
extern const Command load_command, recycle_command, discard_command;
extern const Command run_command, agent_command, jobs_command;
extern const Command enable_command, disable_command, skip_command;
extern const Command rows_command, history_command, runs_command, rejects_command;
extern const Command diff_command;
extern const Command check_command;
extern const Command undo_command, reset_command, erase_command, drop_command, backup_command,
    copy_command;
extern const Command mapping_add_command, mapping_begin_command, mapping_end_command;

/* The command that the first one or two of `words` name; `*used` says how many. Fails with
 * ERROR_USAGE, and says what may have been meant. */
const Command *commands_find(const char *const *words, size_t *used, GError **error);
