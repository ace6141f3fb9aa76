/* run, agent, jobs, enable, disable and skip. */
#include "core/jobs/agent.h"
#include "core/jobs/runner.h"
#include "core/jobs/status.h"
#include "tui/cli/commands.h"
#include "tui/cli/run_summary.h"
#include "tui/cli/say.h"
#include "tui/cli/signals.h"
#include "tui/text.h"

static struct {
    char *from, *until;
    gboolean due, dry_run, force;
} flags;

static bool is_stopping([[maybe_unused]] void *context)
{
    return signals_ask_to_end();
}

static void say_finished(void *call, const Job *job, const char *input, const RunResult *result,
                         const GError *error)
{
    bool names_input = error && strstr(error->message, input);
    g_autofree char *label = g_strconcat(job->name, names_input ? nullptr : ", ", input, nullptr);
    run_summary_say(call, job->entity->name, label, result, error);
}

static void say_noted(void *call, const char *name, const char *note, bool is_fault)
{
    say_message("%s: %s", name, note);
    call_record(call, is_fault ? STATUS_FAILED : STATUS_DONE);
}

static bool run_jobs(Call *call, GError **error)
{
    JobsRequest request =
        JOBS_REQUEST(.names = call->args, .due = flags.due, .dry_run = flags.dry_run,
                     .force = flags.force,
                     .listener = {say_run_progress, say_finished, say_noted, is_stopping, call});
    if (!call_open(call, DB_WRITE, error) ||
        !call_parse_time(call, flags.from, "--from", &request.from, error) ||
        !call_parse_time(call, flags.until, "--until", &request.until, error) ||
        !jobs_run(call->warehouse, &request, error)) {
        return false;
    }
    const Model *model = call->warehouse->model;
    bool has_enabled = false;
    for (size_t i = 0; i < model->job_count; i++) {
        has_enabled |= model->jobs[i].enabled;
    }
    if (model->job_count == 0) {
        say_message("there are no jobs: add one under `jobs` in a model, or in the console");
    } else if (!has_enabled && !flags.due) {
        say_message("every job is disabled: switch one on with `enable JOB`");
    }
    return true;
}

static const GOptionEntry run_flags[] = {
    FLAG("from", STRING, &flags.from, "TIME", "Load slices and files again from this time"),
    FLAG("until", STRING, &flags.until, "TIME", "Stop before this time"),
    FLAG("due", NONE, &flags.due, nullptr, "Only what a schedule or a retry calls for"),
    FLAG("force", NONE, &flags.force, nullptr, "With names: load even if a guard objects"),
    FLAG("dry-run", NONE, &flags.dry_run, nullptr, "Show what would happen, and store nothing"),
    G_OPTION_ENTRY_NULL,
};

const Command run_command = {
    .name = "run",
    .arguments = "[JOB or FLOW...]",
    .most = ANY_NUMBER,
    .summary = "Run what is pending",
    .details = "Without names it takes every enabled job. Each file or slice is a run.\n"
               "Calendars and dimensions go before the facts that look them up. A failed job\n"
               "holds back only the rest of its flow.",
    .examples = "run\n"
                "run nightly\n"
                "run load_sales --from 2024-01-01 --until 2024-02-01\n"
                "run --due",
    .flags = run_flags,
    .run = run_jobs,
};

static void log_line(const Call *call, const char *name, const char *text)
{
    g_autoptr(GString) time = g_string_new(nullptr);
    Value now = value_timestamp(instant_now() / INSTANT_SECOND * INSTANT_SECOND);
    text_append_value(time, &now, TYPE_OF(VALUE_TIMESTAMP), call->warehouse->model);
    say_result("%s %s: %s", time->str, name, text);
    (void)fflush(stdout);
}

static void log_finished(void *call, const Job *job, const char *input, const RunResult *result,
                         [[maybe_unused]] const GError *error)
{
    g_autofree char *line = run_summary_line(input, result);
    log_line(call, job->name, line);
}

static void log_noted(void *call, const char *name, const char *note,
                      [[maybe_unused]] bool is_fault)
{
    log_line(call, name, note);
}

static bool run_agent(Call *call, GError **error)
{
    if (!call_open(call, DB_WRITE, error)) {
        return false;
    }
    call->warehouse->on_wait = nullptr;
    g_autofree char *greeting = g_strconcat("started on ", db_label(call->warehouse->db), nullptr);
    log_line(call, "agent", greeting);
    agent_run(call->warehouse,
              &(JobsListener){nullptr, log_finished, log_noted, is_stopping, call});
    log_line(call, "agent", "stopped");
    return true;
}

