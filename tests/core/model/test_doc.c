#include "core/limits.h"
#include "core/model/doc.h"
#include "tests/support/folder.h"

static Doc *parse(const char *yaml)
{
    return doc_parse(yaml, strlen(yaml), "m.yml", &test_error);
}

static void assert_printed(const char *yaml, const char *printed)
{
    g_autoptr(Doc) doc = parse(yaml);
    assert_ok(doc);
    assert_string_equal(folder_keep(doc_to_yaml(doc)), printed);
}

static void test_a_file_from_windows_keeps_its_lines(void **)
{
    g_autoptr(Doc) doc = doc_read_file(
        folder_write("m.yml", "\xEF\xBB\xBF# note\r\na:\r\n  b: x\r\n  c:\r\n"), &test_error);
    assert_ok(doc);
    assert_string_equal(doc_get_text(doc_get(doc, "a"), "b"), "x");
    assert_int_equal(doc_get(doc_get(doc, "a"), "c")->line, 4);
    assert_null(doc_get_text(doc_get(doc, "a"), "c"));
    assert_fails(doc_read_file("none.yml", &test_error), "can't read none.yml");
}

static void test_output_is_readable(void **)
{
    assert_printed("", "{}\n");
    assert_printed("{jobs: {j: {query: \"select 1\\nfrom t\\n\", slice: {every: 1 day}, k: [é]}}}",
                   "jobs:\n  j:\n    query: |\n      select 1\n      from t\n"
                   "    slice: {every: 1 day}\n    k: [é]\n");
    assert_printed("a: [NA, null]\nb: null", "a: [NA, \"null\"]\nb: ~\n");
}

static void test_an_unquoted_decimal_survives_braces(void **)
{
    assert_printed("{a: decimal(12,2), b: DECIMAL(9, 2), c: x}",
                   "a: decimal(12,2)\nb: DECIMAL(9,2)\nc: x\n");
}

static void test_aliases_and_merges_are_written_out(void **)
{
    assert_printed("a: &a {x: 1, y: 2}\nb: {<<: *a, y: 3}\nc: *a",
                   "a:\n  x: 1\n  y: 2\nb:\n  y: 3\n  x: 1\nc:\n  x: 1\n  y: 2\n");
}

static void test_mistakes_name_their_line(void **)
{
    assert_fails(parse("a: 1\nb: 2\na: 3"), "m.yml, line 3: 'a' is given twice");
    assert_fails(parse("a: 1\n\tb: 2"), "line 2");
    assert_fails(parse("a:\n\tb: 2"), "has a tab");
    assert_fails(parse("a:\n  b:\u00A0x\n  c: 2"), "no-break space");
    assert_fails(parse("a: 1\n---\nb: 2"), "second YAML document");
    assert_fails(parse("a: *b"), "quotes");
    assert_fails(parse("a: &a [*a]"), "no anchor");
    assert_fails(parse("[a]: 1"), "plain text");
    assert_fails(parse("a: \"\\0\""), "NUL");
    assert_fails(parse("a: \xFF"), "UTF-8");
}

static const char *nested(size_t depth)
{
    return folder_keep(g_strconcat(folder_keep(g_strnfill(depth, '[')),
                                   folder_keep(g_strnfill(depth, ']')), nullptr));
}

static void test_limits(void **)
{
    g_autoptr(Doc) deepest = parse(nested(LIMIT_NESTING));
    assert_ok(deepest);
    assert_fails(parse(nested(LIMIT_NESTING + 1)), "limit of 64");
    assert_fails(parse(nested(200000)), "limit of 64");
    assert_fails(parse(folder_keep(g_strdup_printf("a: &a %s\nb: [[*a]]", nested(62)))), "of 64");
    folder_write("big.yml", folder_keep(g_strnfill(LIMIT_MODEL_BYTES + 1, '#')));
    assert_fails(doc_read_file("big.yml", &test_error), "limit of 4 MiB");

    g_autoptr(GString) doubling = g_string_new("a0: &a0 [x, x]\n");
    for (int i = 1; i < 60; i++) {
        g_string_append_printf(doubling, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    }
    assert_fails(parse(doubling->str), "limit of 4 MiB");
}

static Doc *random_doc(GRand *random, int depth)
{
    static const char *const pieces[] = {"a", " ",  "\n", "\r",   "\t", "'",   "\"",      ": ",
                                         "#", "- ", ",",  "null", "~",  "*",   "{",       "]",
                                         "é", "😀", "\\", "\x01", "%",  "---", "\xC2\x85"};
    int kind = g_rand_int_range(random, 0, depth ? 4 : 1);
    if (kind < 2) {
        g_autoptr(GString) text = g_string_new(nullptr);
        for (int i = g_rand_int_range(random, 0, 5); i > 0; i--) {
            g_string_append(text, pieces[g_rand_int(random) % G_N_ELEMENTS(pieces)]);
        }
        return doc_text(text->str);
    }
    Doc *doc = kind == 2 ? doc_list() : doc_map();
    for (int i = g_rand_int_range(random, 0, 4); i > 0; i--) {
        g_autoptr(Doc) key = random_doc(random, 0);
        Doc *item = random_doc(random, depth - 1);
        (void)(kind == 2 ? doc_append(doc, item) : doc_set(doc, key->text, item));
    }
    return doc;
}

static void test_what_is_printed_reads_back(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int i = 0; i < 3000; i++) {
        g_autoptr(Doc) doc = doc_map();
        doc_set(doc, "top", random_doc(random, 4));
        g_autofree char *yaml = doc_to_yaml(doc);
        g_autoptr(Doc) again = parse(yaml);
        if (!again || !doc_equal(doc, again)) {
            fail_msg("this doesn't read back:\n%s", yaml);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_a_file_from_windows_keeps_its_lines),
        folder_test(test_output_is_readable),
        folder_test(test_an_unquoted_decimal_survives_braces),
        folder_test(test_aliases_and_merges_are_written_out),
        folder_test(test_mistakes_name_their_line),
        folder_test(test_limits),
        folder_test(test_what_is_printed_reads_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
