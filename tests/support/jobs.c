#include "tests/support/jobs.h"

#include "core/input/parse.h"
#include "db/sql.h"

#include <inttypes.h>
#include <utime.h>

static Instant stopped_at;
static const char *source_target, *last_notes;

static Instant stopped_clock(void)
{
    return stopped_at;
}

Instant jobs_time(const char *time)
{
    Instant instant = 0;
    assert_ok(parse_time(time, nullptr, &instant, &test_error));
    return instant;
}

void jobs_set_clock(const char *time)
{
    stopped_at = jobs_time(time);
    instant_set_clock(stopped_clock);
}

void jobs_create_source(const char *script)
{
    source_target = target_new("source.db");
    jobs_change_source("%s", script);
    assert_ok(fixture_apply(
        folder_keep(g_strdup_printf("sources: {app: {%s: '%s'}}",
                                    target_is_postgres() ? "postgres" : "sqlite", source_target)),
        &test_error));
}

void jobs_change_source(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *script = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(Db) db = db_open(source_target, DB_CREATE, &test_error);
    assert_ok(db && db_script(db, script, &test_error));
}

typedef struct {
    GString *runs, *notes;
} Log;

static void log_run(void *context, const Job *job, [[maybe_unused]] const char *input,
                    const RunResult *result, const GError *error)
{
    const Log *log = context;
    g_string_append_printf(log->runs, "%s%s:", log->runs->len ? " " : "", job->name);
    if (error) {
        g_string_append(log->runs, run_status_name(result->status));
        g_string_append_printf(log->notes, "%s\n", error->message);
    } else {
        g_string_append_printf(log->runs, "%" PRId64, result->counts.read);
    }
}

static void log_note(void *context, const char *name, const char *note, bool is_fault)
{
    g_string_append_printf(((const Log *)context)->notes, "%s%s %s\n", name, is_fault ? "!" : ":",
                           note);
}

const char *jobs_log_on(Warehouse *warehouse, JobsRequest request)
{
    Log log = {g_string_new(nullptr), g_string_new(nullptr)};
    request.listener.finished = log_run;
    request.listener.noted = log_note;
    request.listener.context = &log;
    assert_ok(jobs_run(warehouse, &request, &test_error));
    last_notes = folder_keep(g_string_free(log.notes, FALSE));
    return folder_keep(g_string_free(log.runs, FALSE));
}

const char *jobs_log(JobsRequest request)
{
    return jobs_log_on(fixture, request);
}

const char *jobs_notes(void)
{
    return last_notes;
}

const char *jobs_standing(const char *name)
{
    g_autoptr(JobsStatus) all = jobs_status(fixture, LOOK_FOLDERS, &test_error);
    assert_ok(all);
    const GArray *statuses = model_job(all->model, name, nullptr) ? all->jobs : all->flows;
    for (guint i = 0; i < statuses->len; i++) {
        const JobStatus *status = &g_array_index(statuses, JobStatus, i);
        if (strcmp(status->name, name) == 0) {
            return folder_keep(sql_format("%s|%d|%s", job_state_name(status->state),
                                          status->pending, status->why));
        }
    }
    test_stop(__FILE__, __LINE__, "%s has no status", name);
}

const char *jobs_slice_states(const char *job, size_t most)
{
    g_autoptr(GArray) slices = job_slices(fixture, model_job(fixture->model, job, nullptr),
                                          LOOK_FOLDERS, most, &test_error);
    assert_ok(slices);
    GString *states = g_string_new(nullptr);
    for (guint i = 0; i < slices->len; i++) {
        g_string_append_printf(states, "%s%s", i ? " " : "",
                               slice_state_name(g_array_index(slices, JobSlice, i).state));
    }
    return folder_keep(g_string_free(states, FALSE));
}

void jobs_drop_file(const char *path, const char *text)
{
    assert_int_equal(utime(folder_write(path, text), &(struct utimbuf){1000, 1000}), 0);
}
