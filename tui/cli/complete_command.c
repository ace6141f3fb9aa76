/* Shell completion. The shells' scripts in packaging/ only pass the line on, and show the answer.
 */
#include "core/model/settings.h"
#include "tui/cli/arguments.h"
#include "tui/cli/commands.h"

/* What the words before the last one say. */
typedef struct {
    const char *last;
    const char *target;
    const Command *command;
    GPtrArray *plain;         /* the words that are no flags, without the command's name */
    const GOptionEntry *open; /* the flag whose value the last word is */
} Line;

static void offer(const Line *line, const char *word)
{
    if (g_str_has_prefix(word, line->last)) {
        printf("%s\n", word);
    }
}

static void offer_all(const Line *line, const char *const *words)
{
    for (; *words; words++) {
        offer(line, *words);
    }
}

static const GOptionEntry *find_flag(const Command *command, const char *word)
{
    KnownFlags known = arguments_known_flags(command);
    for (size_t i = 0; g_str_has_prefix(word, "--") && i < FLAG_LISTS; i++) {
        for (const GOptionEntry *flag = known.lists[i]; flag && flag->long_name; flag++) {
            if (strcmp(flag->long_name, word + 2) == 0) {
                return flag;
            }
        }
    }
    return nullptr;
}

static void read_word(Line *line, const char *word)
{
    if (line->open) {
        line->target = strcmp(line->open->long_name, "db") == 0 ? word : line->target;
        line->open = nullptr;
    } else if (g_str_has_prefix(word, "--db=")) {
        line->target = strchr(word, '=') + 1;
    } else if (arguments_is_flag(word)) {
        const GOptionEntry *flag = find_flag(line->command, word);
        line->open = flag && flag->arg != G_OPTION_ARG_NONE ? flag : nullptr;
    } else {
        g_ptr_array_add(line->plain, (char *)word);
        if (!line->command) {
            size_t used = 0;
            line->command = commands_find((const char *const *)line->plain->pdata, &used, nullptr);
            g_ptr_array_remove_range(line->plain, 0, (guint)used);
        }
    }
}

static void offer_flags(const Line *line)
{
    KnownFlags known = arguments_known_flags(line->command);
    for (size_t i = 0; i < FLAG_LISTS; i++) {
        for (const GOptionEntry *flag = known.lists[i]; flag && flag->long_name; flag++) {
            g_autofree char *name = g_strconcat("--", flag->long_name, nullptr);
            offer(line, name);
        }
    }
}

static void offer_commands(const Line *line)
{
    g_autofree char *previous = nullptr;
    for (const CommandEntry *entry = commands; entry->command; entry++) {
        g_auto(GStrv) name = g_strsplit(entry->command->name, " ", 2);
        if (line->plain->len == 0 && g_strcmp0(name[0], previous) != 0) {
            offer(line, name[0]);
        } else if (line->plain->len == 1 && name[1] &&
                   strcmp(name[0], line->plain->pdata[0]) == 0) {
            offer(line, name[1]);
        }
        g_free(previous);
        previous = g_strdup(name[0]);
    }
}

/* `placeholder` is how the help spells an argument, such as `JOB or FLOW`. */
static void offer_definitions(const Line *line, const char *placeholder)
{
    static const char *const sections[][2] = {
        {"ENTITY", "entities"}, {"JOB", "jobs"}, {"FLOW", "flows"}, {"SOURCE", "sources"}};
    g_autoptr(Warehouse) warehouse = nullptr;
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (!strstr(placeholder, sections[i][0])) {
            continue;
        }
        warehouse = warehouse ? warehouse : warehouse_open(line->target, DB_READ, nullptr);
        const Doc *section = warehouse ? doc_get(warehouse->model->doc, sections[i][1]) : nullptr;
        for (size_t j = 0; j < doc_count(section); j++) {
            offer(line, doc_item(section, j)->key);
        }
    }
}

static void offer_values(const Line *line)
{
    const Setting *setting = setting_find(SCOPE_INPUT, line->open->long_name, nullptr);
    g_autofree char *placeholder = g_ascii_strup(line->open->long_name, -1);
    if (setting && setting->choices) {
        offer_all(line, setting->choices);
    } else if (strcmp(placeholder, "FORMAT") == 0) {
        offer_all(line, output_format_names);
    } else {
        offer_definitions(line, placeholder);
    }
}

/* Names come first in every command, and repeat only where nothing else follows them. */
static void offer_arguments(const Line *line)
{
    const char *arguments = line->command->arguments;
    if (line->command == &help_command) {
        offer_commands(line);
    } else if (line->command == &drop_command) {
        offer_definitions(line, "ENTITY, JOB, FLOW or SOURCE");
    } else if (arguments && (line->plain->len == 0 || line->command->least == 0)) {
        offer_definitions(line, arguments);
    }
}

static bool run_complete(Call *call, [[maybe_unused]] GError **error)
{
    g_autoptr(GPtrArray) plain = g_ptr_array_new_null_terminated(1, nullptr, TRUE);
    Line line = {.last = call->args[call->count - 1], .target = call->target, .plain = plain};
    for (size_t i = 0; i + 1 < call->count; i++) {
        read_word(&line, call->args[i]);
    }
    if (line.open) {
        offer_values(&line);
    } else if (line.last[0] == '-') {
        offer_flags(&line);
    } else if (line.command) {
        offer_arguments(&line);
    } else {
        offer_commands(&line);
    }
    return true;
}

const Command complete_command = {
    .name = "complete",
    .arguments = "-- WORD...",
    .least = 1,
    .most = ANY_NUMBER,
    .summary = "List what the last word of a line can become",
    .details = "The bash and zsh completions call it. Where it lists nothing, they offer files.",
    .examples = "complete -- rows cust",
    .run = run_complete,
};
