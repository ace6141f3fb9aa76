#include "core/input/number.h"
#include "core/input/parse.h"
#include "core/input/text.h"
#include "core/model/names.h"
#include "core/zone.h"
#include "tests/support/inputs.h"

/* `want` is the value, or `!` and words of the reason. */
typedef struct {
    const char *text, *want;
} Case;

static void check_cases(const char *type_text, ParseOptions options, const Case *cases)
{
    Type type;
    assert_ok(type_parse(type_text, &type, &test_error));
    g_auto(Arena) arena = {};
    for (; cases->text; cases++) {
        Field field = field_of(cases->text, strlen(cases->text));
        Value value;
        const char *fault = parse_value(&field, type, &options, &arena, &value);
        g_autofree char *got = fault ? g_strdup(fault) : value_to_text(&value);
        if (cases->want[0] == '!' ? !fault || !strstr(got, cases->want + 1)
                                  : strcmp(got, cases->want) != 0) {
            test_stop(__FILE__, __LINE__, "%s gives %s, not %s", cases->text, got, cases->want);
        }
    }
}

#define CHECK(type, options, ...) check_cases(type, options, (const Case[]){__VA_ARGS__, {}})
static const ParseOptions PLAIN;

static void integers_are_exact(void **)
{
    CHECK("integer", PLAIN, {"007", "7"}, {"+5", "5"}, {"-0", "0"}, {"1.0", "1"}, {"1.5e3", "1500"},
          {"1200E-2", "12"}, {"\u22123", "-3"}, {"0e999999999999", "0"},
          {"9223372036854775807", "9223372036854775807"},
          {"-9223372036854775808", "-9223372036854775808"}, {"9223372036854775808", "!too large"},
          {"1e19", "!too large"}, {"1e99999999999", "!too large"}, {"4.5", "!whole"},
          {"-", "!whole"}, {"1e", "!whole"}, {"0x10", "!whole"}, {"1,200", "!decimal_mark"},
          {"1 200", "!decimal_mark"});
}

static void decimals_are_never_rounded(void **)
{
    CHECK("decimal(5,2)", PLAIN, {"1.50", "1.5"}, {"-0.00", "0"}, {".5", "0.5"}, {"5.", "5"},
          {"00999.990", "999.99"}, {"1e2", "100"}, {"-5e-2", "-0.05"},
          {"1.005", "!after the point"}, {"1000", "!before the point"}, {".", "!not a number"},
          {"1.2.3", "!not a number"});
    CHECK("decimal(2,2)", PLAIN, {"0.25", "0.25"}, {"0", "0"}, {"1", "!before the point"});
}

static void reals_are_finite(void **)
{
    CHECK("real", PLAIN, {"0.1", "0.1"}, {"-0.0", "0"}, {"1e-7", "1e-07"},
          {"0.30000000000000004", "0.30000000000000004"}, {"1e999", "!range"}, {"1e-999", "!range"},
          {"nan", "!not a number"}, {"inf", "!not a number"});
}

static void marks_group_only_thousands(void **)
{
    CHECK("decimal(12,3)", (ParseOptions){.decimal_mark = ','}, {"1,200", "1.2"}, {"1.200", "1200"},
          {"-1.234.567,5", "-1234567.5"}, {"1\u202F200,5", "1200.5"}, {"1.5", "!decimal_mark"},
          {"0.125", "!decimal_mark"}, {"1.200.", "!number"});
    CHECK("decimal(12,3)", (ParseOptions){.decimal_mark = '.'}, {"1,200.5", "1200.5"},
          {"12,34,567", "1234567"}, {"1,2", "!decimal_mark"}, {"1234,567", "!decimal_mark"});
}

