#include "db/sqlite/early_sync.h"

#include <fcntl.h>
#include <unistd.h>

constexpr size_t BYTES_BETWEEN_SYNCS = 4 << 20;

static GMutex mutex;
static int connections;
static GSList *parked;

static void sync_now(void *sync, [[maybe_unused]] void *context)
{
    fdatasync(((const EarlySync *)sync)->fd);
}

void early_sync_note(EarlySync *sync, size_t written)
{
    sync->unsynced += written;
    if (sync->unsynced < BYTES_BETWEEN_SYNCS) {
        return;
    }
    sync->unsynced = 0;
    if (!sync->thread) {
        sync->fd = open(sync->path, O_RDONLY | O_CLOEXEC);
        sync->thread = g_thread_pool_new(sync_now, nullptr, 1, TRUE, nullptr);
    }
    if (g_thread_pool_unprocessed(sync->thread) == 0) {
        g_thread_pool_push(sync->thread, sync, nullptr);
    }
}

void early_sync_end(EarlySync *sync)
{
    if (sync->thread) {
        g_thread_pool_free(g_steal_pointer(&sync->thread), TRUE, TRUE);
        g_mutex_lock(&mutex);
        parked = g_slist_prepend(parked, GINT_TO_POINTER(sync->fd));
        g_mutex_unlock(&mutex);
    }
}

void early_sync_hold(void)
{
    g_mutex_lock(&mutex);
    connections++;
    g_mutex_unlock(&mutex);
}

static void close_parked(void *fd)
{
    close(GPOINTER_TO_INT(fd));
}

void early_sync_release(void)
{
    g_mutex_lock(&mutex);
    if (--connections == 0) {
        g_clear_slist(&parked, close_parked);
    }
    g_mutex_unlock(&mutex);
}
