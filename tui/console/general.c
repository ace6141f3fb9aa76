#include "tui/console/general.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"

#include <signal.h>

constexpr int HELP_KEYS_WIDTH = 15;

Outcome general_close([[maybe_unused]] View *view)
{
    return OUTCOME_CLOSE;
}

/* Cancels the view's read if one is taking long, else closes the view. */
static Outcome general_back(View *view)
{
    return tasks_cancel(view->app->tasks, view) ? OUTCOME_NONE : OUTCOME_CLOSE;
}

Outcome general_go_to(View *view, int number)
{
    return (Outcome){.screen = number, .to_root = (int)view->app->screen == number - 1};
}

static Outcome go_to_screen(View *view)
{
    return general_go_to(view, (int)view->app->press.code - '0');
}

static Outcome next_screen(View *view)
{
    return (Outcome){.screen = (int)(view->app->screen + 1) % SCREEN_COUNT + 1};
}

static Outcome previous_screen(View *view)
{
    return (Outcome){.screen = (int)(view->app->screen + SCREEN_COUNT - 1) % SCREEN_COUNT + 1};
}

Outcome general_refresh(View *view)
{
    view->app->repaint = true;
    return (Outcome){.refresh = true};
}

static Outcome switch_mouse(View *view)
{
    view->app->mouse = !view->app->mouse;
    return outcome_say(ROLE_PLAIN, view->app->mouse ? "The mouse is on" : "The mouse is off");
}

static Outcome stop_process([[maybe_unused]] View *view)
{
    kill(0, SIGTSTP);
    return OUTCOME_NONE;
}

static Outcome suspend([[maybe_unused]] View *view)
{
    return (Outcome){.outside = stop_process};
}

static Outcome quit_now([[maybe_unused]] View *view, [[maybe_unused]] void *data)
{
    return (Outcome){.quit = true};
}

Outcome general_quit(View *view)
{
    if (!tasks_pending(view->app->tasks, TASK_WRITE)) {
        return quit_now(view, nullptr);
    }
    return OUTCOME_PUSH(dialog_confirm(
        &(Confirm){.title = "Quit", .verb = "quit", .yes = quit_now},
        "A change of yours hasn't been written yet. If you quit now, it is given up."));
}

static void explain(Prose *prose, View *view, const Binding *binding)
{
    const Action *action = action_get(binding->action);
    const char *reason = view_why_not(view, binding);
    prose_label(prose, reason ? ROLE_MUTED : ROLE_HEADING, HELP_KEYS_WIDTH, action->keys);
    prose_add(prose, reason ? ROLE_MUTED : ROLE_PLAIN, "%s", action->help);
    if (binding->label) {
        prose_add(prose, ROLE_MUTED, ": %s", binding->label);
    }
    if (reason) {
        prose_add(prose, ROLE_WARNING, " (%s)", reason);
    }
}

Outcome general_help(View *view)
{
    Prose *prose = prose_new();
    g_autoptr(GPtrArray) bindings = view_bindings(view);
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = g_ptr_array_index(bindings, i);
        if (i && (binding == view->class->bindings || binding == general_bindings)) {
            prose_add(prose, ROLE_PLAIN, "\n\n");
        }
        explain(prose, view, binding);
    }
    return OUTCOME_PUSH(dialog_notice("Keys", prose));
}

const Binding general_bindings[] = {
    {.action = ACTION_SCREEN, .run = go_to_screen},
    {.action = ACTION_NEXT_SCREEN, .run = next_screen},
    {.action = ACTION_PREVIOUS_SCREEN, .run = previous_screen},
    {.action = ACTION_BACK, .run = general_back},
    {.action = ACTION_REFRESH, .run = general_refresh},
    {.action = ACTION_MOUSE, .run = switch_mouse},
    {.action = ACTION_SUSPEND, .run = suspend},
    {.action = ACTION_HELP, .run = general_help},
    {.action = ACTION_QUIT, .run = general_quit},
    {},
};
