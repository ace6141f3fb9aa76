/* A source is compared by a dry run: the members that it would change are those that differ. Where
 * the source is no snapshot, the extra members are the open ones that no job's source mentions.
 * What a job has yet to load is only counted. */
#include "core/jobs/compare.h"

#include "core/jobs/alarm.h"
#include "core/jobs/job_files.h"
#include "core/jobs/progress.h"
#include "core/jobs/slice_grid.h"
#include "core/jobs/slice_rows.h"
#include "core/jobs/source_view.h"
#include "core/load/load.h"
#include "core/store/member_key.h"
#include "db/sql.h"

/* Of the jobs that feed one entity under one source id. */
typedef struct {
    Warehouse *warehouse;
    const CheckRequest *request;
    const Entity *entity;
    const JobReader *reader; /* of the job being compared */
    GHashTable *mentioned;   /* the hashes of the members that inputs have mentioned so far */
    GHashTable *settled;     /* those that a newer input of this job has spoken for; or nullptr */
    bool has_all;            /* the inputs mention every member that should be open */
    GArray *parts;           /* of LoadPart, for the next dry run */
    int64_t pending;         /* this job's files or rows that wait for a run */
    double fraction;
    bool is_cancelled;
} Comparison;

static bool is_requested(const Model *model, const CheckRequest *request, const Entity *entity)
{
    bool is_named = !request->entities || !request->entities[0];
    for (size_t i = 0; !is_named && request->entities[i]; i++) {
        is_named = model_entity(model, request->entities[i], nullptr) == entity;
    }
    return is_named;
}

/* Takes over `fault`. */
static void report(const CheckRequest *request, const Entity *entity, const Value *key, char *fault)
{
    g_autofree char *key_text = key ? member_key_to_text(entity, key) : nullptr;
    request->found(request->context, &(Finding){entity, key, key_text, 0, fault});
    g_free(fault);
}

bool jobs_check_overdue(Warehouse *warehouse, const CheckRequest *request, GError **error)
{
    const Model *model = warehouse->model;
    for (const Job *job = model->jobs; job < model->jobs + model->job_count; job++) {
        Freshness freshness;
        if (!job_freshness(warehouse, job, &freshness, error)) {
            return false;
        }
        if (freshness.is_overdue && is_requested(model, request, job->entity)) {
            g_autofree char *text = job_overdue_text(model, job, &freshness);
            report(request, job->entity, nullptr,
                   g_strdup_printf("the job %s is %s", job->name, text));
        }
    }
    return true;
}

static void *hash_of(const Comparison *comparison, const Value *key)
{
    return GSIZE_TO_POINTER(member_hash(comparison->entity, key));
}

static void report_change(void *context, const Value *key, MemberChange change)
{
    static const char *const formats[][2] = {
        [MEMBER_NEW] = {"missing", "has it, and the warehouse doesn't"},
        [MEMBER_GONE] = {"extra", "no longer has it"},
        [MEMBER_DIFFERENT] = {"different", "has other values or times"},
    };
    const Comparison *comparison = context;
    void *hash = hash_of(comparison, key);
    if (change == MEMBER_GONE) {
        g_hash_table_add(comparison->mentioned, hash);
    }
    if (!comparison->settled || !g_hash_table_contains(comparison->settled, hash)) {
        report(comparison->request, comparison->entity, key,
               g_strdup_printf("%s: the source of %s %s", formats[change][0],
                               comparison->reader->job->name, formats[change][1]));
    }
}

typedef struct {
    KeyReader *keys;
    GHashTable *hashes;
    int64_t rows;
} Mentions;

static bool note_member(void *context, const RawRow *row, GError **error)
{
    Mentions *mentions = context;
    mentions->rows++;
    RowKey key;
    bool ok = key_reader_read(mentions->keys, row, &key, error);
    if (ok && key.key) {
        g_hash_table_add(mentions->hashes, GSIZE_TO_POINTER(key.hash));
    }
    return ok;
}

static bool note_members(const JobReader *reader, Input *input, GHashTable *hashes, int64_t *rows,
                         GError **error)
{
    g_autoptr(KeyReader) keys =
        key_reader_new(reader, input_label(input), input_header(input), false, error);
    Mentions mentions = {keys, hashes, 0};
    bool ok = keys && rows_walk(input, ALL_ROWS, (RowSink){note_member, &mentions}, error);
    if (rows) {
        *rows = mentions.rows;
    }
    return ok;
}

static bool hand_over(void *context, [[maybe_unused]] const InputOptions *options, GArray *parts,
                      [[maybe_unused]] GError **error)
{
    GArray *own = ((Comparison *)context)->parts;
    g_array_append_vals(parts, own->data, own->len);
    g_array_set_size(own, 0);
    return true;
}

static void relay_progress(void *context, [[maybe_unused]] const DbProgress *progress)
{
    Comparison *comparison = context;
    const CheckRequest *request = comparison->request;
    comparison->is_cancelled |=
        request->progress &&
        !request->progress(request->context, comparison->entity, comparison->fraction);
}

