/* Screen 3: jobs and flows, how far they are, and the agent that keeps their schedules. */
#include "tui/screens/jobs.h"

#include "tui/console/app.h"
#include "tui/console/launch.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/screens.h"
#include "tui/screens/slices.h"
#include "tui/widgets/figures.h"

constexpr int MOST_SLICES_IN_BAR = 400;
constexpr int LABEL_WIDTH = 10;

static void paint_slices(Canvas *canvas, Rect area, const void *item)
{
    const JobRow *row = item;
    if (row->slices) {
        slices_paint_bar(canvas, area, row->slices);
    }
}

static Role role_of(const JobStatus *status)
{
    switch (status->state) {
    case JOB_RUNNING:
        return ROLE_ACCENT;
    case JOB_FAILED:
        return ROLE_BAD;
    case JOB_RETRYING:
        return ROLE_WARNING;
    case JOB_DISABLED:
        return ROLE_MUTED;
    default:
        return status->overdue ? ROLE_BAD : ROLE_PLAIN;
    }
}

/* The panel has the whole story. */
static const char *state_in_brief(Sheet *sheet, const JobRow *row)
{
    const JobStatus *status = &row->status;
    Figure next = figure_coming(status->next, sheet->model);
    switch (status->state) {
    case JOB_RUNNING:
        if (status->pending > 1) {
            return sheet_format(sheet, "running, %s left", figure_count(status->pending).text);
        }
        return status->live.run_no
                   ? sheet_format(sheet, "running %.0f%%", 100 * status->live.fraction)
                   : "started";
    case JOB_RETRYING:
        return sheet_format(sheet, "retry %d of %d at %s", status->retry, status->retries,
                            next.text);
    case JOB_FAILED:
    case JOB_DISABLED:
        return job_state_name(status->state);
    default:
        if (status->overdue) {
            return "overdue";
        }
        if (status->state == JOB_SCHEDULED) {
            return sheet_format(sheet, "next %s", next.text);
        }
        return status->pending
                   ? sheet_format(sheet, "%s, %s pending", job_state_name(status->state),
                                  figure_count(status->pending).text)
                   : job_state_name(status->state);
    }
}

static void add_schedule(Sheet *sheet, const char *schedule)
{
    g_autoptr(GString) brief = g_string_new(schedule);
    g_string_replace(brief, " minutes", " min", 1);
    sheet_add(sheet, ROLE_PLAIN, brief->str);
}

static bool add_row(Warehouse *warehouse, const Subject *subject, Sheet *sheet,
                    const JobStatus *status, GError **error)
{
    JobRow *row = ARENA_NEW(&sheet->arena, JobRow, 1);
    *row = (JobRow){*status, nullptr, pulse_find_run(subject->live, status->live.run_no)};
    /* Before its first run and between two, only the console that started it knows. */
    row->status.state = doc_get(subject->edits, status->name) ? JOB_RUNNING : status->state;
    status = &row->status;
    if (status->job) {
        GArray *slices =
            job_slices(warehouse, status->job, LOOK_FOLDERS, MOST_SLICES_IN_BAR, error);
        row->slices = SHEET_KEEP(sheet, slices, g_array_unref);
        if (!row->slices) {
            return false;
        }
    }
    sheet_add_row(sheet, row, "%s", status->name);
    sheet_add(sheet, status->state == JOB_DISABLED ? ROLE_MUTED : ROLE_STRONG, status->name);
    sheet_add(sheet, status->job ? ROLE_PLAIN : ROLE_MUTED,
              status->job ? status->job->entity->name : "flow");
    add_schedule(sheet, status->schedule);
    sheet_add(sheet, ROLE_PLAIN, "");
    Role role = role_of(status);
    sheet_addf(sheet, role, "%s %s", status->state == JOB_DISABLED ? "○" : figure_glyph(role),
               state_in_brief(sheet, row));
    sheet_add(sheet, ROLE_PLAIN,
              sheet_format(sheet, "%.16s", figure_time(status->loaded_to, sheet->model).text));
    return true;
}

