/* Inserting a batch, with as little work for each row as SQLite allows. */
#include "db/sql.h"
#include "db/sqlite/sqlite.h"

constexpr int MANY_ROWS = 64;

static bool is_constant(const Batch *rows, size_t column)
{
    const Value *first = &rows->values[column];
    for (size_t i = 1; i < rows->count; i++) {
        if (!value_equal(first, first + i * rows->width)) {
            return false;
        }
    }
    return true;
}

/* Whether the first column is the rowid, and holds the numbers that SQLite would choose. It then
 * appends each row without a search. */
static bool continues_rowids(Sqlite *sqlite, const DbTable *table, const Batch *rows)
{
    int64_t first = rows->values->integer;
    for (size_t i = 0; i < rows->count; i++) {
        const Value *id = batch_row(rows, i);
        if (id->kind != VALUE_INTEGER || id->integer - (int64_t)i != first) {
            return false;
        }
    }
    g_autofree char *sql =
        sql_format("SELECT _rowid_ FROM %N ORDER BY 1 DESC LIMIT 1", table->name);
    g_autoptr(sqlite3_stmt) last = sqlite_prepare(sqlite, sql, nullptr);
    return last && sqlite3_step(last) == SQLITE_ROW &&
           g_strcmp0(sqlite3_column_origin_name(last, 0), table->columns[0].name) == 0 &&
           sqlite3_column_int64(last, 0) == first - 1;
}

/* A parameter costs a tenth of what a column of the feed does, so it stands for each column that
 * has one value throughout. */
static char *insert_sql(Sqlite *sqlite, const DbTable *table, const Batch *rows)
{
    GString *sql = g_string_new(nullptr);
    sql_append(sql, "INSERT OR FAIL INTO %N (", table->name);
    sql_append_columns(sql, table, nullptr);
    g_string_append(sql, ") SELECT ");
    for (size_t i = 0; i < rows->width; i++) {
        if (i == 0 && rows->count >= MANY_ROWS && continues_rowids(sqlite, table, rows)) {
            g_string_append(sql, "NULL");
        } else if (is_constant(rows, i)) {
            sql_append(sql, "%s?%d", i ? ", " : "", (int64_t)i + 1);
        } else {
            sql_append(sql, "%s\"#%d\"", i ? ", " : "", (int64_t)i);
        }
    }
    g_autofree char *feed = sqlite_feed_name(rows);
    sql_append(sql, " FROM %N", feed);
    return g_string_free(sql, FALSE);
}

bool sqlite_insert(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    g_autofree char *sql = insert_sql(sqlite_of(db), table, rows);
    return sqlite_run_fed(db, sql, table, rows, nullptr, (DbSink){}, error);
}

void sqlite_prepare_rows(const DbTable *table, Batch *rows)
{
    g_auto(SqliteRow) row = sqlite_row(table);
    for (size_t column = 0; column < table->width; column++) {
        Type type = table->columns[column].type;
        if (type.kind == VALUE_TEXT || type.kind == VALUE_INTEGER || is_constant(rows, column)) {
            continue;
        }
        for (size_t i = 0; i < rows->count; i++) {
            Value *value = &batch_row(rows, i)[column];
            *value = sqlite_stored_form(value, type, &row.cells[column]);
            if (value->kind == VALUE_TEXT) {
                value->text = arena_copy(&rows->arena, value->text, value->length);
            }
        }
    }
}
