/* What the libFuzzer targets share. `make fuzz` builds and runs them. */
#pragma once

#include "core/input/input.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A terminated copy, up to the first NUL. */
char *fuzz_text(const uint8_t *data, size_t size);

/* The path of a file in memory that holds these bytes. It is the same file every time. */
const char *fuzz_file(const void *bytes, size_t size);
/* Reads the file with and without a key, and checks what every reader promises of its rows. */
void fuzz_read_file(const char *path);
/* The same for a file of `start`, which chooses the reader, and the data. */
void fuzz_read(const char *start, const uint8_t *data, size_t size);
