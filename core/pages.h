/* Large blocks of zeroed memory, which cost nothing until they are touched. */
#pragma once

#include <stddef.h>

void *pages_new(size_t size);
/* `pages` may be nullptr. */
void pages_free(void *pages, size_t size);