const Command agent_command = {
    .name = "agent",
    .summary = "Run jobs on their schedules until stopped",
    .details = "It prints a line for each run, and follows changes of the model. SIGTERM or\n"
               "Ctrl-C cancels the run at work and stops it. Several agents may share a\n"
               "warehouse: nothing runs twice.",
    .examples = "agent\n"
                "--db sales.db agent >> agent.log",
    .run = run_agent,
};

static bool print_statuses(Output *output, const GArray *statuses, GError **error)
{
    bool ok = true;
    for (guint i = 0; ok && i < statuses->len; i++) {
        const JobStatus *status = &g_array_index(statuses, JobStatus, i);
        bool has_slices = status->job && (status->job->files || status->job->slice.column);
        g_autofree char *why = g_strconcat(
            status->why, status->state == JOB_RETRYING ? "; " : nullptr, status->failure, nullptr);
        const Value row[] = {value_text(status->name),
                             value_text(status->job ? status->job->entity->name : nullptr),
                             value_text(job_state_name(status->state)),
                             value_timestamp(status->loaded_to),
                             has_slices ? value_integer(status->pending) : VALUE_NONE,
                             value_text(status->schedule),
                             value_text(why)};
        ok = output_row(output, row, error);
    }
    return ok;
}

static bool list_jobs(Call *call, GError **error)
{
    static const DbColumn columns[] = {
        {"name", {.kind = VALUE_TEXT}},       {"entity", {.kind = VALUE_TEXT}},
        {"state", {.kind = VALUE_TEXT}},      {"loaded_to", {.kind = VALUE_TIMESTAMP}},
        {"pending", {.kind = VALUE_INTEGER}}, {"schedule", {.kind = VALUE_TEXT}},
        {"why", {.kind = VALUE_TEXT}},
    };
    static const DbTable shape = {nullptr, columns, G_N_ELEMENTS(columns)};
    g_autoptr(JobsStatus) status = call_open(call, DB_READ, error)
                                       ? jobs_status(call->warehouse, LOOK_FOLDERS, error)
                                       : nullptr;
    if (!status) {
        return false;
    }
    call->output.model = status->model;
    g_autoptr(Output) output = output_new(stdout, &shape, &call->output);
    return print_statuses(output, status->jobs, error) &&
           print_statuses(output, status->flows, error) && output_finish(output, error);
}

const Command jobs_command = {
    .name = "jobs",
    .summary = "List how far each job is, and why it waits",
    .details = "`pending` counts files, or slices that no run has looked at. A flow has no\n"
               "entity.",
    .examples = "jobs\n"
                "jobs --format json",
    .lists = true,
    .run = list_jobs,
};

static bool set_enabled(Call *call, bool enabled, GError **error)
{
    if (!call_open(call, DB_WRITE, error) ||
        !job_set_enabled(call->warehouse, call->args[0], enabled, error)) {
        return false;
    }
    say_result("The job %s is %s.", call->args[0], enabled ? "enabled" : "disabled");
    return true;
}

static bool run_enable(Call *call, GError **error)
{
    return set_enabled(call, true, error);
}

static bool run_disable(Call *call, GError **error)
{
    return set_enabled(call, false, error);
}

const Command enable_command = {
    .name = "enable",
    .arguments = "JOB",
    .least = 1,
    .most = 1,
    .summary = "Switch a job on",
    .examples = "enable load_sales",
    .run = run_enable,
};

const Command disable_command = {
    .name = "disable",
    .arguments = "JOB",
    .least = 1,
    .most = 1,
    .summary = "Switch a job off",
    .details = "It keeps its progress. Flows pass over it, and `apply` leaves it off.",
    .examples = "disable load_sales",
    .run = run_disable,
};

static bool run_skip(Call *call, GError **error)
{
    if (!call_open(call, DB_WRITE, error) ||
        !job_skip_file(call->warehouse, call->args[0], call->args[1], error)) {
        return false;
    }
    say_result("%s is skipped until its content changes.", call->args[1]);
    return true;
}

const Command skip_command = {
    .name = "skip",
    .arguments = "JOB FILE",
    .least = 2,
    .most = 2,
    .summary = "Pass over a file until its content changes",
    .details = "Give the file's name within the source's folder, or its path.",
    .examples = "skip load_customer customers_2024-03-01.csv",
    .run = run_skip,
};
