/* A member's natural key, as operators type and read it. */
#pragma once

#include "core/model/model.h"
#include "db/batch.h"

/* One row of the key's values. `parts` ends in nullptr; an empty part is NULL. */
Batch *member_key_parse(const Model *model, const Entity *entity, const char *const *parts,
                        GError **error);
/* The parts, separated by commas. */
char *member_key_to_text(const Entity *entity, const Value *key);
/* SQL that picks the rows with this key, which is given as the parameters `$1`, `$2`, …. */
char *member_key_condition(const Entity *entity, const Value *key);
