/* The ways between rows, as SQL for a BrowseQuery's `link`. */
#pragma once

#include "core/store/layout.h"
#include "core/warehouse.h"

/* The rows of a member, as listing_history gives them. */
Batch *links_versions(Warehouse *warehouse, const Entity *entity, const Value *key, GError **error);
/* The natural key of a row of the layout's versions. */
Batch *links_key_of(const Layout *layout, const Value *row);

/* A fact's look-up into some entity. */
typedef struct {
    const Entity *fact;
    const Lookup *lookup;
} Referrer;

GArray *links_referrers(const Model *model, const Entity *target);

/* The fact rows that point at any of `count` rows of the target, whose layout this is. */
char *links_to_facts(const Layout *layout, const Lookup *lookup, const Value *rows, size_t count);
/* The rows of the look-up's target that a fact's key stands for. */
char *links_to_target(const Lookup *lookup, int64_t key);
/* The fact rows with any look-up at -99. */
char *links_not_arrived(const Entity *fact);
/* The rows that hold this value. */
char *links_with_value(const DbColumn *column, const Value *value, const char *within);

/* How many current rows links_not_arrived leads to. */
bool links_count_not_arrived(Warehouse *warehouse, const Entity *fact, int64_t *count,
                             GError **error);
/* How many current fact rows point at the member; -1 if no fact looks the entity up. */
bool links_count_facts(Warehouse *warehouse, const Entity *entity, const Value *key, int64_t *count,
                       GError **error);
