#include "core/repair/reset.h"

#include "core/jobs/ledger.h"
#include "core/load/roll.h"
#include "core/lookup/rekey.h"
#include "core/repair/undo_data.h"
#include "core/store/schema.h"
#include "db/sql.h"

typedef struct {
    const char *entity;
    int64_t removed;
} Reset;

static bool replace_lost_table(Db *db, const Layout *layout, GError **error)
{
    bool has_table = false;
    return schema_has_table(db, layout->entity, &has_table, error) &&
           (has_table || (schema_drop(db, layout, error) && schema_create(db, layout, error)));
}

static bool empty_tables(Db *db, const Layout *layout, GError **error)
{
    static const char *const side_tables[] = {"sk_sweeps", "sk_inputs", "sk_stretches",
                                              "sk_additions"};
    bool ok = rolls_forget(db, layout, error) && undo_data_forget(db, layout, INT64_MAX, error);
    for (size_t i = 0; ok && i < STORE_COUNT && layout->stores[i].table.name; i++) {
        const DbTable *table = &layout->stores[i].table;
        ok = sql_run(db, error, "DELETE FROM %N WHERE %N > 0", table->name, table->columns[0].name);
    }
    for (size_t i = 0; ok && i < G_N_ELEMENTS(side_tables); i++) {
        ok = sql_run(db, error, "DELETE FROM %s WHERE entity_id = %d", side_tables[i],
                     layout->entity_id);
    }
    return ok;
}

static bool reset(Warehouse *warehouse, void *context, GError **error)
{
    Reset *request = context;
    g_autoptr(Layout) layout =
        layout_read_named(warehouse->db, warehouse->model, request->entity, error);
    if (!layout) {
        return false;
    }
    request->removed = layout->versions;
    layout->members = layout->versions = 0;
    int64_t rekeyed = 0;
    return replace_lost_table(warehouse->db, layout, error) &&
           empty_tables(warehouse->db, layout, error) &&
           layout_save_counters(warehouse->db, layout, error) &&
           jobs_rewind_entity(warehouse, layout->entity, error) &&
           rekey_facts_of(warehouse, layout->entity,
                          &(TargetChange){.since = INSTANT_NONE, .has_departures = true}, &rekeyed,
                          error);
}

bool reset_entity(Warehouse *warehouse, const char *entity, int64_t *removed, GError **error)
{
    Reset request = {.entity = entity};
    bool ok = warehouse_change(warehouse, entity, reset, &request, error);
    *removed = request.removed;
    return ok;
}
