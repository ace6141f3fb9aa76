/* Giving up the before-images that undo needs. Inside the caller's transaction. */
#pragma once

#include "core/store/layout.h"

/* Of the entity's runs up to and with this one. */
bool undo_data_forget(Db *db, const Layout *layout, int64_t run_no, GError **error);
/* Of those older than `undo_days`. */
bool undo_data_expire(Db *db, const Layout *layout, GError **error);
/* Runs that ended before this can't be undone. */
Instant undo_data_horizon(const Model *model);
