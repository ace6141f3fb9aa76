/* Emptying an entity. */
#pragma once

#include "core/warehouse.h"

/* `*removed` is the number of versions that it had. */
bool reset_entity(Warehouse *warehouse, const char *entity, int64_t *removed, GError **error);
