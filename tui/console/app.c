#include "tui/console/app.h"

#include "tui/console/frame.h"
#include "tui/console/general.h"
#include "tui/console/launch.h"
#include "tui/console/watcher.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

constexpr int BUSY_STEP_MS = 100;

View *app_top(const App *app)
{
    return app->stacks[app->screen];
}

Model *app_model(const App *app)
{
    return app->pulse ? app->pulse->model : nullptr;
}

void app_refresh(App *app)
{
    watcher_hurry(app->watcher);
}

void app_refresh_views(App *app)
{
    app->needs_drawing = true;
    for (View *view = app_top(app); view; view = view->below) {
        if (view->class->refresh) {
            view->class->refresh(view);
        }
        if (view->class->shape == VIEW_FULL) {
            break;
        }
    }
}

static void push(App *app, View *view)
{
    view->app = app;
    view->below = app_top(app);
    app->stacks[app->screen] = view;
    if (view->class->refresh) {
        view->class->refresh(view);
    }
}

/* Closes the views above `keep`, which may be nullptr. */
static void close_above(App *app, ScreenId screen, const View *keep)
{
    while (app->stacks[screen] != keep) {
        View *top = app->stacks[screen];
        app->stacks[screen] = top->below;
        if (keep && top->class->awaits_write && tasks_write_for(app->tasks, top)) {
            top->below = nullptr;
            g_ptr_array_add(app->set_aside[screen], top);
        } else {
            view_free(top);
        }
    }
}

static void close_view(App *app, const View *view)
{
    for (ScreenId screen = 0; screen < SCREEN_COUNT; screen++) {
        for (const View *each = app->stacks[screen]; each; each = each->below) {
            if (each == view && view->below) {
                bool uncovers = view->class->shape == VIEW_FULL;
                close_above(app, screen, view->below);
                if (uncovers) {
                    app_refresh_views(app);
                }
                return;
            }
        }
    }
}

static void show_screen(App *app, ScreenId screen, bool to_root)
{
    app->screen = screen;
    while (to_root && app_top(app) && app_top(app)->below) {
        close_above(app, screen, app_top(app)->below);
    }
    if (app_top(app)) {
        app_refresh_views(app);
    } else {
        push(app, screens[screen].open());
    }
}

static Outcome go_outside(App *app, View *view, Handler outside)
{
    if (app->lend_terminal) {
        app->lend_terminal(true);
    }
    Outcome outcome = outside(view);
    if (app->lend_terminal) {
        app->lend_terminal(false);
    }
    return outcome;
}

/* `view` is the one whose handler gave the outcome, or nullptr. */
static void carry_out(App *app, View *view, Outcome outcome)
{
    bool is_in_front = !view || view == app_top(app);
    app->needs_drawing |= view != app->watcher || outcome.message;
    if (view && outcome.close) {
        close_view(app, outcome.close_below && view->below->below ? view->below : view);
    }
    if (outcome.screen && is_in_front) {
        show_screen(app, (ScreenId)(outcome.screen - 1), outcome.to_root);
    }
    if (outcome.select && is_in_front && app_top(app)->class->select) {
        app_top(app)->class->select(app_top(app), outcome.select);
    }
    g_free(outcome.select);
    if (outcome.push) {
        is_in_front ? push(app, outcome.push) : view_free(outcome.push);
    }
    if (outcome.message) {
        g_free(app->message);
        app->message = outcome.message;
        app->message_role = outcome.role;
    }
    if (outcome.refresh) {
        app_refresh(app);
    }
    app->quit |= outcome.quit;
    if (outcome.outside) {
        carry_out(app, view, go_outside(app, view, outcome.outside));
    }
}

/* A view that was set aside ends with its write, or is put back on its screen. */
static void conclude_task(App *app, View *view, Outcome outcome)
{
    bool ends = false;
    for (ScreenId screen = 0; screen < SCREEN_COUNT; screen++) {
        if (!g_ptr_array_remove(app->set_aside[screen], view)) {
            continue;
        }
        ends = outcome.close;
        if (!ends) {
            view->below = app->stacks[screen];
            app->stacks[screen] = view;
        }
    }
    carry_out(app, view, outcome);
    if (ends) {
        view_free(view);
    }
}

static Outcome run_binding(View *view, const Binding *binding)
{
    const char *reason = view_why_not(view, binding);
    if (reason) {
        return outcome_say(ROLE_WARNING, "%s: %s", action_get(binding->action)->help, reason);
    }
    return binding->run(view);
}

