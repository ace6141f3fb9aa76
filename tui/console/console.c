/* The event loop: it sleeps until a key, a signal or a task wakes it. */
#include "tui/console/console.h"

#include "tui/console/frame.h"
#include "tui/console/terminal.h"
#include "tui/text.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A read that ends this soon is shown at once, and the next key finds its rows there. */
constexpr int MOMENT = 60 * G_TIME_SPAN_MILLISECOND;

static volatile sig_atomic_t wake_fd = -1, ending_signal, was_resized, is_lent;

static void on_signal(int number)
{
    int saved = errno;
    if (number == SIGWINCH) {
        was_resized = true;
    } else if (number != SIGCHLD && !(is_lent && (number == SIGINT || number == SIGQUIT))) {
        ending_signal = number;
    }
    [[maybe_unused]] ssize_t written = write(wake_fd, "", 1);
    errno = saved;
}

static void on_crash(int number)
{
    terminal_restore();
    raise(number);
}

static void catch_signals(void)
{
    static const int waking[] = {SIGWINCH, SIGCHLD, SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    for (size_t i = 0; i < G_N_ELEMENTS(waking); i++) {
        sigaction(waking[i], &(struct sigaction){.sa_handler = on_signal, .sa_flags = SA_RESTART},
                  nullptr);
    }
    for (size_t i = 0; i < G_N_ELEMENTS(fatal); i++) {
        sigaction(fatal[i],
                  &(struct sigaction){.sa_handler = on_crash, .sa_flags = (int)SA_RESETHAND},
                  nullptr);
    }
}

static void lend_terminal(bool lend)
{
    is_lent = lend;
    terminal_lend(lend);
}

static void draw(App *app)
{
    g_autoptr(Canvas) canvas = terminal_canvas();
    frame_draw(app, canvas);
    terminal_use_mouse(app->mouse);
    terminal_show(canvas, app->repaint);
    app->repaint = false;
}

static void let_fresh_reads_end(App *app)
{
    gint64 end = g_get_monotonic_time() + 2 * (gint64)MOMENT;
    while (tasks_have_fresh_read(app->tasks, MOMENT) && g_get_monotonic_time() < end) {
        app_wait(app, 5);
        app_step(app);
    }
}

/* Typing into a line is shown at once, whatever it sets off. */
static void take_keys(App *app)
{
    for (Press press; !app->quit && terminal_read(&press);) {
        app_press(app, &press);
        if (app_top(app)->class->shape != VIEW_LINE) {
            let_fresh_reads_end(app);
        }
    }
}

static void loop(App *app)
{
    let_fresh_reads_end(app);
    while (!app->quit && !ending_signal) {
        int wait = app_step(app);
        if (app->needs_drawing || was_resized) {
            was_resized = false;
            draw(app);
        }
        struct pollfd sources[] = {{.fd = STDIN_FILENO, .events = POLLIN},
                                   {.fd = app->wake[0], .events = POLLIN}};
        poll(sources, G_N_ELEMENTS(sources), wait);
        if (sources[0].revents & (POLLHUP | POLLERR | POLLNVAL)) {
            ending_signal = SIGHUP;
            return;
        }
        take_keys(app);
    }
}

/* With the terminal gone, nobody can be asked, so a change that was confirmed is still written.
 * Whoever closed the terminal may be clearing the folder, so nothing is taken out of it. */
static void wind_up_unattended(App *app)
{
    tasks_leave_files(app->tasks);
    while (tasks_pending(app->tasks, TASK_WRITE) && ending_signal == SIGHUP) {
        app_wait(app, app_step(app));
    }
}

static int refuse(const GError *error)
{
    g_autofree char *message = text_drawn(error->message);
    fprintf(stderr, "starkeep: %s\n", message);
    return 1;
}

int console_run(const char *target, bool read_only)
{
    g_autoptr(GError) error = nullptr;
    App *app = app_new(&(AppOptions){target, read_only, "/proc/self/exe", lend_terminal}, &error);
    if (!app) {
        return refuse(error);
    }
    wake_fd = app->wake[1];
    catch_signals();
    if (terminal_open(&error)) {
        loop(app);
        terminal_close();
    }
    if (ending_signal == SIGHUP) {
        wind_up_unattended(app);
    }
    wake_fd = -1;
    app_free(app);
    if (ending_signal) {
        return 128 + ending_signal;
    }
    return error ? refuse(error) : 0;
}
