/* What the files of the PostgreSQL driver share. */
#pragma once

#include "db/driver.h"

#include <libpq-fe.h>
#include <stdatomic.h>

/* The numbers of built-in types are part of the protocol. */
constexpr int OID_INFERRED = 0;
constexpr int OID_BOOL = 16;
constexpr int OID_BYTEA = 17;
constexpr int OID_INT8 = 20;
constexpr int OID_INT2 = 21;
constexpr int OID_INT4 = 23;
constexpr int OID_TEXT = 25;
constexpr int OID_FLOAT4 = 700;
constexpr int OID_FLOAT8 = 701;
constexpr int OID_BPCHAR = 1042;
constexpr int OID_VARCHAR = 1043;
constexpr int OID_DATE = 1082;
constexpr int OID_TIMESTAMP = 1114;
constexpr int OID_TIMESTAMPTZ = 1184;
constexpr int OID_NUMERIC = 1700;

typedef enum { TRANSACTION_NONE, TRANSACTION_READS, TRANSACTION_WRITES } Transaction;

typedef struct {
    Db db;
    PGconn *handle;
    DbMode mode;
    char *conninfo;
    char *schema; /* the warehouse's; nullptr for a source */
    int64_t schema_id;

    /* What the caller believes that it holds. Until it lets go, a lost connection stays lost. */
    Transaction transaction;
    bool holds_locks, is_connecting;

    /* The statement that is running. */
    atomic_bool interrupted;
    bool must_finish;            /* ending a transaction and cleaning up can't be cancelled */
    int64_t started, stop_asked; /* monotonic times; the second is 0 until the server is asked */
    char *cut_name;              /* the server's notice that it has shortened a name */
    char state[6];               /* the SQLSTATE of its error */
    char *open_copy;             /* its SQL, if it is a COPY that still takes rows */
    size_t copied;               /* the bytes that this has taken */

    GHashTable *growth;
    GPtrArray *after_commit; /* statements that are tried once the transaction has committed */
    struct Beacon *beacon;
} Postgres;

static inline Postgres *postgres_of(Db *db)
{
    return (Postgres *)db;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(PGresult, PQclear)

/* address.c */

/* Where a connection string leads, without its secrets. Fails if it can't be read. */
char *postgres_label(const char *conninfo, GError **error);

/* session.c */

/* Replaces `handle` with a new connection. */
bool postgres_connect(Postgres *postgres, GError **error);
/* Puts the session's settings as the driver needs them. */
bool postgres_configure(Postgres *postgres, GError **error);

/* exchange.c: a statement is postgres_start, one of libpq's PQsend calls, and postgres_finish. */

/* Connects again if the connection was lost while nothing was held. */
bool postgres_start(Postgres *postgres, GError **error);
/* Sends what is queued. False if the connection is lost. */
bool postgres_flush(Postgres *postgres);
/* Waits a moment for input, and passes a cancel on. False if the connection is lost. */
bool postgres_await(Postgres *postgres);
/* Between rows: false, with ERROR_CANCELLED, if the statement is to stop. */
bool postgres_goes_on(Postgres *postgres, GError **error);
/* The statement's next result; nullptr after the last. */
PGresult *postgres_next(Postgres *postgres);
/* False, with the error, unless the result has that status. */
bool postgres_expect(Postgres *postgres, const PGresult *result, ExecStatusType status,
                     GError **error);
/* Reads the remaining results. Without `ok` the caller has its error, and the statement is stopped.
 */
bool postgres_finish(Postgres *postgres, bool ok, GError **error);
/* Sets the error of a result, or with nullptr of the connection, and is false. */
bool postgres_fail(Postgres *postgres, const PGresult *result, GError **error);
/* The driver's own statements, any number of them. */
bool postgres_exec(Postgres *postgres, const char *sql, GError **error);
/* The same, whatever cancel has been requested. */
bool postgres_exec_fully(Postgres *postgres, const char *sql, GError **error);
/* Starts statements that would rather fail than make others wait behind them for a lock. */
#define GIVING_WAY "SET LOCAL lock_timeout = '100ms'; "
/* Such statements inside a transaction, which goes on as it was if they fail. */
bool postgres_attempt(Postgres *postgres, const char *sql, GError **error);
void postgres_take_notice(void *context, const PGresult *notice);
/* A message of libpq or the server, as one line of valid text. */
char *postgres_one_line(const char *message);

/* values.c */

typedef struct {
    const char *name;
    Oid oid;
} PostgresType;

const PostgresType *postgres_type(ValueKind kind);
char *postgres_type_name(Type type);
/* The type that suits a result's column; VALUE_NULL if none does. */
Type postgres_declared_type(Oid oid, int modifier);
/* Reads a field of a result as `wanted` where it fits. A blob is decoded in place. */
Value postgres_read(char *text, size_t length, Oid oid, ValueKind wanted);

/* binary.c: the server's binary format, in which numbers have their high byte first. */

void postgres_put_number(GString *out, int64_t number, size_t size);
/* Appends a field, with its length. Fails unless the value fits the column. */
bool postgres_put(GString *out, const Value *value, const DbColumn *column, GError **error);
/* Reads the field at `*bytes` and moves past it. The value may point into `spare`. */
Value postgres_get(const char **bytes, ValueKind kind, GString *spare);

/* statements.c */

/* Parameters as libpq takes them. Zero is none. */
typedef struct {
    int count;
    Oid *types;
    char **values;
    int *lengths, *formats;
} Parameters;

/* Takes `bytes`, which is nullptr for NULL. */
void parameters_add(Parameters *parameters, Oid type, GString *bytes, bool is_binary);
void parameters_clear(Parameters *parameters);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Parameters, parameters_clear)

