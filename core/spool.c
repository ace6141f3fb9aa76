#include "core/spool.h"

#include "core/pages.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

struct Spool {
    char *folder;
    size_t memory;
    int fd;
    uint64_t on_disk;
    char *tail; /* the bytes after those on disk */
    size_t tail_length;
};

Spool *spool_new(const char *folder, size_t memory)
{
    Spool *spool = g_new(Spool, 1);
    *spool = (Spool){.folder = g_strdup(folder),
                     .memory = memory,
                     .fd = -1,
                     .tail = memory ? pages_new(memory) : nullptr};
    return spool;
}

Spool *spool_of_file(int fd, uint64_t size)
{
    Spool *spool = spool_new(nullptr, 0);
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
    pages_free(spool->tail, spool->memory);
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
        g_autofree char *path = g_build_filename(spool->folder, ".starkeep-XXXXXX", nullptr);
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
    if (spool->tail_length + length > spool->memory) {
        if (!write_out(spool, spool->tail, spool->tail_length, error)) {
            return false;
        }
        spool->tail_length = 0;
    }
    if (length > spool->memory) {
        return write_out(spool, bytes, length, error);
    }
    if (length) {
        memcpy(spool->tail + spool->tail_length, bytes, length);
        spool->tail_length += length;
    }
    return true;
}

uint64_t spool_size(const Spool *spool)
{
    return spool->on_disk + spool->tail_length;
}

const char *spool_peek(const Spool *spool, uint64_t offset)
{
    return offset >= spool->on_disk ? spool->tail + (offset - spool->on_disk) : nullptr;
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
        memcpy(next, spool->tail + (offset - spool->on_disk), length);
    }
    return true;
}
