/* Writes changes to an entity's stores in batches, keeping before-images for undo. Full batches go
 * to a thread of their own, so that the next ones are made meanwhile. */
#pragma once

#include "core/store/layout.h"

typedef struct Writer Writer;

/* Called on the caller's thread with the versions about to be inserted or updated. */
typedef struct {
    bool (*versions)(void *context, Batch *rows, GError **error);
    void *context;
} WriterHook;

/* With `run_no` 0 no before-images are kept. With a nullptr `db` nothing is written. */
Writer *writer_new(Db *db, const Layout *layout, int64_t run_no, WriterHook hook);
/* Waits for what is being written; what hasn't been handed over is dropped. */
void writer_free(Writer *writer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Writer, writer_free)

/* Rows have the columns of the store's table, and are copied. A row changes at most once a run. */
void writer_insert(Writer *writer, StoreKind store, const Value *row);
/* A version's key, source id and start stay as they are. Of a reject, only the status, reason and
 * field are written. */
void writer_update(Writer *writer, StoreKind store, const Value *row);
void writer_delete(Writer *writer, StoreKind store, int64_t id);

/* Marks a place where a batch may end. Within a batch, deletes come first and inserts last. */
bool writer_step(Writer *writer, GError **error);
/* Writes the rest, and waits for all of it. */
bool writer_finish(Writer *writer, GError **error);
