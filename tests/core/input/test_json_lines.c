#include "tests/support/inputs.h"

static const char *json(const char *text)
{
    return folder_write("in.jsonl", text);
}

static void the_header_is_the_union_of_keys(void **)
{
    assert_reads(json("\uFEFF{\"id\": 1}\r\n\r\n {\"v\": \"Z\\u00fc\", \"ID\": null} \n{}"), "id",
                 nullptr, "id|v 1:1| 3:|Zü 4:|");
}

static void numbers_and_nested_values_keep_their_text(void **)
{
    assert_reads(
        json(
            "{\"n\": 12345678901234567890.10, \"b\": true, \"o\": {\"a\": [1, \"}\"]}, \"l\": []}"),
        "n", nullptr, "n|b|o|l 1:12345678901234567890.10|true|{\"a\": [1, \"}\"]}|[]");
}

static void content_tells_without_a_name(void **)
{
    assert_reads(folder_write("dump", "{\"id\": 1}\n"), "id", nullptr, "id 1:1");
}

static void broken_lines_fail_with_their_number(void **)
{
    assert_unreadable(json("{\"id\": 1}\n{\"id\": 2,\n\"v\": 3}"), "id", nullptr,
                      "line 2: the object is cut short");
    assert_unreadable(json("{\"id\": 1}\n{\"id\": NaN}"), "id", nullptr,
                      "line 2: the JSON is broken");
    assert_unreadable(json("{\"id\": 1} {\"id\": 2}"), "id", nullptr, "line 1: text follows");
    assert_unreadable(json("[{\"id\": 1}]"), "id", nullptr, "line 1: this is not a JSON object");
    assert_unreadable(json("{\"id\": 1, \"id\": 2}"), "id", nullptr, "\"id\" twice");
    assert_unreadable(json("{\"id\": \"\xFC\"}"), "id", nullptr, "encoding");
    assert_unreadable(json("\n"), "id", nullptr, "is empty");
}

static void what_is_not_text_is_marked(void **)
{
    json("{\"a\": \"x\\u0000\", \"b\": \"\\ud83d!\", \"c\": \"\\ud83d\\ude00\\\\ud83d\"}");
    g_autoptr(Input) input = inputs_open("in.jsonl", "a", nullptr, &test_error);
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    RawRow row;
    assert_ok(input_cursor_next(cursor, &row, &test_error));
    assert_true(row.fields[0].damaged && row.fields[1].damaged && !row.fields[2].damaged);
    assert_memory_equal(row.fields[2].text, "😀\\ud83d", row.fields[2].length);
}

static const char *nested(size_t depth)
{
    return json(folder_keep(g_strconcat("{\"id\":", inputs_repeat("[", depth - 1),
                                        inputs_repeat("]", depth - 1), "}", nullptr)));
}

static void limits_are_named(void **)
{
    assert_ok(inputs_read(nested(64), "id", nullptr, &test_error));
    assert_unreadable(nested(65), "id", nullptr, "limit of 64");
    g_autoptr(GString) wide = g_string_new(nullptr);
    for (int i = 0; i <= 1000; i++) {
        g_string_append_printf(wide, "{\"k%d\": 1}\n", i);
    }
    assert_unreadable(json(wide->str), "id", nullptr,
                      "line 1001: the row is over the limit of 1,000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_header_is_the_union_of_keys),
        folder_test(numbers_and_nested_values_keep_their_text),
        folder_test(content_tells_without_a_name),
        folder_test(broken_lines_fail_with_their_number),
        folder_test(what_is_not_text_is_marked),
        folder_test(limits_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
