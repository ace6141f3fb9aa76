/* What the files of the SQLite driver share. */
#pragma once

#include "db/driver.h"
#include "db/sqlite/write_buffer.h"

#include <sqlite3.h>
#include <stdatomic.h>

/* More digits than this don't survive a double, so wider decimals are stored as text. */
constexpr int SQLITE_DECIMAL_DIGITS = 15;

typedef struct {
    Db db;
    sqlite3 *handle;
    WriteBuffer *write_buffer; /* nullptr unless it may write a file */
    int frames_before_checkpoint;
    DbMode mode;
    char *path; /* with links resolved; nullptr for a scratch database */
    int lock_fd;
    atomic_bool interrupted;
    bool rolling_back; /* cleaning up can't be cancelled */

    GHashTable *feeds; /* the widths for which a feed table exists */
    struct SqliteFeed *feed;
} Sqlite;

static inline Sqlite *sqlite_of(Db *db)
{
    return (Sqlite *)db;
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(sqlite3_stmt, sqlite3_finalize)

/* connection.c */

/* Sets the connection's latest error, and is false. */
bool sqlite_fail(Sqlite *sqlite, GError **error);
bool sqlite_exec(Sqlite *sqlite, const char *sql, GError **error);

/* values.c */

/* Room for the text that one value needs while SQLite or a sink reads it. */
typedef struct {
    char text[INSTANT_TEXT_SIZE];
    uint32_t length;
    Value formatted; /* the time that `text` spells, since the next row's is often the same */
    GString *wide;
} SqliteCell;

typedef struct {
    const DbTable *shape;
    SqliteCell *cells;
    Value *values;
} SqliteRow;

SqliteRow sqlite_row(const DbTable *shape);
void sqlite_row_clear(SqliteRow *row);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SqliteRow, sqlite_row_clear)

/* The value as SQLite stores it: NULL, an integer, a real, text or a blob. */
Value sqlite_stored_form(const Value *value, Type type, SqliteCell *cell);
void sqlite_bind(sqlite3_stmt *statement, int index, const Value *value, Type type,
                 SqliteCell *cell);
/* Reads a stored value into `row->values[column]`. */
void sqlite_read(SqliteRow *row, size_t column, sqlite3_value *stored);
char *sqlite_type_name(Type type);
/* The type that a column's declaration suggests; VALUE_NULL if none. */
Type sqlite_declared_type(const char *declaration);

/* statements.c */

sqlite3_stmt *sqlite_prepare(Sqlite *sqlite, const char *sql, GError **error);
/* Runs a bound statement to its end and resets it. `row` is nullptr to pass rows over. */
bool sqlite_drain(Sqlite *sqlite, sqlite3_stmt *statement, SqliteRow *row, DbSink sink,
                  GError **error);
bool sqlite_query(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
                  GError **error);
bool sqlite_script(Db *db, const char *sql, GError **error);
bool sqlite_describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error);

/* feed.c */

/* The table as which sqlite_run_fed shows the rows. Its columns are "#0", "#1" and so on. */
char *sqlite_feed_name(const Batch *rows);
/* `given` has the types of the columns that `sql` reads. Its parameters are the first row's values.
 * `shape` is nullptr to pass a result over. */
bool sqlite_run_fed(Db *db, const char *sql, const DbTable *given, const Batch *rows,
                    const DbTable *shape, DbSink sink, GError **error);

/* bulk.c and insert.c */

bool sqlite_scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error);
bool sqlite_fetch(Db *db, const DbTable *table, const char *where, const DbTable *by,
                  const Batch *keys, DbSink sink, GError **error);
bool sqlite_insert(Db *db, const DbTable *table, const Batch *rows, GError **error);
void sqlite_prepare_rows(const DbTable *table, Batch *rows);
bool sqlite_update(Db *db, const DbTable *table, const Batch *rows, GError **error);
bool sqlite_remove(Db *db, const DbTable *table, const Batch *ids, GError **error);
bool sqlite_preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                     const char *stamp, int64_t stamp_value, GError **error);

/* alter.c */

bool sqlite_retype(Db *db, const char *table, const DbColumn *column, Type from, GError **error);

/* watch.c */

bool sqlite_watch(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
                  GError **error);
bool sqlite_unwatch(Db *db, const char *name, GError **error);

/* lock.c */

bool sqlite_lock(Db *db, const DbLock *locks, size_t count, bool may_wait, GError **error);
void sqlite_unlock(Db *db);
void sqlite_progress_publish(Db *db, const DbProgress *progress);
bool sqlite_progress_read(Db *db, int64_t run_no, DbProgress *progress);
bool sqlite_cancel_run(Db *db, int64_t run_no, GError **error);

/* upkeep.c */

void sqlite_leave_files(Db *db);
bool sqlite_scrub(Db *db, GError **error);
bool sqlite_backup(Db *db, const char *path, GError **error);
