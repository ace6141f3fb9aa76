#include "core/model/entity_edit.h"
#include "tests/support/folder.h"

static Doc *entity(const char *yaml)
{
    g_autoptr(Doc) doc = doc_parse(yaml, strlen(yaml), "test", &test_error);
    assert_ok(doc);
    return outline_new(doc, SCOPE_ENTITY);
}

static void assert_entity(const Doc *actual, const char *yaml)
{
    g_autoptr(Doc) tidy = outline_new(actual, SCOPE_ENTITY);
    g_autoptr(Doc) expected = entity(yaml);
    assert_string_equal(folder_keep(doc_to_yaml(tidy)), folder_keep(doc_to_yaml(expected)));
}

static void test_spellings_of_a_definition_give_one_outline(void **)
{
    g_autoptr(Doc) a = entity("{columns: {id: integer}, input: {}, key: id, kind: dimension}");
    g_autoptr(Doc) b =
        entity("{kind: dimension, key: [id], columns: {id: {type: integer, from: }}}");
    assert_true(doc_equal(a, b));
    assert_string_equal(outline_get_text(a, "columns.id.type"), "integer");
    outline_shorten(a, SCOPE_ENTITY);
    assert_string_equal(outline_get_text(a, "columns.id"), "integer");
}

static void test_any_list_survives_being_typed(void **)
{
    const Setting *nulls = setting_find(SCOPE_INPUT, "nulls", nullptr);
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int round = 0; round < 2000; round++) {
        g_autoptr(Doc) list = doc_list();
        for (int items = g_rand_int_range(random, 1, 4); items > 0; items--) {
            char item[5] = {};
            for (int i = g_rand_int_range(random, 0, 5); i-- > 0;) {
                item[i] = "a ,\"\t"[g_rand_int_range(random, 0, 5)];
            }
            doc_append(list, doc_text(item));
        }
        g_autofree char *text = outline_format(list);
        g_autoptr(Doc) read = nullptr;
        assert_ok(outline_parse(nulls, text, &read, &test_error));
        assert_true(doc_equal(read, list));
    }
    g_autoptr(Doc) read = nullptr;
    assert_fails(outline_parse(nulls, "a, \"b", &read, &test_error), "ends with a quote");
}

static void test_a_merge_keeps_both_sides_changes(void **)
{
    g_autoptr(Doc) base = entity("{columns: {a: text, b: text, c: text}, input: {sheet: x}}");
    g_autoptr(Doc) mine = entity("{columns: {a: integer, c: text, m: text}, input: {sheet: mine}}");
    g_autoptr(Doc) theirs = entity(
        "{columns: {a: {type: text, trim: false}, b: text, t: text}, input: {sheet: theirs}}");
    g_autoptr(Doc) merged = outline_merge(base, mine, theirs);
    assert_entity(
        merged,
        "{columns: {a: {type: integer, trim: false}, m: text, t: text}, input: {sheet: mine}}");
}

static void test_mentions_follow_a_renamed_or_removed_column(void **)
{
    const char *yaml = "{key: [a, b], columns: {a: text, b: date}, lookups: {k: {by: a, at: b}}}";
    g_autoptr(Doc) stored = entity(yaml);
    g_autoptr(Doc) fact = entity(yaml);
    entity_edit_rename_column(fact, stored, "a", "x", false);
    entity_edit_rename_column(fact, stored, "x", "y", false);
    assert_entity(fact, "{key: [y, b], columns: {y: {type: text, from: a, renamed_from: a}, b: "
                        "date}, lookups: {k: {by: y, at: b}}}");
    entity_edit_rename_column(fact, stored, "y", "a", false);
    assert_entity(fact, yaml);
    entity_edit_remove_column(fact, "b");
    assert_entity(fact, "{key: a, columns: {a: text}, lookups: {k: {by: a}}}");
    entity_edit_rename_column(fact, nullptr, "a", "z", false);
    assert_entity(fact, "{key: z, columns: {z: text}, lookups: {k: {by: z}}}");
    entity_edit_rename_column(fact, nullptr, "z", "w", true);
    assert_entity(fact, "{key: w, columns: {w: {type: text, from: z}}, lookups: {k: {by: w}}}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_spellings_of_a_definition_give_one_outline),
        folder_test(test_any_list_survives_being_typed),
        folder_test(test_a_merge_keeps_both_sides_changes),
        folder_test(test_mentions_follow_a_renamed_or_removed_column),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
