/* Each folder of docs/examples prints what it says it does. */
#include "tests/support/program.h"

static void run_example(const char *name)
{
    const char *printed =
        program_output("cp \"$PROJECT\"/docs/examples/%s/* . && . ./run.sh", name);
    g_autofree char *expected = g_strdup_printf("docs/examples/%s/expected.txt", name);
    assert_string_equal(printed, program_project_file(expected));
}

static void test_accounts(void **)
{
    run_example("accounts");
}

static void test_readings(void **)
{
    run_example("readings");
}

static void test_calendar(void **)
{
    run_example("calendar");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_accounts),
        folder_test(test_readings),
        folder_test(test_calendar),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
