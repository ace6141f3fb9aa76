#include "db/batch.h"

Batch *batch_new(size_t width)
{
    Batch *batch = g_new0(Batch, 1);
    batch->width = width;
    return batch;
}

void batch_free(Batch *batch)
{
    if (batch) {
        arena_clear(&batch->arena);
        g_free(batch->values);
        g_free(batch);
    }
}

void batch_clear(Batch *batch)
{
    batch->count = 0;
    arena_reset(&batch->arena);
}

Value *batch_add(Batch *batch, const Value *row)
{
    if (batch->count == batch->capacity) {
        batch->capacity = MAX(batch->capacity * 2, 16);
        batch->values = g_renew(Value, batch->values, batch->capacity * batch->width);
    }
    Value *copy = batch_row(batch, batch->count++);
    for (size_t i = 0; i < batch->width; i++) {
        copy[i] = row[i];
        if (value_has_bytes(&row[i])) {
            copy[i].text = arena_copy(&batch->arena, row[i].text, row[i].length);
        }
    }
    return copy;
}
