/* The rules of an entity's columns: required, one_of, check and references. */
#pragma once

#include "core/model/model.h"

typedef struct Rules Rules;

/* Says whether the entity that a column `references` has a member with this key. */
typedef struct {
    bool (*test)(void *context, size_t column, const Value *value, bool *found, GError **error);
    void *context;
} ReferenceTest;

typedef struct {
    const char *reason; /* nullptr if no rule is broken; holds until the next test */
    size_t column;
} Breach;

/* For one thread. `exempt` (or nullptr) marks the columns whose rules don't apply. */
Rules *rules_new(const Model *model, const Entity *entity, const bool *exempt,
                 ReferenceTest references, GError **error);
void rules_free(Rules *rules);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rules, rules_free)

/* `values` has one value for each of the entity's columns. */
bool rules_test(Rules *rules, const Value *values, Breach *breach, GError **error);
