#include "tui/cli/help.h"

#include "tui/cli/arguments.h"
#include "tui/cli/commands.h"
#include "tui/cli/man_page.h"

constexpr int NAME_CELLS = 27;

static gboolean wants_man_page;

static void print_item(const char *prefix, const char *name, const char *value, const char *help)
{
    g_autofree char *left = g_strconcat(prefix, name, " ", value, nullptr);
    printf("  %-*s%s\n", NAME_CELLS, left, help);
}

static void print_flags(const GOptionEntry *flags)
{
    for (; flags && flags->long_name; flags++) {
        print_item("--", flags->long_name, flags->arg_description, flags->description);
    }
}

static void print_commands(void)
{
    for (const CommandEntry *entry = commands; entry->command; entry++) {
        if (entry->heading) {
            printf("\n%s:\n", entry->heading);
        }
        print_item("", entry->command->name, entry->command->arguments, entry->command->summary);
    }
}

void help_print(const Command *command)
{
    g_autofree char *usage = g_strjoin(" ", command->name, command->arguments, nullptr);
    printf("Usage: starkeep [--db TARGET] %s [FLAG...]\n\n%s.\n", usage, command->summary);
    if (command->details) {
        printf("\n%s\n", command->details);
    }
    if (command == &console_command) {
        print_commands();
    }
    printf("\nFlags:\n");
    print_flags(command->flags);
    print_flags(command->lists ? arguments_listing_flags : nullptr);
    print_flags(arguments_common_flags);
    printf("\nExamples:\n");
    g_auto(GStrv) examples = g_strsplit(command->examples, "\n", -1);
    for (size_t i = 0; examples[i]; i++) {
        printf("  starkeep %s\n", examples[i]);
    }
}

static bool run_help(Call *call, GError **error)
{
    if (wants_man_page) {
        man_page_print();
        return true;
    }
    size_t used;
    const Command *command =
        call->count ? commands_find(call->args, &used, error) : &console_command;
    if (command) {
        help_print(command);
    }
    return command != nullptr;
}

const Command help_command = {
    .name = "help",
    .arguments = "[COMMAND]",
    .most = 2,
    .summary = "Explain a command, with examples",
    .examples = "help load\n"
                "help --man | man -l -",
    .flags = (const GOptionEntry[]){FLAG("man", NONE, &wants_man_page, nullptr,
                                         "Print the help of all commands as a man page"),
                                    G_OPTION_ENTRY_NULL},
    .run = run_help,
};
