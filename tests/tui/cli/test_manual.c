/* The manual's recipes, run as they are written. */
#include "core/warehouse.h"
#include "tests/support/program.h"

#include <math.h>

/* The contents of a page's code blocks in that language. */
static GPtrArray *code_blocks(const char *page, const char *language)
{
    g_auto(GStrv) parts = g_strsplit(program_project_file(page), "```", -1);
    g_autofree char *opening = g_strconcat(language, "\n", NULL);
    GPtrArray *blocks = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 1; i < g_strv_length(parts); i += 2) {
        if (g_str_has_prefix(parts[i], opening)) {
            g_ptr_array_add(blocks, g_strdup(parts[i] + strlen(opening)));
        }
    }
    assert_true(blocks->len > 0);
    return blocks;
}

static const char *first_block(const char *page, const char *language)
{
    g_autoptr(GPtrArray) blocks = code_blocks(page, language);
    return folder_keep(g_strdup(blocks->pdata[0]));
}

static void test_a_dbt_snapshot_moves_over(G_GNUC_UNUSED void **state)
{
    folder_write("customer_snapshot.csv", first_block("docs/dbt.md", "csv"));
    folder_write("model.yml", first_block("docs/dbt.md", "yaml"));
    Outcome outcome =
        program_shell(folder_keep(g_strconcat("set -e\n", first_block("docs/dbt.md", "sh"), NULL)));
    assert_int_equal(outcome.status, 0);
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

static void test_the_reports_run_on_the_demo(G_GNUC_UNUSED void **state)
{
    program_run(0, "--db demo.db demo");
    g_autoptr(Warehouse) demo = warehouse_open("demo.db", DB_READ, &test_error);
    assert_ok(demo);
    g_autoptr(GPtrArray) queries = code_blocks("docs/reports.md", "sql");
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
        folder_test(test_a_dbt_snapshot_moves_over),
        folder_test(test_the_reports_run_on_the_demo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
