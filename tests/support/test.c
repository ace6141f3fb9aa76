#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

GError *test_error;

void test_stop(const char *file, int line, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    g_clear_error(&test_error);
    _fail(file, line);
    abort();
}

void test_check_contains(const char *text, const char *words, const char *file, int line)
{
    if (!text || !strstr(text, words)) {
        test_stop(file, line, "\"%s\" is not in:\n%s", words, text ? text : "(nothing)");
    }
}

void test_check_fails(bool ok, const char *words, const char *file, int line)
{
    if (ok || !test_error) {
        test_stop(file, line, "wanted an error with \"%s\"", words);
    }
    test_check_contains(test_error->message, words, file, line);
    g_clear_error(&test_error);
}

uint32_t test_seed(void)
{
    const char *seed = g_getenv("STARKEEP_TEST_SEED");
    return seed ? (uint32_t)g_ascii_strtoull(seed, nullptr, 10) : 1;
}