static bool read_jobs(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {
        {.title = "JOB"},      {.title = "ENTITY"},
        {.title = "SCHEDULE"}, {.title = "SLICES", .paint = paint_slices, .least = 13, .most = 60},
        {.title = "STATE"},    {.title = "LOADED TO"},
    };
    JobsStatus *status =
        SHEET_KEEP(sheet, jobs_status(warehouse, LOOK_FOLDERS, error), jobs_status_free);
    if (!status) {
        return false;
    }
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    const GArray *lists[] = {status->jobs, status->flows};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (guint i = 0; i < lists[list]->len; i++) {
            if (!add_row(warehouse, subject, sheet, &g_array_index(lists[list], JobStatus, i),
                         error)) {
                return false;
            }
        }
    }
    sheet->data = status;
    sheet->frozen = 1;
    sheet->summary = status->agents
                         ? sheet_format(sheet, "● agent running since %s",
                                        figure_recent(status->agent_since, sheet->model).text)
                         : "○ no agent is running";
    sheet->empty = "There is no job yet. A job loads an entity from a source, by hand or on a "
                   "schedule; n makes one.";
    return true;
}

static void write_input(Prose *panel, const Job *job)
{
    static const char *const units[] = {"minute", "hour", "day", "week", "month", "year"};
    prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Loads");
    if (job->source) {
        prose_add(panel, ROLE_PLAIN, "%s → ", job->source->name);
    }
    prose_add(panel, ROLE_PLAIN, "%s", job->entity->name);
    if (job->files || job->table) {
        prose_add(panel, ROLE_MUTED, "   %s %s", job->files ? "files" : "table",
                  job->files ? job->files : job->table);
    }
    if (job->slice.column) {
        prose_add(panel, ROLE_MUTED, "   slices of %s on %s",
                  figure_counted(job->slice.every.count, units[job->slice.every.unit]).text,
                  job->slice.column);
    }
}

static void write_progress(Prose *panel, const JobStatus *status, const Model *model)
{
    prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Progress");
    if (status->loaded_to == INSTANT_NONE) {
        prose_add(panel, ROLE_PLAIN, status->done_at == INSTANT_NONE ? "nothing loaded" : "loaded");
    } else {
        prose_add(panel, ROLE_PLAIN, "loaded to %s", figure_time(status->loaded_to, model).text);
    }
    if (status->pending) {
        prose_add(panel, ROLE_PLAIN, ", %s pending", figure_count(status->pending).text);
    }
    if (status->done_at != INSTANT_NONE) {
        prose_add(panel, ROLE_MUTED, "   last done %s", figure_recent(status->done_at, model).text);
    }
}

static const char *describe(const Sheet *sheet, const SheetRow *selected, Prose *panel)
{
    const JobRow *row = selected->item;
    const JobStatus *status = &row->status;
    if (status->job) {
        write_input(panel, status->job);
        write_progress(panel, status, sheet->model);
    } else {
        g_autofree char *jobs = g_strjoinv(" → ", status->flow->jobs);
        prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Runs");
        prose_add(panel, ROLE_PLAIN, "%s", jobs);
    }
    prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Schedule");
    if (status->schedule) {
        prose_add(panel, ROLE_PLAIN, "%s   ", status->schedule);
    }
    bool is_told_below = status->state == JOB_FAILED || status->state == JOB_RUNNING;
    if (status->state == JOB_IDLE) {
        prose_add(panel, ROLE_MUTED, "none; r runs it");
    } else if (!is_told_below || !status->schedule) {
        prose_add(panel, ROLE_MUTED, "%s", is_told_below ? "none" : status->why);
    }
    if (status->failure && status->state != JOB_RUNNING) {
        prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Failure");
        prose_add(panel, ROLE_BAD, "%s", status->failure);
    }
    if (status->job) {
        prose_label(panel, ROLE_MUTED, LABEL_WIDTH, "Slices");
        slices_write_legend(panel);
    }
    if (row->live) {
        cells_write_live_run(panel, row->live);
    }
    return status->name;
}

static void note_if_started(View *view, Doc *started, const char *name)
{
    if (launch_is_running(view->app, name)) {
        doc_set(started, name, doc_text(nullptr));
    }
}

static void refresh(View *view)
{
    const Model *model = app_model(view->app);
    Doc **started = &((ListView *)view)->subject.edits;
    g_clear_pointer(started, doc_free);
    *started = doc_map();
    for (size_t i = 0; model && i < model->job_count; i++) {
        note_if_started(view, *started, model->jobs[i].name);
    }
    for (size_t i = 0; model && i < model->flow_count; i++) {
        note_if_started(view, *started, model->flows[i].name);
    }
    list_reload(view);
}

View *screen_jobs(void)
{
    static const ListClass class = {
        .read = read_jobs, .refresh = refresh, .bindings = job_bindings, .describe = describe};
    return list_new(&class, "Jobs", nullptr);
}
