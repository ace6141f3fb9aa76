#include "db/sqlite/write_buffer.h"

#include "db/sqlite/early_sync.h"

#include <glib.h>
#include <sqlite3.h>
#include <string.h>

/* SQLite's own layer takes less than 128 KiB in one write. */
constexpr int WINDOW_BYTES = 120 << 10;
constexpr int WRITE_LOCK_SLOT = 0;
constexpr int FRAME_HEADER_BYTES = 24;

/* A file keeps the state of the layer below, and only its table of methods is exchanged.
 *
 * The window shows `length` bytes of the file from `start`. It is empty unless this connection
 * holds the write lock, so nobody else can change them. */
typedef struct {
    sqlite3_io_methods methods;
    const sqlite3_io_methods *below;
    WriteBuffer *buffer;
    EarlySync early;
    sqlite3_int64 start, read_to;
    int length, changed_from, changed_to;
    char window[WINDOW_BYTES];
} Layer;

struct WriteBuffer {
    sqlite3_vfs vfs;
    sqlite3_vfs *below;
    char *name;
    bool in_whole_checkpoint;
    Layer database, log;
};

static Layer *layer_of(const sqlite3_file *file)
{
    return (Layer *)file->pMethods;
}

static void forget(Layer *layer)
{
    layer->length = layer->changed_to = 0;
    layer->changed_from = WINDOW_BYTES;
}

static int flush(sqlite3_file *file)
{
    Layer *layer = layer_of(file);
    int from = layer->changed_from, count = layer->changed_to - from;
    int status = count > 0
                     ? layer->below->xWrite(file, layer->window + from, count, layer->start + from)
                     : SQLITE_OK;
    /* After a failure the bytes stay, so that no later sync can succeed without them. */
    if (status == SQLITE_OK) {
        early_sync_note(&layer->early, (size_t)MAX(count, 0));
        forget(layer);
    }
    return status;
}

static int layer_write(sqlite3_file *file, const void *bytes, int count, sqlite3_int64 offset)
{
    Layer *layer = layer_of(file);
    if (layer == &layer->buffer->database && !layer->buffer->in_whole_checkpoint) {
        return layer->below->xWrite(file, bytes, count, offset);
    }
    if (layer->length == 0 || offset < layer->start || offset > layer->start + layer->length ||
        offset + count > layer->start + WINDOW_BYTES) {
        int status = flush(file);
        if (status != SQLITE_OK) {
            return status;
        }
        layer->start = offset;
    }
    int place = (int)(offset - layer->start);
    memcpy(layer->window + place, bytes, (size_t)count);
    layer->length = MAX(layer->length, place + count);
    layer->changed_from = MIN(layer->changed_from, place);
    layer->changed_to = MAX(layer->changed_to, place + count);
    return SQLITE_OK;
}

static int layer_size(sqlite3_file *file, sqlite3_int64 *size)
{
    int status = flush(file);
    return status == SQLITE_OK ? layer_of(file)->below->xFileSize(file, size) : status;
}

static int move_window(sqlite3_file *file, sqlite3_int64 offset)
{
    Layer *layer = layer_of(file);
    sqlite3_int64 size = 0;
    int status = layer_size(file, &size);
    if (status == SQLITE_OK) {
        int length = (int)CLAMP(size - offset, 0, WINDOW_BYTES);
        status = layer->below->xRead(file, layer->window, length, offset);
        layer->start = offset;
        layer->length = status == SQLITE_OK ? length : 0;
    }
    return status;
}

static bool shows(const Layer *layer, int count, sqlite3_int64 offset)
{
    return offset >= layer->start && offset + count <= layer->start + layer->length;
}

/* SQLite reads the log in order to renumber frames, once a page is logged twice, and to copy pages
 * in a checkpoint. */
static bool reads_on(const Layer *layer, sqlite3_int64 offset)
{
    if (layer->buffer->in_whole_checkpoint) {
        return layer == &layer->buffer->log && offset == layer->read_to + FRAME_HEADER_BYTES;
    }
    return layer->length > 0 && offset == layer->read_to;
}

