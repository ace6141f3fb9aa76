#include "core/store/schema.h"

#include "core/store/sharding.h"
#include "db/sql.h"

constexpr int ROWS_WORTH_SHEDDING = 20000;

static char *view_name(const Entity *entity, const char *suffix)
{
    return g_strconcat(entity->name, suffix, nullptr);
}

const DbColumn *schema_column(const DbTable *table, const char *name)
{
    for (size_t i = 0; name && i < table->width; i++) {
        if (strcmp(table->columns[i].name, name) == 0) {
            return &table->columns[i];
        }
    }
    return nullptr;
}

bool schema_check_names(const Entity *entity, GHashTable *tables, GError **error)
{
    static const char *const suffixes[] = {"", "_current", "_members"};
    for (size_t i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        g_autofree char *name = view_name(entity, suffixes[i]);
        if (g_hash_table_contains(tables, name)) {
            return FAIL(error,
                        "the database already has a table or view %s that isn't Starkeep's: "
                        "rename that, or give the entity another name",
                        name);
        }
    }
    return true;
}

bool schema_holding(Db *db, const Layout *layout, Holding *holding, GError **error)
{
    int64_t found = 0;
    bool ok = true;
    for (size_t i = 0; ok && !found && i < STORE_COUNT && layout->stores[i].table.name; i++) {
        const Store *store = &layout->stores[i];
        g_autofree char *rows = sql_format("SELECT 1 FROM %N WHERE %N > 0 LIMIT 1",
                                           store->table.name, store->table.columns[0].name);
        g_autofree char *images = sql_format("SELECT 1 FROM %N LIMIT 1", store->undo);
        ok = db_integer(db, rows, DB_NO_ARGS, &found, error) &&
             (found || db_integer(db, images, DB_NO_ARGS, &found, error));
        *holding = i == STORE_VERSIONS ? HOLDS_VERSIONS : HOLDS_PINS_OR_REJECTS;
    }
    if (!found) {
        *holding = HOLDS_NOTHING;
    }
    return ok;
}

DbTable schema_undo_table(const Store *store, Arena *arena)
{
    DbColumn *columns = ARENA_NEW(arena, DbColumn, store->table.width + 1);
    columns[0] = (DbColumn){LAYOUT_UNDO_RUN, TYPE_OF(VALUE_INTEGER)};
    memcpy(columns + 1, store->table.columns, store->table.width * sizeof *columns);
    return (DbTable){store->undo, columns, store->table.width + 1};
}

static bool create_store(Db *db, const Layout *layout, StoreKind kind, GError **error)
{
    const Store *store = &layout->stores[kind];
    const char *name = store->table.name, *id = store->table.columns[0].name;
    const char *spread_by = sharding_column(db, layout, kind);
    bool id_is_unique = !spread_by || spread_by == id;
    g_auto(Arena) arena = {};
    DbTable undo = schema_undo_table(store, &arena);
    return db_create_table(db, &store->table, id_is_unique, error) &&
           db_create_table(db, &undo, false, error) && db_distribute(db, name, spread_by, error) &&
           db_distribute(db, undo.name, spread_by, error) &&
           (id_is_unique || sql_run(db, error, "CREATE INDEX sk_%d_by_id_%d ON %N (%N)",
                                    layout->entity_id, (int64_t)kind, name, id)) &&
           sql_run(db, error, "CREATE INDEX %s_by_run ON %N (%N)", undo.name, undo.name,
                   LAYOUT_UNDO_RUN);
}

static bool create_version_index(Db *db, const Layout *layout, GError **error)
{
    const Entity *entity = layout->entity;
    g_autoptr(GString) key = g_string_new(nullptr);
    sql_append_columns(key, &layout->key, nullptr);
    g_autofree char *start = entity->system[SYSTEM_VALID_FROM]
                                 ? sql_format(", %N", entity->system[SYSTEM_VALID_FROM])
                                 : g_strdup("");
    bool is_spread_by_id = g_strcmp0(sharding_column(db, layout, STORE_VERSIONS),
                                     entity->system[SYSTEM_SURROGATE]) == 0;
    return sql_run(db, error, "CREATE %sINDEX sk_%d_by_key ON %N (%s, %N%s)",
                   is_spread_by_id ? "" : "UNIQUE ", layout->entity_id, entity->name, key->str,
                   entity->system[SYSTEM_SOURCE_ID], start);
}

