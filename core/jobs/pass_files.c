/* A file job's pass: each file whose content is new is a run, and none holds another back. */
#include "core/jobs/pass.h"
#include "core/load/files.h"
#include "db/cancel.h"

typedef struct {
    Pass *pass;
    GArray *rivals;       /* of DatedFile: the files that could be parts of each other */
    GHashTable *places;   /* each such JobFile's index there */
    GPtrArray *restamped; /* of JobFile: touched, but with the same content */
    JobFile *file;        /* the one being loaded */
    FileEntry entry;      /* and what is to be stored of it */
} FilesPass;

static void find_rivals(FilesPass *files, const GPtrArray *all)
{
    for (guint i = 0; i < all->len; i++) {
        JobFile *file = all->pdata[i];
        bool is_skipped =
            file->entry.state == SLICE_SKIPPED && job_file_state(file) == SLICE_SKIPPED;
        if (!is_skipped && (file->is_present || file->as_of != INSTANT_NONE)) {
            g_hash_table_insert(files->places, file, GUINT_TO_POINTER(files->rivals->len));
            g_array_append_vals(files->rivals, &(DatedFile){file->path, file->as_of}, 1);
        }
    }
}

static bool open_file(void *context, GArray *parts, GError **error)
{
    const FilesPass *files = context;
    const JobReader *reader = &files->pass->reader;
    guint place = GPOINTER_TO_UINT(g_hash_table_lookup(files->places, files->file));
    return (reader->settings->feed != FEED_SNAPSHOT || files->pass->request->force ||
            files_check_whole(files->rivals, place, error)) &&
           parts_add(parts, job_reader_open_file(reader, files->file->path, error));
}

static bool store_file(void *context, const Run *run, GError **error)
{
    FilesPass *files = context;
    const JobFile *file = files->file;
    files->entry.run_no = run->run_no;
    return ((files->entry.digest && file_stamp_holds(file->path, &file->stamp)) ||
            FAIL(error, "%s changed while it was being read: the next run loads it", file->path)) &&
           job_files_store(run->warehouse->db, files->pass->reader.job, file->name, &files->entry,
                           error);
}

/* False if the warehouse itself has failed, or the run was cancelled. */
static bool load_file(FilesPass *files)
{
    Pass *pass = files->pass;
    const JobFile *file = files->file;
    Portion portion = portion_new(file->path, files);
    portion.start = portion.as_of = file->as_of;
    portion.file = file->name;
    portion.digest = files->entry.digest;
    portion.open = open_file;
    portion.store = store_file;
    g_auto(RunResult) result = {};
    if (pass_load(pass, &portion, &result)) {
        return true;
    }
    if (result.status == RUN_CANCELLED) {
        return false;
    }
    FileEntry failed = {SLICE_FAILED, files->entry.digest, nullptr, result.run_no};
    return pass->request->dry_run ||
           (result.run_no && job_files_store(pass->reader.warehouse->db, pass->reader.job,
                                             file->name, &failed, nullptr));
}

static bool visit(FilesPass *files, JobFile *file)
{
    const JobsRequest *request = files->pass->request;
    Instant time = file->as_of == INSTANT_NONE ? instant_now() : file->as_of;
    bool again =
        request->from != INSTANT_NONE && time >= request->from && file->entry.state == SLICE_DONE;
    if (!file->is_present || (request->until != INSTANT_NONE && time >= request->until) ||
        (!again && job_file_is_unchanged(file)) || !file_stamp_take(file->path, &file->stamp)) {
        return true;
    }
    if (!file_is_whole(file->path, &file->stamp)) {
        files->pass->waits = true;
        jobs_note(request, files->pass->reader.job->name, false,
                  "%s is still being written, and is left for the next run", file->path);
        return true;
    }
    const char *stamp = file_stamp_is_firm(&file->stamp) ? file->stamp.text : nullptr;
    /* Where it can't be read, its run says why. */
    g_autofree char *digest = file_digest(file->path, nullptr);
    if (again || !digest || !file_entry_covers(&file->entry, digest)) {
        files->file = file;
        files->entry = (FileEntry){SLICE_DONE, digest, stamp, 0};
        return load_file(files);
    }
    if (stamp) {
        file->entry.stamp = stamp;
        g_ptr_array_add(files->restamped, file);
    }
    return true;
}

static bool store_stamps(Warehouse *warehouse, void *context, GError **error)
{
    const FilesPass *files = context;
    bool ok = true;
    for (guint i = 0; ok && i < files->restamped->len; i++) {
        const JobFile *file = files->restamped->pdata[i];
        ok = job_files_store(warehouse->db, files->pass->reader.job, file->name, &file->entry,
                             error);
    }
    return ok;
}

void pass_files(Pass *pass)
{
    GError *failure = nullptr;
    g_autoptr(JobFiles) found = job_files_read(&pass->reader, LOOK_FOLDERS, &failure);
    if (!found) {
        pass_fail(pass, failure);
        return;
    }
    if (!found->all->len && !pass->request->repeats) {
        g_autofree char *text = job_files_none_text(pass->reader.job);
        jobs_note(pass->request, pass->reader.job->name, false, "%s", text);
    }
    g_autoptr(GArray) rivals = g_array_new(FALSE, FALSE, sizeof(DatedFile));
    g_autoptr(GHashTable) places = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) restamped = g_ptr_array_new();
    FilesPass files = {pass, rivals, places, .restamped = restamped};
    find_rivals(&files, found->all);
    for (guint i = 0; i < found->all->len; i++) {
        if (cancel_requested() || !visit(&files, found->all->pdata[i])) {
            return;
        }
    }
    if (restamped->len && !pass->request->dry_run &&
        !warehouse_change(pass->reader.warehouse, nullptr, store_stamps, &files, &failure)) {
        pass_fail(pass, failure);
    }
}
