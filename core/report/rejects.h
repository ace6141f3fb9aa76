/* Rejects as operators see them: each with its row, under the names of its input's header. */
#pragma once

#include "core/input/input.h"
#include "core/warehouse.h"

typedef struct Rejects Rejects;

typedef struct {
    int64_t id, run_no, line;
    Value reason;
    int field; /* the one at fault, or -1 */
    /* The fields as read. Names are distinct: a field with no name, a repeated one or one beyond
     * the header is `field_N`, counted from 1. */
    const char *const *names;
    const Field *fields;
    size_t count;
} Reject;

/* Reads the headers of the entity's inputs. Use it in the transaction that reads the rejects. */
Rejects *rejects_new(Warehouse *warehouse, const char *entity, GError **error);
void rejects_free(Rejects *rejects);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rejects, rejects_free)

/* `row` is a row of listing_rejects. The result holds until the next call, and while `row` does. */
Reject rejects_decode(Rejects *rejects, const Value *row);
