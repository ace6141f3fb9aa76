/* An open warehouse: its connection, its model and its writer's lock. */
#pragma once

#include "core/model/model.h"
#include "db/db.h"

typedef struct Warehouse {
    Db *db;
    char *target; /* for opening a further connection; it may hold a password */
    DbMode mode;
    Model *model; /* replaced when it is refreshed; model_ref keeps one alive */
    int64_t revision;
    int lock_depth;
    /* Called when a lock is taken by someone else, before the wait. May be nullptr. */
    void (*on_wait)(void *context);
    void *wait_context;
} Warehouse;

/* Refuses, untouched, a database that isn't a warehouse or has a newer format. Without DB_CREATE a
 * missing one gives ERROR_MISSING. A mode that may write marks dead runs as interrupted. */
Warehouse *warehouse_open(const char *target, DbMode mode, GError **error);
/* An empty warehouse that ends when it is closed, for trying what would create one. */
Warehouse *warehouse_open_scratch(GError **error);
void warehouse_close(Warehouse *warehouse);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warehouse, warehouse_close)

/* Reads the model again if it has changed. */
bool warehouse_refresh(Warehouse *warehouse, GError **error);

/* In place of an entity: only the mappings and their history, which loads change side by side. */
#define WAREHOUSE_MAPPINGS "#mappings"

/* Waits for the right to change an entity and the facts that look it up, or with nullptr, the model
 * and everything in it. Then refreshes the model. Inside a lock, a further one only counts. */
bool warehouse_lock(Warehouse *warehouse, const char *entity, GError **error);
/* The same, but fails with ERROR_BUSY where it would wait. */
bool warehouse_try_lock(Warehouse *warehouse, const char *entity, GError **error);
void warehouse_unlock(Warehouse *warehouse);

/* Until its end, every query sees one state, in which each run is whole. Loads go on meanwhile,
 * but not on a cluster, whose nodes share no snapshot. */
bool warehouse_begin_snapshot(Warehouse *warehouse, GError **error);
void warehouse_end_snapshot(Warehouse *warehouse);

/* Like db_finish; a rollback also brings the model back. */
bool warehouse_finish(Warehouse *warehouse, bool ok, GError **error);

/* Does `work` under that lock, in one transaction. */
typedef bool (*WarehouseWork)(Warehouse *warehouse, void *context, GError **error);
bool warehouse_change(Warehouse *warehouse, const char *entity, WarehouseWork work, void *context,
                      GError **error);
