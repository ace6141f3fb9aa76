/* The manual's recipes, run as they are written. */
#include "core/warehouse.h"
#include "tests/support/program.h"

#include <math.h>

/* The contents of a page's code blocks in that language. */
static GPtrArray *code_blocks(const char *page, const char *language)
{
    g_auto(GStrv) parts = g_strsplit(program_project_file(page), "```", -1);
    g_autofree char *opening = g_strconcat(language, "\n", nullptr);
    GPtrArray *blocks = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 1; i < g_strv_length(parts); i += 2) {
        if (g_str_has_prefix(parts[i], opening)) {
            g_ptr_array_add(blocks, g_strdup(parts[i] + strlen(opening)));
        }
    }
    return blocks;
}

static const char *first_block(const char *page, const char *language)
{
    g_autoptr(GPtrArray) blocks = code_blocks(page, language);
    assert_true(blocks->len > 0);
    return folder_keep(g_strdup(blocks->pdata[0]));
}

static const char *run_first_script(const char *page)
{
    return program_output("set -e\n%s", first_block(page, "sh"));
}

/* Calls `check` with the first group of each match of `pattern` on each page. */
static void for_each_match(const char *pattern, void (*check)(const char *page, const char *text))
{
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_MULTILINE, 0, nullptr);
    g_auto(GStrv) pages = g_strsplit(
        program_output("cd \"$PROJECT\"; ls *.md docs/*.md | xargs printf '%%s '"), " ", -1);
    int matches = 0;
    for (char **page = pages; **page; page++) {
        g_autoptr(GMatchInfo) match = nullptr;
        for (g_regex_match(regex, program_project_file(*page), 0, &match);
             g_match_info_matches(match); g_match_info_next(match, nullptr), matches++) {
            check(*page, folder_keep(g_match_info_fetch(match, 1)));
        }
    }
    assert_true(matches > 0);
}

/* The models of one page build on each other. */
static void apply_model(const char *page, const char *yaml)
{
    folder_write("model.yml", yaml);
    program_output("starkeep --db %s.db apply model.yml", folder_keep(g_path_get_basename(page)));
}

static void test_every_model_applies(void **)
{
    for_each_match("^```yaml\n((?:settings|sources|entities|jobs|flows):[^`]*)```", apply_model);
}

/* Unknown commands and flags are refused before `--help` is answered. */
static void parse_command(const char *page, const char *line)
{
    g_auto(GStrv) words = nullptr;
    assert_ok(g_shell_parse_argv(line, nullptr, &words, &test_error));
    g_autoptr(GString) quoted = g_string_new("--help");
    for (size_t i = 0; words[i]; i++) {
        g_string_append_printf(quoted, " %s", folder_keep(g_shell_quote(words[i])));
    }
    program_output("starkeep %s # in %s", quoted->str, page);
}

static void test_every_command_line_is_known(void **)
{
    for_each_match(
        "(?:^ *|[`(]|\\$ |build/)starkeep ([-a-z](?:'[^'\n]*'|\"[^\"\n]*\"|\\\\\n|[^`|&;#<>)\n])*)",
        parse_command);
}

static void follow_link(const char *page, const char *link)
{
    g_auto(GStrv) parts = g_strsplit(link, "#", 2);
    g_autofree char *folder = g_path_get_dirname(page);
    g_autofree char *path =
        *parts[0] ? g_build_filename(folder, parts[0], nullptr) : g_strdup(page);
    if (!g_file_test(program_project_path(path), G_FILE_TEST_EXISTS)) {
        fail_msg("%s links to %s, which isn't there", page, link);
    }
    if (parts[1]) {
        program_output("grep '^#' \"$PROJECT/%s\" | sed 's/^#* //; s/[^[:alnum:] _-]//g; s/ /-/g'"
                       " | grep -qix -- '%s' # from %s",
                       path, parts[1], page);
    }
}

static void test_every_link_leads_somewhere(void **)
{
    for_each_match("\\]\\(([^):]+)\\)", follow_link);
}

static void test_an_installation_can_be_tried(void **)
{
    assert_contains(run_first_script("docs/install.md"), "0 faults");
}

static void test_another_program_records_its_run(void **)
{
    program_output("echo 'sources: {drops: {files: .}}' > m.yml; starkeep apply m.yml");
    run_first_script("docs/commands.md");
    assert_contains(program_run(0, "runs").out, "validation failed");
}

static void test_a_dbt_snapshot_moves_over(void **)
{
    folder_write("customer_snapshot.csv", first_block("docs/dbt.md", "csv"));
    folder_write("model.yml", first_block("docs/dbt.md", "yaml"));
    run_first_script("docs/dbt.md");
    assert_string_equal(program_run(0, "rows customer --all --where 'customer_key > 0' --format csv"
                                       " | cut -d, -f2,3,6,7")
                            .out,
                        first_block("docs/dbt.md", "text"));
}

static Batch *report(Db *db, const char *sql)
{
    Batch *rows = db_select(db, "sr", sql, DB_NO_ARGS, &test_error);
    assert_ok(rows);
    assert_true(rows->count > 0);
    return rows;
}

static int64_t cents(const Batch *rows, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += batch_row(rows, i)[1].real;
    }
    return llround(sum * 100);
}

static void test_the_reports_run_on_the_demo(void **)
{
    program_run(0, "--db demo.db demo");
    g_autoptr(Warehouse) demo = warehouse_open("demo.db", DB_READ, &test_error);
    assert_ok(demo);
    g_autoptr(GPtrArray) queries = code_blocks("docs/reports.md", "sql");
    assert_true(queries->len > 2);
    for (size_t i = 0; i < queries->len; i++) {
        batch_free(report(demo->db, queries->pdata[i]));
    }
    /* "As it was" and "as it is" share the same total out differently. */
    g_autoptr(Batch) all = report(demo->db, "SELECT 'all', sum(amount) FROM sales_current");
    g_autoptr(Batch) was = report(demo->db, queries->pdata[0]);
    g_autoptr(Batch) is = report(demo->db, queries->pdata[1]);
    assert_int_equal(cents(was, was->count), cents(all, 1));
    assert_int_equal(cents(is, is->count), cents(all, 1));
    assert_int_not_equal(cents(was, 1), cents(is, 1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_every_model_applies),
        folder_test(test_every_command_line_is_known),
        folder_test(test_every_link_leads_somewhere),
        folder_test(test_an_installation_can_be_tried),
        folder_test(test_another_program_records_its_run),
        folder_test(test_a_dbt_snapshot_moves_over),
        folder_test(test_the_reports_run_on_the_demo),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
