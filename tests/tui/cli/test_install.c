/* What `make install` puts in place: the program, its man page and the shells' completions. */
#include "tests/support/program.h"
#include "tui/cli/commands.h"

static void install_files(const char *action)
{
    program_output("here=$PWD; cd \"$PROJECT\" && scripts/install-files %s \"$here/stage d\" /opt/s"
                   " \"$(command -v starkeep)\"",
                   action);
}

static void test_it_runs_where_it_is_installed_and_leaves_nothing(void **)
{
    install_files("install");
    assert_contains(program_output("'stage d/opt/s/bin/starkeep' demo"), "The demo is ready");
    assert_contains(program_output("cat 'stage d/opt/s/lib/systemd/system/starkeep-agent.service'"),
                    "ExecStart=/opt/s/bin/starkeep ");
    assert_string_equal(program_output("find 'stage d' -type f ! -perm -044"), "");
    install_files("remove");
    assert_string_equal(program_output("find 'stage d' -type f"), "");
}

static void test_the_man_page_has_every_command(void **)
{
    program_run(0, "help --man > page");
    assert_string_equal(program_output("groff -man -ww -z page 2>&1"), "");
    const char *page = program_output("groff -man -Tascii -P-cbou -rLL=200n page");
    for (const CommandEntry *entry = commands; entry->command; entry++) {
        assert_contains(page, entry->command->summary);
        g_auto(GStrv) examples = g_strsplit(entry->command->examples, "\n", -1);
        for (size_t i = 0; examples[i]; i++) {
            assert_contains(page, examples[i]);
        }
    }
}

static void test_both_shells_complete_a_line(void **)
{
    static const char *const cases[][2] = {
        {"rec", "recycle"},
        {"ma", "mapping"},
        {"mapping ", "add begin end"},
        {"help hi", "history"},
        {"--r", "--read-only"},
        {"load --f", "--feed --force"},
        {"load --feed ", "snapshot changes history"},
        {"load customer --source ", "drops"},
        {"runs --format j", "json"},
        {"rows ", "customer city"},
        {"rows --all cu", "customer"},
        {"check customer ci", "city"},
        {"drop ", "customer city drops"},
        {"--db o:ther.db rows ", "other"},
        {"rows --db=o:ther.db ", "other"},
        {"--db none.db rows ", ""},
        {"load customer c", ""},
        {"nonsense ", ""},
    };
    folder_write("m.yml", "sources: {drops: {files: .}}\nentities:\n"
                          "  customer: {kind: dimension, key: [id], columns: {id: text}}\n"
                          "  city: {kind: dimension, key: [id], columns: {id: text}}\n");
    program_output(
        "starkeep apply m.yml && echo id | starkeep --db o:ther.db load other - --key id --force");
    folder_write("in.bash", ". \"$PROJECT/packaging/starkeep.bash\"\n"
                            "COMP_LINE=\"starkeep $1\"; COMP_POINT=${#COMP_LINE}; _starkeep\n"
                            "printf %s \"${COMPREPLY[*]}\"");
    folder_write("in.zsh", "compadd() { printf %s \"${(P)2}\" }\n"
                           "words=(starkeep \"${(@s: :)1}\"); CURRENT=$#words\n"
                           ". $PROJECT/packaging/starkeep.zsh");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(program_output("bash in.bash '%s'", cases[i][0]), cases[i][1]);
        assert_string_equal(program_output("zsh -f in.zsh '%s'", cases[i][0]), cases[i][1]);
    }
    assert_false(g_file_test("none.db", G_FILE_TEST_EXISTS));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_it_runs_where_it_is_installed_and_leaves_nothing),
        folder_test(test_the_man_page_has_every_command),
        folder_test(test_both_shells_complete_a_line),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
