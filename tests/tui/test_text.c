#include "tui/text.h"

#include "core/zone.h"
#include "tests/support/test.h"

static void assert_drawn(const char *text, size_t cells, const char *expected, size_t width)
{
    g_autoptr(GString) out = g_string_new(nullptr);
    assert_int_equal(text_append(out, text, strlen(text), cells), width);
    assert_string_equal(out->str, expected);
    assert_int_equal(text_width(out->str, out->len), width);
}

static void test_width_is_in_cells(void **)
{
    text_use_locale("C.UTF-8");
    assert_drawn("plain", TEXT_UNCUT, "plain", 5);
    assert_drawn("東京🙂", TEXT_UNCUT, "東京🙂", 6);
    assert_drawn("e\xCC\x81", 1, "e\xCC\x81", 1);
}

static void test_what_could_act_on_a_terminal_is_marked(void **)
{
    text_use_locale("C.UTF-8");
    assert_drawn("\x1b[2J\n\x7f", TEXT_UNCUT, "␛[2J␊␡", 6);
    assert_drawn("\xC2\x9B|\xE2\x80\x8F|\xFF|\xE6\x9D", TEXT_UNCUT, "�|�|�|��", 8);
}

static void test_cut_text_says_so_and_fits(void **)
{
    text_use_locale("C.UTF-8");
    assert_drawn("abcd", 4, "abcd", 4);
    assert_drawn("abcde", 4, "abc…", 4);
    assert_drawn("東京都", 4, "東…", 3);
    assert_drawn("東", 1, "…", 1);
    assert_drawn("a", 0, "", 0);
}

static void test_an_ascii_locale_gets_only_ascii(void **)
{
    text_use_locale("C");
    assert_drawn("Zoë\t東京 and more", 8, "Zo???? ~", 8);
}

static void test_values_read_as_people_expect(void **)
{
    Model model = {.high_date = instant_of_date((CivilDate){9999, 12, 31})};
    assert_ok(zone_open("Australia/Sydney", &model.zone, &test_error));
    const Value values[] = {value_timestamp(instant_of_date((CivilDate){2024, 1, 1})),
                            value_timestamp(model.high_date), value_decimal_trimmed("1.5", 3)};
    g_autoptr(GString) out = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        text_append_value(out, &values[i], (Type){values[i].kind, 9, 2}, &model);
        g_string_append_c(out, '|');
    }
    assert_string_equal(out->str, "2024-01-01 11:00:00|open|1.50|");
    g_time_zone_unref(model.zone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_width_is_in_cells),
        cmocka_unit_test(test_what_could_act_on_a_terminal_is_marked),
        cmocka_unit_test(test_cut_text_says_so_and_fits),
        cmocka_unit_test(test_an_ascii_locale_gets_only_ascii),
        cmocka_unit_test(test_values_read_as_people_expect),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
