#include "db/arena.h"

constexpr int SMALLEST_BLOCK = 4096;
constexpr int LARGEST_BLOCK = 1 << 20;

void arena_grow(Arena *arena, size_t size)
{
    size_t block = MAX(size + 1, CLAMP(arena->size, (size_t)SMALLEST_BLOCK, (size_t)LARGEST_BLOCK));
    arena->next = g_malloc(block);
    arena->end = arena->next + block;
    arena->blocks = g_slist_prepend(arena->blocks, arena->next);
    arena->size += block;
}

void arena_reset(Arena *arena)
{
    if (!arena->blocks) {
        return;
    }
    if (arena->blocks->next) {
        g_slist_free_full(g_steal_pointer(&arena->blocks->next), g_free);
    }
    arena->next = arena->blocks->data;
    arena->size = (size_t)(arena->end - arena->next);
}

void arena_clear(Arena *arena)
{
    g_slist_free_full(arena->blocks, g_free);
    *arena = (Arena){};
}
