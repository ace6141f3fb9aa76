#include "tests/faults/disk.h"

#include "tests/support/folder.h"

#include <sqlite3.h>
#include <unistd.h>

constexpr int SECTOR = 512;

/* Without bytes, it cuts the file off at `offset`. */
typedef struct {
    size_t offset;
    GBytes *bytes;
} Change;

typedef struct {
    const char *suffix;
    char *path;
    GByteArray *synced;
    GArray *unsynced; /* of Change */
} Followed;

static Followed followed[] = {{.suffix = ""}, {.suffix = "-wal"}};
static DiskAnswer (*ask_disk)(void);

static sqlite3_vfs *real_vfs, vfs;

/* It is kept behind the real VFS's own part of an open file. */
typedef struct {
    const char *path;
    const sqlite3_io_methods *real;
    sqlite3_io_methods methods;
} Opened;

static Followed *find_followed(const char *path)
{
    for (size_t i = 0; path && i < G_N_ELEMENTS(followed); i++) {
        if (g_strcmp0(followed[i].path, path) == 0) {
            return &followed[i];
        }
    }
    return nullptr;
}

static Opened *opened(sqlite3_file *file)
{
    return (Opened *)(void *)((char *)file + real_vfs->szOsFile);
}

static void note_change(const char *path, int64_t offset, const void *bytes, int length)
{
    Followed *file = find_followed(path);
    if (file) {
        Change change = {(size_t)offset, bytes ? g_bytes_new(bytes, (size_t)length) : nullptr};
        g_array_append_val(file->unsynced, change);
    }
}

static void put_bytes(GByteArray *image, size_t offset, const char *bytes, size_t length)
{
    size_t size = image->len;
    if (offset + length > size) {
        g_byte_array_set_size(image, (guint)(offset + length));
        memset(image->data + size, 0, image->len - size);
    }
    memcpy(image->data + offset, bytes, length);
}

static void apply_changes(GByteArray *image, const GArray *changes, double survival, GRand *random)
{
    for (size_t i = 0; i < changes->len; i++) {
        const Change *change = &g_array_index(changes, Change, i);
        size_t length = 0;
        const char *bytes = change->bytes ? g_bytes_get_data(change->bytes, &length) : nullptr;
        if (!bytes && (!random || g_rand_double(random) < survival)) {
            g_byte_array_set_size(image, (guint)MIN(change->offset, image->len));
        }
        for (size_t done = 0, part; bytes && done < length; done += part) {
            part = MIN(length - done, SECTOR - (change->offset + done) % SECTOR);
            if (!random || g_rand_double(random) < survival) {
                put_bytes(image, change->offset + done, bytes + done, part);
            }
        }
    }
}

static DiskAnswer step(void)
{
    return ask_disk ? ask_disk() : DISK_WORKS;
}

/* One that fails has stored its first half. */
static int write_file(sqlite3_file *file, const void *bytes, int length, sqlite3_int64 offset)
{
    DiskAnswer answer = step();
    bool works = answer == DISK_WORKS || answer == DISK_LIES;
    length = works ? length : length / 2;
    note_change(opened(file)->path, offset, bytes, length);
    int status = opened(file)->real->xWrite(file, bytes, length, offset);
    return works ? status : answer == DISK_FAILS ? SQLITE_IOERR_WRITE : SQLITE_FULL;
}

static int truncate_file(sqlite3_file *file, sqlite3_int64 size)
{
    if (step() == DISK_FAILS) {
        return SQLITE_IOERR_TRUNCATE;
    }
    note_change(opened(file)->path, size, nullptr, 0);
    return opened(file)->real->xTruncate(file, size);
}

static int sync_file(sqlite3_file *file, [[maybe_unused]] int flags)
{
    DiskAnswer answer = step();
    if (answer != DISK_WORKS) {
        return answer == DISK_LIES ? SQLITE_OK : SQLITE_IOERR_FSYNC;
    }
    Followed *synced = find_followed(opened(file)->path);
    if (synced) {
        apply_changes(synced->synced, synced->unsynced, 1, nullptr);
        g_array_set_size(synced->unsynced, 0);
    }
    return SQLITE_OK;
}

static int delete_file([[maybe_unused]] sqlite3_vfs *self, const char *path,
                       [[maybe_unused]] int sync)
{
    if (step() == DISK_FAILS) {
        return SQLITE_IOERR_DELETE;
    }
    note_change(path, 0, nullptr, 0);
    return real_vfs->xDelete(real_vfs, path, 0);
}

static int open_file([[maybe_unused]] sqlite3_vfs *self, const char *path, sqlite3_file *file,
                     int flags, int *opened_as)
{
    int status = real_vfs->xOpen(real_vfs, path, file, flags, opened_as);
    if (status != SQLITE_OK) {
        return status;
    }
    Opened *own = opened(file);
    *own = (Opened){path, file->pMethods, *file->pMethods};
    own->methods.xWrite = write_file;
    own->methods.xTruncate = truncate_file;
    own->methods.xSync = sync_file;
    file->pMethods = &own->methods;
    return SQLITE_OK;
}

void disk_install(void)
{
    real_vfs = sqlite3_vfs_find(nullptr);
    vfs = *real_vfs;
    vfs.zName = "faulty";
    vfs.szOsFile += (int)sizeof(Opened);
    vfs.xOpen = open_file;
    vfs.xDelete = delete_file;
    sqlite3_vfs_register(&vfs, 1);
}

void disk_on_step(DiskAnswer (*ask)(void))
{
    ask_disk = ask;
}

static void clear_change(void *change)
{
    g_bytes_unref(((Change *)change)->bytes);
}

void disk_follow(const char *path)
{
    for (Followed *file = followed; file < followed + G_N_ELEMENTS(followed); file++) {
        g_clear_pointer(&file->path, g_free);
        g_clear_pointer(&file->synced, g_byte_array_unref);
        g_clear_pointer(&file->unsynced, g_array_unref);
        if (path) {
            g_autofree char *whole = g_canonicalize_filename(path, nullptr);
            char *bytes = nullptr;
            size_t length = 0;
            file->path = g_strconcat(whole, file->suffix, nullptr);
            g_file_get_contents(file->path, &bytes, &length, nullptr);
            file->synced = g_byte_array_new_take((guint8 *)bytes, length);
            file->unsynced = g_array_new(FALSE, FALSE, sizeof(Change));
            g_array_set_clear_func(file->unsynced, clear_change);
        }
    }
}

void disk_write_remains(const char *path, double survival, GRand *random)
{
    for (const Followed *file = followed; file < followed + G_N_ELEMENTS(followed); file++) {
        g_autoptr(GByteArray) image = g_byte_array_new();
        g_byte_array_append(image, file->synced->data, file->synced->len);
        apply_changes(image, file->unsynced, survival, random);
        g_autofree char *name = g_strconcat(path, file->suffix, nullptr);
        folder_write_bytes(name, image->data, image->len);
    }
}
