#include "tests/support/inputs.h"

static const char *page(const char *text)
{
    return folder_write("in.html", text);
}

static void the_table_with_the_key_is_read(void **)
{
    page("<!DOCTYPE html><meta charset=latin1><table><tr><td>menu<td>\n"
         "<table><caption>id</caption><thead><tr><th>ID<th>Home<br>City</thead>\n"
         "<tr><td>1<td>Zürich\n"
         "<tr><td>2<tfoot><tr><td>Total<td>2</table></table>");
    assert_reads("in.html", "id", nullptr, "ID|Home\nCity 3:1|Zürich 4:2|");
    assert_reads("in.html", nullptr, nullptr, "ID|Home\nCity 3:1|Zürich 4:2|");
    assert_unreadable("in.html", "code", nullptr, "Line 2 has \"ID\"");
    assert_unreadable(page("<p>Log in</p>"), "id", nullptr, "has no table");
}

static void text_is_read_as_a_browser_shows_it(void **)
{
    page("<table><tr><th>id<tr><td> <b>a</b> <i>&amp;</i>&nbsp;\n "
         "b<script>x</script><!--y--><p>&euro;&#33;&#150;&#146;£</td></table>");
    assert_reads("in.html", "id", nullptr, "id 1:a & b\n€!–’£");
}

static void spans_keep_cells_in_their_columns(void **)
{
    page("<table><tr><td colspan=3>Title<tr><th>id<th>a<th>b\n"
         "<tr><td>1<td rowspan=2>x<td>p\n"
         "<tr><td>2<td rowspan=0>q\n"
         "<tr><td colspan=2>3\n"
         "<tr><td>4<td>y</table>");
    assert_reads("in.html", "id", nullptr, "id|a|b 2:1|x|p 3:2|x|q 4:3||q 5:4|y|q");
}

static void characters_survive_the_parsers_reads(void **)
{
    const char *text = inputs_repeat("€x😀", 9000);
    page(folder_keep(g_strconcat("<table><tr><th>id<tr><td>", text, "</table>", nullptr)));
    assert_reads("in.html", "id", nullptr, folder_keep(g_strconcat("id 1:", text, nullptr)));
}

static void faulty_pages_fail(void **)
{
    assert_unreadable(page("<table><tr><th>id<tr><td>1</td></tr><tr><td>2"), "id", nullptr,
                      "cut short");
    assert_unreadable(page("<table><tr><th>id\n<tr><td>Z\xFC</table>"), "id", nullptr,
                      "line 2: byte 0xFC");
    assert_reads("in.html", "id", "encoding: latin1", "id 2:Zü");
    assert_unreadable(page(inputs_repeat("<div>", 100)), "id", nullptr, "limit of 64");
    assert_unreadable(page("<table><tr><td colspan=99999999999>a<td>b</table>"), "id", nullptr,
                      "1,000 columns");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(the_table_with_the_key_is_read),
        folder_test(text_is_read_as_a_browser_shows_it),
        folder_test(spans_keep_cells_in_their_columns),
        folder_test(characters_survive_the_parsers_reads),
        folder_test(faulty_pages_fail),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
