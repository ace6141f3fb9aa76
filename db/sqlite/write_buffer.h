/* A layer over SQLite's file system that writes in large pieces.
 *
 * SQLite writes a page at a time, which costs the kernel several times as much as the bytes do.
 * Durability is as without this: bytes wait only where a sync must follow before SQLite relies on
 * them, and that sync writes them out or fails. */
#pragma once

typedef struct WriteBuffer WriteBuffer;

/* For one connection, which must use `synchronous = FULL` and be closed before this is freed. */
WriteBuffer *write_buffer_new(void);
void write_buffer_free(WriteBuffer *buffer);
/* The name of the file system, for sqlite3_open_v2. */
const char *write_buffer_name(const WriteBuffer *buffer);

/* The log is always buffered, and the database only during a checkpoint that is sure to be whole:
 * one that stops short isn't synced. */
void write_buffer_set_whole_checkpoint(WriteBuffer *buffer, bool is_whole);
