#include "db/batch.h"
#include "tests/support/test.h"

static void assert_spelled(Value value, uint32_t scale, const char *wanted)
{
    g_autoptr(GString) text = g_string_new(nullptr);
    value_append(text, &value, scale);
    assert_string_equal(text->str, wanted);
}

static Value decimal(const char *text)
{
    return value_decimal_trimmed(text, strlen(text));
}

static void values_are_spelled_so_that_they_read_back(void **)
{
    assert_spelled(VALUE_NONE, 0, "");
    assert_spelled(value_integer(INT64_MIN), 0, "-9223372036854775808");
    assert_spelled(value_number(VALUE_BOOLEAN, 0), 0, "false");
    assert_spelled(value_number(VALUE_DATE, INSTANT_DAY), 0, "1970-01-02");
    assert_spelled(value_real(0.1), 0, "0.1");
    assert_spelled(value_real(0.1 + 0.2), 0, "0.30000000000000004");
    assert_spelled(value_real(-0.0), 0, "0");
}

static void decimals_have_one_spelling_and_are_padded_on_request(void **)
{
    assert_spelled(decimal("1200"), 0, "1200");
    assert_spelled(decimal("1200.00"), 0, "1200");
    assert_spelled(decimal("-0.000"), 0, "0");
    assert_spelled(decimal("-0.50"), 3, "-0.500");
    assert_spelled(decimal("7"), 2, "7.00");
}

static void equal_values_have_the_same_kind(void **)
{
    const Value distinct[] = {VALUE_NONE,      value_integer(0), value_timestamp(0), value_text(""),
                              value_text("0"), value_text("00"), decimal("0")};
    for (size_t i = 0; i < G_N_ELEMENTS(distinct); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(distinct); j++) {
            assert_int_equal(value_equal(&distinct[i], &distinct[j]), i == j);
        }
    }
}

static void a_batch_owns_and_terminates_its_text(void **)
{
    g_autoptr(Batch) batch = batch_new(1);
    char text[] = "abc";
    for (int i = 0; i < 100000; i++) {
        batch_add(batch, &(Value){.kind = VALUE_TEXT, .length = 2, .text = text});
    }
    text[0] = 'x';
    assert_string_equal(batch_row(batch, 0)->text, "ab");
    assert_string_equal(batch_row(batch, batch->count - 1)->text, "ab");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(values_are_spelled_so_that_they_read_back),
        cmocka_unit_test(decimals_have_one_spelling_and_are_padded_on_request),
        cmocka_unit_test(equal_values_have_the_same_kind),
        cmocka_unit_test(a_batch_owns_and_terminates_its_text),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
