/* Edits of an entity's outline (core/model/outline.h) that touch several of its settings. */
#pragma once

#include "core/model/outline.h"

bool entity_edit_is_key(const Doc *entity, const char *column);
/* Takes from the key's columns what a key can't have. */
void entity_edit_settle_key(Doc *entity);

/* What names the column follows it. A column of `stored`, the stored outline or nullptr, keeps its
 * data and its field; another keeps its field if it `is_fed` by one. */
void entity_edit_rename_column(Doc *entity, const Doc *stored, const char *old, const char *new,
                               bool is_fed);
void entity_edit_remove_column(Doc *entity, const char *column);

/* Adds a look-up into `target`, by the columns that look right. Returns its name. */
const char *entity_edit_add_lookup(Doc *fact, const Entity *target);