static bool create_side_indexes(Db *db, const Layout *layout, GError **error)
{
    int64_t id = layout->entity_id;
    g_autoptr(GString) key = g_string_new(nullptr);
    sql_append_columns(key, &layout->key, nullptr);
    const DbTable *pins = &layout->stores[STORE_PINS].table;
    const DbTable *rejects = &layout->stores[STORE_REJECTS].table;
    return !pins->name ||
           (sql_run(db, error, "CREATE INDEX sk_%d_pins_by_key ON %N (%s, %N)", id, pins->name,
                    key->str, pins->columns[PIN_SOURCE].name) &&
            sql_run(db, error, "CREATE INDEX sk_%d_rejects_by_key ON %N (%s, %N)", id,
                    rejects->name, key->str, rejects->columns[REJECT_SOURCE].name) &&
            sql_run(db, error, "CREATE INDEX sk_%d_rejects_open ON %N (%N) WHERE %N = %d", id,
                    rejects->name, rejects->columns[REJECT_ID].name,
                    rejects->columns[REJECT_STATUS].name, (int64_t)REJECT_OPEN));
}

bool schema_create_waiting_index(Db *db, const Layout *layout, size_t index, GError **error)
{
    const Entity *fact = layout->entity;
    const Lookup *lookup = &fact->lookups[index];
    g_autoptr(GString) by = g_string_new(nullptr);
    for (size_t i = 0; i < lookup->by_count; i++) {
        sql_append(by, "%s%N", i ? ", " : "", fact->columns[lookup->by[i]].name);
    }
    return sql_run(db, error, "CREATE INDEX sk_%d_waiting_%d ON %N (%s) WHERE %N = %d",
                   layout->entity_id, (int64_t)index, fact->name, by->str, lookup->name,
                   KEY_NOT_ARRIVED);
}

bool schema_drop_waiting_index(Db *db, const Layout *layout, size_t lookup, GError **error)
{
    return sql_run(db, error, "DROP INDEX IF EXISTS sk_%d_waiting_%d", layout->entity_id,
                   (int64_t)lookup);
}

bool schema_create_lookup_indexes(Db *db, const Layout *layout, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < layout->entity->lookup_count; i++) {
        ok = schema_create_waiting_index(db, layout, i, error);
    }
    return ok;
}

bool schema_drop_lookup_indexes(Db *db, const Layout *layout, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < layout->entity->lookup_count; i++) {
        ok = schema_drop_waiting_index(db, layout, i, error);
    }
    return ok;
}

void schema_shed_indexes(Db *db, const Layout *layout, int64_t rows)
{
    if (rows >= ROWS_WORTH_SHEDDING) {
        db_shed_indexes(db, layout->entity->name);
    }
}

bool schema_restore_indexes(Db *db, const Layout *layout, GError **error)
{
    g_autofree char *index = sql_format("sk_%d_by_id", layout->entity_id);
    bool was_shed = false;
    return db_restore_key(db, &layout->stores[STORE_VERSIONS].table, index, &was_shed, error) &&
           (!was_shed || create_version_index(db, layout, error));
}

const char *schema_default_text(int64_t key)
{
    return key == KEY_NO_VALUE ? "***" : "N/A";
}

static bool insert_default_rows(Db *db, const Layout *layout, GError **error)
{
    static const int64_t keys[] = {KEY_NOT_ARRIVED, KEY_NO_VALUE};
    const DbTable *table = &layout->stores[STORE_VERSIONS].table;
    g_autoptr(Batch) rows = batch_new(table->width);
    g_autofree Value *row = g_new(Value, table->width);
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++) {
        const Value system[SYSTEM_COUNT] = {
            [SYSTEM_SURROGATE] = value_integer(keys[i]),
            [SYSTEM_DURABLE_KEY] = value_integer(keys[i]),
            [SYSTEM_SOURCE_ID] = value_integer(keys[i]),
            [SYSTEM_VALID_FROM] = value_timestamp(instant_of_date((CivilDate){1900, 1, 1})),
            [SYSTEM_VALID_TO] = value_timestamp(layout->model->high_date),
            [SYSTEM_IS_CURRENT] = value_text("Y"),
            [SYSTEM_RUN_NO] = value_integer(0),
            [SYSTEM_UPDATED_AT] = value_timestamp(instant_now()),
        };
        for (size_t j = 0; j < table->width; j++) {
            bool is_text = table->columns[j].type.kind == VALUE_TEXT;
            row[j] = value_text(is_text ? schema_default_text(keys[i]) : nullptr);
        }
        for (size_t j = 0; j < SYSTEM_COUNT; j++) {
            if (layout->entity->system[j]) {
                row[layout->system[j]] = system[j];
            }
        }
        batch_add(rows, row);
    }
    return db_insert(db, table, rows, error);
}

/* In the table's own order, in which added columns come last. */
static bool append_current_columns(Db *db, const DbTable *table, GString *sql, GError **error)
{
    g_auto(Arena) arena = {};
    g_autofree char *everything = sql_format("SELECT * FROM %N", table->name);
    DbTable stored;
    if (!db_describe(db, everything, &arena, &stored, error)) {
        return false;
    }
    const char *separator = "";
    for (size_t i = 0; i < stored.width; i++) {
        if (schema_column(table, stored.columns[i].name)) {
            sql_append(sql, "%s%N", separator, stored.columns[i].name);
            separator = ", ";
        }
    }
    return true;
}

