/* Work on the database's files as a whole. */
#include "db/cancel.h"
#include "db/new_file.h"
#include "db/sqlite/sqlite.h"

#include <sys/stat.h>

constexpr int PAGES_BETWEEN_CANCEL_CHECKS = 1024;

void sqlite_leave_files(Db *db)
{
    sqlite3_file_control(sqlite_of(db)->handle, nullptr, SQLITE_FCNTL_PERSIST_WAL, &(int){1});
}

/* Page splits leave stray copies of rows that no delete reaches, so the file is written anew. */
bool sqlite_scrub(Db *db, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    return sqlite_exec(sqlite, "VACUUM", error) &&
           (sqlite3_wal_checkpoint_v2(sqlite->handle, nullptr, SQLITE_CHECKPOINT_TRUNCATE, nullptr,
                                      nullptr) == SQLITE_OK ||
            sqlite_fail(sqlite, error));
}

static bool copy_pages(const char *path, void *context, GError **error)
{
    Sqlite *sqlite = context;
    g_autoptr(Db) copy = sqlite_open(path, DB_WRITE, error);
    /* The file is thrown away unless it is whole, so it needs no journal. */
    if (!copy || !sqlite_exec(sqlite_of(copy), "PRAGMA journal_mode = OFF", error)) {
        return false;
    }
    sqlite3_backup *backup =
        sqlite3_backup_init(sqlite_of(copy)->handle, "main", sqlite->handle, "main");
    int status = backup ? SQLITE_OK : SQLITE_ERROR;
    while (status == SQLITE_OK && !cancel_requested()) {
        status = sqlite3_backup_step(backup, PAGES_BETWEEN_CANCEL_CHECKS);
    }
    return (sqlite3_backup_finish(backup) == SQLITE_OK && status == SQLITE_DONE) ||
           (cancel_check(error) && sqlite_fail(sqlite_of(copy), error));
}

bool sqlite_backup(Db *db, const char *path, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    struct stat original = {.st_mode = 0600};
    if (sqlite->path) {
        stat(sqlite->path, &original);
    }
    /* The savepoint holds one snapshot for all steps, whatever is loaded meanwhile. */
    bool ok =
        sqlite_exec(sqlite, "SAVEPOINT backup; SELECT count(*) FROM sqlite_schema", error) &&
        new_file_write(path, (int)((original.st_mode & 0666) | 0600), copy_pages, sqlite, error);
    sqlite3_exec(sqlite->handle, "RELEASE backup", nullptr, nullptr, nullptr);
    return ok;
}
