/* A test's scratch folder, which is also its working folder. */
#pragma once

#include "tests/support/test.h"

int folder_setup(void **state);
int folder_teardown(void **state);
#define folder_test(test) cmocka_unit_test_setup_teardown(test, folder_setup, folder_teardown)

/* Writes a file, and the folders above it. Returns `path`. */
const char *folder_write(const char *path, const char *text);
const char *folder_write_bytes(const char *path, const void *bytes, size_t length);

/* Frees `text` when the test ends, and returns it. */
const char *folder_keep(char *text);
