#include "core/jobs/status.h"

#include "core/jobs/agent.h"
#include "core/jobs/alarm.h"
#include "core/jobs/duty.h"
#include "core/jobs/pass.h"
#include "core/jobs/slice_grid.h"

#include <inttypes.h>

typedef struct {
    Warehouse *warehouse;
    JobsLook look;
    JobsStatus *all;
    Instant now;
} Survey;

const char *job_state_name(JobState state)
{
    static const char *const names[] = {
        [JOB_IDLE] = "idle",         [JOB_SCHEDULED] = "scheduled", [JOB_DUE] = "due",
        [JOB_RUNNING] = "running",   [JOB_RETRYING] = "retrying",   [JOB_FAILED] = "failed",
        [JOB_DISABLED] = "disabled",
    };
    return names[state];
}

static bool is_live(const JobStatus *status)
{
    return status->live.phase[0] != '\0';
}

static void status_clear(void *data)
{
    JobStatus *status = data;
    g_free(status->why);
    g_free(status->failure);
}

/* What its own schedule and its last try say. */
static bool read_duty(const Survey *survey, const Duty *duty, JobStatus *status, GError **error)
{
    const Doc *section = doc_get(duty->model->doc, duty->flow ? "flows" : "jobs");
    const Doc *definition = doc_get(section, duty->name);
    g_auto(DutyState) state = {};
    bool ok = duty_state_read(survey->warehouse->db, duty->name, &state, error);
    Instant next = duty_due_at(duty, &state, survey->now);
    const Job *retried = duty_job(duty, state.step);
    *status = (JobStatus){
        .name = duty->name,
        .job = duty->job,
        .flow = duty->flow,
        .schedule = duty_schedule(duty)->kind ? doc_get_text(definition, "schedule") : nullptr,
        .next = next == INSTANT_NEVER ? INSTANT_NONE : next,
        .retry = state.retry_at != INSTANT_NONE && state.failure ? (int)state.failures : 0,
        .retries = retried ? retried->retries : 0,
        .failure = g_steal_pointer(&state.failure),
        .failed_at = state.failed_at,
        .failed_run = state.failed_run,
        .loaded_to = INSTANT_NONE,
        .done_at = INSTANT_NONE,
    };
    return ok;
}

/* A job also runs when its flows do. */
static void follow_flows(const Survey *survey, JobStatus *status)
{
    for (guint i = 0; status->job->enabled && i < survey->all->flows->len; i++) {
        JobStatus *flow = &g_array_index(survey->all->flows, JobStatus, i);
        if (!g_strv_contains((const char *const *)flow->flow->jobs, status->name)) {
            continue;
        }
        flow->live = is_live(status) ? status->live : flow->live;
        status->schedule = status->schedule ? status->schedule : flow->schedule;
        if (flow->next != INSTANT_NONE &&
            (status->next == INSTANT_NONE || flow->next < status->next)) {
            status->next = flow->next;
        }
        if (flow->retry && status->failure && flow->failed_run == status->failed_run) {
            status->retry = flow->retry;
        }
    }
}

/* A run whose process died had no chance to say so. */
static bool read_newest_run(Db *db, JobStatus *status, GError **error)
{
    g_autoptr(Batch) runs = db_select(
        db, "ist",
        "SELECT h.run_no, h.status, h.start_tsp FROM mapping_histories h WHERE h.run_no = "
        "(SELECT max(run_no) FROM sk_runs WHERE job = $1)",
        DB_ARGS(value_text(status->name)), error);
    if (!runs || !runs->count) {
        return runs != nullptr;
    }
    const Value *run = runs->values;
    DbProgress live;
    if (strcmp(run[1].text, run_status_name(RUN_RUNNING)) == 0 &&
        db_progress_read(db, run[0].integer, &live)) {
        status->live = live;
    } else if (strcmp(run[1].text, run_status_name(RUN_INTERRUPTED)) == 0) {
        g_free(status->failure);
        status->failure = g_strdup("its process died; nothing was changed");
        status->failed_run = run[0].integer;
        status->failed_at = run[2].integer;
    }
    return true;
}

static bool count_files(const Survey *survey, JobStatus *status, GError **error)
{
    g_auto(JobReader) reader = {};
    if (!job_reader_open(&reader, survey->warehouse, survey->all->model, status->job, error)) {
        return false;
    }
    g_autoptr(GError) trouble = nullptr;
    g_autoptr(JobFiles) files = job_files_read(&reader, survey->look, &trouble);
    if (!files) {
        status->why = g_strdup(trouble->message);
        files = job_files_read(&reader, LOOK_STORED, error);
    } else if (!files->all->len && survey->look == LOOK_FOLDERS) {
        status->why = job_files_none_text(status->job);
    }
    for (guint i = 0; files && i < files->all->len; i++) {
        const JobFile *file = files->all->pdata[i];
        SliceState state = job_file_state(file);
        status->pending += state == SLICE_PENDING || state == SLICE_FAILED;
        if (file->entry.state == SLICE_DONE) {
            status->loaded_to =
                MAX(status->loaded_to, file->as_of == INSTANT_NONE ? status->done_at : file->as_of);
        }
    }
    return files != nullptr;
}

