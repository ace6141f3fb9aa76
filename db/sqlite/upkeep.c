/* Work on the database's files as a whole. */
#include "db/new_file.h"
#include "db/sqlite/sqlite.h"

#include <sys/stat.h>

/* Page splits leave stray copies of rows that no delete reaches, so the file is written anew. */
bool sqlite_scrub(Db *db, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    return sqlite_exec(sqlite, "VACUUM", error) &&
           (sqlite3_wal_checkpoint_v2(sqlite->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL,
                                      NULL) == SQLITE_OK ||
            sqlite_fail(sqlite, error));
}

static bool copy_pages(const char *path, void *context, GError **error)
{
    Sqlite *sqlite = context;
    g_autoptr(Db) copy = sqlite_open(path, DB_WRITE, error);
    if (!copy) {
        return false;
    }
    /* One step reads one snapshot, whatever is loaded meanwhile. */
    sqlite3_backup *backup =
        sqlite3_backup_init(sqlite_of(copy)->handle, "main", sqlite->handle, "main");
    bool whole = backup && sqlite3_backup_step(backup, -1) == SQLITE_DONE;
    return (sqlite3_backup_finish(backup) == SQLITE_OK && whole) ||
           sqlite_fail(sqlite_of(copy), error);
}

bool sqlite_backup(Db *db, const char *path, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    struct stat original = {.st_mode = 0600};
    if (sqlite->path) {
        stat(sqlite->path, &original);
    }
    return new_file_write(path, (int)((original.st_mode & 0666) | 0600), copy_pages, sqlite, error);
}
