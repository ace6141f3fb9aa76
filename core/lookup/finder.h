/* Finds members of a dimension, in an index of all of them or by fetching those that are asked for.
 */
#pragma once

#include "core/lookup/member_index.h"

typedef struct Finder Finder;

/* `options->only` is nullptr, and `options->dimension` is taken from `dimension`. `expected` is
 * about how many members will be sought. */
Finder *finder_new(Db *db, Model *model, const Entity *dimension, MemberIndexOptions options,
                   int64_t expected, GError **error);
void finder_free(Finder *finder);

/* As member_index_find. */
bool finder_find(const Finder *finder, const Batch *members, const Instant *times, int64_t *keys,
                 GError **error);
