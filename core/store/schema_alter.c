/* Changing the columns of tables that hold rows.
 *
 * The order serves both databases. SQLite checks every view when a column is renamed or dropped, so
 * the entity's views must exist then; PostgreSQL won't retype or drop a column that a view uses. */
#include "core/model/names.h"
#include "core/store/schema.h"
#include "core/zone.h"
#include "db/sql.h"

/* One table's way from its old columns to its new ones. */
typedef struct {
    Db *db;
    const char *table;
    const DbTable *old, *new;
    const DbColumn **origins;    /* for each new column; nullptr for one that is added */
    const DbColumn **successors; /* for each old column; nullptr for one that is dropped */
    const Model *model;
} Route;

typedef bool (*RouteStep)(const Route *route, GError **error);

static bool is_leaving_its_name(const Route *route, size_t index)
{
    const DbColumn *successor = route->successors[index];
    return !successor || strcmp(successor->name, route->old->columns[index].name) != 0;
}

/* Where an old column waits while another takes its name. */
static char *waiting_name(const Route *route, size_t index)
{
    const char *name = route->old->columns[index].name;
    return schema_column(route->new, name) ? g_strdup_printf("#leaving_%zu", index)
                                           : g_strdup(name);
}

static bool rename_column(const Route *route, const char *from, const char *to, GError **error)
{
    return strcmp(from, to) == 0 ||
           sql_run(route->db, error, "ALTER TABLE %N RENAME COLUMN %N TO %N", route->table, from,
                   to);
}

static bool rename_and_add(const Route *route, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < route->old->width; i++) {
        if (is_leaving_its_name(route, i)) {
            g_autofree char *waiting = waiting_name(route, i);
            ok = rename_column(route, route->old->columns[i].name, waiting, error);
        }
    }
    for (size_t i = 0; ok && i < route->old->width; i++) {
        if (route->successors[i] && is_leaving_its_name(route, i)) {
            g_autofree char *waiting = waiting_name(route, i);
            ok = rename_column(route, waiting, route->successors[i]->name, error);
        }
    }
    for (size_t i = 0; ok && i < route->new->width; i++) {
        if (!route->origins[i]) {
            const DbColumn *column = &route->new->columns[i];
            g_autofree char *type = db_type_name(route->db, column->type);
            ok = sql_run(route->db, error, "ALTER TABLE %N ADD COLUMN %N %s", route->table,
                         column->name, type);
        }
    }
    return ok;
}

/* Turns the midnights of what were dates into those of the warehouse's zone. */
static bool move_midnights(const Route *route, const DbColumn *column, GError **error)
{
    static const DbColumn columns[] = {{"wall", {.kind = VALUE_TIMESTAMP}},
                                       {"utc", {.kind = VALUE_TIMESTAMP}}};
    static const DbTable moves = {"sk_midnights", columns, G_N_ELEMENTS(columns)};
    const char *table = route->table, *name = column->name;
    g_autofree char *sql =
        sql_format("SELECT DISTINCT %N, %N FROM %N WHERE %N IS NOT NULL", name, name, table, name);
    g_autoptr(Batch) rows = db_select(route->db, "tt", sql, DB_NO_ARGS, error);
    if (!rows || !rows->count) {
        return rows != nullptr;
    }
    for (size_t i = 0; i < rows->count; i++) {
        Value *utc = batch_row(rows, i) + 1;
        if (utc->kind == VALUE_TIMESTAMP && utc->integer != route->model->high_date) {
            utc->integer = zone_to_utc(route->model->zone, utc->integer);
        }
    }
    return db_create_table(route->db, &moves, false, error) &&
           db_distribute(route->db, moves.name, nullptr, error) &&
           db_insert(route->db, &moves, rows, error) &&
           sql_run(route->db, error, "UPDATE %N SET %N = %N.utc FROM %N WHERE %N.wall = %N.%N",
                   table, name, moves.name, moves.name, moves.name, table, name) &&
           sql_run(route->db, error, "DROP TABLE %N", moves.name);
}

static bool retype(const Route *route, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < route->new->width; i++) {
        const DbColumn *column = &route->new->columns[i], *origin = route->origins[i];
        if (origin && !type_equal(origin->type, column->type)) {
            ok = db_retype_column(route->db, route->table, column, origin->type, error) &&
                 (origin->type.kind != VALUE_DATE || !route->model->zone ||
                  move_midnights(route, column, error));
        }
    }
    return ok;
}

