#include "core/repair/undo_data.h"

#include "db/sql.h"

bool undo_data_forget(Db *db, const Layout *layout, int64_t run_no, GError **error)
{
    bool ok = sql_run(db, error,
                      "UPDATE sk_runs SET undoable = 0 "
                      "WHERE entity_id = %d AND undoable = 1 AND run_no <= %d",
                      layout->entity_id, run_no);
    for (const Store *store = layout->stores; ok && store < layout->stores + STORE_COUNT; store++) {
        ok = !store->undo || sql_run(db, error, "DELETE FROM %N WHERE %N <= %d", store->undo,
                                     LAYOUT_UNDO_RUN, run_no);
    }
    return ok;
}

Instant undo_data_horizon(const Model *model)
{
    return instant_now() - model->undo_days * INSTANT_DAY;
}

bool undo_data_expire(Db *db, const Layout *layout, GError **error)
{
    /* Reads no further than the first run that is young enough: at most, the one at work. */
    g_autoptr(Batch) bounds =
        db_select(db, "ii",
                  "SELECT (SELECT min(run_no) FROM sk_runs WHERE entity_id = $1 AND undoable = 1), "
                  "(SELECT r.run_no FROM sk_runs r JOIN mapping_histories h ON h.run_no = r.run_no "
                  "WHERE r.entity_id = $1 AND r.undoable = 1 AND coalesce(h.end_tsp, $2) >= $2 "
                  "ORDER BY r.run_no LIMIT 1)",
                  DB_ARGS(value_integer(layout->entity_id),
                          value_timestamp(undo_data_horizon(layout->model))),
                  error);
    if (!bounds) {
        return false;
    }
    int64_t oldest = bounds->values[0].integer, first_kept = bounds->values[1].integer;
    return oldest >= first_kept || undo_data_forget(db, layout, first_kept - 1, error);
}
