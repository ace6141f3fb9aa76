#include "tui/cli/man_page.h"

#include "tui/cli/arguments.h"
#include "tui/cli/commands.h"

static const char *const places[][2] = {
    {"$STARKEEP_DB", "The warehouse, where --db names none."},
    {"FILE-wal, FILE-shm", "SQLite's log. It is part of the warehouse: copy one with `backup`."},
    {"FILE-lock", "The writer's lock and its progress. It holds no data."},
    {"~/.local/share/starkeep/demo", "The demo, unless $XDG_DATA_HOME moves it."},
};

/* Prints `macro`, and then the text so that troff shows it as it is. */
static void print_text(const char *macro, const char *text)
{
    static const char *const escapes[][2] = {
        {"\\", "\\e"},  {"-", "\\-"},    {"'", "\\(aq"},  {"`", "\\(ga"},
        {"~", "\\(ti"}, {"\"", "\\(dq"}, {"\n", "\n\\&"}, {"\n\\&\n", "\n.PP\n"}};
    g_autoptr(GString) escaped = g_string_new(text);
    for (size_t i = 0; i < G_N_ELEMENTS(escapes); i++) {
        g_string_replace(escaped, escapes[i][0], escapes[i][1], 0);
    }
    printf("%s\\&%s\n", macro, escaped->str);
}

static void print_item(const char *name, const char *text)
{
    print_text(".TP\n.B ", name);
    print_text("", text);
}

static void print_flags(const GOptionEntry *flags)
{
    for (; flags && flags->long_name; flags++) {
        g_autofree char *name =
            g_strconcat("--", flags->long_name, " ", flags->arg_description, nullptr);
        print_item(name, flags->description);
    }
}

static void print_examples(const Command *command)
{
    g_autoptr(GString) lines = g_string_new("starkeep ");
    g_string_append(lines, command->examples);
    g_string_replace(lines, "\n", "\nstarkeep ", 0);
    print_text(".IP\n.EX\n", lines->str);
    printf(".EE\n");
}

static void print_command(const Command *command)
{
    g_autofree char *usage = g_strjoin(" ", command->name, command->arguments, nullptr);
    g_autofree char *text =
        g_strjoin(".\n", command->summary, command->details ? command->details : "", nullptr);
    print_text(".SS ", usage);
    print_text("", g_strchomp(text));
    print_flags(command->flags);
    print_flags(command->lists ? arguments_listing_flags : nullptr);
    print_examples(command);
}

void man_page_print(void)
{
    printf(".TH STARKEEP 1 \"\" \"Starkeep " STARKEEP_VERSION "\" \"User Commands\"\n"
           ".ad l\n.nh\n");
    print_text(".SH NAME\nstarkeep \\- ", console_command.summary + strlen("Starkeep "));
    print_text(".SH SYNOPSIS\n.B starkeep\n", "[--db TARGET] [COMMAND] [FLAG...]");
    print_text(".SH DESCRIPTION\n", console_command.details);
    print_flags(arguments_common_flags);
    print_examples(&console_command);
    for (const CommandEntry *entry = commands; entry->command; entry++) {
        if (entry->heading) {
            g_autofree char *heading = g_ascii_strup(entry->heading, -1);
            print_text(".SH COMMANDS: ", heading);
        }
        print_command(entry->command);
    }
    printf(".SH ENVIRONMENT AND FILES\n");
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        print_item(places[i][0], places[i][1]);
    }
    print_text(".SH SEE ALSO\n", "The manual, in share/doc/starkeep beside this page's share/man.");
}
