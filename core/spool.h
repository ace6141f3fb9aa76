/* Bytes that are appended once and then read at any offset, from any thread. What outgrows the
 * spool's memory goes to a file that has no name, so it ends with the process. */
#pragma once

#include "db/error.h"

#include <stdint.h>

typedef struct Spool Spool;

Spool *spool_new(const char *folder, size_t memory);
/* Reads the first `size` bytes of an open file, and closes it when freed. */
Spool *spool_of_file(int fd, uint64_t size);
void spool_free(Spool *spool);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Spool, spool_free)

bool spool_append(Spool *spool, const void *bytes, size_t length, GError **error);
uint64_t spool_size(const Spool *spool);
/* The range must lie within the spool. */
bool spool_read(const Spool *spool, uint64_t offset, void *into, size_t length, GError **error);
/* The bytes from `offset` on if they are in memory, else nullptr. */
const char *spool_peek(const Spool *spool, uint64_t offset);