static bool count_slices(const Survey *survey, JobStatus *status, GError **error)
{
    const Model *model = survey->all->model;
    const Job *job = status->job;
    Progress progress;
    if (!progress_read(survey->warehouse->db, job, &progress, error)) {
        return false;
    }
    status->loaded_to = progress.loaded_to;
    if (job->slice.column) {
        int64_t begun = grid_number(model, job, survey->now) + 1;
        status->pending = MAX(begun - progress_first_pending(model, job, &progress), 0);
    }
    return true;
}

static bool read_job(const Survey *survey, JobStatus *status, GError **error)
{
    Freshness freshness;
    if (!job_freshness(survey->warehouse, status->job, &freshness, error) ||
        !read_newest_run(survey->warehouse->db, status, error)) {
        return false;
    }
    DbProgress live;
    if (!is_live(status) &&
        db_progress_read(survey->warehouse->db, pass_live_number(status->job), &live)) {
        status->live = live;
        status->live.run_no = 0;
    }
    status->done_at = freshness.done_at;
    status->overdue = freshness.is_overdue;
    follow_flows(survey, status);
    return (status->job->files ? count_files : count_slices)(survey, status, error);
}

static JobState state_of(const JobStatus *status, Instant now)
{
    if (is_live(status)) {
        return JOB_RUNNING;
    }
    if (status->job && !status->job->enabled) {
        return JOB_DISABLED;
    }
    if (status->failure) {
        return status->retry ? JOB_RETRYING : JOB_FAILED;
    }
    if (status->next == INSTANT_NONE) {
        return JOB_IDLE;
    }
    return status->next <= now ? JOB_DUE : JOB_SCHEDULED;
}

static char *state_in_words(const Survey *survey, const JobStatus *status)
{
    const char *unattended = survey->all->agents ? "" : ", but no agent is running";
    g_autofree char *next =
        status->next == INSTANT_NONE ? nullptr : grid_time_text(survey->all->model, status->next);
    switch (status->state) {
    case JOB_RUNNING:
        return status->live.run_no ? g_strdup_printf("run %" PRId64 " is %s", status->live.run_no,
                                                     status->live.phase)
                                   : g_strdup("reading its source");
    case JOB_DISABLED:
        return g_strdup("disabled");
    case JOB_RETRYING:
        return g_strdup_printf("retry %d of %d at %s%s", status->retry, status->retries, next,
                               unattended);
    case JOB_FAILED:
        return g_strdup_printf("failed: %s", status->failure);
    case JOB_DUE:
        return g_strdup_printf("due%s", unattended);
    case JOB_SCHEDULED:
        return g_strdup_printf("waits for %s%s", next, unattended);
    default:
        return g_strdup("no schedule; waits for `run`");
    }
}

/* `why` may already say what is wrong with the job's folder. */
static void explain(const Survey *survey, GArray *statuses)
{
    for (guint i = 0; i < statuses->len; i++) {
        JobStatus *status = &g_array_index(statuses, JobStatus, i);
        status->state = state_of(status, survey->now);
        g_autofree char *trouble = status->why, *words = state_in_words(survey, status);
        bool adds = trouble && !strstr(words, trouble);
        status->why = g_strconcat(status->overdue ? "overdue; " : "", words, adds ? "; " : nullptr,
                                  trouble, nullptr);
    }
}

static GArray *statuses_new(size_t count)
{
    GArray *statuses = g_array_new(FALSE, TRUE, sizeof(JobStatus));
    g_array_set_clear_func(statuses, status_clear);
    return g_array_set_size(statuses, (guint)count);
}

JobsStatus *jobs_status(Warehouse *warehouse, JobsLook look, GError **error)
{
    if (!warehouse_refresh(warehouse, error)) {
        return nullptr;
    }
    Model *model = warehouse->model;
    g_autoptr(JobsStatus) all = g_new(JobsStatus, 1);
    *all = (JobsStatus){.model = model_ref(model),
                        .jobs = statuses_new(model->job_count),
                        .flows = statuses_new(model->flow_count)};
    Survey survey = {warehouse, look, all, instant_now()};
    bool ok = true, any_is_live = false;
    for (size_t i = 0; ok && i < model->flow_count; i++) {
        Duty duty = duty_of_flow(model, &model->flows[i]);
        ok = read_duty(&survey, &duty, &g_array_index(all->flows, JobStatus, i), error);
    }
    for (size_t i = 0; ok && i < model->job_count; i++) {
        Duty duty = duty_of_job(model, &model->jobs[i]);
        JobStatus *status = &g_array_index(all->jobs, JobStatus, i);
        ok = read_duty(&survey, &duty, status, error) && read_job(&survey, status, error);
        any_is_live |= is_live(status);
    }
    if (!ok || !agents_alive(warehouse->db, any_is_live, &all->agents, &all->agent_since, error)) {
        return nullptr;
    }
    explain(&survey, all->jobs);
    explain(&survey, all->flows);
    return g_steal_pointer(&all);
}

void jobs_status_free(JobsStatus *status)
{
    if (status) {
        g_array_unref(status->jobs);
        g_array_unref(status->flows);
        model_unref(status->model);
        g_free(status);
    }
}
