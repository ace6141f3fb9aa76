/* The members that have been erased, known only by a hash of their keys. */
#pragma once

#include "core/store/layout.h"

typedef struct Erasures Erasures;

/* The layout must outlive the result. */
Erasures *erasures_read(Db *db, const Layout *layout, GError **error);
void erasures_free(Erasures *erasures);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Erasures, erasures_free)

/* `key` has the natural key's values. Any thread may ask. */
bool erasures_cover(const Erasures *erasures, const Value *key);
bool erasures_add(Db *db, const Layout *layout, const Value *key, GError **error);

constexpr int ERASURE_DIGEST_SIZE = 33;

/* The hash that stands for a member. */
void erasures_digest(const Layout *layout, const Value *key,
                     char digest[static ERASURE_DIGEST_SIZE]);
