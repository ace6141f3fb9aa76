/* Deriving an entity's rows again after its columns have changed. */
#pragma once

#include "core/warehouse.h"

/* Merges versions that have become equal, fills `previous_of` columns, and brings the look-ups of
 * the entity and into it up to date. Inside the caller's lock and transaction; it can't be undone.
 */
bool rebuild_entity(Warehouse *warehouse, const char *entity, GError **error);