static void add_hash(void *hash, [[maybe_unused]] void *value, void *hashes)
{
    g_hash_table_add(hashes, hash);
}

/* Tries `comparison->parts`. */
static bool try_parts(Comparison *comparison, Instant as_of, GError **error)
{
    const JobReader *reader = comparison->reader;
    g_autoptr(Doc) overrides = doc_map();
    doc_set(overrides, "new_columns", doc_text("ignore"));
    LoadRequest request = {.run = {.entity = comparison->entity->name,
                                   .job = reader->job->name,
                                   .dry_run = true,
                                   .progress = relay_progress,
                                   .context = comparison},
                           .overrides = overrides,
                           .as_of = as_of,
                           .force = true,
                           .open = hand_over,
                           .changed = report_change,
                           .context = comparison};
    g_autoptr(GHashTable) members = g_hash_table_new(nullptr, nullptr);
    Input *rows = g_array_index(comparison->parts, LoadPart, 0).input;
    g_auto(RunResult) result = {};
    relay_progress(comparison, nullptr);
    if (comparison->is_cancelled) {
        return FAIL_AS(error, ERROR_CANCELLED, "cancelled");
    }
    if ((reader->settings->feed != FEED_SNAPSHOT && input_width(rows) > 0 &&
         !note_members(reader, rows, members, nullptr, error)) ||
        !load_run(comparison->warehouse, &request, &result, error)) {
        return false;
    }
    g_hash_table_foreach(members, add_hash, comparison->mentioned);
    if (comparison->settled) {
        g_hash_table_foreach(members, add_hash, comparison->settled);
    }
    return true;
}

/* Newest first, since a later file corrects an earlier one. A snapshot speaks for every member,
 * so an older one is tried only if its content has changed. */
static bool compare_files(Comparison *comparison, GError **error)
{
    const JobReader *reader = comparison->reader;
    g_autoptr(JobFiles) files = job_files_read(reader, LOOK_FOLDERS, error);
    comparison->settled = g_hash_table_new(nullptr, nullptr);
    bool ok = files != nullptr, is_done = false;
    for (guint i = ok ? files->all->len : 0; ok && i-- > 0;) {
        const JobFile *file = files->all->pdata[i];
        if (file->entry.state != SLICE_DONE) {
            comparison->pending += job_file_state(file) != SLICE_SKIPPED;
            /* An earlier content of it may have been loaded. */
            comparison->has_all &= file->entry.state != SLICE_FAILED;
            continue;
        }
        if (is_done && job_file_state(file) == SLICE_DONE) {
            continue;
        }
        comparison->has_all &= file->is_present;
        ok = !file->is_present ||
             (parts_add(comparison->parts, job_reader_open_file(reader, file->path, error)) &&
              try_parts(comparison, file->as_of, error));
        is_done = reader->settings->feed == FEED_SNAPSHOT;
    }
    return ok;
}

/* Counts the rows that are left, which wait for a run. Such a row may have replaced its member's
 * older ones in the source, so that member isn't extra, and its history can't be judged. */
static bool pass_over_pending(Comparison *comparison, SliceRows *rows, GError **error)
{
    const JobReader *reader = comparison->reader;
    if (reader->settings->feed == FEED_SNAPSHOT) {
        return slice_rows_skip(rows, INSTANT_NEVER, &comparison->pending, error);
    }
    g_autoptr(Input) rest = slice_rows_take(rows, nullptr, INSTANT_NEVER, error);
    g_autoptr(GHashTable) members = g_hash_table_new(nullptr, nullptr);
    if (!rest || !note_members(reader, rest, members, &comparison->pending, error)) {
        return false;
    }
    g_hash_table_foreach(members, add_hash, comparison->mentioned);
    if (job_reader_is_ordered(reader)) {
        comparison->settled = g_steal_pointer(&members);
    }
    return true;
}

static bool compare_slices(Comparison *comparison, GError **error)
{
    const JobReader *reader = comparison->reader;
    const Job *job = reader->job;
    bool is_snapshot = reader->settings->feed == FEED_SNAPSHOT;
    Progress progress;
    if (!progress_read(comparison->warehouse->db, job, &progress, error)) {
        return false;
    }
    Instant reached = MAX(progress.loaded_to + 1, progress.read_to);
    SliceRange range = {job->slice.start, instant_now() + 1, .known_to = INSTANT_NONE};
    g_autoptr(SliceRows) rows = slice_rows_read(reader, &range, error);
    g_autoptr(Input) taken = nullptr;
    /* Of snapshots, only the last slice counts. */
    while (rows && slice_rows_next(rows) < reached) {
        int64_t number = grid_number(reader->model, job, slice_rows_next(rows));
        Instant end = is_snapshot ? grid_bound(reader->model, job, number + 1) : reached;
        g_clear_pointer(&taken, input_free);
        taken = slice_rows_take(rows, nullptr, MIN(end, reached), error);
        if (!taken) {
            return false;
        }
    }
    Instant as_of = rows && is_snapshot ? slice_rows_last(rows) : INSTANT_NONE;
    return rows && pass_over_pending(comparison, rows, error) &&
           (!taken ||
            (slice_rows_add_parts(rows, g_steal_pointer(&taken), comparison->parts, error) &&
             try_parts(comparison, as_of, error)));
}

