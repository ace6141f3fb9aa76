/* The manual's `console` blocks, typed in as they stand: `$ ` starts a command, `> ` continues it,
 * and the other lines are what it prints. */
#include "tests/support/program.h"

static void replay(const char *page)
{
    g_auto(GStrv) lines = g_strsplit(program_project_file(page), "\n", -1);
    g_autoptr(GString) script = g_string_new(nullptr), printed = g_string_new(nullptr);
    bool inside = false;
    for (char **line = lines; *line; line++) {
        if (g_str_has_prefix(*line, "```")) {
            inside = strcmp(*line, "```console") == 0;
        } else if (inside) {
            bool typed = g_str_has_prefix(*line, "$ ") || g_str_has_prefix(*line, "> ");
            g_string_append_printf(typed ? script : printed, "%s\n", *line + (typed ? 2 : 0));
        }
    }
    assert_true(printed->len > 0);
    assert_string_equal(program_output("%s", script->str), printed->str);
}

static void test_the_examples_of_history(void **)
{
    replay("docs/history.md");
}

static void test_the_example_of_a_reject(void **)
{
    replay("docs/rejects.md");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_the_examples_of_history),
        folder_test(test_the_example_of_a_reject),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
