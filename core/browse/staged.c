#include "core/browse/staged.h"

#include "db/sql.h"

#include <inttypes.h>

Batch *staged_read(Db *db, int64_t run_no, size_t limit, Arena *arena, DbTable *shape,
                   GError **error)
{
    g_autofree char *table = g_strdup_printf("stg_%" PRId64, run_no);
    g_auto(GStrv) tables = db_tables(db, error);
    if (!tables || !(g_strv_contains((const char *const *)tables, table) ||
                     FAIL(error,
                          "No rows of run %" PRId64 " are kept. A job keeps them for as long as "
                          "its keep_staging says.",
                          run_no))) {
        return NULL;
    }
    g_autofree char *sql = sql_format("SELECT * FROM %N LIMIT %d", table, (int64_t)limit);
    if (!db_describe(db, sql, arena, shape, error)) {
        return NULL;
    }
    g_autoptr(Batch) rows = batch_new(shape->width);
    bool ok = db_stream(db, sql, DB_NO_ARGS, shape, db_sink_batch(rows), error);
    return ok ? g_steal_pointer(&rows) : NULL;
}
