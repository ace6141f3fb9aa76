/* Delimited text, and finding its header. */
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_read("", data, size);
    return 0;
}
