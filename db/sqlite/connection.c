/* Opening a SQLite database, its errors and its transactions. */
#include "db/cancel.h"
#include "db/sqlite/early_sync.h"
#include "db/sqlite/sqlite.h"

#include <errno.h>
#include <stdlib.h>

constexpr int STEPS_BETWEEN_CANCEL_CHECKS = 20000;
constexpr int BUSY_POLL_MICROSECONDS = 10000;
/* Starkeep's writers queue on their own lock, so this wait is for other programs. */
constexpr int WAREHOUSE_BUSY_POLLS = 6000;
constexpr int SOURCE_BUSY_POLLS = 1000;
constexpr int FRAMES_BEFORE_CHECKPOINT = 1000;

static bool should_stop(Sqlite *sqlite)
{
    return !sqlite->rolling_back && (cancel_requested() || atomic_load(&sqlite->interrupted));
}

static const char *remedy_for(int code)
{
    switch (code) {
    case SQLITE_FULL:
        return "; free some space and try again";
    case SQLITE_BUSY:
        return " by another program; try again when that has finished";
    case SQLITE_READONLY:
    case SQLITE_CANTOPEN:
        return "; check the path, and the permissions of the file and of its folder";
    case SQLITE_NOTADB:
        return ", and was left untouched; check the path";
    case SQLITE_CORRUPT:
        return "; restore it from a backup";
    default:
        return nullptr;
    }
}

bool sqlite_fail(Sqlite *sqlite, GError **error)
{
    int code = sqlite3_errcode(sqlite->handle) & 0xff;
    const char *message = sqlite3_errmsg(sqlite->handle);
    if (code == SQLITE_INTERRUPT || (code == SQLITE_BUSY && should_stop(sqlite))) {
        return FAIL_AS(error, ERROR_CANCELLED, "cancelled");
    }
    if (code == SQLITE_IOERR) {
        int cause = sqlite3_system_errno(sqlite->handle);
        return FAIL(error, "%s: %s%s%s; check the disk and its free space", sqlite->db.label,
                    message, cause ? ": " : "", cause ? g_strerror(cause) : "");
    }
    if (remedy_for(code)) {
        return FAIL(error, "%s: %s%s", sqlite->db.label, message, remedy_for(code));
    }
    return FAIL(error, "%s", message);
}

bool sqlite_exec(Sqlite *sqlite, const char *sql, GError **error)
{
    atomic_store(&sqlite->interrupted, false);
    return sqlite3_exec(sqlite->handle, sql, nullptr, nullptr, nullptr) == SQLITE_OK ||
           sqlite_fail(sqlite, error);
}

static int on_progress(void *sqlite)
{
    return should_stop(sqlite);
}

static int on_busy(void *context, int polls)
{
    Sqlite *sqlite = context;
    g_usleep(BUSY_POLL_MICROSECONDS);
    return !should_stop(sqlite) &&
           polls < (sqlite->mode == DB_SOURCE ? SOURCE_BUSY_POLLS : WAREHOUSE_BUSY_POLLS);
}

static int give_way(void *context, [[maybe_unused]] int polls)
{
    write_buffer_set_whole_checkpoint(((Sqlite *)context)->write_buffer, false);
    return 0;
}

/* Like SQLite's own checkpoints, this waits for nobody, and one that fails leaves all to the next.
 * A full one is whole unless it asks the busy handler, which it does before it writes. */
static int on_commit(void *context, sqlite3 *handle, const char *database, int frames)
{
    Sqlite *sqlite = context;
    if (frames >= sqlite->frames_before_checkpoint && strcmp(database, "main") == 0) {
        sqlite3_busy_handler(handle, give_way, sqlite);
        write_buffer_set_whole_checkpoint(sqlite->write_buffer, true);
        sqlite3_wal_checkpoint_v2(handle, database, SQLITE_CHECKPOINT_FULL, nullptr, nullptr);
        write_buffer_set_whole_checkpoint(sqlite->write_buffer, false);
        sqlite3_busy_handler(handle, on_busy, sqlite);
    }
    return SQLITE_OK;
}

static void interrupt(Db *db)
{
    atomic_store(&sqlite_of(db)->interrupted, true);
}

static bool begin(Db *db, bool writes, GError **error)
{
    return sqlite_exec(sqlite_of(db), writes ? "BEGIN IMMEDIATE" : "BEGIN", error);
}

static bool commit(Db *db, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    if (sqlite_exec(sqlite, "COMMIT", error)) {
        return true;
    }
    /* The whole commit is in the log then, and counts unless a later write replaces it. */
    if (sqlite3_extended_errcode(sqlite->handle) == SQLITE_IOERR_FSYNC) {
        db_doubt_commit(error);
    }
    return false;
}

static void rollback(Db *db)
{
    Sqlite *sqlite = sqlite_of(db);
    if (!sqlite3_get_autocommit(sqlite->handle)) {
        sqlite->rolling_back = true;
        sqlite_exec(sqlite, "ROLLBACK", nullptr);
        sqlite->rolling_back = false;
    }
}