/* Without a shape, any rows are passed over. */
bool postgres_stream(Postgres *postgres, const char *sql, const Parameters *parameters,
                     const DbTable *shape, DbSink sink, GError **error);
/* The first value of one of the driver's own queries; 0 if there is none. */
bool postgres_integer(Postgres *postgres, const char *sql, int64_t *result, GError **error);
bool postgres_query(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
                    GError **error);
bool postgres_script(Db *db, const char *sql, GError **error);
bool postgres_describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error);

/* copy.c and sets.c */

bool postgres_scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error);
bool postgres_insert(Db *db, const DbTable *table, const Batch *rows, GError **error);
/* Ends the COPY that postgres_insert has left open, if any, and gives its outcome. */
bool postgres_end_copy(Postgres *postgres, GError **error);
bool postgres_fetch(Db *db, const DbTable *table, const char *where, const DbTable *by,
                    const Batch *keys, DbSink sink, GError **error);
bool postgres_update(Db *db, const DbTable *table, const Batch *rows, GError **error);
bool postgres_remove(Db *db, const DbTable *table, const Batch *ids, GError **error);
bool postgres_preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                       const char *stamp, int64_t stamp_value, GError **error);

/* indexes.c */

void postgres_shed_indexes(Db *db, const char *table);
bool postgres_restore_key(Db *db, const DbTable *table, const char *index, bool *was_shed,
                          GError **error);

/* watch.c */

bool postgres_watch(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
                    GError **error);
bool postgres_hold_watched(Db *db, const char *table, GError **error);

/* upkeep.c */

void postgres_note_growth(Postgres *postgres, const char *table, size_t rows);
/* Renews the planner's statistics of the tables that have grown by much in this transaction. */
bool postgres_analyze_grown(Postgres *postgres, GError **error);
bool postgres_scrub(Db *db, GError **error);

/* lock.c */

bool postgres_lock(Db *db, const DbLock *locks, size_t count, bool may_wait, GError **error);
void postgres_unlock(Db *db);

/* beacon.c */

struct Beacon *beacon_new(void);
void beacon_free(struct Beacon *beacon);
/* Says that no run is at work any more. */
void postgres_progress_withdraw(Postgres *postgres);
void postgres_progress_publish(Db *db, const DbProgress *progress);
bool postgres_progress_read(Db *db, int64_t run_no, DbProgress *progress);
bool postgres_cancel_run(Db *db, int64_t run_no, GError **error);
