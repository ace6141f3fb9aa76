#include "core/input/binding.h"
#include "core/input/text.h"
#include "tests/support/inputs.h"

/* All but `columns` may be left out. The key is `id` unless it is given. */
typedef struct {
    const char *columns, *key, *input, *map, *slice, *file;
    bool keys_only;
} Setup;

static bool only_one_exists([[maybe_unused]] void *context, [[maybe_unused]] size_t column,
                            const Value *value, bool *found, [[maybe_unused]] GError **error)
{
    *found = value->integer == 1;
    return true;
}

static Doc *parse_yaml(const char *yaml)
{
    Doc *doc = doc_parse(yaml, strlen(yaml), "test", &test_error);
    assert_ok(doc);
    return doc;
}

static void append_time(GString *out, const char *sign, Instant time)
{
    if (time != INSTANT_NONE && time != INSTANT_NEVER) {
        Value value = value_timestamp(time);
        g_string_append(out, sign);
        value_append(out, &value, 0);
        g_string_replace(out, " 00:00:00", "", 0);
    }
}

/* `values @time >end #sequence`, after a mark for each verdict but ROW_PRESENT. */
static void append_reading(GString *out, const Entity *entity, const Reading *reading)
{
    static const char *const marks[] = {"", "deleted ", "filtered", "rejected "};
    g_string_append_printf(out, "[%s%s", reading->unsliced ? "unsliced " : "",
                           marks[reading->verdict]);
    for (size_t i = 0; reading->key == KEY_READ && i < entity->column_count; i++) {
        g_string_append(out, i ? "|" : "");
        value_append(out, &reading->values[i], 0);
    }
    g_string_append(out, reading->key == KEY_UNREADABLE ? "?" : "");
    append_time(out, " @", reading->time);
    append_time(out, " >", reading->end);
    g_string_append(out, reading->sequence.kind ? " #" : "");
    value_append(out, &reading->sequence, 0);
    g_string_append_printf(out, "%s%s]", reading->reason ? " " : "",
                           reading->reason ? reading->reason : "");
}

static const char *read_all(const Entity *entity, Input *input, const Binding *binding)
{
    g_autoptr(Converter) converter = converter_new(binding, &test_error);
    assert_ok(converter);
    GString *out = g_string_new(nullptr);
    for (const char *const *extra = binding_extra_fields(binding); *extra; extra++) {
        g_string_append_printf(out, "+%s ", *extra);
    }
    for (size_t i = 0; i < entity->column_count; i++) {
        if (binding_missing_columns(binding)[i]) {
            g_string_append_printf(out, "-%s ", entity->columns[i].name);
        }
    }
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    for (RawRow row; input_cursor_next(cursor, &row, &test_error);) {
        Reading reading;
        assert_ok(converter_read(converter, &row, &reading, &test_error));
        append_reading(out, entity, &reading);
    }
    return folder_keep(g_string_free(out, FALSE));
}

/* The extra fields, the missing columns and each row's reading; or the error. */
static const char *convert(Setup setup, const char *content)
{
    g_autoptr(Doc) doc = parse_yaml(
        folder_keep(g_strdup_printf("entities: {d: {kind: dimension, key: [%s], columns: {%s}},"
                                    " other: {kind: dimension, key: [id], columns: {id: integer}}}",
                                    setup.key ? setup.key : "id", setup.columns)));
    g_autoptr(Model) model = model_new(doc, "test", &test_error);
    assert_ok(model);
    const Entity *entity = model_entity(model, "d", nullptr);
    g_autoptr(Doc) map = setup.map ? parse_yaml(setup.map) : nullptr;
    g_autoptr(InputSettings) settings = inputs_settings(setup.input);
    settings->feed = settings->feed ? settings->feed : FEED_CHANGES;
    g_autoptr(GPtrArray) wanted = binding_wanted_fields(entity, map);
    const char *path = folder_write(setup.file ? setup.file : "in.csv", content);
    g_autoptr(Input) input = input_open(path, &(InputOptions){wanted, settings, "."}, &test_error);
    assert_ok(input);
    BindingOptions options = {.model = model,
                              .entity = entity,
                              .settings = settings,
                              .map = map,
                              .slice_column = setup.slice,
                              .keys_only = setup.keys_only,
                              .now = INSTANT_DAY,
                              .references = {only_one_exists, nullptr}};
    g_autoptr(GError) error = nullptr;
    g_autoptr(Binding) binding = binding_new(&options, input, &error);
    return binding ? read_all(entity, input, binding) : folder_keep(g_strdup(error->message));
}

