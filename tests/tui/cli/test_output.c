#include "tui/cli/output.h"

#include "tests/support/folder.h"
#include "tui/text.h"

static const DbColumn columns[] = {{"name", {.kind = VALUE_TEXT}},
                                   {"amount", {VALUE_DECIMAL, 30, 2}},
                                   {"at", {.kind = VALUE_TIMESTAMP}}};
static const DbTable shape = {nullptr, columns, G_N_ELEMENTS(columns)};

static const char *written(const DbTable *table, OutputOptions options, const Value *values,
                           size_t count)
{
    char *text = nullptr;
    size_t length = 0;
    FILE *file = open_memstream(&text, &length);
    g_autoptr(Output) output = output_new(file, table, &options);
    for (size_t i = 0; i < count; i += table->width) {
        assert_ok(output_row(output, &values[i], &test_error));
    }
    assert_ok(output_finish(output, &test_error));
    assert_int_equal(fclose(file), 0);
    return folder_keep(text);
}

static const char *sample(OutputFormat format)
{
    const Value values[] = {value_text("東京 \"a\",\n\x1b"),
                            value_decimal_trimmed("-1.5", 4),
                            value_timestamp(0),
                            VALUE_NONE,
                            value_decimal_trimmed("12345678901234567890.01", 23),
                            VALUE_NONE};
    return written(&shape, (OutputOptions){.format = format}, values, G_N_ELEMENTS(values));
}

static void test_json_is_exact(void **)
{
    assert_string_equal(
        sample(OUTPUT_JSON),
        "[\n{\"name\":\"東京 \\\"a\\\",\\n\\u001b\",\"amount\":-1.50,\"at\":\"1970-01-01 "
        "00:00:00\"},\n{\"name\":null,\"amount\":12345678901234567890.01,\"at\":null}\n]\n");
    assert_string_equal(written(&shape, (OutputOptions){.format = OUTPUT_JSON}, nullptr, 0),
                        "[]\n");
}

static void test_csv_quotes_what_needs_it(void **)
{
    assert_string_equal(sample(OUTPUT_CSV), "name,amount,at\n"
                                            "\"東京 \"\"a\"\",\n\x1b\",-1.50,1970-01-01 00:00:00\n"
                                            ",12345678901234567890.01,\n");
}

static void test_csv_guards_formulas_unless_raw(void **)
{
    const DbTable names = {nullptr, columns, 1};
    const Value values[] = {value_text("=1+1"), value_text(" @x"),  value_text("-2+3"),
                            value_text("-2.5"), value_text("a;=1"), value_text("+1,2")};
    OutputOptions options = {.format = OUTPUT_CSV};
    assert_string_equal(written(&names, options, values, G_N_ELEMENTS(values)),
                        "name\n'=1+1\n' @x\n'-2+3\n-2.5\n\"a;=1\"\n\"'+1,2\"\n");
    options.raw = true;
    assert_string_equal(written(&names, options, values, 3), "name\n=1+1\n @x\n-2+3\n");
}

static void test_a_table_aligns_by_cells(void **)
{
    text_use_locale("C.UTF-8");
    assert_string_equal(sample(OUTPUT_TABLE),
                        "name                          amount  at\n"
                        "東京 \"a\",␊␛                    -1.50  1970-01-01 00:00:00\n"
                        "∅            12345678901234567890.01  ∅\n");
}

static void test_a_long_table_loses_nothing(void **)
{
    constexpr int ROWS = 3000;
    g_autofree Value *values = g_new(Value, ROWS);
    for (size_t i = 0; i < ROWS; i++) {
        values[i] = value_text(i < ROWS - 1 ? "x" : "wider than all before it");
    }
    const char *text = written(&(DbTable){nullptr, columns, 1}, (OutputOptions){}, values, ROWS);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    assert_int_equal(g_strv_length(lines), ROWS + 2);
    assert_string_equal(lines[ROWS], "wider than all before it");
}

static void test_a_full_disk_is_an_error(void **)
{
    FILE *file = fopen("/dev/full", "w");
    assert_ok(file);
    g_autoptr(Output) output = output_new(file, &shape, &(OutputOptions){});
    assert_fails(output_finish(output, &test_error), "No space left");
    (void)fclose(file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_json_is_exact),
        folder_test(test_csv_quotes_what_needs_it),
        folder_test(test_csv_guards_formulas_unless_raw),
        folder_test(test_a_table_aligns_by_cells),
        folder_test(test_a_long_table_loses_nothing),
        folder_test(test_a_full_disk_is_an_error),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
