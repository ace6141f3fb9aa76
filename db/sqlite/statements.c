/* Running SQL text. */
#include "db/sqlite/sqlite.h"

sqlite3_stmt *sqlite_prepare(Sqlite *sqlite, const char *sql, GError **error)
{
    atomic_store(&sqlite->interrupted, false);
    g_autoptr(sqlite3_stmt) statement = nullptr;
    const char *rest = nullptr;
    if (sqlite3_prepare_v2(sqlite->handle, sql, -1, &statement, &rest) != SQLITE_OK) {
        sqlite_fail(sqlite, error);
        return nullptr;
    }
    g_autoptr(sqlite3_stmt) second = nullptr;
    if (!statement ||
        (*rest && (sqlite3_prepare_v2(sqlite->handle, rest, -1, &second, nullptr) || second))) {
        error_set(error, ERROR_FAILED, "the SQL must be exactly one statement");
        return nullptr;
    }
    return g_steal_pointer(&statement);
}

bool sqlite_drain(Sqlite *sqlite, sqlite3_stmt *statement, SqliteRow *row, DbSink sink,
                  GError **error)
{
    int status = SQLITE_OK;
    bool ok = true;
    while (ok && (status = sqlite3_step(statement)) == SQLITE_ROW) {
        /* The connection has no mutex, so a column's value is as safe to read as an argument. */
        for (size_t i = 0; row && i < row->shape->width; i++) {
            sqlite_read(row, i, sqlite3_column_value(statement, (int)i));
        }
        ok = !row || sink.row(sink.context, row->values, error);
    }
    ok = ok && (status == SQLITE_DONE || sqlite_fail(sqlite, error));
    sqlite3_reset(statement);
    return ok;
}

bool sqlite_query(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
                  GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    DbTable parameters = {.width = args.count};
    g_auto(SqliteRow) bound = sqlite_row(&parameters);
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite, sql, error);
    if (!statement) {
        return false;
    }
    /* To SQLite `$2` is a name, and its index is the order in which it first appears. */
    for (int i = 1; i <= sqlite3_bind_parameter_count(statement); i++) {
        const char *name = sqlite3_bind_parameter_name(statement, i);
        size_t number = name ? g_ascii_strtoull(name + 1, nullptr, 10) : 0;
        if (number < 1 || number > args.count) {
            return FAIL(error, "the SQL has a parameter, %s, that has no value", name ? name : "?");
        }
        const Value *value = &args.values[number - 1];
        sqlite_bind(statement, i, value, TYPE_OF(value->kind), &bound.cells[number - 1]);
    }
    g_auto(SqliteRow) row = shape ? sqlite_row(shape) : (SqliteRow){};
    bool ok = sqlite_drain(sqlite, statement, shape ? &row : nullptr, sink, error);
    db->changes = sqlite3_changes64(sqlite->handle);
    return ok;
}

static int refuse_transactions([[maybe_unused]] void *context, int action,
                               [[maybe_unused]] const char *first,
                               [[maybe_unused]] const char *second,
                               [[maybe_unused]] const char *database,
                               [[maybe_unused]] const char *trigger)
{
    return action == SQLITE_TRANSACTION ? SQLITE_DENY : SQLITE_OK;
}

bool sqlite_script(Db *db, const char *sql, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    sqlite3_set_authorizer(sqlite->handle, refuse_transactions, nullptr);
    bool ok = sqlite_exec(sqlite, sql, error);
    if (!ok && sqlite3_errcode(sqlite->handle) == SQLITE_AUTH) {
        g_prefix_error(error, "BEGIN, COMMIT and ROLLBACK have no place inside a run: ");
    }
    sqlite3_set_authorizer(sqlite->handle, nullptr, nullptr);
    return ok;
}

bool sqlite_describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error)
{
    g_autoptr(sqlite3_stmt) statement = sqlite_prepare(sqlite_of(db), sql, error);
    if (!statement) {
        return false;
    }
    size_t width = (size_t)sqlite3_column_count(statement);
    if (!sqlite3_stmt_readonly(statement) || width == 0) {
        return FAIL(error, "the SQL must be a query that only reads, such as a SELECT");
    }
    DbColumn *columns = ARENA_NEW(arena, DbColumn, width);
    for (size_t i = 0; i < width; i++) {
        const char *name = sqlite3_column_name(statement, (int)i);
        columns[i] = (DbColumn){arena_copy(arena, name, strlen(name)),
                                sqlite_declared_type(sqlite3_column_decltype(statement, (int)i))};
    }
    *shape = (DbTable){.columns = columns, .width = width};
    return true;
}
