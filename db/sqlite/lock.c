/* The writer's lock and its progress: one small file beside the database.
 *
 * SQLite has one writer, so every lock is this one. It is an open file description lock: it ends
 * with its process, keeps connections of one process apart, and can be tested without being taken.
 */
#include "db/sqlite/sqlite.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    DbProgress progress;
    int64_t process;
} LockNote;

static int open_lock_file(const Sqlite *sqlite, int flags)
{
    struct stat database;
    if (stat(sqlite->path, &database) != 0) {
        return -1;
    }
    g_autofree char *path = g_strconcat(sqlite->path, "-lock", nullptr);
    int fd = open(path, flags | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (fd >= 0 && (flags & O_CREAT)) {
        /* Whoever may write the database needs this file too. Only its owner can see to that. */
        [[maybe_unused]] int ignored =
            fchown(fd, geteuid() ? (uid_t)-1 : database.st_uid, database.st_gid);
        fchmod(fd, database.st_mode & 0666);
    }
    return fd;
}

bool sqlite_lock(Db *db, [[maybe_unused]] const DbLock *locks, [[maybe_unused]] size_t count,
                 [[maybe_unused]] bool may_wait, GError **error)
{
    Sqlite *sqlite = sqlite_of(db);
    if (!sqlite->path) {
        return true;
    }
    sqlite->lock_fd = open_lock_file(sqlite, O_RDWR | O_CREAT);
    struct flock whole = {.l_type = F_WRLCK};
    if (sqlite->lock_fd >= 0 && fcntl(sqlite->lock_fd, F_OFD_SETLK, &whole) == 0) {
        sqlite_progress_publish(db, &(DbProgress){});
        return true;
    }
    int cause = errno;
    sqlite_unlock(db);
    if (cause == EAGAIN) {
        return FAIL_AS(error, ERROR_BUSY, "%s is being changed by another process", db->label);
    }
    return FAIL(error, "cannot lock %s-lock: %s; the warehouse's folder must be writable",
                db->label, g_strerror(cause));
}

void sqlite_unlock(Db *db)
{
    Sqlite *sqlite = sqlite_of(db);
    if (sqlite->lock_fd >= 0) {
        close(sqlite->lock_fd);
        sqlite->lock_fd = -1;
    }
}

void sqlite_progress_publish(Db *db, const DbProgress *progress)
{
    LockNote note = {*progress, getpid()};
    if (sqlite_of(db)->lock_fd >= 0) {
        [[maybe_unused]] ssize_t ignored = pwrite(sqlite_of(db)->lock_fd, &note, sizeof note, 0);
    }
}

static bool read_note(const Sqlite *sqlite, int64_t run_no, LockNote *note)
{
    int fd = sqlite->path ? open_lock_file(sqlite, O_RDONLY) : -1;
    if (fd < 0) {
        return false;
    }
    struct flock holder = {.l_type = F_RDLCK};
    bool live = fcntl(fd, F_OFD_GETLK, &holder) == 0 && holder.l_type != F_UNLCK &&
                pread(fd, note, sizeof *note, 0) == sizeof *note && note->progress.run_no == run_no;
    close(fd);
    note->progress.phase[DB_PHASE_SIZE - 1] = '\0';
    return live;
}

bool sqlite_progress_read(Db *db, int64_t run_no, DbProgress *progress)
{
    LockNote note = {};
    bool live = read_note(sqlite_of(db), run_no, &note);
    *progress = note.progress;
    return live;
}

bool sqlite_cancel_run(Db *db, int64_t run_no, GError **error)
{
    LockNote note = {};
    if (!read_note(sqlite_of(db), run_no, &note) || note.process <= 0) {
        return FAIL(error, "run %" G_GINT64_FORMAT " isn't running", run_no);
    }
    /* Queued, so that an agent can tell it from a request to end. */
    return sigqueue((pid_t)note.process, SIGINT, (union sigval){}) == 0 ||
           FAIL(error, "cannot cancel run %" G_GINT64_FORMAT ": %s", run_no, g_strerror(errno));
}
