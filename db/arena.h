/* Memory that is handed out in small pieces and given back all at once. */
#pragma once

#include <glib.h>
#include <stddef.h>
#include <string.h>

/* Zero is an empty arena. */
typedef struct {
    GSList *blocks; /* the newest first */
    char *next, *end;
    size_t size; /* of all blocks */
} Arena;

void arena_grow(Arena *arena, size_t size);

/* Unaligned bytes. */
static inline char *arena_bytes(Arena *arena, size_t size)
{
    if ((size_t)(arena->end - arena->next) <= size) {
        arena_grow(arena, size);
    }
    arena->next += size;
    return arena->next - size;
}

/* Uninitialized memory, aligned for pointers and 64-bit numbers. */
static inline void *arena_alloc(Arena *arena, size_t size)
{
    char *bytes = arena_bytes(arena, size + 7);
    return bytes + (-(size_t)bytes & 7);
}

#define ARENA_NEW(arena, type, count) ((type *)arena_alloc(arena, sizeof(type) * (count)))

/* A terminated copy. */
static inline char *arena_copy(Arena *arena, const char *bytes, size_t length)
{
    char *copy = arena_bytes(arena, length + 1);
    if (length) {
        memcpy(copy, bytes, length);
    }
    copy[length] = '\0';
    return copy;
}

/* Takes everything back, and keeps the newest block for the next use. */
void arena_reset(Arena *arena);
void arena_clear(Arena *arena);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arena, arena_clear)
