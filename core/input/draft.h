/* Drafting definitions from data. A type or a key is suggested only where every row bears it out.
 */
#pragma once

#include "core/input/input.h"
#include "db/value.h"

/* What a database declares about a table. Either part may be nullptr. */
typedef struct {
    const Type *types;      /* one for each field of the header; VALUE_NULL where it is unknown */
    const char *const *key; /* fields' names, ending in nullptr */
} DraftHints;

/* The definition of the dimension `name`: what stands under that name in `entities`. It reads the
 * whole input. `hints` may be nullptr. */
Doc *draft_entity(Input *input, const char *name, const DraftHints *hints, GError **error);

/* A model with one dimension, named after the file. `overrides` (or nullptr) holds input settings,
 * which the draft then states. */
Doc *draft_file(const char *path, const Doc *overrides, GError **error);
