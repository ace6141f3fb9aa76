/* Copying a whole warehouse to another database, of either kind. */
#pragma once

#include "core/warehouse.h"

typedef struct {
    /* Called as rows arrive. May be nullptr. */
    void (*progress)(const char *table, double fraction);

    /* The results. */
    char *label; /* of the target */
    int64_t tables, rows;
    GPtrArray *left; /* the names of the tables and views that aren't Starkeep's */
} Copy;

void copy_clear(Copy *copy);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Copy, copy_clear)

/* Copies the warehouse as it is at one moment, verifies the copy, and only then commits it.
 * `target` is a new file, or the URL of a schema without a warehouse that has been used. */
bool copy_warehouse(Warehouse *warehouse, const char *target, Copy *copy, GError **error);
/* Writes a new SQLite file. That of a SQLite warehouse has users' own tables too. */
bool copy_backup(Warehouse *warehouse, const char *path, Copy *copy, GError **error);
