/* Short ways to open a file in the test's folder and to see its rows. */
#pragma once

#include "core/input/input.h"
#include "tests/support/folder.h"

/* `settings` is nullptr or the inside of a YAML map, such as `encoding: utf-16`. */
InputSettings *inputs_settings(const char *settings);

/* `key` is nullptr or the names of the wanted fields, separated by commas. */
Input *inputs_open(const char *path, const char *key, const char *settings, GError **error);

/* The header, then each row as ` LINE:FIELD|FIELD`. It holds until the test ends; nullptr on an
 * error. */
const char *inputs_text(Input *input, GError **error);
const char *inputs_read(const char *path, const char *key, const char *settings, GError **error);

#define assert_reads(path, key, settings, rows)                          \
    do {                                                                 \
        const char *got = inputs_read(path, key, settings, &test_error); \
        assert_ok(got);                                                  \
        assert_string_equal(got, rows);                                  \
    } while (0)
#define assert_unreadable(path, key, settings, words) \
    assert_fails(inputs_read(path, key, settings, &test_error), words)

/* `count` copies of `text`, which hold until the test ends. */
const char *inputs_repeat(const char *text, size_t count);
