#include "tui/console/view.h"

#include "tui/console/app.h"
#include "tui/console/general.h"

Outcome outcome_say(Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Outcome outcome = {.message = g_strdup_vprintf(format, arguments), .role = role};
    va_end(arguments);
    return outcome;
}

Outcome outcome_error(const GError *error)
{
    return error_is(error, ERROR_CANCELLED) ? outcome_say(ROLE_PLAIN, "Cancelled")
                                            : outcome_say(ROLE_BAD, "%s", error->message);
}

void *view_new(const ViewClass *class, size_t size, const char *title)
{
    View *view = g_malloc0(size);
    view->class = class;
    view->title = g_strdup(title);
    return view;
}

void view_free(View *view)
{
    if (view->app) {
        tasks_forget(view->app->tasks, view);
    }
    if (view->class->clear) {
        view->class->clear(view);
    }
    g_free(view->title);
    g_free(view->summary);
    g_free(view);
}

GPtrArray *view_bindings(const View *view)
{
    const Binding *lists[] = {view->bindings, view->class->bindings,
                              view->class->modal ? nullptr : general_bindings};
    GPtrArray *bindings = g_ptr_array_new();
    bool seen[ACTION_COUNT] = {false};
    for (size_t i = 0; i < G_N_ELEMENTS(lists); i++) {
        for (const Binding *binding = lists[i]; binding && binding->action; binding++) {
            if (!seen[binding->action]) {
                seen[binding->action] = true;
                g_ptr_array_add(bindings, (void *)binding);
            }
        }
    }
    return bindings;
}

const char *view_why_not(View *view, const Binding *binding)
{
    if (action_get(binding->action)->writes && view->app->read_only) {
        return "read-only";
    }
    return binding->why_not ? binding->why_not(view) : nullptr;
}
