/* Retrying open rejects, and giving them up. */
#pragma once

#include "core/load/load.h"

typedef struct {
    const char *entity;
    const int64_t *ids; /* none: all that are open */
    size_t id_count;
    const Doc *edits; /* a map of fields to their new text, or nullptr */
    void (*progress)(void *context, const DbProgress *progress);
    void *context;
} RecycleRequest;

/* Makes no run (`run_no` 0) where no reject is open. Rows that fail again stay open, as read. */
bool recycle_rejects(Warehouse *warehouse, const RecycleRequest *request, RunResult *result,
                     GError **error);
/* What `recycle: true` asks for after a load: a run for the entity, and for those whose rules refer
 * to it, wherever a reject would now load. It adds a note to `result`. */
void recycle_after_run(Warehouse *warehouse, const LoadRequest *request, RunResult *result);
/* Whether that may change another entity. */
bool recycle_follows_elsewhere(const Model *model, const Entity *loaded);
bool discard_rejects(Warehouse *warehouse, const char *entity, const int64_t *ids, size_t id_count,
                     int64_t *discarded, GError **error);
