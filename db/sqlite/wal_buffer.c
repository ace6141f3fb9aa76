#include "db/sqlite/wal_buffer.h"

#include <glib.h>
#include <sqlite3.h>
#include <stdbool.h>
#include <string.h>

/* SQLite's own layer takes less than 128 KiB in one write. */
enum { WINDOW_BYTES = 120 << 10, WRITE_LOCK_SLOT = 0 };

/* A file keeps the state of the layer below, and only its table of methods is exchanged. */
typedef struct {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *below;
    WalBuffer *buffer;
} Layer;

/* The window shows `length` bytes of the log from `start`. It is empty unless this connection holds
 * the log's write lock, so nobody else can change them. */
struct WalBuffer {
    sqlite3_vfs vfs;
    sqlite3_vfs *below;
    char *name;
    Layer database, log;
    sqlite3_int64 start, read_to;
    int length, changed_from, changed_to;
    char window[WINDOW_BYTES];
};

static const Layer *layer_of(const sqlite3_file *file)
{
    return (const Layer *)file->pMethods;
}

static void forget(WalBuffer *buffer)
{
    buffer->length = buffer->changed_to = 0;
    buffer->changed_from = WINDOW_BYTES;
}

static int flush(sqlite3_file *file)
{
    WalBuffer *buffer = layer_of(file)->buffer;
    int from = buffer->changed_from, count = buffer->changed_to - from;
    int status = count > 0 ? buffer->log.below->xWrite(file, buffer->window + from, count,
                                                       buffer->start + from)
                           : SQLITE_OK;
    /* After a failure the bytes stay, so that no later sync can succeed without them. */
    if (status == SQLITE_OK) {
        forget(buffer);
    }
    return status;
}

static int log_write(sqlite3_file *file, const void *bytes, int count, sqlite3_int64 offset)
{
    WalBuffer *buffer = layer_of(file)->buffer;
    if (buffer->length == 0 || offset < buffer->start || offset > buffer->start + buffer->length ||
        offset + count > buffer->start + WINDOW_BYTES) {
        int status = flush(file);
        if (status != SQLITE_OK) {
            return status;
        }
        buffer->start = offset;
    }
    int place = (int)(offset - buffer->start);
    memcpy(buffer->window + place, bytes, (size_t)count);
    buffer->length = MAX(buffer->length, place + count);
    buffer->changed_from = MIN(buffer->changed_from, place);
    buffer->changed_to = MAX(buffer->changed_to, place + count);
    return SQLITE_OK;
}

static int move_window(sqlite3_file *file, sqlite3_int64 offset)
{
    WalBuffer *buffer = layer_of(file)->buffer;
    sqlite3_int64 size = 0;
    int status = flush(file);
    if (status != SQLITE_OK || (status = buffer->log.below->xFileSize(file, &size)) != SQLITE_OK) {
        return status;
    }
    int length = (int)CLAMP(size - offset, 0, WINDOW_BYTES);
    status = buffer->log.below->xRead(file, buffer->window, length, offset);
    buffer->start = offset;
    buffer->length = status == SQLITE_OK ? length : 0;
    return status;
}

static bool shows(const WalBuffer *buffer, int count, sqlite3_int64 offset)
{
    return offset >= buffer->start && offset + count <= buffer->start + buffer->length;
}

static int log_read(sqlite3_file *file, void *bytes, int count, sqlite3_int64 offset)
{
    WalBuffer *buffer = layer_of(file)->buffer;
    int status = SQLITE_OK;
    if (buffer->length && !shows(buffer, count, offset)) {
        /* Once a page is logged twice, SQLite reads and renumbers all that follow it, in order. */
        if (offset == buffer->read_to) {
            status = move_window(file, offset);
        } else if (offset < buffer->start + buffer->length && offset + count > buffer->start) {
            status = flush(file);
        }
    }
    buffer->read_to = offset + count;
    if (status != SQLITE_OK) {
        return status;
    }
    if (!shows(buffer, count, offset)) {
        return buffer->log.below->xRead(file, bytes, count, offset);
    }
    memcpy(bytes, buffer->window + (offset - buffer->start), (size_t)count);
    return SQLITE_OK;
}

static int log_sync(sqlite3_file *file, int flags)
{
    int status = flush(file);
    return status == SQLITE_OK ? layer_of(file)->below->xSync(file, flags) : status;
}

static int log_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    int status = flush(file);
    return status == SQLITE_OK ? layer_of(file)->below->xTruncate(file, size) : status;
}

static int log_size(sqlite3_file *file, sqlite3_int64 *size)
{
    int status = flush(file);
    return status == SQLITE_OK ? layer_of(file)->below->xFileSize(file, size) : status;
}

/* What is left when the write lock goes was rolled back, and its place is the next writer's. */
static int database_lock(sqlite3_file *file, int slot, int count, int flags)
{
    if (slot == WRITE_LOCK_SLOT && flags & SQLITE_SHM_UNLOCK) {
        forget(layer_of(file)->buffer);
    }
    return layer_of(file)->below->xShmLock(file, slot, count, flags);
}

static sqlite3_io_methods *cover(WalBuffer *buffer, Layer *layer, sqlite3_file *file)
{
    *layer = (Layer){*file->pMethods, file->pMethods, buffer};
    file->pMethods = &layer->methods;
    return &layer->methods;
}

/* Only the first database is covered, not those that are attached to it. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *used)
{
    WalBuffer *buffer = (WalBuffer *)vfs;
    int status = buffer->below->xOpen(buffer->below, name, file, flags, used);
    if (status != SQLITE_OK) {
        return status;
    }
    if (flags & SQLITE_OPEN_MAIN_DB && !buffer->database.below) {
        cover(buffer, &buffer->database, file)->xShmLock = database_lock;
    } else if (flags & SQLITE_OPEN_WAL) {
        sqlite3_file *database = sqlite3_database_file_object(name);
        /* Without this, SQLite goes on writing the log after it has synced. */
        bool ends_at_sync =
            database->pMethods->xDeviceCharacteristics(database) & SQLITE_IOCAP_POWERSAFE_OVERWRITE;
        if (database->pMethods == &buffer->database.methods && ends_at_sync) {
            sqlite3_io_methods *methods = cover(buffer, &buffer->log, file);
            methods->xWrite = log_write;
            methods->xRead = log_read;
            methods->xSync = log_sync;
            methods->xTruncate = log_truncate;
            methods->xFileSize = log_size;
            forget(buffer);
        }
    }
    return SQLITE_OK;
}

WalBuffer *wal_buffer_new(void)
{
    WalBuffer *buffer = g_new0(WalBuffer, 1);
    buffer->below = sqlite3_vfs_find(NULL);
    buffer->vfs = *buffer->below;
    buffer->vfs.zName = buffer->name = g_strdup_printf("starkeep-%p", (void *)buffer);
    buffer->vfs.xOpen = open_file;
    sqlite3_vfs_register(&buffer->vfs, false);
    return buffer;
}

void wal_buffer_free(WalBuffer *buffer)
{
    if (buffer) {
        sqlite3_vfs_unregister(&buffer->vfs);
        g_free(buffer->name);
        g_free(buffer);
    }
}

const char *wal_buffer_name(const WalBuffer *buffer)
{
    return buffer->name;
}
