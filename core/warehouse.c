#include "core/warehouse.h"

#include "core/store/stored_model.h"
#include "db/control.h"
#include "db/migrate.h"

/* No entity can have this name. Whoever changes rows shares it; a change of the model holds it
 * alone. */
#define MODEL_LOCK "#model"

static bool take_locks(Warehouse *warehouse, const DbLock *locks, size_t count, GError **error)
{
    GError *refusal = nullptr;
    if (db_lock(warehouse->db, locks, count, false, &refusal)) {
        return true;
    }
    if (!error_is(refusal, ERROR_BUSY)) {
        g_propagate_error(error, refusal);
        return false;
    }
    g_error_free(refusal);
    if (warehouse->on_wait) {
        warehouse->on_wait(warehouse->wait_context);
    }
    return db_lock(warehouse->db, locks, count, true, error);
}

static bool looks_up(const Entity *fact, const Entity *target)
{
    for (size_t i = 0; i < fact->lookup_count; i++) {
        if (fact->lookups[i].target == target) {
            return true;
        }
    }
    return false;
}

static GArray *locks_for(const Model *model, const char *name)
{
    GArray *locks = g_array_new(FALSE, FALSE, sizeof(DbLock));
    const Entity *entity = name ? model_entity(model, name, nullptr) : nullptr;
    bool shared = entity || g_strcmp0(name, WAREHOUSE_MAPPINGS) == 0;
    g_array_append_vals(locks, &(DbLock){MODEL_LOCK, shared}, 1);
    for (size_t i = 0; entity && i < model->entity_count; i++) {
        const Entity *other = &model->entities[i];
        if (other == entity || looks_up(other, entity)) {
            g_array_append_vals(locks, &(DbLock){.name = other->name}, 1);
        }
    }
    return locks;
}

/* A run holds its entity's lock, so whoever else gets that lock knows that the run is dead. */
static bool mark_interrupted(Db *db, const char *entity, GError **error)
{
    g_autoptr(Batch) dead = db_select(db, "is",
                                      "SELECT h.run_no, h.entity FROM mapping_histories h JOIN "
                                      "sk_runs r ON r.run_no = h.run_no WHERE h.status = 'running'",
                                      DB_NO_ARGS, error);
    bool ok = dead != nullptr;
    for (size_t i = 0; ok && i < dead->count; i++) {
        const Value *run = batch_row(dead, i);
        if (!entity || g_strcmp0(run[1].text, entity) == 0) {
            ok = control_run_end(db, run[0].integer, RUN_INTERRUPTED, nullptr,
                                 "its process died; nothing was changed", error);
        }
    }
    return ok;
}

/* Best effort: where a lock is taken, its run is alive or its holder will notice. */
static void notice_dead_runs(Db *db)
{
    g_autoptr(Batch) entities = db_select(
        db, "s",
        "SELECT DISTINCT entity FROM mapping_histories WHERE status = 'running' AND entity <> ''",
        DB_NO_ARGS, nullptr);
    for (size_t i = 0; entities && i < entities->count; i++) {
        DbLock locks[] = {{MODEL_LOCK, .shared = true}, {.name = entities->values[i].text}};
        if (db_lock(db, locks, G_N_ELEMENTS(locks), false, nullptr)) {
            mark_interrupted(db, locks[1].name, nullptr);
            db_unlock(db);
        }
    }
}

static bool bring_up_to_date(Warehouse *warehouse, GError **error)
{
    Db *db = warehouse->db;
    int64_t format = 0;
    if (!migrate_read_format(db, &format, error)) {
        return false;
    }
    if (format == migrate_newest_format()) {
        return true;
    }
    if (format == 0 && warehouse->mode != DB_CREATE) {
        return FAIL_AS(error, ERROR_MISSING, "%s is empty", db_label(db));
    }
    if (warehouse->mode == DB_READ) {
        return FAIL(error, "%s has an older format: any command that writes upgrades it",
                    db_label(db));
    }
    bool ok = take_locks(warehouse, &(DbLock){.name = MODEL_LOCK}, 1, error) &&
              migrate_to_newest(db, error);
    db_unlock(db);
    return ok;
}