static void fields_are_matched_by_name(void **)
{
    Setup setup = {.columns = "id: integer, name: {type: text, from: [Company, Full Name]}, size: "
                              "{type: integer, optional: true, required: true}, was: {type: text, "
                              "previous_of: name}"};
    assert_string_equal(convert(setup, "FULL-NAME,Note,ID\nAnn,x,1\n"), "+Note -size [1|Ann||]");
    assert_contains(
        convert(setup, "id,Firm\n"),
        "\"Company\" or \"Full Name\" (for name) is missing. The header has \"id\", \"Firm\"");
    setup.map = "{ID: code, name: Firm}";
    assert_string_equal(convert(setup, "code,firm\n1,Ann\n"), "-size [1|Ann||]");
}

static void duplicates_matter_only_if_they_are_read(void **)
{
    const char *content = "id,Price $,Price %\n1,5,7\n";
    assert_string_equal(convert((Setup){.columns = "id: text"}, content), "+Price $ [1]");
    assert_contains(convert((Setup){.columns = "id: text, price: text"}, content),
                    "fields 2 and 3");
    assert_string_equal(
        convert((Setup){.columns = "id: text, p: {type: text, from: Price %}"}, content),
        "+Price $ [1|7]");
}

static void values_are_trimmed_and_nulls_are_listed(void **)
{
    Setup setup = {.columns = "id: text, a: integer, b: {type: text, trim: false}",
                   .input = "nulls: [NA]"};
    assert_string_equal(convert(setup, "id,a,b\n\u3000null\u00A0, NA , x \n"), "[null|| x ]");
    assert_contains(convert(setup, "id,a,b\n1,N/A,x\n"), "list it in `nulls`");
}

static void a_rejected_row_keeps_its_key_and_time(void **)
{
    Setup setup = {.columns = "id: integer, v: text(2)", .input = "effective: ts"};
    assert_string_equal(
        convert(setup, "id,ts,v\n1,2024-01-02,long\n"),
        "[rejected 1| @2024-01-02 v text(2): \"long\" has more characters than its type holds; "
        "correct it, or widen the type]");
    assert_contains(convert(setup, "id,ts,v\n1,2024-01-02,a,b\n"),
                    "[rejected 1| @2024-01-02 the row has 4 fields");
    assert_contains(convert(setup, "id,ts,v\nx,2024-01-02,a\n"),
                    "[rejected ? @2024-01-02 id: \"x\"");
    assert_contains(convert(setup, "id,ts,v\n,2024-01-02,a\n"),
                    "[rejected  @2024-01-02 id: the key is empty");
    assert_contains(convert(setup, "id,ts,v\n1,,a\n"), "[rejected 1| ts: is empty");
    assert_contains(convert(setup, "id,ts,v\n1,9999-12-31,a\n"), "not before the high date");
    setup.input = "effective: ts, feed: snapshot, short_rows: pad";
    assert_string_equal(convert(setup, "id,ts,v\n1\n"), "[1|]");
}

static void part_of_a_key_may_be_empty(void **)
{
    Setup setup = {.columns = "a: text, b: text, v: text", .key = "a, b"};
    assert_string_equal(convert(setup, "a,b,v\n,2,x\n,,y\n"),
                        "[|2|x][rejected  a: the key is empty in every part]");
}

static void filtered_and_deleted_rows_are_not_converted(void **)
{
    Setup setup = {
        .columns = "id: integer, v: {type: integer, required: true}",
        .input = "filter: age > 17, deleted_when: op = 'D', effective: _now, sequence: _line"};
    assert_string_equal(convert(setup, "id,v,age,op\nx,x,9,\nx,x,,\n1,x,18, D\n2,5,100,\n"),
                        "[filtered][filtered][deleted 1| @1970-01-02 #4][2|5 @1970-01-02 #5]");
    assert_contains(convert(setup, "id,v,age\n"), "\"op\" (for deleted_when) is missing");
}

static void expressions_feed_columns(void **)
{
    Setup setup = {
        .columns =
            "id: {type: text, expr: land || '-' || no}, sum: {type: 'decimal(5,2)', expr: a + 0.2},"
            " x: {type: integer, expr: \"json_extract(j, '$.x')\"}, y: {type: text, expr: gone, "
            "optional: true}"};
    assert_string_equal(convert(setup, "Title\nland;no;a;j\nNO;007;0.1;{\"x\":1}\n"),
                        "-y [NO-007|0.3|1|]");
    assert_contains(convert(setup, "land,no,a,j\nNO,1,1,{\n"), "fails on this row: malformed JSON");
}

static void native_values_stay_native_and_damaged_ones_are_rejected(void **)
{
    Setup setup = {.columns = "id: text, a: real, b: {type: real, expr: 'coalesce(c, a)'}",
                   .input = "decimal_mark: ','",
                   .file = "in.jsonl"};
    assert_string_equal(convert(setup, "{\"id\":1,\"a\":1.5}\n{\"id\":2,\"c\":\"2,5\"}"),
                        "[1|1.5|1.5][2||2.5]");
    assert_contains(convert(setup, "{\"id\":\"\\u0000\",\"a\":1,\"c\":1}"),
                    "[rejected ? id: \"\uFFFD\" has a NUL");
}

