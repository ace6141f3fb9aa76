#include "core/jobs/pass.h"

#include "core/calendar/calendar.h"
#include "core/jobs/source_view.h"
#include "core/jobs/staging.h"

typedef struct {
    const Pass *pass;
    const Portion *portion;
} Loading;

void jobs_note(const JobsRequest *request, const char *name, bool is_fault, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (request->listener.noted) {
        request->listener.noted(request->listener.context, name, note, is_fault);
    }
}

int64_t pass_live_number(const Job *job)
{
    return -1 - (int64_t)g_str_hash(job->name);
}

static void show_life(const Pass *pass)
{
    if (!pass->request->dry_run) {
        db_progress_publish(pass->reader.warehouse->db,
                            &(DbProgress){pass_live_number(pass->reader.job), .phase = "source"});
    }
}

Portion portion_new(const char *label, void *context)
{
    return (Portion){.label = label,
                     .start = INSTANT_NONE,
                     .end = INSTANT_NONE,
                     .as_of = INSTANT_NONE,
                     .rewind_to = INSTANT_NONE,
                     .context = context};
}

static void relay_progress(void *context, const DbProgress *progress)
{
    const JobsListener *listener = &((const Loading *)context)->pass->request->listener;
    if (listener->progress) {
        listener->progress(listener->context, progress);
    }
}

static bool run_sql(const Run *run, const char *setting, const char *sql, GError **error)
{
    if (sql && !db_script(run->warehouse->db, sql, error)) {
        g_prefix_error(error, "the job's `%s`: ", setting);
        return false;
    }
    return true;
}

static bool start_run(void *context, Run *run, GError **error)
{
    return run_sql(run, "before", ((const Loading *)context)->pass->reader.job->before, error);
}

static bool end_run(void *context, Run *run, GError **error)
{
    const Loading *loading = context;
    const Job *job = loading->pass->reader.job;
    const Portion *portion = loading->portion;
    return run_sql(run, "after", job->after, error) &&
           db_run(run->warehouse->db, "INSERT INTO sk_job_runs VALUES ($1, $2, $3, $4, $5, $6)",
                  DB_ARGS(value_integer(run->run_no), value_text(job->name),
                          value_text(job->entity->name), value_text(portion->file),
                          value_text(portion->digest), value_timestamp(portion->rewind_to)),
                  error) &&
           (!portion->store || portion->store(portion->context, run, error));
}

static bool open_portion(void *context, [[maybe_unused]] const InputOptions *options, GArray *parts,
                         GError **error)
{
    const Portion *portion = ((const Loading *)context)->portion;
    return portion->open(portion->context, parts, error);
}

/* With a key view, the first part holds the loading view's rows. */
static bool keep_staging(void *context, Run *run, const GArray *parts, GError **error)
{
    const JobReader *reader = &((const Loading *)context)->pass->reader;
    return !reader->job->keep_staging.count ||
           staging_keep(reader, run, g_array_index(parts, LoadPart, 0).input, error);
}

static const char *repository_read(const Job *job, const Portion *portion)
{
    if (!job->source || job->source->kind == SOURCE_WAREHOUSE) {
        return "WAREHOUSE";
    }
    if (!job->files) {
        return "EXTERNAL TABLE";
    }
    return input_path_is_html(portion->file ? portion->file : job->files) ? "EXTERNAL_HTML"
                                                                          : "EXTERNAL FILE";
}

static LoadRequest request_for(Loading *loading)
{
    const Job *job = loading->pass->reader.job;
    const Portion *portion = loading->portion;
    return (LoadRequest){.run = {.entity = job->entity->name,
                                 .job = job->name,
                                 .input = portion->label,
                                 .from_repository = repository_read(job, portion),
                                 .slice_start = portion->start,
                                 .slice_end = portion->end,
                                 .dry_run = loading->pass->request->dry_run,
                                 .progress = relay_progress,
                                 .before = start_run,
                                 .after = end_run,
                                 .context = loading},
                         .overrides = portion->overrides,
                         .as_of = portion->as_of,
                         .force = loading->pass->request->force,
                         .rereads = portion->rereads,
                         .open = open_portion,
                         .loaded = keep_staging,
                         .context = loading};
}

