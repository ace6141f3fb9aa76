#include "core/jobs/job_files.h"

#include "core/input/parse.h"
#include "core/jobs/progress.h"
#include "core/load/files.h"

static const char *keep(JobFiles *files, const char *text)
{
    return text ? arena_copy(&files->arena, text, strlen(text)) : nullptr;
}

static FileEntry entry_of(JobFiles *files, const Value *row)
{
    SliceState state = SLICE_SKIPPED;
    while (state > SLICE_PENDING && strcmp(slice_state_name(state), row[1].text) != 0) {
        state--;
    }
    return (FileEntry){state, keep(files, row[2].text), keep(files, row[3].text), row[4].integer};
}

static Batch *select_entries(const JobReader *reader, GError **error)
{
    const Job *job = reader->job;
    g_autofree char *origin = progress_origin(job);
    return db_select(
        reader->warehouse->db, "ssssi",
        "SELECT name, state, digest, stamp, run_no FROM sk_job_files "
        "WHERE job = $1 AND entity = $2 AND origin = $3",
        DB_ARGS(value_text(job->name), value_text(job->entity->name), value_text(origin)), error);
}

static JobFile *add_file(JobFiles *files, GHashTable *by_name, const char *name, const char *path)
{
    JobFile *file = ARENA_NEW(&files->arena, JobFile, 1);
    *file = (JobFile){.name = keep(files, name), .path = keep(files, path)};
    g_hash_table_insert(by_name, (void *)file->name, file);
    return file;
}

/* The ledger holds text, so bytes that aren't UTF-8 are spelled out. */
static char *name_within(const char *folder, const char *path)
{
    const char *name = g_str_has_prefix(path, folder) ? path + strlen(folder) : path;
    name += strspn(name, "/");
    return g_utf8_validate(name, -1, nullptr) ? g_strdup(name) : g_strescape(name, nullptr);
}

static bool add_present(JobFiles *files, GHashTable *by_name, const Job *job, GError **error)
{
    g_auto(GStrv) paths = folder_match(job->source->location, job->files, error);
    for (GStrv path = paths; path && *path; path++) {
        FileStamp stamp;
        if (file_stamp_take(*path, &stamp)) {
            g_autofree char *name = name_within(job->source->location, *path);
            JobFile *file = add_file(files, by_name, name, *path);
            file->is_present = true;
            file->stamp = stamp;
        }
    }
    return paths != nullptr;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const DatedFile *)a)->path, ((const DatedFile *)b)->path);
}

static void put_in_order(JobFiles *files, GHashTable *by_name, GTimeZone *zone)
{
    g_autoptr(GArray) dated = g_array_new(FALSE, FALSE, sizeof(DatedFile));
    GHashTableIter each;
    g_hash_table_iter_init(&each, by_name);
    for (void *name; g_hash_table_iter_next(&each, &name, nullptr);) {
        g_array_append_vals(dated, &(DatedFile){name, parse_file_time(name, zone)}, 1);
    }
    g_array_sort(dated, compare_names);
    files_sort(dated);
    for (guint i = 0; i < dated->len; i++) {
        const DatedFile *next = &g_array_index(dated, DatedFile, i);
        JobFile *file = g_hash_table_lookup(by_name, next->path);
        file->as_of = next->as_of;
        g_ptr_array_add(files->all, file);
    }
}

JobFiles *job_files_read(const JobReader *reader, JobsLook look, GError **error)
{
    g_autoptr(JobFiles) files = g_new0(JobFiles, 1);
    files->all = g_ptr_array_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(Batch) entries = select_entries(reader, error);
    if (!entries || (look == LOOK_FOLDERS && !add_present(files, by_name, reader->job, error))) {
        return nullptr;
    }
    for (size_t i = 0; i < entries->count; i++) {
        const Value *row = batch_row(entries, i);
        FileEntry entry = entry_of(files, row);
        JobFile *file = g_hash_table_lookup(by_name, row[0].text);
        /* Of a file that is gone, it only matters whether it was loaded. */
        if (!file && (look == LOOK_STORED || entry.state == SLICE_DONE)) {
            g_autofree char *path =
                g_build_filename(reader->job->source->location, row[0].text, nullptr);
            file = add_file(files, by_name, row[0].text, path);
        }
        if (file) {
            file->entry = entry;
        }
    }
    put_in_order(files, by_name, reader->zone);
    return g_steal_pointer(&files);
}

void job_files_free(JobFiles *files)
{
    if (files) {
        g_ptr_array_unref(files->all);
        arena_clear(&files->arena);
        g_free(files);
    }
}

char *job_files_none_text(const Job *job)
{
    return g_strdup_printf("no file matches %s in %s", job->files, job->source->location);
}

bool job_files_store(Db *db, const Job *job, const char *name, const FileEntry *entry,
                     GError **error)
{
    g_autofree char *origin = progress_origin(job);
    return db_run(db,
                  "INSERT INTO sk_job_files VALUES ($1, $2, $3, $4, $5, $6, $7, $8) "
                  "ON CONFLICT (job, name) DO UPDATE SET entity = $3, origin = $4, state = $5, "
                  "digest = $6, stamp = $7, run_no = $8",
                  DB_ARGS(value_text(job->name), value_text(name), value_text(job->entity->name),
                          value_text(origin), value_text(slice_state_name(entry->state)),
                          value_text(entry->digest), value_text(entry->stamp),
                          value_integer(entry->run_no)),
                  error);
}

static bool is_dealt_with(const FileEntry *entry)
{
    return entry->state == SLICE_DONE || entry->state == SLICE_SKIPPED;
}

bool file_entry_covers(const FileEntry *entry, const char *digest)
{
    return is_dealt_with(entry) && g_strcmp0(entry->digest, digest) == 0;
}

bool job_file_is_unchanged(const JobFile *file)
{
    return is_dealt_with(&file->entry) && g_strcmp0(file->entry.stamp, file->stamp.text) == 0;
}

SliceState job_file_state(const JobFile *file)
{
    if (!file->is_present || !is_dealt_with(&file->entry) || job_file_is_unchanged(file)) {
        return file->entry.state;
    }
    g_autofree char *digest = file_digest(file->path, nullptr);
    return file_entry_covers(&file->entry, digest) ? file->entry.state : SLICE_PENDING;
}
