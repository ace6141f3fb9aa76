/* Changing a column's type, for which SQLite has no statement: the table is built again. */
#include "db/sql.h"
#include "db/sqlite/sqlite.h"

#define REBUILT "sk_rebuilt"

typedef struct {
    SqliteRow old; /* of one column */
    Type type;
    SqliteCell cell;
    GString *digits;
} Widening;

/* The SQL function sk_widen. A stored value that doesn't fit the old type stays as it is. */
static void widen(sqlite3_context *context, [[maybe_unused]] int count, sqlite3_value **arguments)
{
    Widening *widening = sqlite3_user_data(context);
    sqlite_read(&widening->old, 0, arguments[0]);
    Value value = widening->old.values[0];
    if (value.kind != widening->old.shape->columns[0].type.kind) {
        sqlite3_result_value(context, arguments[0]);
        return;
    }
    if (value.kind == VALUE_INTEGER) {
        value_append(g_string_truncate(widening->digits, 0), &value, 0);
        value = value_bytes(VALUE_DECIMAL, widening->digits->str, widening->digits->len);
    }
    value.kind = widening->type.kind;
    Value stored = sqlite_stored_form(&value, widening->type, &widening->cell);
    if (stored.kind == VALUE_INTEGER) {
        sqlite3_result_int64(context, stored.integer);
    } else if (stored.kind == VALUE_REAL) {
        sqlite3_result_double(context, stored.real);
    } else {
        sqlite3_result_text(context, stored.text, (int)stored.length, SQLITE_TRANSIENT);
    }
}

static Batch *select_texts(Db *db, const char *sql, const char *table, size_t width, GError **error)
{
    const DbColumn text = {.type = TYPE_OF(VALUE_TEXT)}, columns[] = {text, text, text};
    g_autoptr(Batch) rows = batch_new(width);
    return sqlite_query(db, sql, DB_ARGS(value_text(table)), &(DbTable){nullptr, columns, width},
                        db_sink_batch(rows), error)
               ? g_steal_pointer(&rows)
               : nullptr;
}

/* The script keeps the columns' order, and the columns, indexes and triggers that users added. */
static char *write_script(Db *db, const char *table, const char *column, const char *type,
                          GError **error)
{
    g_autoptr(Batch) columns = select_texts(
        db,
        "SELECT name, type, iif(pk, ' PRIMARY KEY', '') || iif(\"notnull\", ' NOT NULL', '') || "
        "coalesce(' DEFAULT (' || dflt_value || ')', '') FROM pragma_table_info($1) ORDER BY cid",
        table, 3, error);
    g_autoptr(Batch) attached =
        columns ? select_texts(db,
                               "SELECT sql FROM sqlite_schema WHERE tbl_name = $1 COLLATE NOCASE "
                               "AND type IN ('index', 'trigger') AND sql IS NOT NULL",
                               table, 1, error)
                : nullptr;
    if (!attached) {
        return nullptr;
    }
    GString *script = g_string_new("CREATE TABLE " REBUILT " (");
    g_autoptr(GString) values = g_string_new(nullptr);
    for (size_t i = 0; i < columns->count; i++) {
        const Value *row = batch_row(columns, i);
        bool widens = strcmp(row[0].text, column) == 0;
        sql_append(script, "%s%N %s%s", i ? ", " : "", row[0].text, widens ? type : row[1].text,
                   row[2].text);
        sql_append(values, widens ? "%ssk_widen(%N)" : "%s%N", i ? ", " : "", row[0].text);
    }
    sql_append(script,
               "); INSERT INTO " REBUILT " SELECT %s FROM %N; DROP TABLE %N; "
               "ALTER TABLE " REBUILT " RENAME TO %N",
               values->str, table, table, table);
    for (size_t i = 0; i < attached->count; i++) {
        sql_append(script, "\n;%s", attached->values[i].text);
    }
    return g_string_free(script, FALSE);
}

bool sqlite_retype(Db *db, const char *table, const DbColumn *column, Type from, GError **error)
{
    g_autofree char *old_type = sqlite_type_name(from), *new_type = sqlite_type_name(column->type);
    if (strcmp(old_type, new_type) == 0) {
        return true;
    }
    g_autofree char *script = write_script(db, table, column->name, new_type, error);
    if (!script) {
        return false;
    }
    sqlite3 *handle = sqlite_of(db)->handle;
    const DbColumn old = {column->name, from};
    const DbTable shape = {table, &old, 1};
    g_autoptr(GString) digits = g_string_new(nullptr);
    Widening widening = {.old = sqlite_row(&shape), .type = column->type, .digits = digits};
    sqlite3_create_function(handle, "sk_widen", 1, SQLITE_UTF8, &widening, widen, nullptr, nullptr);
    /* Else the rename would stumble over the views, whose table is gone just then. */
    sqlite3_db_config(handle, SQLITE_DBCONFIG_LEGACY_ALTER_TABLE, 1, nullptr);
    bool ok = sqlite_exec(sqlite_of(db), script, error);
    sqlite3_db_config(handle, SQLITE_DBCONFIG_LEGACY_ALTER_TABLE, 0, nullptr);
    sqlite3_create_function(handle, "sk_widen", 1, SQLITE_UTF8, nullptr, nullptr, nullptr, nullptr);
    sqlite_row_clear(&widening.old);
    if (widening.cell.wide) {
        g_string_free(widening.cell.wide, TRUE);
    }
    return ok;
}
