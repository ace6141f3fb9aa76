/* Fetching and changing a batch of rows in one statement, which takes an array for each column. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

/* Adds the values at one place of `rows` as the next parameter, and writes it into the SQL. */
static bool add_array(GString *sql, Parameters *parameters, const DbColumn *column,
                      const Batch *rows, size_t place, GError **error)
{
    const PostgresType *type = postgres_type(column->type.kind);
    /* One dimension, which may hold NULLs; the elements' type; their count and first index. */
    const int64_t header[] = {1, 1, type->oid, (int64_t)rows->count, 1};
    GString *array = g_string_new(nullptr);
    for (size_t i = 0; i < G_N_ELEMENTS(header); i++) {
        postgres_put_number(array, header[i], 4);
    }
    bool ok = true;
    for (size_t r = 0; ok && r < rows->count; r++) {
        ok = postgres_put(array, &batch_row(rows, r)[place], column, error);
    }
    parameters_add(parameters, OID_INFERRED, array, true);
    sql_append(sql, "$%d::%s[]", (int64_t)parameters->count, type->name);
    return ok;
}

/* All of `keys` are NULL in the same places, so each part is a condition that an index serves. */
static bool fetch_alike(Postgres *postgres, const DbTable *table, const char *where,
                        const DbTable *by, const Batch *keys, DbSink sink, GError **error)
{
    g_auto(Parameters) parameters = {};
    g_autoptr(GString) arrays = g_string_new(nullptr);
    g_autoptr(GString) names = g_string_new(nullptr);
    g_autoptr(GString) conditions = g_string_new(nullptr);
    for (size_t i = 0; i < by->width; i++) {
        const DbColumn *column = &by->columns[i];
        if (keys->values[i].kind == VALUE_NULL) {
            sql_append(conditions, " AND %N IS NULL", column->name);
            continue;
        }
        sql_append(conditions, " AND %N = \"#%d\"", column->name, (int64_t)i);
        sql_append(names, "%s\"#%d\"", names->len ? ", " : "", (int64_t)i);
        g_string_append(arrays, arrays->len ? ", " : "");
        if (!add_array(arrays, &parameters, column, keys, i, error)) {
            return false;
        }
    }
    g_autoptr(GString) sql = g_string_new("SELECT ");
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, " FROM %N", table->name);
    if (arrays->len) {
        sql_append(sql, ", unnest(%s) AS \"#keys\" (%s)", arrays->str, names->str);
    }
    sql_append(sql, " WHERE (%s)%s", where ? where : "true", conditions->str);
    return postgres_stream(postgres, sql->str, &parameters, table, sink, error);
}

/* The keys in batches, by which of their parts are NULL. */
static GHashTable *group_by_nulls(const Batch *keys)
{
    GHashTable *groups =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)batch_free);
    g_autofree char *pattern = g_malloc0(keys->width + 1);
    for (size_t r = 0; r < keys->count; r++) {
        const Value *key = batch_row(keys, r);
        for (size_t i = 0; i < keys->width; i++) {
            pattern[i] = key[i].kind == VALUE_NULL ? '0' : '1';
        }
        Batch *group = g_hash_table_lookup(groups, pattern);
        if (!group) {
            group = batch_new(keys->width);
            g_hash_table_insert(groups, g_strdup(pattern), group);
        }
        batch_add(group, key);
    }
    return groups;
}

bool postgres_fetch(Db *db, const DbTable *table, const char *where, const DbTable *by,
                    const Batch *keys, DbSink sink, GError **error)
{
    g_autoptr(GHashTable) groups = group_by_nulls(keys);
    GHashTableIter each;
    g_hash_table_iter_init(&each, groups);
    bool ok = postgres_analyze_grown(postgres_of(db), error);
    for (void *group = nullptr; ok && g_hash_table_iter_next(&each, nullptr, &group);) {
        ok = fetch_alike(postgres_of(db), table, where, by, group, sink, error);
    }
    return ok;
}

bool postgres_update(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    g_auto(Parameters) parameters = {};
    g_autoptr(GString) sql = g_string_new(nullptr);
    sql_append(sql, "UPDATE %N t SET ", table->name);
    for (size_t i = 1; i < table->width; i++) {
        const char *name = table->columns[i].name;
        sql_append(sql, "%s%N = n.%N", i > 1 ? ", " : "", name, name);
    }
    g_string_append(sql, " FROM unnest(");
    for (size_t i = 0; i < table->width; i++) {
        g_string_append(sql, i ? ", " : "");
        if (!add_array(sql, &parameters, &table->columns[i], rows, i, error)) {
            return false;
        }
    }
    g_string_append(sql, ") AS n (");
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, ") WHERE t.%N = n.%N", table->columns[0].name, table->columns[0].name);
    return postgres_stream(postgres_of(db), sql->str, &parameters, nullptr, (DbSink){}, error);
}

static bool run_for_ids(Db *db, GString *sql, const DbTable *table, const Batch *ids,
                        GError **error)
{
    g_auto(Parameters) parameters = {};
    sql_append(sql, " FROM %N WHERE %N = ANY (", table->name, table->columns[0].name);
    return add_array(sql, &parameters, &table->columns[0], ids, 0, error) &&
           postgres_stream(postgres_of(db), g_string_append_c(sql, ')')->str, &parameters, nullptr,
                           (DbSink){}, error);
}

bool postgres_remove(Db *db, const DbTable *table, const Batch *ids, GError **error)
{
    g_autoptr(GString) sql = g_string_new("DELETE");
    return run_for_ids(db, sql, table, ids, error);
}

bool postgres_preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                       const char *stamp, int64_t stamp_value, GError **error)
{
    g_autoptr(GString) sql = g_string_new(nullptr);
    sql_append(sql, "INSERT INTO %N (%N, ", copy, stamp);
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, ") SELECT %d, ", stamp_value);
    sql_append_columns(sql, table, nullptr);
    postgres_note_growth(postgres_of(db), copy, ids->count);
    return run_for_ids(db, sql, table, ids, error);
}