static bool initialize(Db *db, GError **error)
{
    return sqlite_exec(sqlite_of(db), "PRAGMA journal_mode = WAL", error);
}

static void close_connection(Db *db)
{
    Sqlite *sqlite = sqlite_of(db);
    sqlite3_close(sqlite->handle);
    write_buffer_free(sqlite->write_buffer);
    early_sync_release();
    sqlite_unlock(db);
    g_hash_table_unref(sqlite->feeds);
    free(sqlite->path);
}

static const DbDriver driver = {
    .close = close_connection,
    .interrupt = interrupt,
    .query = sqlite_query,
    .script = sqlite_script,
    .describe = sqlite_describe,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .scan = sqlite_scan,
    .fetch = sqlite_fetch,
    .insert = sqlite_insert,
    .prepare_rows = sqlite_prepare_rows,
    .update = sqlite_update,
    .remove = sqlite_remove,
    .preserve = sqlite_preserve,
    .type_name = sqlite_type_name,
    .retype = sqlite_retype,
    .watch = sqlite_watch,
    .unwatch = sqlite_unwatch,
    .initialize = initialize,
    .leave_files = sqlite_leave_files,
    .scrub = sqlite_scrub,
    .backup = sqlite_backup,
    .lock = sqlite_lock,
    .unlock = sqlite_unlock,
    .progress_publish = sqlite_progress_publish,
    .progress_read = sqlite_progress_read,
    .cancel_run = sqlite_cancel_run,
    .tables_sql = "SELECT name FROM sqlite_schema WHERE type IN ('table', 'view') "
                  "AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY 1",
    .primary_key_sql = "SELECT name FROM pragma_table_info($1) WHERE pk > 0 ORDER BY pk",
    .reindexes_unseen = true,
};

/* Must precede any other use of SQLite. Its memory statistics take a lock on every allocation. */
[[gnu::constructor]] static void configure_library(void)
{
    sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
}

static bool configure(Sqlite *sqlite, GError **error)
{
    sqlite3_busy_handler(sqlite->handle, on_busy, sqlite);
    sqlite3_progress_handler(sqlite->handle, STEPS_BETWEEN_CANCEL_CHECKS, on_progress, sqlite);
    if (sqlite->write_buffer) {
        sqlite3_wal_hook(sqlite->handle, on_commit, sqlite);
    }
    if (sqlite->mode == DB_SOURCE) {
        return sqlite_exec(sqlite, "PRAGMA query_only = ON", error);
    }
    /* Otherwise a misspelt column in double quotes would read as a string. */
    sqlite3_db_config(sqlite->handle, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
    /* A larger cache is slower: rows come in the order of their keys, and pages seldom twice. */
    return sqlite_exec(sqlite,
                       "PRAGMA synchronous = FULL; PRAGMA cache_size = -4000;"
                       "PRAGMA journal_size_limit = 67108864; PRAGMA secure_delete = OFF",
                       error) &&
           (sqlite->mode != DB_READ || sqlite_exec(sqlite, "PRAGMA query_only = ON", error));
}

Db *sqlite_open(const char *path, DbMode mode, GError **error)
{
    bool scratch = strcmp(path, DB_SCRATCH) == 0;
    if (mode != DB_CREATE && !g_file_test(path, G_FILE_TEST_EXISTS)) {
        error_set(error, ERROR_MISSING, "%s: %s", path, g_strerror(errno));
        return nullptr;
    }
    Sqlite *sqlite = g_new(Sqlite, 1);
    *sqlite = (Sqlite){.db = {.driver = &driver, .label = g_strdup(path)},
                       .mode = mode,
                       .lock_fd = -1,
                       .frames_before_checkpoint = FRAMES_BEFORE_CHECKPOINT,
                       .feeds = g_hash_table_new(nullptr, nullptr)};
    g_mutex_init(&sqlite->db.turn);
    early_sync_hold();
    g_autoptr(Db) db = &sqlite->db;

    /* An absolute path can't be taken for a URI or for `:memory:`. A reader opens the file for
     * writing too, so that the last one to leave tidies the log away. */
    g_autofree char *file = scratch ? g_strdup(path) : g_canonicalize_filename(path, nullptr);
    int flags = SQLITE_OPEN_NOMUTEX | (mode == DB_CREATE ? SQLITE_OPEN_CREATE : 0) |
                (mode == DB_SOURCE ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE);
    sqlite->write_buffer = mode >= DB_WRITE && !scratch ? write_buffer_new() : nullptr;
    const char *layer = sqlite->write_buffer ? write_buffer_name(sqlite->write_buffer) : nullptr;
    if (sqlite3_open_v2(file, &sqlite->handle, flags, layer) != SQLITE_OK) {
        sqlite_fail(sqlite, error);
        return nullptr;
    }
    sqlite->path = scratch ? nullptr : realpath(file, nullptr);
    db->spill_folder = sqlite->path ? g_path_get_dirname(sqlite->path) : g_strdup(g_get_tmp_dir());
    return configure(sqlite, error) ? g_steal_pointer(&db) : nullptr;
}
