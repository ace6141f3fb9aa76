#include "tui/cli/signals.h"

#include "db/cancel.h"

#include <signal.h>

static volatile sig_atomic_t is_ending;

static void handle(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler}, nullptr);
}

/* `timeout` and `sudo` can deliver one signal twice, which isn't a second Ctrl-C. */
static bool is_second_interrupt(void)
{
    static _Atomic int64_t first;
    int64_t now = g_get_monotonic_time();
    first = first ? first : now;
    return now - first > 100 * G_TIME_SPAN_MILLISECOND;
}

/* A queued signal comes from db_cancel_run, and is only for the run at work. */
static void ask_to_stop(int number, siginfo_t *origin, [[maybe_unused]] void *context)
{
    if (origin->si_code != SI_QUEUE) {
        is_ending = true;
        if (number == SIGINT && is_second_interrupt()) {
            handle(SIGINT, SIG_DFL);
            (void)raise(SIGINT);
        }
    }
    cancel_request();
}

bool signals_ask_to_end(void)
{
    return is_ending;
}

void signals_catch(void)
{
    /* Without SA_RESTART, so that a wait on a pipe ends too. */
    const struct sigaction action = {.sa_sigaction = ask_to_stop, .sa_flags = SA_SIGINFO};
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    handle(SIGPIPE, SIG_IGN);
    handle(SIGXFSZ, SIG_IGN);
}

void signals_release(void)
{
    handle(SIGINT, SIG_DFL);
    handle(SIGTERM, SIG_DFL);
}
