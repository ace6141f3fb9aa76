#include "core/input/tape.h"
#include "core/input/text.h"
#include "core/limits.h"
#include "tests/support/inputs.h"

#include <unistd.h>
#include <zlib.h>

static const char *csv(const char *text)
{
    return folder_write("in.csv", text);
}

static const char *joined(const char *first, const char *second, const char *third)
{
    return csv(folder_keep(g_strconcat(first, second, third, nullptr)));
}

/* Appends one gzip member with `count` copies of the text. */
static const char *gzipped(const char *path, const char *text, int count)
{
    gzFile file = gzopen(path, "ab");
    while (count--) {
        assert_true(gzputs(file, text) > 0);
    }
    assert_int_equal(gzclose(file), Z_OK);
    return path;
}

static void every_line_end_counts_one_line(void **)
{
    assert_reads(csv("id,v\n1,a\n\n2,b"), "id", nullptr, "id|v 2:1|a 4:2|b");
    assert_reads(csv("\uFEFFid,v\r\n1,a\r\n\r\n2,b\r\n"), "id", nullptr, "id|v 2:1|a 4:2|b");
    assert_reads(csv("id,v\r1,\"a\rz\"\r2,b\r"), "id", nullptr, "id|v 2:1|a\rz 4:2|b");
}

static void quotes_count_only_at_the_start(void **)
{
    assert_reads(csv("id,v\n1,5\" pipe\n2,  \"a,\"\"b\"\"\n\" \n3,\"Bud\" Smith\n\"4\",\"\""), "id",
                 nullptr, "id|v 2:1|5\" pipe 3:2|a,\"b\"\n 5:3|\"Bud\" Smith 6:4|");
}

static void open_quotes_fail_with_their_line(void **)
{
    assert_unreadable(csv("id,v\n1,a\n2,\"b\n3,c\n"), "id", nullptr,
                      "line 3: the file ends inside");
    assert_unreadable(csv("id,v\n1,\"a\"\""), "id", nullptr, "line 2: the file ends inside");
    assert_unreadable(csv("id,v\n1,\"a\n2,\"b\"\n"), "id", nullptr,
                      "line 2: a quoted field starts");
}

static void the_key_finds_header_and_separator(void **)
{
    assert_reads(csv("Export, by id\n\nV;ID\n1,5;a\n"), "id", nullptr, "V|ID 4:1,5|a");
    assert_reads(csv("a\tb\n\t2\n"), "a,b", nullptr, "a|b 2:|2");
    assert_reads(csv("sep=^\nid^v\n1^a\n"), "id", nullptr, "id|v 3:1|a");
    assert_reads(csv("id v\n1 \"a b\"\n"), "id", "separator: ' '", "id|v 2:1|a b");
    assert_reads(joined(inputs_repeat("title\n", 99), "id\n1\n", ""), "id", nullptr, "id 101:1");
    assert_unreadable(joined(inputs_repeat("title\n", 100), "id\n1\n", ""), "id", nullptr,
                      "first 100");
    assert_unreadable(csv("Title\nno;v\n1;a\n"), "id", nullptr, "Line 2 has \"no\", \"v\"");
    assert_unreadable(csv(" \n"), "id", nullptr, "is empty");
}

static void without_a_key_the_likeliest_row_is_the_header(void **)
{
    assert_reads(csv("Prices;;\nMade:;today;\nid;a;b\n1;1,5;2,5\n"), nullptr, nullptr,
                 "id|a|b 4:1|1,5|2,5");
    assert_reads(csv("sep=;\na;b\n1;2\n"), nullptr, nullptr, "a|b 3:1|2");
    assert_reads(csv(",a,b\n0,x,y\n"), nullptr, nullptr, "column_1|a|b 2:0|x|y");
    assert_reads(csv("name\nAnn\nLee, Bo\n"), nullptr, nullptr, "name 2:Ann 3:Lee| Bo");
}

static void empty_columns_and_repeated_headers_are_skipped(void **)
{
    assert_reads(csv("id,,v,\n1,,a,\n,,,\n2,,b\n"), "id", nullptr, "id||v| 2:1||a| 4:2||b|");
    assert_reads(csv("id,v\n1,a,\n2,b,\n"), "id", nullptr, "id|v 2:1|a 3:2|b");
    assert_reads(csv("id,v\n1,a\n\uFEFFid,v\n2,id\n"), "id", nullptr, "id|v 2:1|a 4:2|id");
    assert_reads(csv(",id,v\n0,1,a\n,id,v\n"), "id", nullptr, "column_1|id|v 2:0|1|a");
}

