/* Answers the `references` rules of an entity's columns from the warehouse. */
#pragma once

#include "core/input/rules.h"
#include "core/warehouse.h"

typedef struct References References;

/* `rows` is about how many rows will be tested. */
References *references_new(Warehouse *warehouse, const Entity *entity, int64_t rows,
                           GError **error);
void references_free(References *references);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(References, references_free)

/* Any thread may use the test, but not from inside a sink of the same connection. */
ReferenceTest references_test(References *references);
