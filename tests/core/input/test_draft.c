#include "core/input/draft.h"
#include "core/model/model.h"
#include "tests/support/inputs.h"

static const char *joined_texts(const Doc *doc)
{
    GString *out = g_string_new(nullptr);
    for (size_t i = 0; i < doc_count(doc); i++) {
        const Doc *item = doc_item(doc, i);
        g_string_append_printf(out, "%s%s", i ? " " : "",
                               item->text ? item->text : doc_get_text(item, "from"));
    }
    return folder_keep(g_string_free(out, FALSE));
}

/* One part of the entity that is drafted for the content. */
static const char *drafted(const char *part, const char *content, const DraftHints *hints)
{
    g_autoptr(Input) input =
        inputs_open(folder_write("in.csv", content), nullptr, nullptr, &test_error);
    assert_ok(input);
    g_autoptr(Doc) entity = draft_entity(input, "d", hints, &test_error);
    assert_ok(entity);
    return joined_texts(doc_get(entity, part));
}

static void a_type_is_suggested_only_if_every_value_survives(void **)
{
    static const char *const cases[][3] = {
        {"1", "-20", "integer"},
        {"1", "007", "text"},
        {"1", "+4712345678", "text"},
        {"1", "12E3", "text"},
        {"1", "1,200", "text"},
        {"1", "12345678901234567890", "text"},
        {"1", "0.50", "decimal(15,2)"},
        {"1", "12345678901234567890.1", "decimal(23,1)"},
        {"1", "1.5e-7", "real"},
        {"Y", "n", "boolean"},
        {"NO", "NO", "text"},
        {"2024-01-31", "1 Feb 2024", "date"},
        {"2024-01-31", "2024-01-31 09:30", "timestamp"},
        {"2024-01-31", "01/02/2024", "text"},
        {"2024-001", "2024-002", "text"},
        {"", "", "text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *content =
            folder_keep(g_strdup_printf("id;v\na;%s\nb;%s\nc;\n", cases[i][0], cases[i][1]));
        assert_string_equal(drafted("columns", content, nullptr),
                            folder_keep(g_strconcat("text ", cases[i][2], nullptr)));
    }
}

static void the_key_is_unique_and_never_empty(void **)
{
    assert_string_equal(drafted("key", "name,Item No\nx,1\ny,2\n", nullptr), "item_no");
    assert_string_equal(drafted("key", "id,name\n1,x\n,y\n", nullptr), "name");
    assert_string_equal(drafted("key", "order_id,line_no,note\n1,1,a\n1,2,b\n2,1,c\n", nullptr),
                        "order_id line_no");
    assert_string_equal(drafted("key", "day,v\n2024-01-31,1\n31.01.2024,1\n", nullptr), "");
}

static void a_late_duplicate_is_found_although_the_first_rows_mislead(void **)
{
    g_autoptr(GString) content = g_string_new("id,code,note\n");
    for (int i = 0; i <= 20000; i++) {
        g_string_append_printf(content, "%d,%d,%s\n", i % 20000, i,
                               i < 100 ? inputs_repeat("x", 5000) : "");
    }
    assert_string_equal(drafted("key", content->str, nullptr), "code");
}

static void declarations_hold_where_the_values_fit(void **)
{
    DraftHints hints = {
        (const Type[]){{VALUE_TEXT, 5, 0}, TYPE_OF(VALUE_INTEGER), TYPE_OF(VALUE_NULL)},
        (const char *const[]){"B", nullptr}};
    assert_string_equal(drafted("columns", "id,B,c\n1,x,2\n", &hints), "text(5) text integer");
    assert_string_equal(drafted("key", "id,B,c\n1,x,2\n", &hints), "b");
}

static void a_files_draft_is_a_valid_model(void **)
{
    g_autoptr(Doc) settings = doc_map();
    doc_set(settings, "decimal_mark", doc_text(","));
    folder_write("Price List 2024-01-31.csv",
                 "id;updated_at;Price $;Price %;x;x\n1;2024-01-31;1,50;2;a;b\n");
    g_autoptr(Doc) draft = draft_file("Price List 2024-01-31.csv", settings, &test_error);
    assert_ok(draft);
    g_autoptr(Model) model = model_new(draft, "draft", &test_error);
    assert_ok(model);
    const Entity *entity = model_entity(model, "price_list", &test_error);
    assert_ok(entity);
    assert_int_equal(entity->column_count, 4);
    assert_int_equal(entity->columns[2].type.scale, 2);
    assert_string_equal(entity->columns[3].from[0], "Price %");
    assert_string_not_equal(entity->system[SYSTEM_UPDATED_AT], "updated_at");
    assert_string_equal(doc_get_text(entity->input, "decimal_mark"), ",");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(a_type_is_suggested_only_if_every_value_survives),
        folder_test(the_key_is_unique_and_never_empty),
        folder_test(a_late_duplicate_is_found_although_the_first_rows_mislead),
        folder_test(declarations_hold_where_the_values_fit),
        folder_test(a_files_draft_is_a_valid_model),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