static bool create_current_view(Db *db, const Layout *layout, GError **error)
{
    const Entity *entity = layout->entity;
    g_autofree char *name = view_name(entity, "_current");
    g_autoptr(GString) sql = g_string_new("SELECT ");
    if (!append_current_columns(db, &layout->stores[STORE_VERSIONS].table, sql, error)) {
        return false;
    }
    /* Unlike `> 0`, this doesn't tempt SQLite to scan by the id instead of using an index. */
    sql_append(sql, " FROM %N WHERE %N NOT IN (%d, %d)", entity->name,
               entity->system[SYSTEM_SURROGATE], KEY_NO_VALUE, KEY_NOT_ARRIVED);
    if (entity->system[SYSTEM_IS_CURRENT]) {
        sql_append(sql, " AND %N = 'Y'", entity->system[SYSTEM_IS_CURRENT]);
    }
    return db_extend_view(db, name, sql->str, error);
}

/* SQLite doesn't carry a rename out of a subquery, so the inner column has an alias. */
static void show_column(GString *outer, GString *inner, const char *name)
{
    sql_append(outer, "%s%N", inner->len ? ", " : "", name);
    sql_append(inner, "%N AS %N, ", name, name);
}

/* Each member's latest version, also where that is closed. */
static bool create_members_view(Db *db, const Layout *layout, GError **error)
{
    const Entity *entity = layout->entity;
    char *const *system = entity->system;
    g_autofree char *name = view_name(entity, "_members");
    g_autoptr(GString) sql = g_string_new("SELECT ");
    g_autoptr(GString) inner = g_string_new(nullptr);
    for (size_t i = 0; i < layout->key.width; i++) {
        show_column(sql, inner, layout->key.columns[i].name);
    }
    show_column(sql, inner, system[SYSTEM_SOURCE_ID]);
    show_column(sql, inner, system[SYSTEM_DURABLE_KEY]);
    for (size_t i = 0; i < entity->column_count; i++) {
        if (entity->columns[i].reference && !entity->columns[i].is_key) {
            show_column(sql, inner, entity->columns[i].name);
        }
    }
    sql_append(sql, " FROM (SELECT %srow_number() OVER (PARTITION BY ", inner->str);
    sql_append_columns(sql, &layout->key, nullptr);
    sql_append(sql, ", %N ORDER BY %N DESC) AS \"#age\" FROM %N WHERE %N NOT IN (%d, %d)) v",
               system[SYSTEM_SOURCE_ID], system[SYSTEM_VALID_FROM], entity->name,
               system[SYSTEM_SURROGATE], KEY_NO_VALUE, KEY_NOT_ARRIVED);
    g_string_append(sql, " WHERE \"#age\" = 1");
    return db_extend_view(db, name, sql->str, error);
}

bool schema_create_views(Db *db, const Layout *layout, GError **error)
{
    return create_current_view(db, layout, error) &&
           (layout->entity->kind != ENTITY_DIMENSION || create_members_view(db, layout, error));
}

bool schema_drop_views(Db *db, const Layout *layout, GError **error)
{
    g_autofree char *current = view_name(layout->entity, "_current");
    g_autofree char *members = view_name(layout->entity, "_members");
    return sql_run(db, error, "DROP VIEW IF EXISTS %N", current) &&
           (layout->entity->kind != ENTITY_DIMENSION ||
            sql_run(db, error, "DROP VIEW IF EXISTS %N", members));
}

bool schema_has_table(Db *db, const Entity *entity, bool *found, GError **error)
{
    g_auto(GStrv) tables = db_tables(db, error);
    *found = tables && g_strv_contains((const char *const *)tables, entity->name);
    return tables != nullptr;
}

bool schema_create(Db *db, const Layout *layout, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < STORE_COUNT && layout->stores[i].table.name; i++) {
        ok = create_store(db, layout, (StoreKind)i, error);
    }
    return ok && create_version_index(db, layout, error) &&
           create_side_indexes(db, layout, error) &&
           schema_create_lookup_indexes(db, layout, error) &&
           (layout->entity->kind == ENTITY_FACT || insert_default_rows(db, layout, error)) &&
           schema_create_views(db, layout, error);
}

bool schema_drop(Db *db, const Layout *layout, GError **error)
{
    bool ok = schema_drop_views(db, layout, error);
    for (size_t i = 0; ok && i < STORE_COUNT && layout->stores[i].table.name; i++) {
        ok = sql_run(db, error, "DROP TABLE IF EXISTS %N", layout->stores[i].table.name) &&
             sql_run(db, error, "DROP TABLE IF EXISTS %N", layout->stores[i].undo);
    }
    return ok;
}
