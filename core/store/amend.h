/* A change of one definition, as a form makes it. Only what the operator changed is stored, so what
 * others have changed meanwhile, such as a column that a load added, stands. */
#pragma once

#include "core/model/outline.h"
#include "core/warehouse.h"

typedef struct {
    const char *section; /* a setting of SCOPE_MODEL; it isn't owned */
    char *name;          /* nullptr in `settings` */
    Doc *before;         /* the outline that the edit started from; nullptr for a new definition */
    Doc *after;
} Amendment;

void amendment_clear(Amendment *amendment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Amendment, amendment_clear)

/* Fails unless it can name a new definition of that section. */
bool amend_check_name(const Model *model, const char *section, const char *name, GError **error);
/* The model as it would be. Errors start with the path of what is at fault. */
Model *amend_model(const Model *model, const Amendment *amendment, GError **error);

/* Checks it against the loaded data too, and changes nothing. Returns the model's Differences, and
 * adds lines to `changes` as apply_model does. */
GArray *amend_plan(Warehouse *warehouse, const Amendment *amendment, GPtrArray *changes,
                   GError **error);
/* Takes the lock and the transaction. */
bool amend_apply(Warehouse *warehouse, const Amendment *amendment, GError **error);
