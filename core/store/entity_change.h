/* How an entity's new definition differs from its old one. It knows no database. */
#pragma once

#include "core/model/model.h"

typedef struct {
    const Model *old_model, *new_model;
    const Entity *old, *new;
    const Column **origins;    /* for each new column, the old one that it continues, or nullptr */
    const Column **successors; /* the reverse */
} EntityChange;

EntityChange *entity_change_new(const Model *old_model, const Entity *old, const Model *new_model,
                                const Entity *new);
void entity_change_free(EntityChange *change);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(EntityChange, entity_change_free)

/* Fails if it would lose or reinterpret loaded data, whatever that data is. Whether integers fit a
 * small decimal, and days a calendar's span, only the data can tell. */
bool entity_change_is_safe(const EntityChange *change, bool may_drop_columns, GError **error);

/* Where there are no values to lose: makes each column outside the key that can't be carried over
 * one that is dropped and one that is added. */
void entity_change_replace_unsafe_columns(EntityChange *change);

/* These are for a safe change. */

bool entity_change_alters_tables(const EntityChange *change);
bool entity_change_alters_lookups(const EntityChange *change);
/* Whether derived values may differ: look-ups, from it or into it, and `previous_of` columns. */
bool entity_change_needs_rebuild(const EntityChange *change);
/* The old name of a declared, look-up or system column; nullptr for one that is new. */
const char *entity_change_former_name(const EntityChange *change, const char *name);
/* Adds a line to `lines` for each column that comes, goes or changes its name or type. */
void entity_change_describe(const EntityChange *change, GPtrArray *lines);
