/* The command line itself: help, usage and which warehouse is meant. */
#include "tests/support/program.h"
#include "tui/cli/commands.h"

static void test_every_command_has_help_that_fits_and_is_documented(void **)
{
    const char *overview = program_run(0, "--help").out;
    const char *manual = program_project_file("docs/commands.md");
    assert_string_equal(program_run(0, "help").out, overview);
    assert_string_equal(program_run(0, "mapping --help").out, overview);
    for (const CommandEntry *entry = commands; entry->command; entry++) {
        const Command *command = entry->command;
        const char *help =
            program_run(0, folder_keep(g_strconcat(command->name, " --help", nullptr))).out;
        assert_string_equal(
            program_run(0, folder_keep(g_strconcat("help ", command->name, nullptr))).out, help);
        assert_contains(help, "Examples:\n  starkeep ");
        assert_contains(overview, command->summary);
        assert_false(g_regex_match_simple(".{81}", help, 0, 0));
        assert_contains(manual, folder_keep(g_strconcat("`", command->name, nullptr)));
        for (const GOptionEntry *flag = command->flags; flag && flag->long_name; flag++) {
            assert_contains(manual, folder_keep(g_strconcat("--", flag->long_name, nullptr)));
        }
    }
    assert_false(g_regex_match_simple(".{81}", overview, 0, 0));
    assert_string_equal(program_run(0, "--version").out, "starkeep " STARKEEP_VERSION "\n");
}

static void test_wrong_usage_exits_2_and_says_what_was_meant(void **)
{
    static const char *const cases[][2] = {
        {"lod d", "did you mean 'load'?"},
        {"hsitory d 1", "did you mean 'history'?"},
        {"load d a.csv --dryrun", "did you mean '--dry-run'?"},
        {"--bd x runs", "did you mean '--db'?"},
        {"export --format json", "no flag '--format'"},
        {"mapping start x", "add, begin, end"},
        {"history d", "history takes ENTITY KEY..."},
        {"export x", "takes no arguments"},
        {"runs --format xml", "table, csv or json"},
        {"runs --db", "--db"},
        {"runs --db ''", "--db is empty"},
        {"undo last", "RUN_NO must be a whole number"},
        {"rows d --all --as-of 2024-01-01", "not both"},
        {"load d a.csv --key id --as-of soon", "--as-of"},
        {"load d a.csv --key id,", "--key"},
        {"load d a.csv --key id --feed all", "feed"},
        {"recycle d --set n", "FIELD=VALUE"},
        {"", "needs a terminal"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Outcome outcome = program_run(2, cases[i][0]);
        assert_contains(outcome.err, cases[i][1]);
        assert_string_equal(outcome.out, "");
    }
    assert_false(g_file_test("warehouse.db", G_FILE_TEST_EXISTS));
}

static void test_a_misplaced_url_is_not_repeated(void **)
{
    assert_null(strstr(program_run(2, "postgresql://u:secret@/d runs").err, "secret"));
    assert_null(strstr(program_run(2, "runs --bd=postgresql://u:secret@/d").err, "secret"));
}

static void test_the_flag_outranks_the_variable(void **)
{
    folder_write("a.csv", "id\n1\n");
    assert_int_equal(program_shell("export STARKEEP_DB=env.db; starkeep load d a.csv --key id &&"
                                   " starkeep load e a.csv --key id --db flag.db")
                         .status,
                     0);
    program_run(0, "--db env.db rows d");
    program_run(1, "--db env.db rows e");
    program_run(0, "rows e --db=flag.db");
    program_run(1, "runs");
}

static void test_keys_may_look_like_flags(void **)
{
    folder_write("a.csv", "id,v\n-5,minus\n--all,dashes\nZoë,accent\n");
    program_run(0, "load d a.csv --key id");
    assert_contains(program_run(0, "history d -5 --format csv").out, "minus");
    assert_contains(program_run(0, "history d -- --all").out, "dashes");
    assert_contains(program_shell("LC_ALL=C starkeep rows d --where \"id = 'Zoë'\"").out, "Zoë");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_every_command_has_help_that_fits_and_is_documented),
        folder_test(test_wrong_usage_exits_2_and_says_what_was_meant),
        folder_test(test_a_misplaced_url_is_not_repeated),
        folder_test(test_the_flag_outranks_the_variable),
        folder_test(test_keys_may_look_like_flags),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
