/* Rows of equal width that own their bytes: the unit in which data moves to and from a database. */
#pragma once

#include "db/arena.h"
#include "db/value.h"

typedef struct {
    size_t width, count, capacity;
    Value *values;
    Arena arena;
} Batch;

Batch *batch_new(size_t width);
void batch_free(Batch *batch);
void batch_clear(Batch *batch);

/* Copies a row in; the copy's text is terminated. The result holds until the next row is added. */
Value *batch_add(Batch *batch, const Value *row);

static inline Value *batch_row(const Batch *batch, size_t index)
{
    return batch->values + index * batch->width;
}

/* The memory that the rows take. */
static inline size_t batch_bytes(const Batch *batch)
{
    return batch->count * batch->width * sizeof(Value) + batch->arena.size;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Batch, batch_free)
