#include "db/expr.h"
#include "tests/support/folder.h"

/* The names `a` and `b` stand for these fields. A fault comes back as its text. */
static const char *evaluate(const char *sql, const char *a, const char *b)
{
    g_auto(GStrv) names = expr_names(sql, &test_error);
    assert_ok(names);
    g_autoptr(Expr) expr = expr_new(sql, (const char *const *)names, nullptr, &test_error);
    assert_ok(expr);
    Value values[2], result;
    for (size_t i = 0; names[i]; i++) {
        values[i] = value_text(names[i][0] == 'a' ? a : b);
    }
    const char *fault = expr_evaluate(expr, values, &result);
    return folder_keep(fault         ? g_strdup(fault)
                       : result.kind ? value_to_text(&result)
                                     : g_strdup("NULL"));
}

#define assert_gives(sql, a, b, want) assert_string_equal(evaluate(sql, a, b), want)

static void fields_compare_as_numbers_where_both_sides_are(void **)
{
    assert_gives("a > 17", "100", nullptr, "1");
    assert_gives("17 < a", "9", nullptr, "0");
    assert_gives("a > b", "10", "9.5", "1");
    assert_gives("a = b", "1.50", "15e-1", "1");
    assert_gives("a = '7'", "007", nullptr, "1");
    assert_gives("a between -5 and 2.5", "-3", nullptr, "1");
    assert_gives("a > b + 1", "10", "8", "1");
    assert_gives("case a when 1 then 'one' end", "1.0", nullptr, "one");
    assert_gives("a = b", "12345678901234567890", "12345678901234567891", "0");
    assert_gives("a < b", "99999999999999999999", "100000000000000000000", "1");
    assert_gives("a > 17", nullptr, nullptr, "NULL");
}

static void otherwise_they_compare_as_text(void **)
{
    assert_gives("a >= '2024'", "2023-05-01", nullptr, "0");
    assert_gives("a >= '2024'", "2024-05-01", nullptr, "1");
    assert_gives("a < '5x'", "9", nullptr, "0");
    assert_gives("a = 'x'", "X", nullptr, "0");
    assert_gives("cast(a as text) = '7'", "007", nullptr, "0");
    assert_gives("a || '' = '7'", "007", nullptr, "0");
}

static void a_list_may_mix_numbers_and_codes(void **)
{
    static const char *const members[] = {"9", "10", "1a", "100", "2b", "20", "3", "03"};
    for (size_t i = 0; i < G_N_ELEMENTS(members); i++) {
        assert_gives("a IN ('9', 10, '1a', '100', '2b', 20, 3)", members[i], nullptr, "1");
    }
    assert_gives("a not in (1, 2, 3)", "4", nullptr, "1");
    assert_gives("a in () or a in (select '4') and (a, b) in (values ('4', 'x'))", "4", "x", "1");
    assert_gives("'in (x as text)' -- in (", nullptr, nullptr, "in (x as text)");
}

static void text_passes_through_unchanged(void **)
{
    assert_gives("a", "007", nullptr, "007");
    assert_gives("a || '-' || b", "007", "1.50", "007-1.50");
    assert_gives("case when a = 7 then coalesce(b, a) end", "007", nullptr, "007");
    assert_gives("a * 2", "007", nullptr, "14");
}

static void arithmetic_takes_only_numbers(void **)
{
    assert_contains(evaluate("a * 2", "10,5", nullptr),
                    "\"10,5\" is not a number; set decimal_mark");
    assert_contains(evaluate("1 - \"a\"", "n/a", nullptr), "is not a number");
    assert_contains(evaluate("a/b", "1", "x"), "\"x\" is not a number");
    assert_gives("-a+b % 4", "1.5", "7", "1.5");
    assert_gives("a * 2", nullptr, nullptr, "NULL");
    assert_gives("a ->> 'n' * 2 || ' a * 2' -- a * 2", "{\"n\":4}", nullptr, "8");
    assert_gives("2 * abs(length(a)) /* b */ + 2 * a ->> 'n'", "{\"n\":4}", nullptr, "22");
}

static void names_are_found_and_never_become_strings(void **)
{
    g_auto(GStrv) names = expr_names("\"First Name\" || größe || oid || OID || 'x'", &test_error);
    assert_string_equal(folder_keep(g_strjoinv(",", names)), "First Name,größe,oid");
}

static void only_one_plain_expression_is_allowed(void **)
{
    static const char *const refused[] = {
        "",
        "a, b",
        "1) or (1",
        "1; drop table t",
        "1 then 1 when 1",
        "max(a)",
        "?",
        "a = :b",
        "t.a",
        "nonesuch(a)",
        "(with recursive r(n) as (select 1 union all select n from r) select max(n) from r)"};
    for (size_t i = 0; i < G_N_ELEMENTS(refused); i++) {
        g_auto(GStrv) names = expr_names(refused[i], &test_error);
        assert_fails(names, "is not a valid SQL expression");
    }
}

static void a_fault_belongs_to_its_row(void **)
{
    assert_gives("json_extract(a, '$.x')", "{", nullptr, "malformed JSON");
    assert_gives("iif(json_valid(a), json_extract(a, '$.x'), 0)", "{", nullptr, "0");
    assert_gives("a * 1e308", "100", nullptr, "the result is infinite");
    assert_gives("hex(zeroblob(a))", "999999999", nullptr, "string or blob too big");
}

static void typed_columns_keep_their_types(void **)
{
    const char *const names[] = {"amount", "day", "code", nullptr};
    const ValueKind kinds[] = {VALUE_DECIMAL, VALUE_DATE, VALUE_TEXT};
    g_autoptr(Expr) expr =
        expr_new("coalesce(amount, 0) / 2 = 2.5 and day < '1971' and code <> '7'", names, kinds,
                 &test_error);
    Value values[] = {value_bytes(VALUE_DECIMAL, "5", 1), value_number(VALUE_DATE, 0),
                      value_text("007")};
    Truth truth;
    assert_null(expr_test(expr, values, &truth));
    assert_int_equal(truth, TRUTH_TRUE);
    values[2] = VALUE_NONE;
    assert_null(expr_test(expr, values, &truth));
    assert_int_equal(truth, TRUTH_UNKNOWN);
}

static void a_message_quotes_only_the_expression(void **)
{
    assert_fails(expr_names("a >", &test_error), "incomplete input");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(fields_compare_as_numbers_where_both_sides_are),
        folder_test(otherwise_they_compare_as_text),
        folder_test(a_list_may_mix_numbers_and_codes),
        folder_test(text_passes_through_unchanged),
        folder_test(arithmetic_takes_only_numbers),
        folder_test(names_are_found_and_never_become_strings),
        folder_test(only_one_plain_expression_is_allowed),
        folder_test(a_fault_belongs_to_its_row),
        folder_test(typed_columns_keep_their_types),
        folder_test(a_message_quotes_only_the_expression),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
