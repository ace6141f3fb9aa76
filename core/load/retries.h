/* Open rejects, made into inputs again. */
#pragma once

#include "core/load/pipeline.h"
#include "core/load/recycle.h"

/* SQL that picks the open rejects with these ids, or all if there are none. Fails if one of the ids
 * isn't open. */
char *retries_condition(Db *db, const Layout *layout, const int64_t *ids, size_t count,
                        GError **error);

/* An empty list for retries_add_parts. It owns what the parts refer to, so it is freed last. */
GPtrArray *retries_new_origins(void);
/* Adds a part for each input that the requested rejects came from, and fills `pipeline->retries`.
 */
bool retries_add_parts(Pipeline *pipeline, const RecycleRequest *request, GPtrArray *origins,
                       GError **error);