static Outcome handle(View *view, const Press *press)
{
    Outcome outcome = view->class->press ? view->class->press(view, press) : OUTCOME_UNHANDLED;
    if (!outcome.unhandled) {
        return outcome;
    }
    g_autoptr(GPtrArray) bindings = view_bindings(view);
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = g_ptr_array_index(bindings, i);
        if (action_has_key(binding->action, press->code)) {
            return run_binding(view, binding);
        }
    }
    return press->code == PRESS_PASTE
               ? outcome_say(ROLE_PLAIN, "Nothing here takes text, so the paste was ignored")
               : OUTCOME_NONE;
}

static void free_view(void *view)
{
    view_free(view);
}

static void stop(App *app)
{
    for (ScreenId screen = 0; screen < SCREEN_COUNT; screen++) {
        close_above(app, screen, nullptr);
        g_ptr_array_set_free_func(app->set_aside[screen], free_view);
        g_ptr_array_unref(app->set_aside[screen]);
    }
    view_free(app->watcher);
    tasks_free(app->tasks);
    g_clear_pointer(&app->pulse, pulse_free);
    g_free(app->target);
}

static void start(App *app, char *target, bool is_missing)
{
    app->target = target;
    for (ScreenId screen = 0; screen < SCREEN_COUNT; screen++) {
        app->set_aside[screen] = g_ptr_array_new();
    }
    app->tasks = tasks_new(target, app->wake[1]);
    app->watcher = watcher_new(app);
    app->screen = SCREEN_OVERVIEW;
    app->needs_drawing = true;
    push(app, is_missing ? screen_first_run() : screens[app->screen].open());
}

void app_open(App *app, const char *target)
{
    g_free(app->next_target);
    app->next_target = g_strdup(target);
}

static void open_next_target(App *app)
{
    if (app->next_target) {
        stop(app);
        start(app, g_steal_pointer(&app->next_target), false);
    }
}

void app_press(App *app, const Press *press)
{
    View *view = app_top(app);
    app->press = *press;
    if (view->class->modal && press->code == PRESS_CONTROL('C')) {
        app->press.code = PRESS_ESCAPE;
    }
    g_clear_pointer(&app->message, g_free);
    int tab = view->class->modal ? 0 : frame_tab_clicked(app, press);
    carry_out(app, view, tab ? general_go_to(view, tab) : handle(view, &app->press));
    open_next_target(app);
}

int app_step(App *app)
{
    char bytes[256];
    while (read(app->wake[0], bytes, sizeof bytes) > 0) {
    }
    View *view;
    Outcome outcome;
    while (tasks_collect(app->tasks, &view, &outcome)) {
        conclude_task(app, view, outcome);
    }
    while (launch_collect(app, &outcome)) {
        carry_out(app, nullptr, outcome);
    }
    open_next_target(app);
    int wait = watcher_step(app->watcher);
    if (tasks_pending(app->tasks, TASK_QUICK) || tasks_pending(app->tasks, TASK_LONG) ||
        tasks_pending(app->tasks, TASK_WRITE)) {
        app->needs_drawing = true;
        return MIN(wait, BUSY_STEP_MS);
    }
    return wait;
}

void app_wait(App *app, int milliseconds)
{
    poll(&(struct pollfd){.fd = app->wake[0], .events = POLLIN}, 1, milliseconds);
}

App *app_new(const AppOptions *options, GError **error)
{
    g_autoptr(GError) failure = nullptr;
    g_autoptr(Warehouse) warehouse = warehouse_open(options->target, DB_READ, &failure);
    g_autoptr(Pulse) pulse = warehouse ? pulse_read(warehouse, &failure) : nullptr;
    if (!pulse && (options->read_only || !error_is(failure, ERROR_MISSING))) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return nullptr;
    }
    App *app = g_new0(App, 1);
    if (pipe2(app->wake, O_CLOEXEC | O_NONBLOCK) != 0) {
        error_set(error, ERROR_FAILED, "the console can't start: %s", g_strerror(errno));
        g_free(app);
        return nullptr;
    }
    app->program = options->program;
    app->read_only = options->read_only;
    app->lend_terminal = options->lend_terminal;
    app->launches = g_ptr_array_new_with_free_func(launch_forget);
    app->pulse = g_steal_pointer(&pulse);
    start(app, g_strdup(options->target), !app->pulse);
    return app;
}

void app_free(App *app)
{
    stop(app);
    g_ptr_array_unref(app->launches);
    close(app->wake[0]);
    close(app->wake[1]);
    g_free(app->next_target);
    g_free(app->message);
    g_free(app);
}
