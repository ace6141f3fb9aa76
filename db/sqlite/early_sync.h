/* Syncing a file on a thread of its own while it is being written, so that SQLite's sync has little
 * left to wait for. Nothing relies on it: it has its own descriptor, and so takes no error away
 * from SQLite's. */
#pragma once

#include <glib.h>

typedef struct {
    const char *path;
    int fd;
    GThreadPool *thread; /* nullptr until it is needed */
    size_t unsynced;
} EarlySync;

void early_sync_note(EarlySync *sync, size_t written);
void early_sync_end(EarlySync *sync);

/* Around the life of every connection. Closing any descriptor of a file would end all of this
 * process's locks on it, so descriptors stay open until no connection is left. */
void early_sync_hold(void);
void early_sync_release(void);
