/* Whole tables out and batches in, through binary COPY. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

/* The server takes in one piece while the next is being made. */
constexpr int PIECE_BYTES = 32 << 10;
/* The server's refusal is heard only when the statement ends, so none goes on for long. */
constexpr int LEAST_OPEN_BYTES = 128 << 10;
constexpr int MOST_OPEN_BYTES = 128 << 20;

/* The signature, no flags and no extension. */
static const char header[19] = "PGCOPY\n\377\r\n";
static const char trailer[] = {'\377', '\377'};

static bool start_copy(Postgres *postgres, const char *sql, ExecStatusType direction,
                       GError **error)
{
    if (!postgres_start(postgres, error)) {
        return false;
    }
    /* With the protocol of parameters, the text can be only one statement. */
    if (!PQsendQueryParams(postgres->handle, sql, 0, nullptr, nullptr, nullptr, nullptr, 0)) {
        return postgres_fail(postgres, nullptr, error);
    }
    g_autoptr(PGresult) result = postgres_next(postgres);
    return postgres_expect(postgres, result, direction, error) ||
           postgres_finish(postgres, false, error);
}

static void free_string(void *string)
{
    g_string_free(string, TRUE);
}

/* Each message is a row. The first starts with the header, and the last is a count of -1. */
static bool receive_rows(Postgres *postgres, const DbTable *table, DbSink sink, GError **error)
{
    g_autofree Value *row = g_new(Value, table->width);
    g_autoptr(GPtrArray) spares = g_ptr_array_new_with_free_func(free_string);
    for (size_t i = 0; i < table->width; i++) {
        g_ptr_array_add(spares, g_string_new(nullptr));
    }
    bool ok = true;
    for (size_t skipped = sizeof header; ok;) {
        char *message = nullptr;
        int length = PQgetCopyData(postgres->handle, &message, true);
        if (length < 0 || (length == 0 && !postgres_await(postgres))) {
            break;
        }
        if ((size_t)length > skipped + 2) {
            const char *bytes = message + skipped + 2;
            for (size_t i = 0; i < table->width; i++) {
                row[i] = postgres_get(&bytes, table->columns[i].type.kind, spares->pdata[i]);
            }
            skipped = 0;
            ok = postgres_goes_on(postgres, error) && sink.row(sink.context, row, error);
        }
        PQfreemem(message);
    }
    return ok;
}

bool postgres_scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error)
{
    /* The casts cost nothing, and make sure of the format of what comes. */
    g_autoptr(GString) sql = g_string_new("COPY (SELECT ");
    for (size_t i = 0; i < table->width; i++) {
        const DbColumn *column = &table->columns[i];
        sql_append(sql, "%s%N::%s", i ? ", " : "", column->name,
                   postgres_type(column->type.kind)->name);
    }
    sql_append(sql, " FROM %N WHERE (%s)) TO STDOUT (FORMAT binary)", table->name,
               where ? where : "true");
    Postgres *postgres = postgres_of(db);
    return start_copy(postgres, sql->str, PGRES_COPY_OUT, error) &&
           postgres_finish(postgres, receive_rows(postgres, table, sink, error), error);
}

static bool send_piece(Postgres *postgres, GString *piece)
{
    bool sent = PQputCopyData(postgres->handle, piece->str, (int)piece->len) > 0 &&
                postgres_flush(postgres);
    postgres->copied += piece->len;
    g_string_truncate(piece, 0);
    return sent;
}

/* If sending fails, the statement's result says why. */
static bool send_rows(Postgres *postgres, const DbTable *table, const Batch *rows, GError **error)
{
    g_autoptr(GString) piece = g_string_new_len(header, postgres->copied ? 0 : sizeof header);
    bool sent = true;
    for (size_t r = 0; sent && r < rows->count; r++) {
        const Value *row = batch_row(rows, r);
        postgres_put_number(piece, (int64_t)table->width, 2);
        for (size_t i = 0; i < table->width; i++) {
            if (!postgres_put(piece, &row[i], &table->columns[i], error)) {
                g_prefix_error(error, "%s: ", table->name);
                return false;
            }
        }
        if (piece->len >= PIECE_BYTES || r + 1 == rows->count) {
            sent = send_piece(postgres, piece);
        }
    }
    return true;
}

bool postgres_end_copy(Postgres *postgres, GError **error)
{
    if (!postgres->open_copy) {
        return true;
    }
    g_clear_pointer(&postgres->open_copy, g_free);
    PQputCopyData(postgres->handle, trailer, sizeof trailer);
    PQputCopyEnd(postgres->handle, nullptr);
    return postgres_finish(postgres, true, error);
}

/* A large batch leaves its statement open for the next, so that the server never waits for one. */
bool postgres_insert(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    g_autoptr(GString) sql = g_string_new(nullptr);
    sql_append(sql, "COPY %N (", table->name);
    sql_append_columns(sql, table, nullptr);
    g_string_append(sql, ") FROM STDIN (FORMAT binary)");
    Postgres *postgres = postgres_of(db);
    postgres_note_growth(postgres, table->name, rows->count);
    if (g_strcmp0(postgres->open_copy, sql->str) != 0) {
        if (!start_copy(postgres, sql->str, PGRES_COPY_IN, error)) {
            return false;
        }
        postgres->open_copy = g_strdup(sql->str);
        postgres->copied = 0;
    }
    size_t before = postgres->copied;
    if (!send_rows(postgres, table, rows, error)) {
        g_clear_pointer(&postgres->open_copy, g_free);
        return postgres_finish(postgres, false, error);
    }
    bool stays_open = postgres->transaction && PQstatus(postgres->handle) == CONNECTION_OK &&
                      postgres->copied - before >= LEAST_OPEN_BYTES &&
                      postgres->copied < MOST_OPEN_BYTES;
    return stays_open || postgres_end_copy(postgres, error);
}