Warehouse *warehouse_open(const char *target, DbMode mode, GError **error)
{
    g_autoptr(Warehouse) warehouse = g_new0(Warehouse, 1);
    g_autoptr(GError) cause = nullptr;
    warehouse->mode = mode;
    warehouse->target = g_strdup(target);
    warehouse->db = db_open(target, mode, &cause);
    if (warehouse->db && bring_up_to_date(warehouse, &cause) &&
        warehouse_refresh(warehouse, &cause)) {
        if (mode != DB_READ) {
            notice_dead_runs(warehouse->db);
        }
        return g_steal_pointer(&warehouse);
    }
    if (error_is(cause, ERROR_MISSING)) {
        error_set(error, ERROR_MISSING,
                  "there is no warehouse (%s): name one with --db, or create one with `apply` or "
                  "`load --key`",
                  cause->message);
    } else {
        g_propagate_error(error, g_steal_pointer(&cause));
    }
    return nullptr;
}

Warehouse *warehouse_open_scratch(GError **error)
{
    return warehouse_open(DB_SCRATCH, DB_CREATE, error);
}

void warehouse_close(Warehouse *warehouse)
{
    if (warehouse) {
        g_clear_pointer(&warehouse->model, model_unref);
        db_close(warehouse->db);
        g_free(warehouse->target);
        g_free(warehouse);
    }
}

bool warehouse_refresh(Warehouse *warehouse, GError **error)
{
    int64_t revision = 0;
    if (!control_counter(warehouse->db, "model", &revision, error)) {
        return false;
    }
    if (warehouse->model && revision == warehouse->revision) {
        return true;
    }
    Model *model = stored_model_read(warehouse->db, error);
    if (model) {
        g_clear_pointer(&warehouse->model, model_unref);
        warehouse->model = model;
        warehouse->revision = revision;
    }
    return model != nullptr;
}

static bool lock(Warehouse *warehouse, const char *entity, bool wait, GError **error)
{
    if (warehouse->mode == DB_READ) {
        return FAIL(error, "the warehouse is open read-only");
    }
    /* The model says which locks are needed, and may change during the wait for them. */
    while (warehouse->lock_depth == 0) {
        g_autoptr(Model) model = model_ref(warehouse->model);
        g_autoptr(GArray) locks = locks_for(model, entity);
        const Entity *locked = entity ? model_entity(model, entity, nullptr) : nullptr;
        const DbLock *first = (const DbLock *)(void *)locks->data;
        if (!(wait ? take_locks(warehouse, first, locks->len, error)
                   : db_lock(warehouse->db, first, locks->len, false, error))) {
            return false;
        }
        const char *scope = locked ? locked->name : first->shared ? entity : nullptr;
        bool ok =
            warehouse_refresh(warehouse, error) && mark_interrupted(warehouse->db, scope, error);
        if (ok && warehouse->model == model) {
            break;
        }
        db_unlock(warehouse->db);
        if (!ok) {
            return false;
        }
    }
    warehouse->lock_depth++;
    return true;
}

bool warehouse_lock(Warehouse *warehouse, const char *entity, GError **error)
{
    return lock(warehouse, entity, true, error);
}

bool warehouse_try_lock(Warehouse *warehouse, const char *entity, GError **error)
{
    return lock(warehouse, entity, false, error);
}

void warehouse_unlock(Warehouse *warehouse)
{
    if (--warehouse->lock_depth == 0) {
        db_unlock(warehouse->db);
    }
}

bool warehouse_begin_snapshot(Warehouse *warehouse, GError **error)
{
    if (db_is_cluster(warehouse->db) &&
        !take_locks(warehouse, &(DbLock){.name = MODEL_LOCK}, 1, error)) {
        return false;
    }
    if (db_begin_read(warehouse->db, error) && warehouse_refresh(warehouse, error)) {
        return true;
    }
    warehouse_end_snapshot(warehouse);
    return false;
}

void warehouse_end_snapshot(Warehouse *warehouse)
{
    db_rollback(warehouse->db);
    db_unlock(warehouse->db);
}

bool warehouse_finish(Warehouse *warehouse, bool ok, GError **error)
{
    if (db_finish(warehouse->db, ok, error)) {
        return true;
    }
    warehouse_refresh(warehouse, nullptr);
    return false;
}

bool warehouse_change(Warehouse *warehouse, const char *entity, WarehouseWork work, void *context,
                      GError **error)
{
    if (!warehouse_lock(warehouse, entity, error)) {
        return false;
    }
    bool ok = db_begin(warehouse->db, error) &&
              warehouse_finish(warehouse, work(warehouse, context, error), error);
    warehouse_unlock(warehouse);
    return ok;
}
