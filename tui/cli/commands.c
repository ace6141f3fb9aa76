#include "tui/cli/commands.h"

#include "tui/cli/suggest.h"

const CommandEntry commands[] = {
    {"Start", &demo_command},
    {NULL, &help_command},

    {"Model", &import_command},
    {NULL, &apply_command},
    {NULL, &export_command},

    {"Load", &load_command},
    {NULL, &recycle_command},
    {NULL, &discard_command},

    {"Jobs", &run_command},
    {NULL, &agent_command},
    {NULL, &jobs_command},
    {NULL, &enable_command},
    {NULL, &disable_command},
    {NULL, &skip_command},

    {"Look", &rows_command},
    {NULL, &history_command},
    {NULL, &runs_command},
    {NULL, &diff_command},
    {NULL, &rejects_command},
    {NULL, &check_command},

    {"Repair", &undo_command},
    {NULL, &reset_command},
    {NULL, &erase_command},
    {NULL, &drop_command},
    {NULL, &backup_command},
    {NULL, &copy_command},

    {"Runs of other programs", &mapping_add_command},
    {NULL, &mapping_begin_command},
    {NULL, &mapping_end_command},

    {"For shells", &complete_command},
    {NULL, NULL},
};

const Command *commands_find(const char *const *words, size_t *used, GError **error)
{
    g_autoptr(GString) choices = g_string_new(NULL);
    g_auto(Suggestion) suggestion = suggestion_for(words[0]);
    for (const CommandEntry *entry = commands; entry->command; entry++) {
        g_auto(GStrv) name = g_strsplit(entry->command->name, " ", 2);
        if (strcmp(name[0], words[0]) != 0) {
            suggestion_offer(&suggestion, name[0]);
        } else if (!name[1] || g_strcmp0(name[1], words[1]) == 0) {
            *used = g_strv_length(name);
            return entry->command;
        } else {
            g_string_append_printf(choices, "%s%s", choices->len ? ", " : "", name[1]);
        }
    }
    if (choices->len) {
        error_set(error, ERROR_USAGE, "%s must be followed by one of: %s", words[0], choices->str);
    } else {
        suggestion_refuse(&suggestion, "command", error);
    }
    return NULL;
}
