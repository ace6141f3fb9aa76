/* A connection to a warehouse or to a source, whatever its database.
 *
 * SQL given here must run on SQLite and on PostgreSQL. Parameters are `$1`, `$2`, …; names go
 * through db/sql.h. Calls from several threads take turns. After a failure, a transaction that
 * writes must be rolled back. A lost connection is made again once nothing is held. */
#pragma once

#include "db/batch.h"
#include "db/error.h"

typedef struct Db Db;

typedef enum {
    DB_SOURCE, /* someone else's database: it must exist, and nothing can change it */
    DB_READ,
    DB_WRITE,
    DB_CREATE,
} DbMode;

typedef struct {
    const char *name;
    Type type;
} DbColumn;

/* A table, or some of its columns in any order. */
typedef struct {
    const char *name;
    const DbColumn *columns;
    size_t width;
} DbTable;

typedef struct {
    const Value *values;
    size_t count;
} DbArgs;

#define DB_NO_ARGS ((DbArgs){})
#define DB_ARGS(...) \
    ((DbArgs){(const Value[]){__VA_ARGS__}, sizeof((const Value[]){__VA_ARGS__}) / sizeof(Value)})

/* Receives rows, which hold only during the call. It must not use the same connection. */
typedef struct {
    bool (*row)(void *context, const Value *row, GError **error);
    void *context;
} DbSink;

/* The target of a SQLite database that ends when it is closed. */
#define DB_SCRATCH ""

/* `target` is a file or a `postgresql://` URL. A missing database gives ERROR_MISSING. */
Db *db_open(const char *target, DbMode mode, GError **error);
/* `conninfo` is a URL or any other connection string of libpq, such as `service=erp`. */
Db *db_open_postgres(const char *conninfo, DbMode mode, GError **error);
bool db_is_url(const char *target);
/* Refuses a mistyped address, which must neither be shown nor become the name of a file. */
bool db_check_path(const char *path, GError **error);
void db_close(Db *db);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Db, db_close)

/* The target as it may be shown: it has no password. */
const char *db_label(const Db *db);
/* Where work that outgrows memory goes. */
const char *db_spill_folder(const Db *db);
/* Makes the statement that is running fail with ERROR_CANCELLED. Any thread may call it. */
void db_interrupt(Db *db);

/* Statements */

bool db_run(Db *db, const char *sql, DbArgs args, GError **error);
/* Several statements without parameters. They can't end the transaction they run in. */
bool db_script(Db *db, const char *sql, GError **error);
/* The rows that the last db_run changed. */
int64_t db_changes(const Db *db);

/* A whole result. `kinds` has a letter for each column: i integer, s text, t timestamp, d date,
 * b boolean, r real, x blob. NULL reads as 0 through `integer` and as nullptr through `text`. */
Batch *db_select(Db *db, const char *kinds, const char *sql, DbArgs args, GError **error);
/* The first value of the first row; 0 if there is none. */
bool db_integer(Db *db, const char *sql, DbArgs args, int64_t *result, GError **error);

/* Streams a result whose columns have the types of `shape`. A stored value that doesn't fit its
 * type, like any value of a VALUE_NULL column, arrives as the kind that the database holds. */
bool db_stream(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
               GError **error);
/* The names and declared types (VALUE_NULL if unknown) of a query's columns, without running it.
 * The result lives in `arena`. Fails unless `sql` is one statement that only reads. */
bool db_describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error);
DbSink db_sink_batch(Batch *batch);

/* Transactions */

bool db_begin(Db *db, GError **error);
/* Every query until db_rollback sees the same state. */
bool db_begin_read(Db *db, GError **error);
bool db_commit(Db *db, GError **error);
/* Does nothing outside a transaction. */
void db_rollback(Db *db);
/* Commits if `ok`, else rolls back. Returns whether it committed. */
bool db_finish(Db *db, bool ok, GError **error);

/* Rows in bulk. A batch's columns are those of `table`; `where` is SQL or nullptr. */

bool db_scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error);
/* The rows whose columns `by` equal one of the distinct `keys`. NULL equals NULL. */
bool db_fetch(Db *db, const DbTable *table, const char *where, const DbTable *by, const Batch *keys,
              DbSink sink, GError **error);
