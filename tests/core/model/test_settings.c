#include "core/model/settings.h"
#include "tests/support/program.h"

static bool check(SettingScope scope, const char *name, const char *text)
{
    return setting_check(setting_find(scope, name, nullptr), text, &test_error);
}

static char *reference_row(const Setting *setting)
{
    GString *row = g_string_new(nullptr);
    g_string_printf(row, "| `%s` | ", setting->name);
    if (setting->fallback) {
        g_string_append_printf(row, "`%s`", setting->fallback);
    }
    g_string_append_printf(row, "%s | %s", setting->required ? "required" : "", setting->help);
    for (size_t i = 0; setting->choices && setting->choices[i]; i++) {
        g_string_append_printf(row, "%s`%s`", i ? ", " : ": ", setting->choices[i]);
    }
    g_string_append(row, setting->is_list ? " (a list) |\n" : " |\n");
    return g_string_free(row, FALSE);
}

static void test_the_manual_has_each_scopes_table(void **)
{
    const char *manual = program_project_file("docs/model.md");
    for (SettingScope scope = 0; scope < SCOPE_COUNT; scope++) {
        g_autoptr(GString) table = g_string_new("| Setting | Default | Meaning |\n|---|---|---|\n");
        size_t count;
        const Setting *settings = settings_of(scope, &count);
        for (size_t i = 0; i < count; i++) {
            g_string_append(table, folder_keep(reference_row(&settings[i])));
        }
        if (!strstr(manual, g_string_append_c(table, '\n')->str)) {
            fail_msg("docs/model.md needs this table:\n%s", table->str);
        }
    }
}

static void test_the_table_is_in_order_and_its_defaults_are_valid(void **)
{
    for (SettingScope scope = 0; scope < SCOPE_COUNT; scope++) {
        size_t count;
        const Setting *settings = settings_of(scope, &count);
        assert_true(count > 0);
        for (size_t i = 0; i < count; i++) {
            assert_int_equal(settings[i].scope, scope);
            assert_true(i == 0 || !settings[i].is_shorthand);
            assert_ok(!settings[i].fallback ||
                      setting_check(&settings[i], settings[i].fallback, &test_error));
        }
    }
}

static void test_single_values(void **)
{
    assert_ok(check(SCOPE_COLUMN, "type", "Decimal (12, 2)"));
    assert_fails(check(SCOPE_COLUMN, "type", "decimal(2,3)"), "decimal(P,S)");
    assert_fails(check(SCOPE_COLUMN, "type", "text(0)"), "length");
    assert_fails(check(SCOPE_COLUMN, "type", "integer(4)"), "isn't a type");
    assert_fails(check(SCOPE_COLUMN, "required", "perhaps"), "'true', 'false'");
    assert_fails(check(SCOPE_COLUMN, "check", "a >"), "");
    assert_fails(check(SCOPE_ENTITY, "fiscal_start", "13"), "from 1 to 12");
    assert_fails(check(SCOPE_ENTITY, "ahead", "3 months"), "N years");
    assert_fails(check(SCOPE_ENTITY, "start", "2023-02-29"), "isn't a date");
    assert_fails(check(SCOPE_SLICE, "every", "0 days"), "more than zero");
    assert_ok(check(SCOPE_SLICE, "lookback", "0 minutes"));
    assert_fails(check(SCOPE_INPUT, "max_deletes", "101%"), "share");
    assert_fails(check(SCOPE_INPUT, "max_deletes", "0.5"), "share");
    assert_fails(check(SCOPE_INPUT, "encoding", "klingon"), "unknown encoding");
    assert_fails(check(SCOPE_INPUT, "timezone", "Mars/Olympus"), "unknown time zone");
}

static void test_passwords_are_refused_and_not_repeated(void **)
{
    static const char *const texts[] = {
        "host=db password=sesame",           "password = 'sesame'",
        "postgresql://ann:sesame@db/erp",    "postgres://ann:ses/ame@db",
        "postgres://db/erp?password=sesame", "postgres://db/?a=b&%70assword=sesame"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        assert_false(check(SCOPE_SOURCE, "postgres", texts[i]));
        assert_null(strstr(test_error->message, "ses"));
        assert_fails(false, ".pgpass");
    }
    assert_ok(check(SCOPE_SOURCE, "postgres", "postgresql://ann@db:5432/passwords?user=a@b"));
    assert_ok(check(SCOPE_SOURCE, "postgres", "postgresql://db:5432/erp?user=a@b"));
}

static void test_input_layers_override_setting_by_setting(void **)
{
    g_autoptr(Doc) first = doc_map(), second = doc_map();
    static const char *const assignments[] = {"feed=History",   "filter=a = 1",   "separator=tab",
                                              "nulls=NA, null", "max_deletes=25", "sheet=x"};
    for (size_t i = 0; i < G_N_ELEMENTS(assignments); i++) {
        assert_ok(input_settings_assign(first, assignments[i], &test_error));
    }
    assert_ok(input_settings_assign(second, "sheet=", &test_error));
    assert_ok(input_settings_assign(second, "decimal_mark=,", &test_error));
    g_autoptr(InputSettings) input =
        input_settings_new((const Doc *[]){first, nullptr, second}, 3, &test_error);
    assert_ok(input);
    assert_string_equal(feed_name(input->feed), "history");
    assert_string_equal(input->filter, "a = 1");
    assert_string_equal(input->nulls[1], "null");
    assert_null(input->sheet);
    assert_true(input->separator == '\t' && input->decimal_mark == ',');
    assert_true(input->max_deletes.amount == 25 && !input->max_deletes.percent);
    assert_true(input->max_rejects.amount == 50 && input->max_rejects.percent);

    assert_false(input_settings_assign(first, "fead=changes", &test_error));
    assert_true(error_is(test_error, ERROR_USAGE));
    assert_fails(false, "did you mean 'feed'?");
    assert_fails(input_settings_assign(first, "feed", &test_error), "SETTING=VALUE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_the_manual_has_each_scopes_table),
        folder_test(test_the_table_is_in_order_and_its_defaults_are_valid),
        folder_test(test_single_values),
        folder_test(test_passwords_are_refused_and_not_repeated),
        folder_test(test_input_layers_override_setting_by_setting),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
