#include "core/jobs/folder.h"

#include "db/cancel.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <inttypes.h>
#include <linux/magic.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>
#include <xxhash.h>

constexpr int READ_SIZE = 1 << 16;

/* How long a file must have been left alone: where the system says that no writer has it open, and
 * where it can't say. */
#define QUIET_IF_CLOSED (INSTANT_SECOND / 10)
#define QUIET_IF_UNKNOWN (3 * INSTANT_SECOND)

/* The steps in which file systems count time: the kernel's tick, and FAT's two seconds. */
#define FINE_TICK (INSTANT_SECOND / 20)
#define COARSE_TICK (2 * INSTANT_SECOND)

char *folder_quote(const char *text)
{
    GString *quoted = g_string_new(nullptr);
    for (; *text; text++) {
        g_string_append(quoted, strchr("\\*?[{}", *text) ? "\\" : "");
        g_string_append_c(quoted, *text);
    }
    return g_string_free(quoted, FALSE);
}

static int is_fatal([[maybe_unused]] const char *path, int cause)
{
    return cause != ENOENT && cause != ENOTDIR;
}

GStrv folder_match(const char *folder, const char *pattern, GError **error)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        error_set(error, ERROR_FAILED, "cannot read the folder %s: %s", folder, g_strerror(errno));
        return nullptr;
    }
    closedir(listing);
    g_autofree char *quoted = folder_quote(folder);
    g_autofree char *whole = g_build_filename(quoted, pattern, nullptr);
    glob_t found = {};
    int status = glob(whole, GLOB_NOSORT | GLOB_BRACE, is_fatal, &found);
    GStrv paths = nullptr;
    if (status == 0 || status == GLOB_NOMATCH) {
        paths = status == 0 ? g_strdupv(found.gl_pathv) : g_new0(char *, 1);
    } else {
        error_set(error, ERROR_FAILED, "cannot look for %s in %s: check the folders' permissions",
                  pattern, folder);
    }
    globfree(&found);
    return paths;
}

static Instant instant_of(struct timespec time)
{
    return time.tv_sec * INSTANT_SECOND + time.tv_nsec / 1000;
}

bool file_stamp_take(const char *path, FileStamp *stamp)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode)) {
        return false;
    }
    *stamp = (FileStamp){.modified = instant_of(status.st_mtim),
                         .changed = instant_of(status.st_ctim),
                         .taken = g_get_real_time()};
    g_snprintf(stamp->text, sizeof stamp->text, "%jd %ju %" PRId64 " %" PRId64,
               (intmax_t)status.st_size, (uintmax_t)status.st_ino, stamp->modified, stamp->changed);
    return true;
}

bool file_stamp_holds(const char *path, const FileStamp *stamp)
{
    FileStamp now;
    return file_stamp_take(path, &now) && strcmp(now.text, stamp->text) == 0;
}

bool file_stamp_is_firm(const FileStamp *stamp)
{
    Instant tick = stamp->changed % (INSTANT_SECOND / 100) ? FINE_TICK : COARSE_TICK;
    return g_get_real_time() - stamp->changed > tick;
}

/* Network file systems refuse a lease in the same way when they have none to give. */
static bool is_remote(int fd)
{
    struct statfs system;
    if (fstatfs(fd, &system) != 0) {
        return true;
    }
    uint32_t type = (uint32_t)system.f_type;
    return type == NFS_SUPER_MAGIC || type == CIFS_SUPER_MAGIC || type == SMB2_SUPER_MAGIC;
}

typedef enum { WRITERS_NONE, WRITERS_SOME, WRITERS_UNKNOWN } Writers;

/* The kernel refuses a read lease on a file that is open for writing. It grants leases only on
 * local files, and only to their owner. */
static Writers find_writers(const char *path)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return WRITERS_NONE; /* reading it will say why */
    }
    /* A writer that comes meanwhile raises this signal, which is ignored, in place of SIGIO. */
    Writers writers = WRITERS_NONE;
    if (fcntl(fd, F_SETSIG, SIGURG) != 0 || fcntl(fd, F_SETLEASE, F_RDLCK) != 0) {
        writers = errno == EAGAIN && !is_remote(fd) ? WRITERS_SOME : WRITERS_UNKNOWN;
    }
    close(fd);
    return writers;
}

bool file_is_whole(const char *path, const FileStamp *stamp)
{
    Writers writers = find_writers(path);
    if (writers == WRITERS_SOME) {
        return false;
    }
    Instant quiet = writers == WRITERS_NONE ? QUIET_IF_CLOSED : QUIET_IF_UNKNOWN;
    Instant wait = MIN(stamp->modified, stamp->taken) + quiet - g_get_real_time();
    if (wait > 0) {
        g_usleep((gulong)MIN(wait, quiet));
    }
    return file_stamp_holds(path, stamp);
}

char *file_digest(const char *path, GError **error)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    g_autofree char *block = g_malloc(READ_SIZE);
    XXH3_state_t *state = XXH3_createState();
    XXH3_128bits_reset(state);
    ssize_t length = -1;
    while (fd >= 0 && !cancel_requested() && (length = read(fd, block, READ_SIZE)) > 0) {
        XXH3_128bits_update(state, block, (size_t)length);
    }
    bool ok = cancel_check(error) &&
              (length == 0 || FAIL(error, "cannot read %s: %s", path, g_strerror(errno)));
    XXH128_hash_t hash = XXH3_128bits_digest(state);
    XXH3_freeState(state);
    if (fd >= 0) {
        close(fd);
    }
    return ok ? g_strdup_printf("%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64) : nullptr;
}
