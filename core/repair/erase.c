#include "core/repair/erase.h"

#include "core/jobs/ledger.h"
#include "core/load/erasures.h"
#include "core/load/roll.h"
#include "core/load/run.h"
#include "core/lookup/rekey.h"
#include "core/store/member_key.h"
#include "db/sql.h"

typedef struct {
    Db *db;
    Layout *layout;
    DbArgs key;
    const char *condition;
} Erased;

static bool delete_rows(const Erased *erased, const DbTable *table, const char *name,
                        GError **error)
{
    g_autofree char *sql = sql_format("DELETE FROM %N WHERE %s AND %N > 0", name, erased->condition,
                                      table->columns[0].name);
    return db_run(erased->db, sql, erased->key, error);
}

/* A run's message may quote a rejected row, and doesn't say whose it was. */
static bool cut_quotations(const Erased *erased, GError **error)
{
    const Value *entity = (Value[]){value_text(erased->layout->entity->name)};
    g_autoptr(Batch) runs =
        db_select(erased->db, "is",
                  "SELECT run_no, message FROM mapping_histories WHERE entity = $1 "
                  "AND message LIKE '%" RUN_QUOTATION "%'",
                  (DbArgs){entity, 1}, error);
    bool ok = runs != nullptr;
    for (size_t i = 0; ok && i < runs->count; i++) {
        Value *run = batch_row(runs, i);
        const char *quotation = strstr(run[1].text, RUN_QUOTATION);
        run[1].length = quotation ? (uint32_t)(quotation - run[1].text) : run[1].length;
        ok = db_run(erased->db, "UPDATE mapping_histories SET message = $2 WHERE run_no = $1",
                    (DbArgs){run, 2}, error);
    }
    return ok;
}

static bool erase_rows(const Erased *erased, GError **error)
{
    bool ok = true;
    for (const Store *store = erased->layout->stores;
         ok && store < erased->layout->stores + STORE_COUNT; store++) {
        ok = delete_rows(erased, &store->table, store->table.name, error) &&
             delete_rows(erased, &store->table, store->undo, error);
    }
    return ok;
}

typedef struct {
    const char *entity;
    const char *const *key;
    int64_t removed;
} Erase;

/* The keys that its facts hold. */
static GArray *find_versions(const Erased *erased, GError **error)
{
    const Entity *entity = erased->layout->entity;
    const char *id = entity->system[SYSTEM_SURROGATE];
    g_autofree char *sql = sql_format("SELECT %N FROM %N WHERE %s AND %N > 0", id, entity->name,
                                      erased->condition, id);
    g_autoptr(Batch) rows = db_select(erased->db, "i", sql, erased->key, error);
    GArray *ids = rows ? g_array_new(FALSE, FALSE, sizeof(int64_t)) : nullptr;
    for (size_t i = 0; rows && i < rows->count; i++) {
        g_array_append_val(ids, rows->values[i].integer);
    }
    return ids;
}

static bool erase(Warehouse *warehouse, void *context, GError **error)
{
    Erase *request = context;
    Db *db = warehouse->db;
    g_autoptr(Layout) layout = layout_read_named(db, warehouse->model, request->entity, error);
    if (!layout || (layout->entity->kind == ENTITY_CALENDAR &&
                    !FAIL(error, "%s is a calendar: its days can't be erased", request->entity))) {
        return false;
    }
    g_autoptr(Batch) key = member_key_parse(layout->model, layout->entity, request->key, error);
    g_autofree char *condition = key ? member_key_condition(layout->entity, key->values) : nullptr;
    Erased erased = {db, layout, {key ? key->values : nullptr, layout->key.width}, condition};
    g_autoptr(GArray) versions = key ? find_versions(&erased, error) : nullptr;
    if (!versions) {
        return false;
    }
    request->removed = versions->len;
    TargetChange change = {.since = INSTANT_NONE, .stale = versions, .has_departures = true};
    int64_t rekeyed = 0;
    return rolls_forget(db, layout, error) && erase_rows(&erased, error) &&
           cut_quotations(&erased, error) && layout_recount(db, layout, error) &&
           sql_run(db, error, "UPDATE sk_runs SET members_added = NULL WHERE entity_id = %d",
                   layout->entity_id) &&
           erasures_add(db, layout, key->values, error) &&
           jobs_forget_member(warehouse, layout->entity, key->values, error) &&
           (versions->len == 0 ||
            rekey_facts_of(warehouse, layout->entity, &change, &rekeyed, error));
}

bool erase_member(Warehouse *warehouse, const char *entity, const char *const *key,
                  int64_t *removed, GError **error)
{
    if (!warehouse_lock(warehouse, entity, error)) {
        return false;
    }
    Erase request = {entity, .key = key};
    bool ok = warehouse_change(warehouse, entity, erase, &request, error);
    if (ok && !db_scrub(warehouse->db, error)) {
        g_prefix_error(error,
                       "the member is erased, but its bytes may linger until it is erased again: ");
        ok = false;
    }
    warehouse_unlock(warehouse);
    *removed = request.removed;
    return ok;
}