/* Takes over `failure`, which may be nullptr. */
static void conclude(Pass *pass, const char *label, const RunResult *result, GError *failure)
{
    const JobsListener *listener = &pass->request->listener;
    pass->runs++;
    show_life(pass);
    if (listener->finished) {
        listener->finished(listener->context, pass->reader.job, label, result, failure);
    }
    if (failure && (!pass->failure || error_is(failure, ERROR_CANCELLED))) {
        g_clear_error(&pass->failure);
        pass->failure = g_steal_pointer(&failure);
        pass->failed_run = result->run_no;
    }
    g_clear_error(&failure);
}

bool pass_load(Pass *pass, const Portion *portion, RunResult *result)
{
    Loading loading = {pass, portion};
    LoadRequest request = request_for(&loading);
    Warehouse *warehouse = pass->reader.warehouse;
    GError *failure = nullptr;
    bool ok = pass->reader.job->source ? load_run(warehouse, &request, result, &failure)
                                       : calendar_load(warehouse, &request.run, result, &failure);
    conclude(pass, portion->label, result, failure);
    return ok;
}

bool pass_has_news(const Pass *pass, const Portion *portion)
{
    Loading loading = {pass, portion};
    LoadRequest request = request_for(&loading);
    request.run.dry_run = true;
    request.force = true; /* a guard's shares mean nothing in rows that are read again */
    g_auto(RunResult) result = {};
    g_autoptr(GError) failure = nullptr;
    if (!load_run(pass->reader.warehouse, &request, &result, &failure)) {
        return true;
    }
    /* Under `_now`, every reading is at a new instant. */
    const RunCounts *counts = &result.counts;
    return g_strcmp0(pass->reader.settings->effective, "_now") == 0 &&
                   portion->start != INSTANT_NONE
               ? counts->inserted || counts->closed || counts->updated
               : result.has_news;
}

static bool give_cause([[maybe_unused]] Run *run, void *cause, GError **error)
{
    g_propagate_error(error, g_error_copy(cause));
    return false;
}

void pass_fail(Pass *pass, GError *cause)
{
    const Job *job = pass->reader.job;
    Portion portion = portion_new(job->source ? job->source->name : job->entity->name, nullptr);
    Loading loading = {pass, &portion};
    RunRequest request = request_for(&loading).run;
    request.before = nullptr;
    g_auto(RunResult) result = {};
    g_autoptr(GError) ignored = nullptr;
    run_perform(pass->reader.warehouse, &request, give_cause, cause, &result, &ignored);
    conclude(pass, portion.label, &result, cause);
}

static bool open_whole(void *reader, GArray *parts, GError **error)
{
    g_autoptr(SourceView) view = source_view_open_job(reader, false, error);
    return parts_add(parts, view ? source_view_input(view, ALL_ROWS, error) : nullptr);
}

static bool store_whole(void *context, const Run *run, GError **error)
{
    const JobReader *reader = context;
    Progress progress = {run->started, INSTANT_NONE, INSTANT_NONE, INSTANT_NONE, 0};
    return progress_write(run->warehouse->db, reader->job, &progress, error);
}

/* A table or a query without slices, or a calendar. */
static void pass_whole(Pass *pass)
{
    const Job *job = pass->reader.job;
    Progress progress;
    GError *failure = nullptr;
    if (!progress_read(pass->reader.warehouse->db, job, &progress, &failure)) {
        pass_fail(pass, failure);
        return;
    }
    g_autofree char *label = job->source ? source_view_label(job->source, job->table) : nullptr;
    Portion portion = portion_new(label ? label : job->entity->name, &pass->reader);
    portion.rewind_to = progress.loaded_to;
    portion.open = open_whole;
    portion.store = store_whole;
    g_auto(RunResult) result = {};
    pass_load(pass, &portion, &result);
}

void pass_run(Pass *pass, Warehouse *warehouse, const Job *job)
{
    GError *failure = nullptr;
    if (!job_reader_open(&pass->reader, warehouse, warehouse->model, job, &failure)) {
        pass_fail(pass, failure);
        return;
    }
    show_life(pass);
    if (job->files) {
        pass_files(pass);
    } else if (job->slice.column) {
        pass_slices(pass);
    } else {
        pass_whole(pass);
    }
}

void pass_clear(Pass *pass)
{
    job_reader_clear(&pass->reader);
    g_clear_error(&pass->failure);
}
