/* A source's folder: which files it has, whether they are whole, and what is in them. */
#pragma once

#include "db/error.h"
#include "db/instant.h"

/* What the file system says about a file. It changes with the file's content. */
typedef struct {
    char text[96];
    Instant modified, changed; /* by the system's clock */
    Instant taken;
} FileStamp;

/* The paths that match `pattern` within the folder, in no order. Hidden files match only a pattern
 * that starts with a dot. */
GStrv folder_match(const char *folder, const char *pattern, GError **error);
/* The text as a pattern that matches only itself. */
char *folder_quote(const char *text);

/* False where there is no regular file. */
bool file_stamp_take(const char *path, FileStamp *stamp);
/* Whether the file still has that stamp. */
bool file_stamp_holds(const char *path, const FileStamp *stamp);
/* Whether any further write would give another stamp. Right after one, it may not. */
bool file_stamp_is_firm(const FileStamp *stamp);

/* False while it is being written. It may wait a moment to see. */
bool file_is_whole(const char *path, const FileStamp *stamp);
/* A hash of the content. */
char *file_digest(const char *path, GError **error);
