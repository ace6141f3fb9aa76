/* Inserting a batch with one statement, by showing it to SQLite as a virtual table. */
#include "db/sql.h"
#include "db/sqlite/sqlite.h"

constexpr int MANY_ROWS = 64;

typedef struct SqliteFeed {
    const Batch *rows;
    SqliteRow row;
} SqliteFeed;

typedef struct {
    sqlite3_vtab base;
    Sqlite *sqlite;
} FeedTable;

typedef struct {
    sqlite3_vtab_cursor base;
    SqliteFeed *feed;
    const Value *row, *end;
} FeedCursor;

static int feed_connect(sqlite3 *handle, void *context, [[maybe_unused]] int count,
                        [[maybe_unused]] const char *const *arguments, sqlite3_vtab **table,
                        [[maybe_unused]] char **message)
{
    Sqlite *sqlite = context;
    g_autoptr(GString) sql = g_string_new("CREATE TABLE feed (c0");
    for (size_t i = 1; i < sqlite->feed->rows->width; i++) {
        g_string_append_printf(sql, ", c%zu", i);
    }
    int status = sqlite3_declare_vtab(handle, g_string_append_c(sql, ')')->str);
    if (status == SQLITE_OK) {
        FeedTable *feed_table = g_new0(FeedTable, 1);
        feed_table->sqlite = sqlite;
        *table = &feed_table->base;
    }
    return status;
}

static int feed_disconnect(sqlite3_vtab *table)
{
    g_free(table);
    return SQLITE_OK;
}

static int feed_plan([[maybe_unused]] sqlite3_vtab *table,
                     [[maybe_unused]] sqlite3_index_info *plan)
{
    return SQLITE_OK;
}

static int feed_open(sqlite3_vtab *table, sqlite3_vtab_cursor **cursor)
{
    SqliteFeed *feed = ((FeedTable *)table)->sqlite->feed;
    if (!feed) {
        return SQLITE_ERROR;
    }
    FeedCursor *feed_cursor = g_new0(FeedCursor, 1);
    feed_cursor->feed = feed;
    *cursor = &feed_cursor->base;
    return SQLITE_OK;
}

static int feed_close(sqlite3_vtab_cursor *cursor)
{
    g_free(cursor);
    return SQLITE_OK;
}

static int feed_start(sqlite3_vtab_cursor *base, [[maybe_unused]] int plan,
                      [[maybe_unused]] const char *plan_text, [[maybe_unused]] int count,
                      [[maybe_unused]] sqlite3_value **arguments)
{
    FeedCursor *cursor = (FeedCursor *)base;
    cursor->row = batch_row(cursor->feed->rows, 0);
    cursor->end = batch_row(cursor->feed->rows, cursor->feed->rows->count);
    return SQLITE_OK;
}

static int feed_next(sqlite3_vtab_cursor *base)
{
    FeedCursor *cursor = (FeedCursor *)base;
    cursor->row += cursor->feed->rows->width;
    return SQLITE_OK;
}

static int feed_ended(sqlite3_vtab_cursor *base)
{
    return ((FeedCursor *)base)->row == ((FeedCursor *)base)->end;
}

static int feed_column(sqlite3_vtab_cursor *base, sqlite3_context *context, int column)
{
    FeedCursor *cursor = (FeedCursor *)base;
    SqliteRow *row = &cursor->feed->row;
    Value stored = cursor->row[column];
    if (stored.kind != VALUE_TEXT && stored.kind != VALUE_INTEGER) {
        stored = sqlite_stored_form(&cursor->row[column], row->shape->columns[column].type,
                                    &row->cells[column]);
    }
    if (stored.kind == VALUE_TEXT) {
        sqlite3_result_text(context, stored.text, (int)stored.length, SQLITE_STATIC);
    } else if (stored.kind == VALUE_INTEGER) {
        sqlite3_result_int64(context, stored.integer);
    } else if (stored.kind == VALUE_REAL) {
        sqlite3_result_double(context, stored.real);
    } else if (stored.kind == VALUE_BLOB) {
        sqlite3_result_blob(context, stored.text, (int)stored.length, SQLITE_STATIC);
    }
    return SQLITE_OK;
}

static int feed_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    FeedCursor *cursor = (FeedCursor *)base;
    *rowid = cursor->row - cursor->feed->rows->values;
    return SQLITE_OK;
}

/* Without xCreate, the module's name is a table that stands in no schema. */
static const sqlite3_module feed_module = {
    .xConnect = feed_connect,
    .xDisconnect = feed_disconnect,
    .xBestIndex = feed_plan,
    .xOpen = feed_open,
    .xClose = feed_close,
    .xFilter = feed_start,
    .xNext = feed_next,
    .xEof = feed_ended,
    .xColumn = feed_column,
    .xRowid = feed_rowid,
};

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
static char *insert_sql(Sqlite *sqlite, const DbTable *table, const Batch *rows, const char *feed)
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
            sql_append(sql, "%sc%d", i ? ", " : "", (int64_t)i);
        }
    }
    sql_append(sql, " FROM %N", feed);
    return g_string_free(sql, FALSE);
}

bool sqlite_insert(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    g_autofree char *name = g_strdup_printf("sk_feed_%zu", rows->width);
    if (g_hash_table_add(sqlite->feeds, GSIZE_TO_POINTER(rows->width))) {
        sqlite3_create_module(sqlite->handle, name, &feed_module, sqlite);
    }
    g_autofree char *sql = insert_sql(sqlite, table, rows, name);
    g_auto(SqliteRow) constants = sqlite_row(table);
    SqliteFeed feed = {rows, sqlite_row(table)};
    sqlite->feed = &feed;
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite, sql, error);
    for (int i = 0; statement && i < sqlite3_bind_parameter_count(statement); i++) {
        sqlite_bind(statement, i + 1, &rows->values[i], table->columns[i].type,
                    &constants.cells[i]);
    }
    bool ok = statement && sqlite_drain(sqlite, statement, nullptr, (DbSink){}, error);
    sqlite->feed = nullptr;
    sqlite_row_clear(&feed.row);
    return ok;
}