static void native_values_ignore_the_settings(void **)
{
    g_auto(Arena) arena = {};
    ParseOptions options = {.decimal_mark = ',', .format = "%d%m%Y"};
    Value value, other;
    assert_null(parse_value(&(Field){"1.5", 3, true, false}, TYPE_OF(VALUE_REAL), &options, &arena,
                            &value));
    assert_true(value.real == 1.5);
    assert_null(parse_value(&(Field){"2024-01-31", 10, true, false}, TYPE_OF(VALUE_DATE), &options,
                            &arena, &value));
    assert_null(parse_value(&(Field){"31012024", 8, true, false}, TYPE_OF(VALUE_DATE), &options,
                            &arena, &other));
    assert_true(value_equal(&value, &other));
}

static void booleans_and_text(void **)
{
    CHECK("boolean", PLAIN, {"Y", "true"}, {"FALSE", "false"}, {"t", "true"}, {"No", "false"},
          {"1", "true"}, {"2", "!yes/no"}, {"tr", "!yes/no"});
    CHECK("text(3)", PLAIN, {"Zoe\u0308", "Zoë"}, {"\u1112\u1161\u11AB", "한"}, {"\u212B", "Å"},
          {"Oslo", "!more characters"});
}

static void long_text_is_composed(void **)
{
    CHECK("text", PLAIN,
          {inputs_repeat("xe\u0301\u1112\u1161", 50000), inputs_repeat("xé하", 50000)});
}

static void dates_in_every_stated_form(void **)
{
    const char *day = "2024-01-31";
    CHECK("date", PLAIN, {"2024/01/31", day}, {"31.01.2024", day}, {"31.1.2024", day},
          {"31 Jan 2024", day}, {"31-JAN-2024", day}, {"January 31, 2024", day}, {"20240131", day},
          {"2024-W05-3", day}, {"2024-031", day}, {"2024-01-31T00:00:00+02:00", day},
          {"2024-01-31 00:00", day}, {"2024-01-31 00:00:01", "!time of day"},
          {"2023-02-29", "!calendar"}, {"0000-00-00", "!calendar"}, {"2023-366", "!form"},
          {"01/02/2024", "!date_order"}, {"31/01/2024", "!date_order"}, {"31/01/24", "!format"},
          {"45322", "!form"}, {"2024-01-31x", "!form"});
    CHECK("date", (ParseOptions){.date_order = DATE_ORDER_DMY}, {"01/02/2024", "2024-02-01"});
    CHECK("date", (ParseOptions){.date_order = DATE_ORDER_MDY}, {"1/2/2024", "2024-01-02"},
          {"31.01.2024", day}, {"31/01/2024", "!calendar"});
}

static void times_go_to_utc(void **)
{
    g_autoptr(GTimeZone) zone = nullptr;
    assert_ok(zone_open("America/New_York", &zone, &test_error));
    ParseOptions options = {.zone = zone, .high_date = instant_of_date((CivilDate){4000, 1, 1})};
    CHECK("timestamp", options, {"2024-01-31", "2024-01-31 05:00:00"},
          {"2024-01-31T09:30Z", "2024-01-31 09:30:00"},
          {"20240131T093000+0530", "2024-01-31 04:00:00"},
          {"2024-01-31 09:30:00.5 -02", "2024-01-31 11:30:00.500000"},
          {"2024-01-31 09:30:00.123456000 UTC", "2024-01-31 09:30:00.123456"},
          {"Jan 31, 2024 12:05 AM", "2024-01-31 05:05:00"},
          {"2024-01-31T24:00Z", "2024-02-01 00:00:00"}, {"2024-03-10 02:30", "2024-03-10 07:30:00"},
          {"2024-11-03 01:30", "2024-11-03 05:30:00"}, {"4000-01-01", "4000-01-01 00:00:00"},
          {"9999-12-31 23:59:59", "9999-12-31 23:59:59"}, {"9999-12-31T23:00-05:00", "!years"},
          {"2024-01-31 09:30:00.1234567", "!microsecond"}, {"2024-01-31 25:00", "!time of day"},
          {"2024-01-31 09:30 EST", "!form"});
}

