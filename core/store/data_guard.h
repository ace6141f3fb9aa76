/* The refusals of a model change that depend on what is stored. */
#pragma once

#include "core/store/entity_change.h"
#include "core/store/layout.h"

/* For a change that entity_change_is_safe. `layout` is the old one. */
bool data_guard_entity(Db *db, const Layout *layout, const EntityChange *change, GError **error);
/* Refuses another id for a source from which `job`, of the old model, has loaded rows. */
bool data_guard_source_id(Db *db, const Job *job, int64_t new_id, GError **error);
