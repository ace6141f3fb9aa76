#include "tui/cli/arguments.h"

#include "tui/cli/commands.h"
#include "tui/cli/suggest.h"

static struct {
    char *db, *format;
    gboolean read_only, help, version, raw;
} flags;

const GOptionEntry arguments_common_flags[] = {
    FLAG("db", FILENAME, &flags.db, "TARGET", "A file or a postgresql:// URL"),
    FLAG("read-only", NONE, &flags.read_only, nullptr, "Forbid changes"),
    {"help", 'h', 0, G_OPTION_ARG_NONE, &flags.help, "Show this help", nullptr},
    FLAG("version", NONE, &flags.version, nullptr, "Show the version"),
    G_OPTION_ENTRY_NULL,
};

const GOptionEntry arguments_listing_flags[] = {
    FLAG("format", STRING, &flags.format, "FORMAT", "table (the default), csv or json"),
    FLAG("raw", NONE, &flags.raw, nullptr, "In CSV, don't guard text that looks like a formula"),
    G_OPTION_ENTRY_NULL,
};

KnownFlags arguments_known_flags(const Command *command)
{
    return (KnownFlags){{arguments_common_flags, command ? command->flags : nullptr,
                         command && command->lists ? arguments_listing_flags : nullptr}};
}

static bool refuse_flag(const KnownFlags *known, const char *flag, GError **error)
{
    g_auto(Suggestion) suggestion = suggestion_for(flag);
    for (size_t i = 0; i < FLAG_LISTS; i++) {
        for (const GOptionEntry *entry = known->lists[i]; entry && entry->long_name; entry++) {
            g_autofree char *name = g_strconcat("--", entry->long_name, nullptr);
            suggestion_offer(&suggestion, name);
        }
    }
    return suggestion_refuse(&suggestion, "flag", error);
}

bool arguments_is_flag(const char *word)
{
    return word[0] == '-' && word[1] && !g_ascii_isdigit(word[1]);
}

/* Takes the known flags out of `*words`, of which the first is passed over. Without a command, it
 * stops at the first word that is no flag. */
static bool take_flags(const Command *command, GStrv *words, GError **error)
{
    g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_set_strict_posix(context, !command);
    KnownFlags known = arguments_known_flags(command);
    for (size_t i = 0; i < FLAG_LISTS; i++) {
        if (known.lists[i]) {
            g_option_context_add_main_entries(context, known.lists[i], nullptr);
        }
    }
    g_autoptr(GError) cause = nullptr;
    return g_option_context_parse_strv(context, words, &cause) ||
           FAIL_AS(error, ERROR_USAGE, "%s", cause->message);
}

static bool collect_words(Arguments *arguments, GStrv rest, GError **error)
{
    KnownFlags known = arguments_known_flags(arguments->command);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    bool flags_ended = false;
    for (; *rest; rest++) {
        if (!flags_ended && strcmp(*rest, "--") == 0) {
            flags_ended = true;
        } else if (!flags_ended && arguments_is_flag(*rest)) {
            return refuse_flag(&known, *rest, error);
        } else if (!g_utf8_validate(*rest, -1, nullptr)) {
            return FAIL_AS(error, ERROR_USAGE, "the argument '%s' isn't UTF-8", *rest);
        } else {
            g_strv_builder_add(words, *rest);
        }
    }
    arguments->words = g_strv_builder_end(words);
    return true;
}

static bool read_command(Arguments *arguments, GStrv words, GError **error)
{
    if (words[0] && arguments_is_flag(words[0])) {
        KnownFlags known = arguments_known_flags(nullptr);
        return refuse_flag(&known, words[0], error);
    }
    if (!words[0]) {
        arguments->command = &console_command;
        return collect_words(arguments, words, error);
    }
    size_t used = 0;
    arguments->command = commands_find((const char *const *)words, &used, error);
    g_auto(GStrv) rest = g_strdupv(&words[arguments->command ? used - 1 : 0]);
    if (!arguments->command) {
        /* `mapping --help` is a fair question. */
        if (take_flags(&console_command, &rest, nullptr) && flags.help) {
            g_clear_error(error);
            arguments->command = &console_command;
        }
        return arguments->command != nullptr;
    }
    return take_flags(arguments->command, &rest, error) &&
           collect_words(arguments, &rest[1], error);
}

static bool fill_call(Arguments *arguments, GError **error)
{
    const Command *command = arguments->command;
    const char *variable = g_getenv("STARKEEP_DB");
    const char *usual = variable && *variable ? variable : "warehouse.db";
    Call *call = &arguments->call;
    *call = (Call){.target = flags.db ? flags.db : usual,
                   .target_is_given = flags.db != nullptr,
                   .read_only = flags.read_only,
                   .args = (const char *const *)arguments->words,
                   .count = g_strv_length(arguments->words),
                   .output.raw = flags.raw};
    if (!*call->target) {
        return FAIL_AS(error, ERROR_USAGE, "--db is empty; it takes a file or a postgresql:// URL");
    }
    if (call->count < command->least || call->count > command->most) {
        return FAIL_AS(error, ERROR_USAGE, "%s takes %s", command->name,
                       command->arguments ? command->arguments : "no arguments");
    }
    return !flags.format || output_format_parse(flags.format, &call->output.format, error);
}

bool arguments_parse(Arguments *arguments, char **argv, GError **error)
{
    g_auto(GStrv) words = g_strdupv(argv);
    if (!take_flags(nullptr, &words, error) || !read_command(arguments, &words[1], error)) {
        return false;
    }
    arguments->wants_help = flags.help;
    arguments->wants_version = flags.version;
    return flags.help || flags.version || fill_call(arguments, error);
}

void arguments_clear(Arguments *arguments)
{
    g_strfreev(arguments->words);
    g_clear_pointer(&arguments->call.warehouse, warehouse_close);
}