static void times_follow_the_inputs_zone_and_the_columns_format(void **)
{
    Setup setup = {.columns = "id: text, start: {type: date, from: f, format: '%d%m%Y'}",
                   .input =
                       "feed: history, effective: start, effective_end: t, timezone: Asia/Tokyo"};
    assert_string_equal(
        convert(setup, "id,f,t\nA,02012024,2024-01-03 09:00\nB,02012024,3000-01-01\n"),
        "[A|2024-01-02 @2024-01-01 15:00:00 >2024-01-03][B|2024-01-02 @2024-01-01 15:00:00]");
}

static void the_slice_column_is_the_default_time_and_sequence(void **)
{
    Setup setup = {.columns = "id: text, v: {type: text, required: true}", .slice = "At"};
    assert_string_equal(convert(setup, "id,v,at\nA,x,2024-01-02\n"),
                        "[A|x @2024-01-02 #2024-01-02 00:00:00]");
    assert_contains(convert(setup, "id,v,at\nA,x,\n"), "[unsliced rejected A|");
    assert_contains(convert(setup, "id,v,at\nA,x,soon\n"), "[unsliced rejected A|");
    setup.keys_only = true;
    setup.input = "filter: v = 'x'";
    assert_string_equal(convert(setup, "id,at\nA,2024-01-02\n"), "[A| @2024-01-02]");
}

static void sequences_order_by_their_kind(void **)
{
    Setup setup = {.columns = "id: text", .input = "sequence: n"};
    assert_string_equal(convert(setup, "id,n\nA,010\nA,1 Jan 2024\nA,0/1A\nA,\n"),
                        "[A #10][A #2024-01-01 00:00:00][A #0/1A][A]");
    const Value rising[] = {value_timestamp(1),
                            value_timestamp(2),
                            value_text("a"),
                            value_text("ab"),
                            value_bytes(VALUE_DECIMAL, "9", 1),
                            value_bytes(VALUE_DECIMAL, "10", 2)};
    for (size_t i = 1; i < G_N_ELEMENTS(rising); i++) {
        assert_true(sequence_compare(&rising[i - 1], &rising[i]) < 0);
        assert_true(sequence_compare(&rising[i], &rising[i - 1]) > 0);
        assert_int_equal(sequence_compare(&rising[i], &rising[i]), 0);
    }
}

static void null_passes_every_rule_but_required(void **)
{
    Setup setup = {.columns =
                       "id: text, a: {type: 'decimal(3,2)', one_of: [1.50, 2]}, b: {type: integer, "
                       "check: b > a},"
                       " c: {type: integer, references: other}, d: {type: text, required: true}"};
    assert_string_equal(convert(setup, "id,a,b,c,d\nA,1.5,10,1,x\nB,,,,x\nC,,0,,x\n"),
                        "[A|1.5|10|1|x][B||||x][C||0||x]");
    assert_contains(convert(setup, "id,a,b,c,d\nA,3,,,x\n"), "a: \"3\" is not in one_of");
    assert_contains(convert(setup, "id,a,b,c,d\nA,2,1,,x\n"), "b: \"1\" fails the check `b > a`");
    assert_contains(convert(setup, "id,a,b,c,d\nA,,,2,x\n"),
                    "c: \"2\" references no member of other");
    assert_contains(convert(setup, "id,a,b,c,d\nA,,,,\n"), "d: is empty, but required");
}

static void fields_compare_under_their_decimal_mark(void **)
{
    Setup setup = {.columns = "id: integer, v: text",
                   .input = "filter: v > 2.5, decimal_mark: ','"};
    assert_string_equal(convert(setup, "id;v\n1;10,5\n2;2,50\n3;1.000\n4;\n"),
                        "[1|10,5][filtered][3|1.000][filtered]");
    setup.input = "filter: v between 999 and 1200.5, decimal_mark: .";
    assert_string_equal(convert(setup, "id;v\n1;1,200.50\n2;1,201\n"), "[1|1,200.50][filtered]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(fields_are_matched_by_name),
        folder_test(duplicates_matter_only_if_they_are_read),
        folder_test(values_are_trimmed_and_nulls_are_listed),
        folder_test(a_rejected_row_keeps_its_key_and_time),
        folder_test(part_of_a_key_may_be_empty),
        folder_test(filtered_and_deleted_rows_are_not_converted),
        folder_test(expressions_feed_columns),
        folder_test(native_values_stay_native_and_damaged_ones_are_rejected),
        folder_test(times_follow_the_inputs_zone_and_the_columns_format),
        folder_test(the_slice_column_is_the_default_time_and_sequence),
        folder_test(sequences_order_by_their_kind),
        folder_test(null_passes_every_rule_but_required),
        folder_test(fields_compare_under_their_decimal_mark),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
