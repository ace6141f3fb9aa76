/* Running SQL text. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

void parameters_add(Parameters *parameters, Oid type, GString *bytes, bool is_binary)
{
    size_t last = (size_t)parameters->count++;
    parameters->types = g_renew(Oid, parameters->types, last + 1);
    parameters->values = g_renew(char *, parameters->values, last + 1);
    parameters->lengths = g_renew(int, parameters->lengths, last + 1);
    parameters->formats = g_renew(int, parameters->formats, last + 1);
    parameters->types[last] = type;
    parameters->lengths[last] = bytes ? (int)bytes->len : 0;
    parameters->values[last] = bytes ? g_string_free(bytes, FALSE) : nullptr;
    parameters->formats[last] = is_binary;
}

void parameters_clear(Parameters *parameters)
{
    for (int i = 0; i < parameters->count; i++) {
        g_free(parameters->values[i]);
    }
    g_free(parameters->types);
    g_free(parameters->values);
    g_free(parameters->lengths);
    g_free(parameters->formats);
}

static bool mentions_parameter(const char *sql, size_t number)
{
    for (const char *at = strchr(sql, '$'); at; at = strchr(at + 1, '$')) {
        if (g_ascii_strtoull(at + 1, nullptr, 10) == number) {
            return true;
        }
    }
    return false;
}

/* NULL, text and booleans take the type of the place where they stand, if they stand anywhere. */
static void add_argument(Parameters *parameters, const char *sql, const Value *value)
{
    ValueKind kind = value->kind;
    bool adapts = (kind == VALUE_NULL || kind == VALUE_TEXT || kind == VALUE_BOOLEAN) &&
                  mentions_parameter(sql, (size_t)parameters->count + 1);
    GString *bytes = kind == VALUE_NULL ? nullptr : g_string_new(nullptr);
    if (kind == VALUE_BOOLEAN) {
        g_string_append_c(bytes, value->integer ? '1' : '0');
    } else if (bytes) {
        value_append(bytes, value, 0);
    }
    parameters_add(parameters, adapts ? OID_INFERRED : postgres_type(kind)->oid, bytes,
                   kind == VALUE_BLOB);
}

static void read_row(const PGresult *result, const DbTable *shape, Value *row)
{
    for (int i = 0; i < (int)shape->width; i++) {
        row[i] = PQgetisnull(result, 0, i)
                     ? VALUE_NONE
                     : postgres_read(PQgetvalue(result, 0, i), (size_t)PQgetlength(result, 0, i),
                                     PQftype(result, i), shape->columns[i].type.kind);
    }
}

static bool read_rows(Postgres *postgres, const DbTable *shape, DbSink sink, GError **error)
{
    g_autofree Value *row = g_new(Value, shape->width);
    for (int64_t count = 0;; count++) {
        g_autoptr(PGresult) result = postgres_next(postgres);
        if (PQresultStatus(result) != PGRES_SINGLE_TUPLE) {
            postgres->db.changes = count;
            return PQresultStatus(result) != PGRES_FATAL_ERROR ||
                   postgres_fail(postgres, result, error);
        }
        read_row(result, shape, row);
        if (!postgres_goes_on(postgres, error) || !sink.row(sink.context, row, error)) {
            return false;
        }
    }
}

bool postgres_stream(Postgres *postgres, const char *sql, const Parameters *parameters,
                     const DbTable *shape, DbSink sink, GError **error)
{
    if (!postgres_start(postgres, error)) {
        return false;
    }
    if (!PQsendQueryParams(postgres->handle, sql, parameters->count, parameters->types,
                           (const char *const *)parameters->values, parameters->lengths,
                           parameters->formats, 0)) {
        return postgres_fail(postgres, nullptr, error);
    }
    PQsetSingleRowMode(postgres->handle);
    return postgres_finish(postgres, !shape || read_rows(postgres, shape, sink, error), error);
}

static bool keep_integer(void *result, const Value *row, [[maybe_unused]] GError **error)
{
    *(int64_t *)result = row->integer;
    return true;
}

