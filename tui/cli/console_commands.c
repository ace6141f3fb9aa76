/* The two ways into the console. */
#include "core/demo/demo.h"
#include "tui/cli/commands.h"
#include "tui/cli/say.h"
#include "tui/cli/signals.h"
#include "tui/console/console.h"
#include "tui/text.h"

#include <unistd.h>

static bool has_terminal(void)
{
    return isatty(STDIN_FILENO) && isatty(STDOUT_FILENO);
}

static void open_console(Call *call, const char *target)
{
    signals_release();
    text_use_locale("");
    call->status = (ExitStatus)console_run(target, call->read_only);
}

static bool run_console(Call *call, GError **error)
{
    if (!has_terminal()) {
        return FAIL_AS(error, ERROR_USAGE,
                       "the console needs a terminal; in a script or a pipe, name a command");
    }
    open_console(call, call->target);
    return true;
}

const Command console_command = {
    .name = "[COMMAND]",
    .summary = "Starkeep keeps a star schema, with its whole history, up to date",
    .details = "Without a command it opens the console. Without --db the warehouse is\n"
               "$STARKEEP_DB, or else warehouse.db.\n\n"
               "Exit status: 0 done; 1 failed, refused, or faults found; 2 wrong usage;\n"
               "3 done, but rows were rejected.",
    .examples = "demo\n"
                "load customer customers_*.csv --key customer_id\n"
                "history customer 1042\n"
                "help load",
    .run = run_console,
};

static bool run_demo(Call *call, GError **error)
{
    g_autofree char *target =
        call->target_is_given ? g_strdup(call->target) : demo_default_target(error);
    bool built = false;
    if (!target || !demo_prepare(target, &built, error)) {
        return false;
    }
    if (has_terminal()) {
        open_console(call, target);
    }
    if (call->target_is_given) {
        say_result(built ? "The demo is built." : "The demo is already built.");
    } else {
        g_autofree char *quoted = g_shell_quote(target);
        say_result("The demo is ready for any command: starkeep --db %s runs", quoted);
    }
    return true;
}

const Command demo_command = {
    .name = "demo",
    .summary = "Build a sample warehouse and open the console",
    .details = "The demo has a place of its own in your data folder, unless --db gives it one.\n"
               "A demo that is there is reopened. Any other warehouse is refused.",
    .examples = "demo\n"
                "--db demo.db demo",
    .run = run_demo,
};
