/* A layer over SQLite's file system that writes the log in large pieces.
 *
 * SQLite makes two small writes for each page of a transaction, which costs the kernel several
 * times as much as the bytes do. Durability is as without it: the buffer is written out before each
 * sync, and SQLite shows a transaction to nobody until it has synced. */
#pragma once

typedef struct WalBuffer WalBuffer;

/* For one connection, which must use `synchronous = FULL` and be closed before this is freed. */
WalBuffer *wal_buffer_new(void);
void wal_buffer_free(WalBuffer *buffer);
/* The name of the file system, for sqlite3_open_v2. */
const char *wal_buffer_name(const WalBuffer *buffer);
