#include "tests/support/program.h"

#include <limits.h>
#include <sys/wait.h>
#include <unistd.h>

static char project[PATH_MAX];

/* Tests start in the project's folder, and then move to their own. */
[[gnu::constructor]] static void remember_project(void)
{
    if (!getcwd(project, sizeof project)) {
        abort();
    }
}

static GStrv program_environment(void)
{
    const char *given = g_getenv("STARKEEP_PROGRAM");
    g_autofree char *program = g_canonicalize_filename(given ? given : "build/starkeep", project);
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *path = g_strconcat(folder, ":", g_getenv("PATH"), nullptr);
    g_autofree char *data = g_canonicalize_filename("data", nullptr);
    GStrv environment = g_environ_unsetenv(g_get_environ(), "STARKEEP_DB");
    environment = g_environ_setenv(environment, "XDG_DATA_HOME", data, TRUE);
    environment = g_environ_setenv(environment, "PROJECT", project, TRUE);
    return g_environ_setenv(environment, "PATH", path, TRUE);
}

Outcome program_shell(const char *line)
{
    g_auto(GStrv) environment = program_environment();
    g_auto(GStrv) words = g_strdupv((char **)(const char *[]){"/bin/sh", "-c", line, nullptr});
    char *out = nullptr;
    char *err = nullptr;
    int status = 0;
    assert_ok(g_spawn_sync(nullptr, words, environment, G_SPAWN_DEFAULT, nullptr, nullptr, &out,
                           &err, &status, &test_error));
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : -1, folder_keep(out),
                     folder_keep(err)};
}

const char *program_output(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *line = folder_keep(g_strdup_vprintf(format, arguments));
    va_end(arguments);
    Outcome outcome = program_shell(line);
    if (outcome.status != 0) {
        test_stop(__FILE__, __LINE__, "`%s` exited %d: %s%s", line, outcome.status, outcome.out,
                  outcome.err);
    }
    return outcome.out;
}

Outcome program_expect(int status, const char *arguments, const char *file, int line)
{
    Outcome outcome = program_shell(folder_keep(g_strconcat("starkeep ", arguments, nullptr)));
    if (outcome.status != status) {
        test_stop(file, line, "`%s` exited %d, not %d: %s", arguments, outcome.status, status,
                  outcome.err);
    }
    return outcome;
}

GPid program_start(const char *arguments)
{
    g_auto(GStrv) environment = program_environment();
    g_autofree char *line = g_strconcat("exec starkeep ", arguments, nullptr);
    g_auto(GStrv) words = g_strdupv((char **)(const char *[]){"/bin/sh", "-c", line, nullptr});
    GPid process = 0;
    assert_ok(g_spawn_async(nullptr, words, environment, G_SPAWN_DO_NOT_REAP_CHILD, nullptr,
                            nullptr, &process, &test_error));
    return process;
}

const char *program_project_path(const char *path)
{
    return folder_keep(g_build_filename(project, path, nullptr));
}

const char *program_project_file(const char *path)
{
    char *text = nullptr;
    assert_ok(g_file_get_contents(program_project_path(path), &text, nullptr, &test_error));
    return folder_keep(text);
}