static void a_stray_separator_stays_visible(void **)
{
    assert_reads(csv("id,name,note\n1,Ann,\n2,Lee,Bo,\n3\n"), "id", nullptr,
                 "id|name|note 2:1|Ann| 3:2|Lee|Bo| 4:3");
}

static void other_encodings_must_be_named(void **)
{
    static const char wide[] = "\xFF\xFEi\0d\0\n\0\xFC\0";
    const char *latin = joined("id\n", inputs_repeat("1\n", 200000), "Z\xFCrich\n");
    assert_unreadable(latin, "id", nullptr, "line 200002: byte 0xFC is not UTF-8");
    assert_unreadable(latin, "id", "encoding: ascii", "line 200002: the text is not ascii");
    assert_contains(inputs_read(latin, "id", "encoding: latin1", nullptr), "200002:Zürich");
    folder_write_bytes("wide.csv", wide, sizeof wide - 1);
    assert_unreadable("wide.csv", "id", nullptr, "encoding: utf-16");
    assert_reads("wide.csv", "id", "encoding: utf-16", "id 2:ü");
    assert_unreadable(folder_write_bytes("nul.csv", "id\na\0b", 6), "id", nullptr,
                      "line 2: byte 0x00");
}

static void gzip_is_read_whole_or_not_at_all(void **)
{
    gzipped("in.csv.gz", "id\n1\n", 1);
    assert_reads(gzipped("in.csv.gz", "2\n", 1), "id", nullptr, "id 2:1 3:2");
    assert_int_equal(truncate("in.csv.gz", 20), 0);
    assert_unreadable("in.csv.gz", "id", nullptr, "cut short");
    assert_unreadable(gzipped("long.gz", inputs_repeat("x", 1 << 20), 17), "id", nullptr,
                      "limit of 16 MiB");
}

static void pipes_are_read_to_their_end(void **)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], "id\n1\n", 5), 5);
    close(ends[1]);
    assert_reads(folder_keep(g_strdup_printf("/dev/fd/%d", ends[0])), "id", nullptr, "id 2:1");
    close(ends[0]);
    assert_unreadable("nowhere.csv", "id", nullptr, "cannot read nowhere.csv");
    assert_unreadable(".", "id", nullptr, "cannot read .");
}

static void limits_are_named(void **)
{
    const char *longest = inputs_repeat("x", LIMIT_ROW_BYTES);
    assert_ok(inputs_read(joined("id\n", longest, "\r\n2\n"), "id", nullptr, &test_error));
    assert_unreadable(joined("id\ny", longest, "\n"), "id", nullptr,
                      "line 2: the row is over the limit of 16 MiB");
    assert_unreadable(joined("id\n\"", inputs_repeat("x\n", 9 << 20), ""), "id", nullptr, "16 MiB");
    assert_ok(
        inputs_read(joined("id", inputs_repeat(",a", 999), ",,\n"), "id", nullptr, &test_error));
    assert_unreadable(joined("id", inputs_repeat(",a", 1000), "\n"), "id", nullptr,
                      "1,000 columns");
}

static void a_file_that_grows_is_noticed(void **)
{
    g_autoptr(Input) input = inputs_open(csv("id\n1\n"), "id", nullptr, &test_error);
    assert_ok(input_check_unchanged(input, &test_error));
    assert_int_equal(truncate("in.csv", 99), 0);
    assert_fails(input_check_unchanged(input, &test_error), "changed while it was read");
}

/* Writes a random field, and returns how many lines it adds. */
static int64_t add_random_field(GRand *random, GString *file, GString *want)
{
    static const char *const pieces[] = {"a",  "ü",    " ",  "\"",        ",",
                                         "\n", "\r\n", "\t", "some words"};
    g_autoptr(GString) text = g_string_new(nullptr);
    for (int n = g_rand_int_range(random, 0, 6); n > 0; n--) {
        g_string_append(text, pieces[g_rand_int_range(random, 0, G_N_ELEMENTS(pieces))]);
    }
    g_string_append_printf(want, "|%s", text->str);
    bool quoted = strpbrk(text->str, ",\n") || text->str[strspn(text->str, " ")] == '"';
    if (quoted) {
        g_string_replace(text, "\"", "\"\"", 0);
    }
    g_string_append_printf(file, quoted ? ", \"%s\"" : ",%s", text->str);
    return text_count_lines(text->str, text->len);
}

