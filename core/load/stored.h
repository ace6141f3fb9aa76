/* What is stored of each member, sorted as the pipeline's rows are. */
#pragma once

#include "core/load/pipeline.h"

typedef struct {
    int64_t id;
    Instant at;
    int64_t digest;
    RejectStatus status;
    Value reason, field;
    bool is_outranked, read_again;
} StoredReject;

/* One row of a store. Values stay packed until stored_timeline needs them. */
typedef struct {
    StoreKind store;
    union {
        Version version;
        Pin pin;
        StoredReject reject;
    };
    const char *packed; /* a version's carried columns, then its derived ones; a pin's held ones */
    size_t packed_length;
} StoredRow;

/* These fill `pipeline->stored`: with all members of the parts' source ids, or with those of
 * `pipeline->rows`. */
bool stored_scan(Pipeline *pipeline, GError **error);
bool stored_fetch(Pipeline *pipeline, GError **error);
/* Adds the members of those open versions that aren't there yet, and sorts `ids`. */
bool stored_fetch_others(Pipeline *pipeline, GArray *ids, GError **error);

/* The row points into the record's body. */
void stored_unpack(const Pipeline *pipeline, const char *body, size_t length, StoredRow *row);

/* A value for each of the entity's columns: the key's, those of `list` from `*packed`, else NULL.
 */
Value *stored_values(const Pipeline *pipeline, const Value *key, const ColumnList *list,
                     const char **packed, Arena *arena);
Timeline stored_timeline(const Pipeline *pipeline, const Value *key, const StoredRow *rows,
                         size_t count, Arena *arena);
