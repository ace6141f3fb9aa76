/* cmocka, and assertions on calls that report a GError. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

/* The error of the call under assert_ok or assert_fails: pass `&test_error`. */
extern GError *test_error;

#define assert_ok(call) test_check_ok(!!(call), #call, __FILE__, __LINE__)
/* The call fails, and its message has these words. */
#define assert_fails(call, words) test_check_fails(!!(call), words, __FILE__, __LINE__)
#define assert_contains(text, words) test_check_contains(text, words, __FILE__, __LINE__)

[[noreturn]] void test_stop(const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);
void test_check_fails(bool ok, const char *words, const char *file, int line);
void test_check_contains(const char *text, const char *words, const char *file, int line);

/* Inline, so that static analysis knows that the test doesn't go on. */
static inline void test_check_ok(bool ok, const char *call, const char *file, int line)
{
    if (!ok || test_error) {
        test_stop(file, line, "%s: %s", call, test_error ? test_error->message : "false");
    }
}

/* The seed of the property tests: $STARKEEP_TEST_SEED, or 1. */
uint32_t test_seed(void);
