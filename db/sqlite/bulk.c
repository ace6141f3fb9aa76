/* Reading and changing rows in bulk. */
#include "db/sql.h"
#include "db/sqlite/sqlite.h"

/* Handing rows to an aggregate function saves a step and a call for each column. */
typedef struct {
    SqliteRow row;
    DbSink sink;
    GError *error;
} SqliteScan;

static void scan_step(sqlite3_context *context, int count, sqlite3_value **values)
{
    SqliteScan *scan = sqlite3_user_data(context);
    for (int i = 0; i < count; i++) {
        sqlite_read(&scan->row, (size_t)i, values[i]);
    }
    if (!scan->sink.row(scan->sink.context, scan->row.values, &scan->error)) {
        sqlite3_result_error_code(context, SQLITE_ERROR);
    }
}

static void scan_end(sqlite3_context *context)
{
    sqlite3_result_null(context);
}

static GString *select_from(const DbTable *table, const char *function, const char *where)
{
    GString *sql = g_string_new(nullptr);
    sql_append(sql, "SELECT %s%s", function ? function : "", function ? "(" : "");
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, "%s FROM %N WHERE (%s)", function ? ")" : "", table->name, where ? where : "1");
    return sql;
}

bool sqlite_scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error)
{
    sqlite3 *handle = sqlite_of(db)->handle;
    bool fits = table->width <= (size_t)sqlite3_limit(handle, SQLITE_LIMIT_FUNCTION_ARG, -1);
    g_autoptr(GString) sql = select_from(table, fits ? "sk_scan" : nullptr, where);
    if (!fits) {
        return sqlite_query(db, sql->str, DB_NO_ARGS, table, sink, error);
    }
    SqliteScan scan = {.row = sqlite_row(table), .sink = sink};
    int flags = SQLITE_UTF8 | SQLITE_DIRECTONLY;
    sqlite3_create_function(handle, "sk_scan", -1, flags, &scan, nullptr, scan_step, scan_end);
    bool ok = sqlite_query(db, sql->str, DB_NO_ARGS, nullptr, sink, error);
    sqlite3_create_function(handle, "sk_scan", -1, flags, nullptr, nullptr, nullptr, nullptr);
    if (scan.error) {
        g_clear_error(error);
        g_propagate_error(error, scan.error);
    }
    sqlite_row_clear(&scan.row);
    return ok;
}

/* Runs `sql` for each of `rows`, whose first values are its parameters and have `given`'s types. */
static bool run_for_each(Db *db, const char *sql, const DbTable *given, const Batch *rows,
                         GError **error)
{
    g_auto(SqliteRow) bound = sqlite_row(given);
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite_of(db), sql, error);
    bool ok = statement != nullptr;
    for (size_t r = 0; ok && r < rows->count; r++) {
        const Value *row = batch_row(rows, r);
        for (size_t i = 0; i < given->width; i++) {
            sqlite_bind(statement, (int)i + 1, &row[i], given->columns[i].type, &bound.cells[i]);
        }
        ok = sqlite_drain(sqlite_of(db), statement, nullptr, (DbSink){}, error);
    }
    return ok;
}

/* CROSS JOIN keeps the keys as the outer loop, and `+` lets each compare as a parameter would. */
static void append_matches(GString *sql, const DbTable *table, const DbTable *by, const Batch *keys)
{
    g_autofree char *feed = sqlite_feed_name(keys);
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, " FROM %N CROSS JOIN %N WHERE 1", feed, table->name);
    for (size_t i = 0; i < by->width; i++) {
        sql_append(sql, " AND %N IS +\"#%d\"", by->columns[i].name, (int64_t)i);
    }
}

bool sqlite_fetch(Db *db, const DbTable *table, const char *where, const DbTable *by,
                  const Batch *keys, DbSink sink, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT ");
    append_matches(sql, table, by, keys);
    sql_append(sql, " AND (%s)", where ? where : "1");
    return sqlite_run_fed(db, sql->str, by, keys, table, sink, error);
}

/* OR FAIL spares a statement journal; after any error the whole transaction is rolled back. */
bool sqlite_update(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    g_autoptr(GString) sql = g_string_new(nullptr);
    sql_append(sql, "UPDATE OR FAIL %N SET ", table->name);
    for (size_t i = 1; i < table->width; i++) {
        sql_append(sql, "%s%N = ?%d", i > 1 ? ", " : "", table->columns[i].name, (int64_t)i + 1);
    }
    sql_append(sql, " WHERE %N = ?1", table->columns[0].name);
    return run_for_each(db, sql->str, table, rows, error);
}

bool sqlite_remove(Db *db, const DbTable *table, const Batch *ids, GError **error)
{
    g_autofree char *sql =
        sql_format("DELETE FROM %N WHERE %N = ?", table->name, table->columns[0].name);
    return run_for_each(db, sql, &(DbTable){.columns = table->columns, .width = 1}, ids, error);
}

bool sqlite_preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                     const char *stamp, int64_t stamp_value, GError **error)
{
    const DbTable id = {.columns = table->columns, .width = 1};
    g_autoptr(GString) sql = g_string_new(nullptr);
    sql_append(sql, "INSERT OR FAIL INTO %N (%N, ", copy, stamp);
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, ") SELECT %d, ", stamp_value);
    append_matches(sql, table, &id, ids);
    return sqlite_run_fed(db, sql->str, &id, ids, nullptr, (DbSink){}, error);
}