/* In a transaction, the failure of a large batch may be reported by a later call. */
bool db_insert(Db *db, const DbTable *table, const Batch *rows, GError **error);
/* Does a part of db_insert's work ahead, without waiting its turn. The rows then suit nothing else.
 */
void db_prepare_rows(const Db *db, const DbTable *table, Batch *rows);
/* The first column is the table's id, and picks the row. */
bool db_update(Db *db, const DbTable *table, const Batch *rows, GError **error);
/* Of `ids`, these two read the first column only. */
bool db_delete(Db *db, const DbTable *table, const Batch *ids, GError **error);
/* Copies the rows into the table `copy`, which has the same columns and the column `stamp`. */
bool db_preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                 const char *stamp, int64_t stamp_value, GError **error);

/* Definitions */

char *db_type_name(const Db *db, Type type);
/* With `has_id`, the first column is an integer primary key that the caller numbers. */
bool db_create_table(Db *db, const DbTable *table, bool has_id, GError **error);
/* Widens a column from the type `from`. A date becomes the timestamp that is spelled alike. */
bool db_retype_column(Db *db, const char *table, const DbColumn *column, Type from, GError **error);
/* Whether tables can be spread over several nodes. Readers may then see a commit node by node. */
bool db_is_cluster(const Db *db);
/* On a cluster, spreads a new table by a column, beside the others whose column has that type; or
 * with nullptr, copies it to every node. Elsewhere it does nothing. */
bool db_distribute(Db *db, const char *table, const char *column, GError **error);
/* Before a table's first fill, drops its primary key and its unique `sk_` indexes, where building
 * them afterwards is faster and no reader has to wait. A rollback need not bring them back. */
void db_shed_indexes(Db *db, const char *table);
/* If they were shed, builds the primary key again as `index`, and leaves the others to the caller.
 */
bool db_restore_key(Db *db, const DbTable *table, const char *index, bool *was_shed,
                    GError **error);
/* Whether readers go on while a transaction drops an index and builds it again. */
bool db_reindexes_unseen(const Db *db);
/* Creates the view, or gives it further columns at its end; its grants and dependents stay. */
bool db_extend_view(Db *db, const char *name, const char *query, GError **error);
/* Has the database run `sql` whenever anyone updates or deletes rows of the table. `name` needs no
 * quotes. Only where db_can_watch. Where a role lacks the right, the table stays unwatched. */
bool db_watch(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
              GError **error);
bool db_can_watch(const Db *db);
/* Until this transaction ends, others' changes to a watched table wait. */
bool db_hold_watched(Db *db, const char *table, GError **error);
/* Spares changes in bulk the cost of a watch, where it has any. */
bool db_unwatch(Db *db, const char *name, GError **error);
/* The names of the tables and views, sorted. */
GStrv db_tables(Db *db, GError **error);
/* The columns of a table's primary key; empty if it has none. */
GStrv db_primary_key(Db *db, const char *table, GError **error);
/* Wipes what deleted rows left behind in the database's files. Not inside a transaction. */
bool db_scrub(Db *db, GError **error);
/* Makes db_close bring the database's file up to date as ever, but remove no file beside it. */
void db_leave_files(Db *db);
/* Writes a consistent copy of a SQLite database as a new file. */
bool db_backup(Db *db, const char *path, GError **error);

/* Locks outlive transactions and end with the process. A driver may lock more than it is asked to.
 */

typedef struct {
    const char *name;
    bool shared;
} DbLock;

/* Takes the locks in the order given, or none of them. Without `wait`, fails with ERROR_BUSY. */
bool db_lock(Db *db, const DbLock *locks, size_t count, bool wait, GError **error);
void db_unlock(Db *db);

/* Live runs, as other processes see them before they commit. */

constexpr int DB_PHASE_SIZE = 16;

typedef struct {
    int64_t run_no;
    char phase[DB_PHASE_SIZE];
    int64_t rows;    /* handled in this phase */
    double fraction; /* of the whole run */
} DbProgress;

/* Says that this connection, which holds its locks, is at work on the run. Best effort. */
void db_progress_publish(Db *db, const DbProgress *progress);
/* False if no live process is at work on the run. */
bool db_progress_read(Db *db, int64_t run_no, DbProgress *progress);
bool db_cancel_run(Db *db, int64_t run_no, GError **error);
