#include "core/browse/rows_by.h"

static bool has_key(const Value *row, const size_t *places, const Value *key, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        if (!value_equal(&row[places[i]], &key[i])) {
            return false;
        }
    }
    return true;
}

bool rows_by(const Browse *browse, const DbTable *by, const size_t *places, const Batch *keys,
             Batch *rows, GError **error)
{
    const Listing *listing = browse->listing;
    g_autoptr(Batch) found = batch_new(listing->table.width);
    if (keys->count && !db_fetch(browse->db, &listing->table, listing->where, by, keys,
                                 db_sink_batch(found), error)) {
        return false;
    }
    /* They mostly come in order, so each search starts after the last find. */
    size_t next = 0;
    for (size_t k = 0; k < keys->count; k++) {
        for (size_t tried = 0; tried < found->count; tried++) {
            size_t index = (next + tried) % found->count;
            if (has_key(batch_row(found, index), places, batch_row(keys, k), by->width)) {
                batch_add(rows, batch_row(found, index));
                next = index + 1;
                break;
            }
        }
    }
    return true;
}
