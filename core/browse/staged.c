#include "core/browse/staged.h"

#include "db/sql.h"

#include <inttypes.h>

Batch *staged_read(Db *db, int64_t run_no, Excerpt *excerpt, Arena *arena, DbTable *shape,
                   GError **error)
{
    g_autofree char *table = g_strdup_printf("stg_%" PRId64, run_no);
    g_auto(GStrv) tables = db_tables(db, error);
    if (!tables || !(g_strv_contains((const char *const *)tables, table) ||
                     FAIL(error,
                          "No rows of run %" PRId64 " are kept. A job keeps them for as long as "
                          "its keep_staging says.",
                          run_no))) {
        return nullptr;
    }
    g_autofree char *sql = sql_format("SELECT * FROM %N", table);
    if (!db_describe(db, sql, arena, shape, error)) {
        return nullptr;
    }
    return excerpt_select(excerpt, db, sql, &(DbTable){table, shape->columns, shape->width}, error);
}
