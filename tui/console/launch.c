#include "tui/console/launch.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

constexpr int OUTPUT_KEPT = 64 << 10;
constexpr int EXIT_REJECTS = 3;

static const char SPEAKER[] = "starkeep: ";

typedef struct {
    char *label;
    char *job; /* the one that it runs, or nullptr */
    bool show_output, is_lasting;
    GPid pid;
    int output; /* a file, not a pipe: writing to it must still work when the console has gone */
} Launched;

void launch_forget(void *launched)
{
    Launched *child = launched;
    close(child->output);
    g_free(child->label);
    g_free(child->job);
    g_free(child);
}

static void leave_terminal([[maybe_unused]] void *context)
{
    setsid();
}

static int file_with(const char *text)
{
    int file = memfd_create("starkeep", MFD_CLOEXEC);
    if (file >= 0 && pwrite(file, text, strlen(text), 0) != (ssize_t)strlen(text)) {
        close(file);
        return -1;
    }
    return file;
}

static Outcome spawn(App *app, const Launch *launch, const char *input_text, bool is_lasting)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, app->program);
    g_strv_builder_add(builder, "starkeep");
    g_strv_builder_addv(builder, (const char **)launch->arguments);
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    /* Other users can read a process's arguments, and a URL may hold a password. */
    g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "STARKEEP_DB", app->target, true);

    Launched child = {.show_output = launch->show_output, .is_lasting = is_lasting};
    int input = file_with(input_text);
    child.output = file_with("");
    g_autoptr(GError) error = nullptr;
    bool ok = ((input >= 0 && child.output >= 0) ||
               FAIL(&error, "%s can't start: %s", launch->label, g_strerror(errno))) &&
              g_spawn_async_with_fds(nullptr, arguments, environment,
                                     G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_FILE_AND_ARGV_ZERO,
                                     leave_terminal, nullptr, &child.pid, input, child.output,
                                     child.output, &error);
    close(input);
    if (!ok) {
        close(child.output);
        return outcome_error(error);
    }
    child.label = g_strdup(launch->label);
    bool runs_job = strcmp(launch->arguments[0], "run") == 0 && !launch->show_output;
    child.job = runs_job ? g_strdup(launch->arguments[1]) : nullptr;
    g_ptr_array_add(app->launches, g_memdup2(&child, sizeof child));
    app_refresh(app);
    return outcome_say(ROLE_ACCENT, "%s started", launch->label);
}

Outcome launch_start(App *app, const Launch *launch)
{
    return spawn(app, launch, "", false);
}

Outcome launch_feed(App *app, const Launch *launch, const char *input)
{
    return spawn(app, launch, input, false);
}

Outcome launch_lasting(App *app, const Launch *launch)
{
    return spawn(app, launch, "", true);
}

bool launch_is_running(const App *app, const char *job)
{
    for (guint i = 0; i < app->launches->len; i++) {
        if (g_strcmp0(((const Launched *)g_ptr_array_index(app->launches, i))->job, job) == 0) {
            return true;
        }
    }
    return false;
}

const char *launch_pending(const App *app)
{
    for (guint i = 0; i < app->launches->len; i++) {
        const Launched *child = g_ptr_array_index(app->launches, i);
        if (!child->is_lasting) {
            return child->label;
        }
    }
    return nullptr;
}

static char *read_output(const Launched *child)
{
    off_t size = lseek(child->output, 0, SEEK_END);
    g_autofree char *bytes = g_malloc0(OUTPUT_KEPT + 1);
    ssize_t length = pread(child->output, bytes, OUTPUT_KEPT, MAX(size - OUTPUT_KEPT, 0));
    return g_strchomp(g_utf8_make_valid(bytes, MAX(length, 0)));
}

/* A command's last result. Its messages start with the program's name. */
static const char *last_result(GStrv lines)
{
    const char *result = nullptr;
    for (char **line = lines; *line; line++) {
        result = g_str_has_prefix(*line, SPEAKER) ? result : *line;
    }
    return result ? result : "";
}

/* Of runs, only their number or the one's counts: the screens have the rest. */
static char *result_in_brief(GStrv lines, const char *result)
{
    int runs = 0;
    for (char **line = lines; *line; line++) {
        runs += g_str_has_prefix(*line, "run ");
    }
    const char *counts = runs ? g_strrstr(result, ": ") : nullptr;
    return runs > 1 ? g_strdup_printf("It made %d runs; 4 shows them", runs)
                    : g_strdup(counts ? counts + strlen(": ") : result);
}

static char *messages_of(GStrv lines)
{
    GString *text = g_string_new(nullptr);
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, SPEAKER)) {
            g_string_append_printf(text, "%s%s", text->len ? "\n" : "", *line + strlen(SPEAKER));
        }
    }
    return g_string_free(text, false);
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
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    g_autofree char *messages = messages_of(lines);
    const char *result = last_result(lines);
    g_autofree char *brief = result_in_brief(lines, result);
    switch (WEXITSTATUS(status)) {
    case 0:
        return outcome_say(ROLE_GOOD, "%s ended. %s", child->label, *brief ? brief : messages);
    case EXIT_REJECTS:
        return outcome_say(ROLE_WARNING, "%s ended with rejects; 5 shows them", child->label);
    default:
        return outcome_say(ROLE_BAD, "%s failed: %s", child->label, *messages ? messages : result);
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