static bool compare_whole(Comparison *comparison, GError **error)
{
    g_autoptr(SourceView) view = source_view_open_job(comparison->reader, false, error);
    return parts_add(comparison->parts,
                     view ? source_view_input(view, ALL_ROWS, error) : nullptr) &&
           try_parts(comparison, INSTANT_NONE, error);
}

static bool compare_job(Comparison *comparison, const Job *job, GError **error)
{
    g_auto(JobReader) reader = {};
    g_autoptr(GError) failure = nullptr;
    Warehouse *warehouse = comparison->warehouse;
    comparison->reader = &reader;
    comparison->pending = 0;
    if (job_reader_open(&reader, warehouse, warehouse->model, job, &failure)) {
        comparison->has_all &=
            reader.settings->feed != FEED_SNAPSHOT && reader.settings->deletes != DELETES_IGNORE;
        if (job->files) {
            compare_files(comparison, &failure);
        } else {
            (job->slice.column ? compare_slices : compare_whole)(comparison, &failure);
        }
    }
    comparison->reader = nullptr;
    g_clear_pointer(&comparison->settled, g_hash_table_unref);
    for (guint i = 0; i < comparison->parts->len; i++) {
        input_free(g_array_index(comparison->parts, LoadPart, i).input);
    }
    g_array_set_size(comparison->parts, 0);
    if (error_is(failure, ERROR_CANCELLED)) {
        g_propagate_error(error, g_steal_pointer(&failure));
        return false;
    }
    if (failure) {
        comparison->has_all = false;
        report(
            comparison->request, job->entity, nullptr,
            g_strdup_printf("the source of %s can't be compared: %s", job->name, failure->message));
    } else if (comparison->pending && comparison->request->pending) {
        comparison->request->pending(comparison->request->context, job, comparison->pending,
                                     job->files ? "file" : "row");
    }
    return true;
}

static bool report_if_unmentioned(void *context, const Value *key, [[maybe_unused]] GError **error)
{
    const Comparison *comparison = context;
    if (!g_hash_table_contains(comparison->mentioned, hash_of(comparison, key))) {
        report(comparison->request, comparison->entity, key,
               g_strdup("extra: no job's source has it"));
    }
    return true;
}

static bool find_unmentioned(Comparison *comparison, int64_t source_id, GError **error)
{
    const Entity *entity = comparison->entity;
    g_autofree DbColumn *columns = g_new(DbColumn, entity->key_count);
    for (size_t i = 0; i < entity->key_count; i++) {
        const Column *column = &entity->columns[entity->key[i]];
        columns[i] = (DbColumn){column->name, column->type};
    }
    g_autofree char *where = sql_format("%N = %d AND %N = 'Y'", entity->system[SYSTEM_SOURCE_ID],
                                        source_id, entity->system[SYSTEM_IS_CURRENT]);
    return db_scan(comparison->warehouse->db, &(DbTable){entity->name, columns, entity->key_count},
                   where, (DbSink){report_if_unmentioned, comparison}, error);
}

static bool shares_members(const Job *a, const Job *b)
{
    return a->entity == b->entity && a->source && a->source->id == b->source->id;
}

/* Compares `first` and the jobs that share its members, unless one of those comes before it. */
static bool compare_group(Warehouse *warehouse, const Model *model, const CheckRequest *request,
                          const Job *first, GError **error)
{
    g_autoptr(GHashTable) mentioned = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GArray) parts = g_array_new(FALSE, FALSE, sizeof(LoadPart));
    Comparison comparison = {warehouse,       request,       first->entity, .mentioned = mentioned,
                             .has_all = true, .parts = parts};
    for (const Job *job = model->jobs; job < model->jobs + model->job_count; job++) {
        if (!shares_members(job, first)) {
            continue;
        }
        if (job < first) {
            return true;
        }
        comparison.has_all &= job->enabled;
        comparison.fraction = (double)(job - model->jobs) / (double)model->job_count;
        if (job->enabled && !compare_job(&comparison, job, error)) {
            return false;
        }
    }
    return !comparison.has_all || find_unmentioned(&comparison, first->source->id, error);
}

bool jobs_check_sources(Warehouse *warehouse, const CheckRequest *request, GError **error)
{
    /* On a connection that only reads, a dry run takes no lock. */
    g_autoptr(Warehouse) own =
        warehouse->mode == DB_READ ? nullptr : warehouse_open(warehouse->target, DB_READ, error);
    Warehouse *reading = warehouse->mode == DB_READ ? warehouse : own;
    if (!reading || !warehouse_refresh(reading, error)) {
        return false;
    }
    g_autoptr(Model) model = model_ref(reading->model);
    for (const Job *job = model->jobs; job < model->jobs + model->job_count; job++) {
        if (job->source && is_requested(model, request, job->entity) &&
            !compare_group(reading, model, request, job, error)) {
            return false;
        }
    }
    return true;
}
