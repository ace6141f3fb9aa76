/* The `load` command: files into an entity, a run each, or the filling of a calendar. */
#pragma once

#include "core/load/load.h"

typedef struct {
    const char *entity;
    const char *const *paths; /* ending in nullptr; `-` is standard input */
    const char *const *key;   /* or nullptr */
    const Doc *overrides;
    const char *source;
    Instant as_of; /* or INSTANT_NONE */
    bool force, dry_run;

    /* These may be nullptr. `finished` follows each run; `error` is nullptr if it is done. */
    void (*progress)(void *context, const DbProgress *progress);
    void (*finished)(void *context, const char *input, const RunResult *result,
                     const GError *error);
    void *context;
} FilesRequest;

/* False only if the whole request is refused or cancelled: a failed file goes to `finished`, and
 * holds no other back. */
bool load_files(Warehouse *warehouse, const FilesRequest *request, GError **error);

typedef struct {
    const char *path;
    Instant as_of; /* INSTANT_NONE: its name has no date */
} DatedFile;

/* Sorts DatedFiles into as-of order, undated ones last. */
void files_sort(GArray *files);
/* Fails if the file at `index` of the sorted `files` may be only a part of a snapshot. */
bool files_check_whole(const GArray *files, size_t index, GError **error);
