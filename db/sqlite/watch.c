/* Noticing changes to a table, whichever program makes them. Inserts aren't watched: a trigger
 * would triple their cost. */
#include "db/sql.h"
#include "db/sqlite/sqlite.h"

bool sqlite_watch(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
                  GError **error)
{
    g_autoptr(Batch) found = batch_new(1);
    if (!sqlite_query(db,
                      "SELECT 1 FROM sqlite_schema WHERE type = 'trigger' AND tbl_name = $1 "
                      "AND name IN ($2 || '_update', $2 || '_delete')",
                      DB_ARGS(value_text(table), value_text(name)),
                      &(DbTable){nullptr, &(DbColumn){}, 1}, db_sink_batch(found), error)) {
        return false;
    }
    *was_watched = found->count == 2;
    g_autofree char *script =
        sql_format("CREATE TRIGGER %s_update AFTER UPDATE ON %N BEGIN %s; END;"
                   "CREATE TRIGGER %s_delete AFTER DELETE ON %N BEGIN %s; END",
                   name, table, sql, name, table, sql);
    return *was_watched ||
           (sqlite_unwatch(db, name, error) && sqlite_exec(sqlite_of(db), script, error));
}

bool sqlite_unwatch(Db *db, const char *name, GError **error)
{
    g_autofree char *script = sql_format(
        "DROP TRIGGER IF EXISTS %s_update; DROP TRIGGER IF EXISTS %s_delete", name, name);
    return sqlite_exec(sqlite_of(db), script, error);
}
