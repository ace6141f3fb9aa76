/* Where a cluster keeps an entity's rows. Facts, and dimensions with `distribute`, are spread over
 * its nodes by one column; every node has a copy of the other entities.
 *
 * That column can't be NULL, and only an index that has it can be unique. So it is a part of the
 * natural key where one is never NULL, which keeps a member's rows together, and else the id. */
#pragma once

#include "core/store/layout.h"

/* The column that spreads the store and its before-images; nullptr where they aren't spread. */
const char *sharding_column(const Db *db, const Layout *layout, StoreKind store);
/* Refuses a change that would take another column, or another type, to spread the rows by. The
 * keys have the same width. */
bool sharding_stays(const Db *db, const Entity *old, const Entity *new, GError **error);