static bool drop_columns(const Route *route, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < route->old->width; i++) {
        if (!route->successors[i]) {
            g_autofree char *waiting = waiting_name(route, i);
            ok = sql_run(route->db, error, "ALTER TABLE %N DROP COLUMN %N", route->table, waiting);
        }
    }
    return ok;
}

static Route find_route(Db *db, const DbTable *old, const DbTable *new, const EntityChange *change,
                        Arena *arena)
{
    Route route = {.db = db,
                   .table = new->name,
                   .old = old,
                   .new = new,
                   .origins = ARENA_NEW(arena, const DbColumn *, new->width),
                   .successors = ARENA_NEW(arena, const DbColumn *, old->width),
                   .model = change->new_model};
    memset(route.successors, 0, old->width * sizeof *route.successors);
    for (size_t i = 0; i < new->width; i++) {
        const char *name = new->columns[i].name;
        route.origins[i] =
            schema_column(old, *name == '#' ? name : entity_change_former_name(change, name));
        if (route.origins[i]) {
            route.successors[route.origins[i] - old->columns] = &new->columns[i];
        }
    }
    return route;
}

static bool take_step(const Route *routes, size_t count, RouteStep step, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        ok = step(&routes[i], error);
    }
    return ok;
}

static bool fill_default_rows(Db *db, const EntityChange *change, GError **error)
{
    const Entity *entity = change->new;
    const char *id = entity->system[SYSTEM_SURROGATE];
    bool ok = true;
    for (size_t i = 0; ok && entity->kind != ENTITY_FACT && i < entity->column_count; i++) {
        if (!change->origins[i] && entity->columns[i].type.kind == VALUE_TEXT) {
            ok = sql_run(db, error,
                         "UPDATE %N SET %N = CASE %N WHEN %d THEN %Q ELSE %Q END WHERE %N <= %d",
                         entity->name, entity->columns[i].name, id, KEY_NO_VALUE,
                         schema_default_text(KEY_NO_VALUE), schema_default_text(KEY_NOT_ARRIVED),
                         id, KEY_NO_VALUE);
        }
    }
    return ok;
}

/* Whether the views only gain columns, which spares their grants and the views that read them. */
static bool views_only_grow(const Route *versions, const EntityChange *change)
{
    for (size_t i = 0; i < versions->old->width; i++) {
        if (is_leaving_its_name(versions, i)) {
            return false;
        }
        g_autofree char *old = db_type_name(versions->db, versions->old->columns[i].type);
        g_autofree char *new = db_type_name(versions->db, versions->successors[i]->type);
        if (strcmp(old, new) != 0) {
            return false;
        }
    }
    const Column *last_shown = nullptr;
    for (size_t i = 0; i < change->new->column_count; i++) {
        const Column *origin = change->origins[i];
        bool shown = change->new->columns[i].reference;
        if (shown != (origin && origin->reference) ||
            (shown && last_shown && origin < last_shown)) {
            return false;
        }
        last_shown = shown ? origin : last_shown;
    }
    return true;
}

bool schema_alter(Db *db, const Layout *old, const Layout *new, const EntityChange *change,
                  GError **error)
{
    g_auto(Arena) arena = {};
    Route routes[2 * STORE_COUNT] = {};
    size_t count = 0;
    for (size_t i = 0; i == STORE_VERSIONS || (i < STORE_COUNT && new->stores[i].table.name);
         i++, count += 2) {
        routes[count] = routes[count + 1] =
            find_route(db, &old->stores[i].table, &new->stores[i].table, change, &arena);
        routes[count + 1].table = new->stores[i].undo;
    }
    bool lookups = entity_change_alters_lookups(change);
    return (!lookups || schema_drop_lookup_indexes(db, old, error)) &&
           take_step(routes, count, rename_and_add, error) &&
           (views_only_grow(&routes[0], change) || schema_drop_views(db, old, error)) &&
           take_step(routes, count, retype, error) && schema_create_views(db, new, error) &&
           take_step(routes, count, drop_columns, error) &&
           (!lookups || schema_create_lookup_indexes(db, new, error)) &&
           fill_default_rows(db, change, error);
}
