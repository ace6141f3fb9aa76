/* A file job's files: those in its folder, and what its ledger says about each. */
#pragma once

#include "core/jobs/folder.h"
#include "core/jobs/reader.h"
#include "core/jobs/slices.h"

/* A line of the ledger. A file that has none is pending. */
typedef struct {
    SliceState state; /* pending, done, failed or skipped */
    const char *digest;
    const char *stamp; /* while the file has this one, it has that digest; may be nullptr */
    int64_t run_no;
} FileEntry;

typedef struct {
    const char *name; /* within the source's folder */
    const char *path;
    Instant as_of;   /* by its name, or INSTANT_NONE */
    bool is_present; /* in the folder; `stamp` is set only then */
    FileStamp stamp;
    FileEntry entry;
} JobFile;

typedef struct {
    GPtrArray *all; /* of JobFile, in as-of order */
    Arena arena;
} JobFiles;

JobFiles *job_files_read(const JobReader *reader, JobsLook look, GError **error);
void job_files_free(JobFiles *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(JobFiles, job_files_free)

/* Says that the pattern has never matched a file, which may be a slip. */
char *job_files_none_text(const Job *job);
/* Inside the caller's lock. */
bool job_files_store(Db *db, const Job *job, const char *name, const FileEntry *entry,
                     GError **error);

/* Whether the entry says that this content needs no load. */
bool file_entry_covers(const FileEntry *entry, const char *digest);
/* The same for the file as it is, going by its stamp alone. */
bool job_file_is_unchanged(const JobFile *file);
/* Its entry's state, or pending if its content is new. It may read the file. */
SliceState job_file_state(const JobFile *file);
