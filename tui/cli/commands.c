#include "tui/cli/commands.h"

#include "tui/cli/suggest.h"

const CommandEntry commands[] = {
    {"Start", &demo_command},
    {nullptr, &help_command},

    {"Model", &import_command},
    {nullptr, &apply_command},
    {nullptr, &export_command},

    {"Load", &load_command},
    {nullptr, &recycle_command},
    {nullptr, &discard_command},

    {"Jobs", &run_command},
    {nullptr, &agent_command},
    {nullptr, &jobs_command},
    {nullptr, &enable_command},
    {nullptr, &disable_command},
    {nullptr, &skip_command},

    {"Look", &rows_command},
    {nullptr, &history_command},
    {nullptr, &runs_command},
    {nullptr, &diff_command},
    {nullptr, &rejects_command},
    {nullptr, &check_command},

    {"Repair", &undo_command},
    {nullptr, &reset_command},
    {nullptr, &erase_command},
    {nullptr, &drop_command},
    {nullptr, &backup_command},
    {nullptr, &copy_command},

    {"Runs of other programs", &mapping_add_command},
    {nullptr, &mapping_begin_command},
    {nullptr, &mapping_end_command},

    {"For shells", &complete_command},
    {nullptr, nullptr},
};

const Command *commands_find(const char *const *words, size_t *used, GError **error)
{
    g_autoptr(GString) choices = g_string_new(nullptr);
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
    return nullptr;
}
