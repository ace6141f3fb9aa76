/* Runs that other programs record in the mapping history. */
#pragma once

#include "core/warehouse.h"

bool mapping_add(Warehouse *warehouse, const char *name, const char *from, const char *to,
                 GError **error);
bool mapping_begin(Warehouse *warehouse, const char *name, int64_t *run_no, GError **error);
/* `failure` says why it failed, or is nullptr. Refuses a run that has ended, and Starkeep's own. */
bool mapping_end(Warehouse *warehouse, int64_t run_no, const char *failure, GError **error);
