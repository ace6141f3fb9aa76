/* A disk under SQLite that can fail, and that knows which of its writes a power cut may lose.
 *
 * A step is a write, a truncation, a sync or a deletion. Syncs are only simulated. */
#pragma once

#include <glib.h>

typedef enum {
    DISK_WORKS,
    DISK_FAILS,
    DISK_IS_FULL,
    DISK_LIES, /* it reports a sync that it doesn't do */
} DiskAnswer;

/* Puts this disk under every SQLite database that is opened from now on. */
void disk_install(void);
/* `ask` is called before each step; with nullptr, the disk works. */
void disk_on_step(DiskAnswer (*ask)(void));

/* Starts to follow a database that is closed, and so is wholly on the disk; with nullptr, stops. */
void disk_follow(const char *path);
/* Writes at `path` what a power cut would now leave of that database and its log. Each sector
 * written since its file's last sync is there with the probability `survival`. */
void disk_write_remains(const char *path, double survival, GRand *random);