static void formats_are_strict(void **)
{
    CHECK("date", (ParseOptions){.format = "%d/%m/%y"}, {"01/02/24", "2024-02-01"},
          {"30/02/24", "!calendar"}, {"01/02/2024", "!format"}, {"2024-02-01", "!format"});
    CHECK("timestamp", (ParseOptions){.format = "%Y %j %I.%M.%S,%f %p %z"},
          {"2024 032 09.30.00,25 PM +0100", "2024-02-01 20:30:00.250000"});
    CHECK("timestamp", (ParseOptions){.format = "%s"}, {"1706693400", "2024-01-31 09:30:00"});
}

static void file_names_give_times(void **)
{
    static const Case cases[] = {
        {"c_2024-01-31.csv", "2024-01-31 00:00:00"},
        {"c20240131.csv.gz", "2024-01-31 00:00:00"},
        {"c_2024-01-31T0930.csv", "2024-01-31 09:30:00"},
        {"c_2024-01-31_09-30-05.csv", "2024-01-31 09:30:05"},
        {"20240131093005.csv", "2024-01-31 09:30:05"},
        {"c_2024-01-31_2.csv", "2024-01-31 00:00:00"},
        {"c_2024-01-01_2024-01-31.csv", "2024-01-31 00:00:00"},
        {"2024-01-31/c.csv", nullptr},
        {"c_120240131.csv", nullptr},
        {"c_2024-02-30.csv", nullptr},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Value time = value_timestamp(parse_file_time(cases[i].text, nullptr));
        g_autofree char *got = value_to_text(&time);
        assert_string_equal(got ? got : "none", cases[i].want ? cases[i].want : "none");
    }
}

static void typed_text_is_trimmed_or_refused(void **)
{
    Instant time;
    assert_ok(parse_time("\u00A01970-01-02 ", nullptr, &time, &test_error));
    assert_int_equal(time, INSTANT_DAY);
    assert_fails(parse_time("", nullptr, &time, &test_error), "is not a time");
    assert_fails(parse_time("\xFF", nullptr, &time, &test_error), "is not a time");
}

static void names_match_loosely(void **)
{
    static const Case cases[] = {{"GICS Sub-Industry", "gics_sub_industry"},
                                 {"\uFEFF__Größe (m)", "größe_m"},
                                 {"Anne\u0301e", "année"},
                                 {"नाम", "नाम"},
                                 {"#", ""}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_string_equal(folder_keep(field_name_normal(cases[i].text)), cases[i].want);
    }
}

static void random_numbers_keep_their_value_and_order(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    g_auto(Arena) arena = {};
    Value previous = value_bytes(VALUE_DECIMAL, "0", 1);
    double previous_real = 0;
    for (int i = 0; i < 20000; i++) {
        char text[64];
        g_snprintf(text, sizeof text, i % 2 ? "%d.%02d" : "%d.%02de%d",
                   g_rand_int_range(random, -30, 30), g_rand_int_range(random, 0, 100),
                   g_rand_int_range(random, -4, 5));
        Value decimal, real;
        assert_null(number_parse(field_of(arena_copy(&arena, text, strlen(text)), strlen(text)),
                                 TYPE_OF(VALUE_DECIMAL), 0, &arena, &decimal));
        assert_null(number_parse(field_of(decimal.text, decimal.length), TYPE_OF(VALUE_REAL), 0,
                                 &arena, &real));
        assert_true(real.real == g_ascii_strtod(text, nullptr));
        assert_int_equal(decimal_compare(&decimal, &previous),
                         (real.real > previous_real) - (real.real < previous_real));
        previous = decimal;
        previous_real = real.real;
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(integers_are_exact),
        folder_test(decimals_are_never_rounded),
        folder_test(reals_are_finite),
        folder_test(marks_group_only_thousands),
        folder_test(native_values_ignore_the_settings),
        folder_test(booleans_and_text),
        folder_test(long_text_is_composed),
        folder_test(dates_in_every_stated_form),
        folder_test(times_go_to_utc),
        folder_test(formats_are_strict),
        folder_test(file_names_give_times),
        folder_test(typed_text_is_trimmed_or_refused),
        folder_test(names_match_loosely),
        folder_test(random_numbers_keep_their_value_and_order),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
