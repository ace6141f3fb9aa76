#include "tui/cli/signals.h"

#include "db/cancel.h"

#include <signal.h>

static void ask_to_stop(G_GNUC_UNUSED int number)
{
    cancel_request();
}

static void handle(int number, void (*handler)(int), int flags)
{
    sigaction(number, &(struct sigaction){.sa_handler = handler, .sa_flags = flags}, NULL);
}

void signals_catch(void)
{
    /* Without SA_RESTART, so that a wait on a pipe ends too. */
    handle(SIGINT, ask_to_stop, (int)SA_RESETHAND);
    handle(SIGTERM, ask_to_stop, 0);
    handle(SIGPIPE, SIG_IGN, 0);
    handle(SIGXFSZ, SIG_IGN, 0);
}

void signals_release(void)
{
    handle(SIGINT, SIG_DFL, 0);
    handle(SIGTERM, SIG_DFL, 0);
}
