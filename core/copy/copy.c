/* The target's tables are made as for any new warehouse and its entities, so they suit its
 * database; then every row is copied. Nothing here knows what the rows mean. */
#include "core/copy/copy.h"

#include "core/copy/transfer.h"
#include "core/store/schema.h"
#include "db/migrate.h"
#include "db/new_file.h"
#include "db/sql.h"

/* Each refers to the one before it. */
static const char *const public_tables[] = {"repositories", "mapping_libraries",
                                            "mapping_histories", nullptr};

typedef struct {
    Warehouse *warehouse;
    Db *to;
    Copy *copy;
    GStrv names;        /* of the original's tables and views */
    GHashTable *copied; /* those of them that the copy has */
    const char *table;  /* the one being copied */
    int64_t versions;   /* of all entities, by which progress is reckoned */
} Copying;

static bool count_rows(void *context, size_t count, [[maybe_unused]] GError **error)
{
    Copying *copying = context;
    Copy *copy = copying->copy;
    copy->rows += (int64_t)count;
    if (copy->progress) {
        copy->progress(copying->table,
                       (double)copy->rows / (double)MAX(copying->versions, copy->rows + 1));
    }
    return true;
}

static bool copy_rows(Copying *copying, const DbTable *table, GError **error)
{
    copying->table = table->name;
    copying->copy->tables++;
    g_hash_table_add(copying->copied, g_strdup(table->name));
    return sql_run(copying->to, error, "DELETE FROM %N", table->name) &&
           transfer_table(copying->warehouse->db, copying->to, table,
                          (TransferMeter){count_rows, copying}, error);
}

/* Among Starkeep's own columns, only blobs have no type that a model could name. */
static bool describe_table(Db *db, const char *name, Arena *arena, DbTable *table, GError **error)
{
    g_autofree char *sql = sql_format("SELECT * FROM %N", name);
    if (!db_describe(db, sql, arena, table, error)) {
        return false;
    }
    DbColumn *columns = ARENA_NEW(arena, DbColumn, table->width);
    for (size_t i = 0; i < table->width; i++) {
        columns[i] = table->columns[i];
        columns[i].type = columns[i].type.kind ? columns[i].type : TYPE_OF(VALUE_BLOB);
    }
    *table = (DbTable){name, columns, table->width};
    return true;
}

static bool copy_table(Copying *copying, const char *name, bool creates, GError **error)
{
    g_auto(Arena) arena = {};
    DbTable table;
    return describe_table(copying->warehouse->db, name, &arena, &table, error) &&
           (!creates || db_create_table(copying->to, &table, false, error)) &&
           copy_rows(copying, &table, error);
}

static bool copy_control_tables(Copying *copying, GError **error)
{
    g_auto(GStrv) names = db_tables(copying->to, error);
    bool ok = names && sql_run(copying->to, error, "DELETE FROM mapping_libraries");
    for (const char *const *name = public_tables; ok && *name; name++) {
        ok = copy_table(copying, *name, false, error);
    }
    for (GStrv name = names; ok && *name; name++) {
        if (g_str_has_prefix(*name, "sk_") &&
            g_strv_contains((const char *const *)copying->names, *name)) {
            ok = copy_table(copying, *name, false, error);
        }
    }
    return ok;
}

static bool copy_entity(Copying *copying, const Entity *entity, GError **error)
{
    g_autoptr(Layout) layout = layout_read(copying->to, copying->warehouse->model, entity, error);
    bool ok = layout && schema_create(copying->to, layout, error);
    if (ok) {
        schema_shed_indexes(copying->to, layout, layout->versions);
    }
    for (size_t i = 0; ok && i < STORE_COUNT && layout->stores[i].table.name; i++) {
        const Store *store = &layout->stores[i];
        g_auto(Arena) arena = {};
        DbTable undo = schema_undo_table(store, &arena);
        ok = copy_rows(copying, &store->table, error) && copy_rows(copying, &undo, error);
    }
    g_hash_table_add(copying->copied, g_strconcat(entity->name, "_current", nullptr));
    if (entity->kind == ENTITY_DIMENSION) {
        g_hash_table_add(copying->copied, g_strconcat(entity->name, "_members", nullptr));
    }
    return ok && schema_restore_indexes(copying->to, layout, error);
}

