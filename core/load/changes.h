/* The pipeline's last stage: numbering, counting and writing edits, and noting what they mean for
 * the facts that look the entity up. */
#pragma once

#include "core/load/run.h"
#include "core/lookup/lookups.h"
#include "core/lookup/rekey.h"
#include "core/timeline/timeline.h"

typedef struct Changes Changes;

/* `lookups` is nullptr unless the entity has any. Without `undoable`, no before-images are kept. */
Changes *changes_new(Run *run, const Behaviours *behaviours, Lookups *lookups, bool undoable);
void changes_free(Changes *changes);

/* `key` is the natural key, then the source id. */
void changes_add_edits(Changes *changes, const Value *key, const Timeline *stored,
                       const Edits *edits);
/* `values` has a reject's own columns; its id is filled in. */
void changes_add_reject(Changes *changes, const Value *key, const Value *values);
void changes_update_reject(Changes *changes, int64_t id, RejectStatus status, Value reason,
                           Value field);

/* As writer_step and writer_finish. */
bool changes_step(Changes *changes, GError **error);
bool changes_finish(Changes *changes, GError **error);

/* It holds until the changes are freed. */
TargetChange changes_for_lookups(const Changes *changes);
