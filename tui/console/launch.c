#include "tui/console/launch.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum { OUTPUT_KEPT = 64 << 10, EXIT_REJECTS = 3 };

typedef struct {
    char *label;
    bool show_output;
    GPid pid;
    int output; /* a file, not a pipe: writing to it must still work when the console has gone */
} Launched;

void launch_forget(void *launched)
{
    Launched *child = launched;
    close(child->output);
    g_free(child->label);
    g_free(child);
}

static void leave_terminal(G_GNUC_UNUSED void *context)
{
    setsid();
}

Outcome launch_start(App *app, const Launch *launch)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, app->program);
    g_strv_builder_add(builder, "starkeep");
    g_strv_builder_addv(builder, (const char **)launch->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    /* Other users can read a process's arguments, and a URL may hold a password. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "STARKEEP_DB", app->target, true);

    Launched child = {.show_output = launch->show_output};
    child.output = memfd_create("starkeep-output", MFD_CLOEXEC);
    if (child.output < 0) {
        return outcome_say(ROLE_BAD, "%s can't start: %s", launch->label, g_strerror(errno));
    }
    g_autoptr(GError) error = NULL;
    if (!g_spawn_async_with_fds(
            NULL, arguments, environment, G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO,
            leave_terminal, NULL, &child.pid, -1, child.output, child.output, &error)) {
        close(child.output);
        return outcome_error(error);
    }
    child.label = g_strdup(launch->label);
    g_ptr_array_add(app->launches, g_memdup2(&child, sizeof child));
    return outcome_say(ROLE_ACCENT, "%s started", launch->label);
}

static char *read_output(const Launched *child)
{
    off_t size = lseek(child->output, 0, SEEK_END);
    g_autofree char *bytes = g_malloc0(OUTPUT_KEPT + 1);
    ssize_t length = pread(child->output, bytes, OUTPUT_KEPT, MAX(size - OUTPUT_KEPT, 0));
    return g_strchomp(g_utf8_make_valid(bytes, MAX(length, 0)));
}

static Outcome conclude(const Launched *child, int status)
{
    g_autofree char *output = read_output(child);
    if (!WIFEXITED(status)) {
        return outcome_say(ROLE_BAD, "%s was stopped: %s", child->label,
                           g_strsignal(WTERMSIG(status)));
    }
    if (child->show_output) {
        Prose *prose = prose_new();
        prose_add(prose, ROLE_PLAIN, "%s", output);
        return OUTCOME_PUSH(dialog_notice(child->label, prose));
    }
    const char *last_line = strrchr(output, '\n');
    last_line = last_line ? last_line + 1 : output;
    switch (WEXITSTATUS(status)) {
    case 0:
        return outcome_say(ROLE_GOOD, "%s ended. %s", child->label, last_line);
    case EXIT_REJECTS:
        return outcome_say(ROLE_WARNING, "%s ended with rejects; 5 shows them", child->label);
    default:
        return outcome_say(ROLE_BAD, "%s failed. %s", child->label, output);
    }
}

bool launch_collect(App *app, Outcome *outcome)
{
    for (guint i = 0; i < app->launches->len; i++) {
        const Launched *child = g_ptr_array_index(app->launches, i);
        int status;
        if (waitpid(child->pid, &status, WNOHANG) == child->pid) {
            *outcome = conclude(child, status);
            outcome->refresh = true;
            g_ptr_array_remove_index(app->launches, i);
            return true;
        }
    }
    return false;
}
