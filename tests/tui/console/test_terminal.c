/* The console in a real terminal, which tmux provides. */
#include "tests/support/connections.h"
#include "tests/support/fixture.h"
#include "tests/support/program.h"
#include "tests/support/star.h"

static const char *tmux(const char *command)
{
    Outcome outcome = program_shell(folder_keep(g_strconcat(
        "LC_ALL=C.UTF-8 SHELL=/bin/sh tmux -u -f /dev/null -S socket ", command, nullptr)));
    assert_string_equal(outcome.err, "");
    return outcome.out;
}

static void await(const char *words)
{
    assert_eventually(strstr(tmux("capture-pane -p"), words));
}

static int teardown(void **state)
{
    program_shell("tmux -S socket kill-server");
    return fixture_teardown(state);
}

#define terminal_test(test) cmocka_unit_test_setup_teardown(test, fixture_setup, teardown)

/* When the console has ended, the shell says how, and whether the terminal's modes are as before.
 */
static void open_console(const char *environment)
{
    star_load();
    g_autofree char *target = g_shell_quote(fixture_target());
    folder_write("session",
                 folder_keep(g_strdup_printf(
                     "before=$(stty -g)\n"
                     "%s sh -c 'echo $$ > pid; exec starkeep --db \"$0\"' %s\n"
                     "echo \"left with $?, $([ \"$before\" = \"$(stty -g)\" ] && echo restored)\"\n"
                     "read -r line\n",
                     environment, target)));
    tmux("new-session -d -x 80 -y 24 'sh session'");
    await("Overview");
}

static void assert_restored(const char *status)
{
    await(folder_keep(g_strdup_printf("left with %s, restored", status)));
    assert_string_equal(tmux("display -p '#{alternate_on} #{cursor_flag} #{mouse_any_flag}'"),
                        "0 1 0\n");
}

static void test_quitting_restores_the_terminal(void **)
{
    open_console("");
    tmux("send-keys M");
    assert_eventually(strcmp(tmux("display -p '#{mouse_any_flag}'"), "1\n") == 0);
    tmux("send-keys q");
    assert_restored("0");
}

static void test_being_ended_restores_the_terminal(void **)
{
    open_console("");
    program_shell("kill -TERM $(cat pid)");
    assert_restored("143");
}

static void test_a_crash_restores_the_terminal(void **)
{
    open_console("ulimit -c 0;");
    program_shell("kill -ABRT $(cat pid)");
    assert_restored("134");
}

static void test_a_waiting_change_outlives_the_terminal(void **)
{
    open_console("");
    tmux("send-keys 2");
    await("MEMBERS");
    tmux("send-keys R");
    await("Empty customer");
    assert_ok(warehouse_lock(fixture, nullptr, &test_error));
    tmux("send-keys y");
    await("waiting for a load");
    tmux("kill-server");
    warehouse_unlock(fixture);
    assert_eventually(strcmp(fixture_query("SELECT count(*) FROM customer_current"), "0") == 0);
}

static void test_esc_needs_no_further_key_and_arrows_work(void **)
{
    open_console("");
    tmux("send-keys 2");
    await("MEMBERS");
    tmux("send-keys Down Enter");
    await("Entities › sales");
    tmux("send-keys Escape");
    await("MEMBERS");
}

static void test_an_unknown_key_does_nothing(void **)
{
    open_console("");
    tmux("send-keys 2");
    await("MEMBERS");
    tmux("send-keys -l '\033[4;99D' ';' send-keys Down Enter");
    await("Entities › sales");
    tmux("send-keys Escape Up Enter");
    await("Entities › customer");
}

static void test_a_tap_selects_a_row(void **)
{
    open_console("TERM=xterm-256color");
    tmux("send-keys 2 M");
    await("The mouse is on");
    tmux("send-keys -l '\033[<0;5;5M\033[<0;5;5m'");
    await("▸ sales");
}

static void test_a_paste_never_runs_as_keys(void **)
{
    open_console("");
    tmux("set-buffer '2Ryq' ';' paste-buffer -p");
    await("the paste was ignored");
    tmux("send-keys 2");
    await("MEMBERS");
    tmux("send-keys Enter / ';' set-buffer 東京 ';' paste-buffer -p");
    await("/東京 · current · 1 of 1");
    assert_query("SELECT count(*) FROM customer_current", "3");
}

static void test_a_resize_is_drawn_at_once(void **)
{
    open_console("");
    tmux("resize-window -x 2 -y 1 ';' send-keys 4");
    tmux("resize-window -x 200 -y 50");
    await("starkeep  ");
    await("SLICE");
}

static void test_no_color_and_ascii(void **)
{
    open_console("NO_COLOR=1 LC_ALL=C");
    tmux("send-keys 4");
    await("+ done");
    const char *screen = tmux("capture-pane -p -e");
    assert_true(g_str_is_ascii(screen));
    assert_false(g_regex_match_simple("[[;][34][0-8][;m]", screen, 0, 0));
    assert_contains(screen, "7m");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        terminal_test(test_quitting_restores_the_terminal),
        terminal_test(test_being_ended_restores_the_terminal),
        terminal_test(test_a_crash_restores_the_terminal),
        terminal_test(test_a_waiting_change_outlives_the_terminal),
        terminal_test(test_esc_needs_no_further_key_and_arrows_work),
        terminal_test(test_an_unknown_key_does_nothing),
        terminal_test(test_a_tap_selects_a_row),
        terminal_test(test_a_paste_never_runs_as_keys),
        terminal_test(test_a_resize_is_drawn_at_once),
        terminal_test(test_no_color_and_ascii),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