bool postgres_integer(Postgres *postgres, const char *sql, int64_t *result, GError **error)
{
    static const DbColumn column = {"", {.kind = VALUE_INTEGER}};
    *result = 0;
    return postgres_stream(postgres, sql, &(Parameters){}, &(DbTable){nullptr, &column, 1},
                           (DbSink){keep_integer, result}, error);
}

bool postgres_query(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
                    GError **error)
{
    Postgres *postgres = postgres_of(db);
    g_auto(Parameters) parameters = {};
    for (size_t i = 0; i < args.count; i++) {
        add_argument(&parameters, sql, &args.values[i]);
    }
    /* A source's query gets a transaction of its own, so that not even a setting outlasts it. */
    bool is_fenced = postgres->mode == DB_SOURCE && !postgres->transaction;
    bool ok = (is_fenced ? db->driver->begin(db, false, error)
                         : postgres_analyze_grown(postgres, error)) &&
              postgres_stream(postgres, sql, &parameters, shape, sink, error);
    if (is_fenced) {
        db->driver->rollback(db);
    }
    return ok;
}

/* PL/pgSQL's EXECUTE runs any statements but those that end a transaction. */
bool postgres_script(Db *db, const char *sql, GError **error)
{
    Postgres *postgres = postgres_of(db);
    g_autofree char *block = sql_format("BEGIN EXECUTE %Q; END", sql);
    if (!postgres_analyze_grown(postgres, error)) {
        return false;
    }
    g_autofree char *statement = sql_format("DO %Q", block);
    if (postgres_exec(postgres, statement, error)) {
        return postgres_configure(postgres, error);
    }
    if (strcmp(postgres->state, "0A000") == 0 && error &&
        strstr((*error)->message, "transaction")) {
        g_prefix_error(error, "BEGIN, COMMIT and ROLLBACK have no place inside a run: ");
    }
    return false;
}

static bool prepare(Postgres *postgres, const char *sql, GError **error)
{
    return postgres_start(postgres, error) &&
           (PQsendPrepare(postgres->handle, "", sql, 0, nullptr) ||
            postgres_fail(postgres, nullptr, error)) &&
           postgres_finish(postgres, true, error);
}

static bool describe_prepared(Postgres *postgres, Arena *arena, DbTable *shape, GError **error)
{
    if (!PQsendDescribePrepared(postgres->handle, "")) {
        return postgres_fail(postgres, nullptr, error);
    }
    g_autoptr(PGresult) result = postgres_next(postgres);
    int width = PQnfields(result);
    DbColumn *columns = ARENA_NEW(arena, DbColumn, (size_t)width);
    for (int i = 0; i < width; i++) {
        const char *name = PQfname(result, i);
        columns[i] = (DbColumn){arena_copy(arena, name, strlen(name)),
                                postgres_declared_type(PQftype(result, i), PQfmod(result, i))};
    }
    *shape = (DbTable){.columns = columns, .width = (size_t)width};
    return postgres_finish(postgres, postgres_expect(postgres, result, PGRES_COMMAND_OK, error),
                           error);
}

/* Only a query that reads can be a cursor's. */
static bool describe_query(Postgres *postgres, const char *sql, Arena *arena, DbTable *shape,
                           GError **error)
{
    g_autofree char *cursor = g_strconcat("DECLARE c CURSOR FOR ", sql, nullptr);
    return prepare(postgres, sql, error) && describe_prepared(postgres, arena, shape, error) &&
           ((shape->width > 0 && prepare(postgres, cursor, nullptr)) ||
            FAIL(error, "the SQL must be a query that only reads, such as a SELECT"));
}

bool postgres_describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error)
{
    Postgres *postgres = postgres_of(db);
    if (postgres->transaction != TRANSACTION_WRITES) {
        return describe_query(postgres, sql, arena, shape, error);
    }
    if (!postgres_exec(postgres, "SAVEPOINT describing", error)) {
        return false;
    }
    bool ok = describe_query(postgres, sql, arena, shape, error);
    return postgres_exec_fully(postgres, "ROLLBACK TO describing; RELEASE describing",
                               ok ? error : nullptr) &&
           ok;
}