static int layer_read(sqlite3_file *file, void *bytes, int count, sqlite3_int64 offset)
{
    Layer *layer = layer_of(file);
    int status = SQLITE_OK;
    if (!shows(layer, count, offset)) {
        if (reads_on(layer, offset)) {
            status = move_window(file, offset);
        } else if (offset < layer->start + layer->length && offset + count > layer->start) {
            status = flush(file);
        }
    }
    layer->read_to = offset + count;
    if (status != SQLITE_OK) {
        return status;
    }
    if (!shows(layer, count, offset)) {
        return layer->below->xRead(file, bytes, count, offset);
    }
    memcpy(bytes, layer->window + (offset - layer->start), (size_t)count);
    return SQLITE_OK;
}

static int layer_sync(sqlite3_file *file, int flags)
{
    int status = flush(file);
    layer_of(file)->early.unsynced = 0;
    return status == SQLITE_OK ? layer_of(file)->below->xSync(file, flags) : status;
}

static int layer_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    int status = flush(file);
    return status == SQLITE_OK ? layer_of(file)->below->xTruncate(file, size) : status;
}

/* What is left when the write lock goes belongs to work that failed or was rolled back, and its
 * place is the next writer's. */
static int layer_lock(sqlite3_file *file, int slot, int count, int flags)
{
    Layer *layer = layer_of(file);
    if (slot == WRITE_LOCK_SLOT && flags & SQLITE_SHM_UNLOCK) {
        forget(&layer->buffer->database);
        forget(&layer->buffer->log);
    }
    return layer->below->xShmLock(file, slot, count, flags);
}

static int layer_close(sqlite3_file *file)
{
    early_sync_end(&layer_of(file)->early);
    return layer_of(file)->below->xClose(file);
}

static void cover(WriteBuffer *buffer, Layer *layer, sqlite3_file *file, const char *name)
{
    layer->early = (EarlySync){.path = name};
    layer->buffer = buffer;
    layer->below = file->pMethods;
    layer->methods = *file->pMethods;
    layer->methods.xClose = layer_close;
    layer->methods.xWrite = layer_write;
    layer->methods.xRead = layer_read;
    layer->methods.xSync = layer_sync;
    layer->methods.xTruncate = layer_truncate;
    layer->methods.xFileSize = layer_size;
    layer->methods.xShmLock = layer_lock;
    forget(layer);
    file->pMethods = &layer->methods;
}

/* Only the first database is covered, not those that are attached to it. */
static int open_file(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *used)
{
    WriteBuffer *buffer = (WriteBuffer *)vfs;
    int status = buffer->below->xOpen(buffer->below, name, file, flags, used);
    if (status == SQLITE_OK && flags & SQLITE_OPEN_MAIN_DB && !buffer->database.below) {
        cover(buffer, &buffer->database, file, name);
    } else if (status == SQLITE_OK && flags & SQLITE_OPEN_WAL) {
        sqlite3_file *database = sqlite3_database_file_object(name);
        /* Without this, SQLite goes on writing the log after it has synced. */
        bool ends_at_sync =
            database->pMethods->xDeviceCharacteristics(database) & SQLITE_IOCAP_POWERSAFE_OVERWRITE;
        if (database->pMethods == &buffer->database.methods && ends_at_sync) {
            cover(buffer, &buffer->log, file, name);
        }
    }
    return status;
}

WriteBuffer *write_buffer_new(void)
{
    WriteBuffer *buffer = g_new0(WriteBuffer, 1);
    buffer->below = sqlite3_vfs_find(nullptr);
    buffer->vfs = *buffer->below;
    buffer->vfs.zName = buffer->name = g_strdup_printf("starkeep-%p", (void *)buffer);
    buffer->vfs.xOpen = open_file;
    sqlite3_vfs_register(&buffer->vfs, false);
    return buffer;
}

void write_buffer_free(WriteBuffer *buffer)
{
    if (buffer) {
        sqlite3_vfs_unregister(&buffer->vfs);
        g_free(buffer->name);
        g_free(buffer);
    }
}

const char *write_buffer_name(const WriteBuffer *buffer)
{
    return buffer->name;
}

void write_buffer_set_whole_checkpoint(WriteBuffer *buffer, bool is_whole)
{
    buffer->in_whole_checkpoint = is_whole;
}
