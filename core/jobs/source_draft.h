/* Drafting entities and jobs from what a source holds. */
#pragma once

#include "core/warehouse.h"

/* A model with `entities` and `jobs`: one of each for every one of these files or tables. `names`
 * ends in nullptr. The new names are free in the warehouse's model. */
Doc *source_draft(Warehouse *warehouse, const Source *source, const char *const *names,
                  GError **error);
/* The same for the names that match `mask` in any case: `%` and `*` stand for any text, and `_` and
 * `?` for any one character. Fails if none does. */
Doc *source_draft_matching(Warehouse *warehouse, const Source *source, const char *mask,
                           GError **error);
