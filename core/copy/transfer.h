/* Moving one table's rows between databases, and proving that they arrived. */
#pragma once

#include "db/db.h"

/* Called after each batch with the rows that it had. False stops the work. */
typedef struct {
    bool (*rows)(void *context, size_t count, GError **error);
    void *context;
} TransferMeter;

/* The target's table must be empty. Reads the rows back, and fails unless they are the same. */
bool transfer_table(Db *from, Db *to, const DbTable *table, TransferMeter meter, GError **error);
