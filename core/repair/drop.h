/* Removing a definition that nothing refers to, and the data that it holds. */
#pragma once

#include "core/warehouse.h"

typedef enum { DROP_ANY, DROP_ENTITY, DROP_COLUMN, DROP_JOB, DROP_FLOW, DROP_SOURCE } DropKind;

typedef struct {
    DropKind kind;
    char *what;   /* `entity customer`, `column customer.city` */
    int64_t rows; /* the entity's versions, or those that hold a value in the column */
} Dropped;

void dropped_clear(Dropped *dropped);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dropped, dropped_clear)

/* `name` is an entity, ENTITY.COLUMN, a job, a flow or a source. Under DROP_ANY, a name that
 * several of them have is refused unless it is written as `job:NAME`, `entity:NAME` and so on. */

/* Says what would go, or why it can't, and changes nothing. */
bool drop_plan(Warehouse *warehouse, DropKind kind, const char *name, Dropped *dropped,
               GError **error);
/* Takes the lock and the transaction. */
bool drop_definition(Warehouse *warehouse, DropKind kind, const char *name, Dropped *dropped,
                     GError **error);
