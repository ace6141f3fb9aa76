#include "tui/cli/arguments.h"
#include "tui/cli/commands.h"
#include "tui/cli/help.h"
#include "tui/cli/say.h"
#include "tui/cli/signals.h"
#include "tui/text.h"

static bool perform(Arguments *arguments, GError **error)
{
    if (arguments->wants_version) {
        say_result("starkeep %s", STARKEEP_VERSION);
    } else if (arguments->wants_help) {
        help_print(arguments->command);
    } else if (!arguments->command->run(&arguments->call, error)) {
        return false;
    }
    say_progress_end();
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           FAIL(error, "can't write the output: the pipe is closed or the disk is full");
}

int main([[maybe_unused]] int argc, char **argv)
{
    /* Commands read and write UTF-8 in any locale, as under cron. The console follows the user's.
     */
    text_use_locale("C.UTF-8");
    signals_catch();

    g_auto(Arguments) arguments = {};
    g_autoptr(GError) error = nullptr;
    if (arguments_parse(&arguments, argv, &error) && perform(&arguments, &error)) {
        return (int)arguments.call.status;
    }
    say_message("%s", error->message);
    if (!error_is(error, ERROR_USAGE)) {
        return STATUS_FAILED;
    }
    const Command *command = arguments.command;
    bool is_named = command && command != &console_command && command != &help_command;
    say_message("see `starkeep help%s%s`", is_named ? " " : "", is_named ? command->name : "");
    return STATUS_USAGE;
}
