#include "db/new_file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

static bool sync_folder_of(const char *path)
{
    g_autofree char *folder = g_path_get_dirname(path);
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    bool synced = fd >= 0 && fsync(fd) == 0;
    return fd >= 0 && close(fd) == 0 && synced;
}

/* SQLite leaves its log behind when it closes a file into which it couldn't write all of it. */
static bool remove_log(const char *partial)
{
    g_autofree char *log = g_strconcat(partial, "-wal", nullptr);
    g_autofree char *index = g_strconcat(partial, "-shm", nullptr);
    unlink(index);
    return unlink(log) == 0;
}

bool new_file_write(const char *path, int mode, NewFileWork work, void *context, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK)) {
        return FAIL(error, "%s exists: name a new file", path);
    }
    g_autofree char *partial = g_strconcat(path, ".partial-XXXXXX", nullptr);
    int fd = g_mkstemp_full(partial, O_RDWR | O_CLOEXEC, mode);
    if (fd < 0) {
        return FAIL(error, "cannot write %s: %s", path, g_strerror(errno));
    }
    close(fd);
    bool filled = work(partial, context, error);
    bool had_log = remove_log(partial);
    bool ok = filled &&
              (!had_log || FAIL(error, "cannot write %s: check the disk's free space", path)) &&
              ((rename(partial, path) == 0 && sync_folder_of(path)) ||
               FAIL(error, "cannot write %s: %s", path, g_strerror(errno)));
    unlink(partial);
    return ok;
}
