/* An entity's tables, indexes and views. Callers hold the model's lock and the transaction. */
#pragma once

#include "core/store/entity_change.h"
#include "core/store/layout.h"

/* nullptr if the table has no such column, or `name` is nullptr. */
const DbColumn *schema_column(const DbTable *table, const char *name);

/* Refuses an entity whose table or view would have the name of one in `tables`. */
bool schema_check_names(const Entity *entity, GHashTable *tables, GError **error);

/* Before-images count as what they show; rows 0 and -99 don't count. */
typedef enum { HOLDS_NOTHING, HOLDS_PINS_OR_REJECTS, HOLDS_VERSIONS } Holding;

bool schema_holding(Db *db, const Layout *layout, Holding *holding, GError **error);

/* The table of a store's before-images. Its columns live in `arena`. */
DbTable schema_undo_table(const Store *store, Arena *arena);

/* For an entity that has its row in sk_entities. */
/* False in `*found` where someone has dropped it by hand. */
bool schema_has_table(Db *db, const Entity *entity, bool *found, GError **error);
bool schema_create(Db *db, const Layout *layout, GError **error);
bool schema_drop(Db *db, const Layout *layout, GError **error);
/* Carries the rows over from one layout to the other. Derived columns are left NULL. */
bool schema_alter(Db *db, const Layout *old, const Layout *new, const EntityChange *change,
                  GError **error);

/* Around the writing of an entity's first versions, and under its lock alone. A first load that
 * dies leaves an empty table without indexes, so every first load restores them. */
void schema_shed_indexes(Db *db, const Layout *layout, int64_t rows);
bool schema_restore_indexes(Db *db, const Layout *layout, GError **error);

/* The index on a fact's rows whose look-up is at -99. */
bool schema_create_waiting_index(Db *db, const Layout *layout, size_t index, GError **error);
bool schema_drop_waiting_index(Db *db, const Layout *layout, size_t lookup, GError **error);

/* The parts that schema_alter shares with the above. */

bool schema_create_views(Db *db, const Layout *layout, GError **error);
bool schema_drop_views(Db *db, const Layout *layout, GError **error);
bool schema_create_lookup_indexes(Db *db, const Layout *layout, GError **error);
bool schema_drop_lookup_indexes(Db *db, const Layout *layout, GError **error);
/* What a text column holds in row 0 or -99. */
const char *schema_default_text(int64_t key);
