/* The model's rows in the warehouse. */
#pragma once

#include "core/model/model.h"
#include "db/db.h"

Model *stored_model_read(Db *db, GError **error);
/* Stores the definitions that differ, removes those that are gone, and if there are any, raises
 * the revision. */
bool stored_model_write(Db *db, const Model *model, GError **error);
/* A copy of a definition as it is stored: without `renamed_from`, which is an instruction. */
Doc *stored_model_form(const Doc *definition);
