/* Removing a member for good. */
#pragma once

#include "core/warehouse.h"

/* `key` has the key's parts as typed, and ends in nullptr. `*removed` counts its versions. */
bool erase_member(Warehouse *warehouse, const char *entity, const char *const *key,
                  int64_t *removed, GError **error);
