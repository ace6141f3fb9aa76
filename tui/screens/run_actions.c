/* Cancelling and undoing a run, from the list of runs or from its own view. */
#include "tui/screens/runs.h"

#include "core/browse/staged.h"
#include "core/jobs/ledger.h"
#include "core/repair/undo.h"
#include "tui/console/app.h"
#include "tui/console/change.h"
#include "tui/console/dialogs.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/screens/cells.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

constexpr int MOST_RUNS_NAMED = 6;

const LoggedRun *run_of(View *view)
{
    const LoggedRun *own = list_table(view)->sheet->data;
    return own ? own : list_item(view);
}

const char *run_needs_own(View *view)
{
    if (!run_of(view)) {
        return "no run is selected";
    }
    return run_of(view)->is_own ? nullptr : "another program recorded it";
}

const char *run_why_not_cancel(View *view)
{
    const char *reason = run_needs_own(view);
    return reason || run_of(view)->status == RUN_RUNNING ? reason : "it isn't running";
}

/* This is no write, so it doesn't queue behind one that waits for this very run. */
static bool cancel_work(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    const Subject *subject = data;
    task_report(task, "Run %" PRId64 " has been told to stop", subject->number);
    return db_cancel_run(warehouse->db, subject->number, error);
}

static Outcome cancel_confirmed(View *view, void *data)
{
    static const TaskClass class = {.queue = TASK_QUICK, .work = cancel_work, .free = subject_free};
    task_start(view, &class, subject_new(data));
    return OUTCOME_NONE;
}

Outcome run_cancel(View *view)
{
    const LoggedRun *run = run_of(view);
    Confirm confirm = {"Cancel", "cancel the run", cancel_confirmed,
                       subject_new(&(Subject){.number = run->run_no}), subject_free};
    return OUTCOME_PUSH(dialog_confirm(&confirm,
                                       "Stop run %" PRId64 " of %s?\n\nIt will change nothing.",
                                       run->run_no, run->mapping));
}

const char *run_why_not_edit(View *view)
{
    const char *reason = run_needs_own(view);
    const Model *model = app_model(view->app);
    return reason || model_job(model, run_of(view)->mapping, nullptr) ||
                   (run_of(view)->entity && model_entity(model, run_of(view)->entity, nullptr))
               ? reason
               : "its job and its entity are gone";
}

Outcome run_edit(View *view)
{
    const Job *job = model_job(app_model(view->app), run_of(view)->mapping, nullptr);
    return job ? forms_edit_job(view, job->name)
               : forms_edit_entity(view, run_of(view)->entity, nullptr);
}

const char *run_why_not_undo(View *view)
{
    const char *reason = run_needs_own(view);
    return reason || run_of(view)->status == RUN_DONE ? reason : "only a done run can be undone";
}

static int64_t rows_of(const GArray *plan)
{
    int64_t rows = 0;
    for (guint i = 0; i < plan->len; i++) {
        rows += g_array_index(plan, UndoneRun, i).rows;
    }
    return rows;
}

static char *ask_undo(Warehouse *warehouse, const Subject *subject, GError **error)
{
    g_autoptr(GArray) plan = undo_plan(warehouse, subject->number, error);
    if (!plan) {
        return nullptr;
    }
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "Undo run %" PRId64 " of %s", subject->number, subject->entity);
    if (plan->len > 1) {
        g_string_append_printf(text, ", and the %s",
                               figure_counted(plan->len - 1, "later run").text);
    }
    g_string_append_printf(text, "? That takes back %s.\n",
                           figure_counted(rows_of(plan), "row").text);
    for (guint i = 0; i < MIN(plan->len, MOST_RUNS_NAMED); i++) {
        const UndoneRun *run = &g_array_index(plan, UndoneRun, i);
        g_string_append_printf(text, "\n%" PRId64 "  %s", run->run_no,
                               run->input ? run->input : "");
    }
    g_string_append(text, plan->len > MOST_RUNS_NAMED ? "\n…" : "");
    const UndoneRun *named = &g_array_index(plan, UndoneRun, plan->len - 1);
    g_autofree char *effect = jobs_undo_effect(warehouse->model, named->job);
    if (effect) {
        g_string_append_printf(text, "\n\nAfter that, %s.", effect);
    }
    return g_string_free(text, false);
}

static char *perform_undo(Warehouse *warehouse, const Subject *subject, GError **error)
{
    g_autoptr(GArray) undone = undo_run(warehouse, subject->number, true, error);
    return undone ? g_strdup_printf("Undid %s of %s", figure_counted(undone->len, "run").text,
                                    subject->entity)
                  : nullptr;
}

Outcome run_undo(View *view)
{
    static const Change change = {"Undo", "undo", ask_undo, true, perform_undo};
    const LoggedRun *run = run_of(view);
    return change_propose(view, &change, &(Subject){.entity = run->entity, .number = run->run_no});
}

const char *run_why_not_staged(View *view)
{
    const char *reason = run_needs_own(view);
    return reason || run_of(view)->job ? reason : "only jobs keep them";
}

static bool read_staged(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    DbTable shape;
    g_autoptr(Batch) rows =
        staged_read(warehouse->db, subject->number, &sheet->excerpt, &sheet->arena, &shape, error);
    if (!rows) {
        return false;
    }
    for (size_t i = 0; i < shape.width; i++) {
        sheet_add_column(sheet, (SheetColumn){.title = shape.columns[i].name});
    }
    for (size_t r = 0; r < rows->count; r++) {
        sheet_add_row(sheet, nullptr, "%zu", r);
        for (size_t i = 0; i < shape.width; i++) {
            sheet_add(sheet, ROLE_PLAIN,
                      cells_value(sheet, &batch_row(rows, r)[i], shape.columns[i].type, nullptr));
        }
    }
    cells_count_rows(sheet, "row");
    return true;
}

Outcome run_show_staged(View *view)
{
    static const ListClass class = {.read = read_staged};
    return OUTCOME_PUSH(
        list_new(&class, "staged rows", &(Subject){.number = run_of(view)->run_no}));
}