static bool copy_other_tables(Copying *copying, GError **error)
{
    bool ok = true;
    for (GStrv name = copying->names; ok && *name; name++) {
        if (g_hash_table_contains(copying->copied, *name)) {
            continue;
        }
        if (g_regex_match_simple("^stg_[0-9]+$", *name, G_REGEX_RAW, 0)) {
            ok = copy_table(copying, *name, true, error);
        } else {
            g_ptr_array_add(copying->copy->left, g_strdup(*name));
        }
    }
    return ok;
}

static bool check_unused(Db *db, GError **error)
{
    int64_t uses = 0;
    return db_integer(db, "SELECT count(*) FROM sk_counters WHERE value > 0", DB_NO_ARGS, &uses,
                      error) &&
           (uses == 0 ||
            FAIL(error, "%s already holds a warehouse: name an empty database or schema",
                 db_label(db)));
}

/* In the transactions of both databases. */
static bool copy_tables(Warehouse *warehouse, Db *to, Copy *copy, GError **error)
{
    g_auto(GStrv) names = db_tables(warehouse->db, error);
    g_autoptr(GHashTable) copied = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    Copying copying = {warehouse, to, copy, names, copied, nullptr, 0};
    bool ok = names &&
              db_integer(warehouse->db, "SELECT sum(versions) FROM sk_entities", DB_NO_ARGS,
                         &copying.versions, error) &&
              copy_control_tables(&copying, error);
    for (size_t i = 0; ok && i < warehouse->model->entity_count; i++) {
        ok = copy_entity(&copying, &warehouse->model->entities[i], error);
    }
    return ok && copy_other_tables(&copying, error);
}

static bool fill(Warehouse *warehouse, Db *to, Copy *copy, GError **error)
{
    if (!warehouse_begin_snapshot(warehouse, error)) {
        return false;
    }
    bool ok = db_begin(to, error) && db_finish(to, copy_tables(warehouse, to, copy, error), error);
    warehouse_end_snapshot(warehouse);
    return ok;
}

static bool copy_to_server(Warehouse *warehouse, const char *url, Copy *copy, GError **error)
{
    g_autoptr(Warehouse) target = warehouse_open(url, DB_CREATE, error);
    if (!target || !check_unused(target->db, error) || !warehouse_lock(target, nullptr, error)) {
        return false;
    }
    copy->label = g_strdup(db_label(target->db));
    bool ok = check_unused(target->db, error) && fill(warehouse, target->db, copy, error);
    warehouse_unlock(target);
    return ok;
}

typedef struct {
    Warehouse *warehouse;
    Copy *copy;
} FileCopy;

static bool fill_file(const char *partial, void *context, GError **error)
{
    const FileCopy *file = context;
    g_autoptr(Db) to = db_open(partial, DB_CREATE, error);
    return to && migrate_to_newest(to, error) && fill(file->warehouse, to, file->copy, error);
}

bool copy_warehouse(Warehouse *warehouse, const char *target, Copy *copy, GError **error)
{
    copy->left = g_ptr_array_new_with_free_func(g_free);
    if (db_is_url(target)) {
        return copy_to_server(warehouse, target, copy, error);
    }
    copy->label = g_strdup(target);
    /* A server's grants have no counterpart in a file, so that is for its owner alone. */
    return db_check_path(target, error) &&
           new_file_write(target, 0600, fill_file, &(FileCopy){warehouse, copy}, error);
}

bool copy_backup(Warehouse *warehouse, const char *path, Copy *copy, GError **error)
{
    if (db_is_url(path)) {
        return FAIL(error, "a backup is a file: `copy` fills a PostgreSQL database");
    }
    return db_is_url(db_label(warehouse->db))
               ? copy_warehouse(warehouse, path, copy, error)
               : db_check_path(path, error) && db_backup(warehouse->db, path, error);
}

void copy_clear(Copy *copy)
{
    g_clear_pointer(&copy->label, g_free);
    g_clear_pointer(&copy->left, g_ptr_array_unref);
}