static void random_rows_survive_the_cuts_between_blocks(void **)
{
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_autoptr(GString) file = g_string_new("id,a,b\n");
    g_autoptr(GString) want = g_string_new("id|a|b");
    for (int64_t line = 2; file->len < 4 << 20; line++) {
        g_string_append_c(file, 'k');
        g_string_append_printf(want, " %" G_GINT64_FORMAT ":k", line);
        line += add_random_field(random, file, want);
        line += add_random_field(random, file, want);
        g_string_append(file, line_ends[g_rand_int_range(random, 0, 3)]);
    }
    assert_true(g_strcmp0(inputs_read(csv(file->str), "id", nullptr, nullptr), want->str) == 0);
}

/* Adds up the lines of the rows that read the same when they are recalled. */
static void *sum_lines(void *input)
{
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    g_autoptr(InputCursor) recaller = input_cursor_new(input);
    size_t sum = 0;
    for (RawRow row, again; input_cursor_next(cursor, &row, nullptr);) {
        bool same = input_cursor_recall(recaller, row.place, &again, nullptr) && again.count == 2 &&
                    again.fields[1].length == 31 && row.fields[1].length == 31;
        sum += same ? (size_t)row.line : 0;
    }
    return GSIZE_TO_POINTER(sum);
}

static void cursors_share_the_rows(void **)
{
    const size_t rows = 40000;
    joined("id,v\n", inputs_repeat("1,\"thirty-one bytes, one a \"\" sign.\"\n", rows), "");
    g_autoptr(Input) input = inputs_open("in.csv", "id", nullptr, &test_error);
    assert_int_equal(input_estimated_rows(input), rows);
    GThread *other = g_thread_new("cursor", sum_lines, input);
    size_t sum = GPOINTER_TO_SIZE(sum_lines(input)) + GPOINTER_TO_SIZE(g_thread_join(other));
    assert_int_equal(sum, rows * (rows + 3) / 2);
    assert_true(input_fraction(input) == 1);
    input_rewind(input);
    assert_int_equal(GPOINTER_TO_SIZE(sum_lines(input)), sum);
}

static void a_tape_keeps_every_row_and_marks_damage(void **)
{
    Tape *tape = tape_new(".");
    assert_ok(tape_add(tape, (Field[]){{}, {}}, 2, 7, &test_error));
    assert_ok(tape_add(tape, (Field[]){{"a\0\xFF", 3, false, false}}, 1, 9, &test_error));
    g_autoptr(Input) input = tape_finish(tape, "query", (const char *const[]){"id", "v", nullptr});
    assert_string_equal(inputs_text(input, nullptr), "id|v 7:| 9:a\uFFFD\uFFFD");
}

static void the_packed_form_is_fixed(void **)
{
    g_autoptr(GString) packed = g_string_new(nullptr);
    const char *long_text = inputs_repeat("x", 32);
    fields_pack(packed,
                (Field[]){{"7", 1, true, false}, {"", 0, false, true}, field_of(long_text, 32)}, 3);
    assert_memory_equal(packed->str, "\0057\002\200\001x", 6);
    g_auto(Arena) arena = {};
    size_t count;
    const Field *fields = fields_unpack(packed->str, packed->len, &arena, &count);
    assert_int_equal(count, 3);
    assert_true(fields[0].native && fields[1].damaged && fields[2].length == 32);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(every_line_end_counts_one_line),
        folder_test(quotes_count_only_at_the_start),
        folder_test(open_quotes_fail_with_their_line),
        folder_test(the_key_finds_header_and_separator),
        folder_test(without_a_key_the_likeliest_row_is_the_header),
        folder_test(empty_columns_and_repeated_headers_are_skipped),
        folder_test(a_stray_separator_stays_visible),
        folder_test(other_encodings_must_be_named),
        folder_test(gzip_is_read_whole_or_not_at_all),
        folder_test(pipes_are_read_to_their_end),
        folder_test(limits_are_named),
        folder_test(a_file_that_grows_is_noticed),
        folder_test(random_rows_survive_the_cuts_between_blocks),
        folder_test(cursors_share_the_rows),
        folder_test(a_tape_keeps_every_row_and_marks_damage),
        folder_test(the_packed_form_is_fixed),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
