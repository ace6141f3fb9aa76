/* Showing a batch to SQLite as a virtual table, so that one statement serves all of its rows. */
#include "db/sqlite/sqlite.h"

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
    g_autoptr(GString) sql = g_string_new("CREATE TABLE feed (\"#0\"");
    for (size_t i = 1; i < sqlite->feed->rows->width; i++) {
        g_string_append_printf(sql, ", \"#%zu\"", i);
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

char *sqlite_feed_name(const Batch *rows)
{
    return g_strdup_printf("sk_feed_%zu", rows->width);
}

bool sqlite_run_fed(Db *db, const char *sql, const DbTable *given, const Batch *rows,
                    const DbTable *shape, DbSink sink, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    g_autofree char *name = sqlite_feed_name(rows);
    if (g_hash_table_add(sqlite->feeds, GSIZE_TO_POINTER(rows->width))) {
        sqlite3_create_module(sqlite->handle, name, &feed_module, sqlite);
    }
    g_auto(SqliteRow) first = sqlite_row(given);
    g_auto(SqliteRow) result = shape ? sqlite_row(shape) : (SqliteRow){};
    SqliteFeed feed = {rows, sqlite_row(given)};
    sqlite->feed = &feed;
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite, sql, error);
    for (int i = 0; statement && i < sqlite3_bind_parameter_count(statement); i++) {
        sqlite_bind(statement, i + 1, &rows->values[i], given->columns[i].type, &first.cells[i]);
    }
    bool ok = statement && sqlite_drain(sqlite, statement, shape ? &result : nullptr, sink, error);
    sqlite->feed = nullptr;
    sqlite_row_clear(&feed.row);
    return ok;
}
