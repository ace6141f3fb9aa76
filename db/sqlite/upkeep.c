/* Work on the database's files as a whole. */
#include "db/sqlite/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Page splits leave stray copies of rows that no delete reaches, so the file is written anew. */
bool sqlite_scrub(Db *db, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    return sqlite_exec(sqlite, "VACUUM", error) &&
           (sqlite3_wal_checkpoint_v2(sqlite->handle, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL,
                                      NULL) == SQLITE_OK ||
            sqlite_fail(sqlite, error));
}

static bool copy_pages(Sqlite *sqlite, const char *path, GError **error)
{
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

static bool sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    bool synced = fd >= 0 && fsync(fd) == 0;
    return fd >= 0 && close(fd) == 0 && synced;
}

/* The copy gets its name only once it is whole. */
bool sqlite_backup(Db *db, const char *path, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        return FAIL(error, "%s exists: name a new file", path);
    }
    struct stat original = {.st_mode = 0600};
    if (sqlite->path) {
        stat(sqlite->path, &original);
    }
    g_autofree char *partial = g_strconcat(path, ".partial-XXXXXX", NULL);
    int fd = g_mkstemp_full(partial, O_RDWR | O_CLOEXEC, (int)((original.st_mode & 0666) | 0600));
    if (fd < 0) {
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    close(fd);
    bool ok = copy_pages(sqlite, partial, error) &&
              ((rename(partial, path) == 0 && sync_folder_of(path)) ||
               FAIL(error, "cannot write %s: %s", path, g_strerror(errno)));
    unlink(partial);
    return ok;
}
