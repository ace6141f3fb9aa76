#include "core/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct Spool {
    char *folder;
    size_t memory;
    int fd;
    uint64_t on_disk;
    GString *tail; /* the bytes after those on disk */
};

Spool *spool_new(const char *folder, size_t memory)
{
    Spool *spool = g_new(Spool, 1);
    *spool =
        (Spool){.folder = g_strdup(folder), .memory = memory, .fd = -1, .tail = g_string_new(NULL)};
    return spool;
}

Spool *spool_of_file(int fd, uint64_t size)
{
    Spool *spool = spool_new(NULL, 0);
    spool->fd = fd;
    spool->on_disk = size;
    return spool;
}

void spool_free(Spool *spool)
{
    if (!spool) {
        return;
    }
    if (spool->fd >= 0) {
        close(spool->fd);
    }
    g_string_free(spool->tail, TRUE);
    g_free(spool->folder);
    g_free(spool);
}

static bool fail_to_write(const Spool *spool, GError **error)
{
    return FAIL(error, "cannot write a work file in %s: %s", spool->folder, g_strerror(errno));
}

static bool write_out(Spool *spool, const char *bytes, size_t length, GError **error)
{
    if (spool->fd < 0) {
        g_autofree char *path = g_build_filename(spool->folder, ".starkeep-XXXXXX", NULL);
        spool->fd = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
        if (spool->fd < 0 || unlink(path) != 0) {
            return fail_to_write(spool, error);
        }
    }
    for (size_t done = 0; done < length;) {
        ssize_t written = TEMP_FAILURE_RETRY(write(spool->fd, bytes + done, length - done));
        if (written < 0) {
            return fail_to_write(spool, error);
        }
        done += (size_t)written;
    }
    spool->on_disk += length;
    return true;
}

bool spool_append(Spool *spool, const void *bytes, size_t length, GError **error)
{
    if (spool->tail->len + length > spool->memory) {
        if (!write_out(spool, spool->tail->str, spool->tail->len, error)) {
            return false;
        }
        g_string_truncate(spool->tail, 0);
    }
    if (length > spool->memory) {
        return write_out(spool, bytes, length, error);
    }
    g_string_append_len(spool->tail, bytes, (gssize)length);
    return true;
}

uint64_t spool_size(const Spool *spool)
{
    return spool->on_disk + spool->tail->len;
}

const char *spool_peek(const Spool *spool, uint64_t offset)
{
    return offset >= spool->on_disk ? spool->tail->str + (offset - spool->on_disk) : NULL;
}

bool spool_read(const Spool *spool, uint64_t offset, void *into, size_t length, GError **error)
{
    char *next = into;
    while (length > 0 && offset < spool->on_disk) {
        size_t wanted = MIN(length, spool->on_disk - offset);
        ssize_t got = TEMP_FAILURE_RETRY(pread(spool->fd, next, wanted, (off_t)offset));
        if (got <= 0) {
            return FAIL(error, "cannot read on: %s",
                        got ? g_strerror(errno) : "the file shrank; load it once it is complete");
        }
        next += got;
        offset += (size_t)got;
        length -= (size_t)got;
    }
    if (length > 0) {
        memcpy(next, spool->tail->str + (offset - spool->on_disk), length);
    }
    return true;
}
