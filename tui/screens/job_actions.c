/* Running, switching and dropping jobs and flows, and starting and stopping the agent. */
#include "tui/screens/jobs.h"

#include "core/jobs/agent.h"
#include "tui/console/change.h"
#include "tui/console/dialogs.h"
#include "tui/console/launch.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/screens/runs.h"
#include "tui/screens/slices.h"
#include "tui/screens/upkeep.h"
#include "tui/widgets/figures.h"

static const JobStatus *selected(View *view)
{
    return list_item(view);
}

static const char *needs_job(View *view)
{
    return selected(view) && selected(view)->job ? nullptr : "no job is selected";
}

static const char *needs_enabled(View *view)
{
    if (!selected(view)) {
        return list_needs_row(view);
    }
    return selected(view)->state == JOB_DISABLED ? "it is disabled; t enables it" : nullptr;
}

static Outcome open_slices(View *view)
{
    return OUTCOME_PUSH(
        slices_new(selected(view)->name, ((const JobRow *)list_item(view))->slices));
}

static Outcome run(View *view)
{
    return slices_run(view, selected(view)->name, nullptr);
}

static Outcome dry_run(View *view)
{
    return slices_run(view, selected(view)->name, "--dry-run");
}

static Outcome force(View *view)
{
    const char *name = selected(view)->name;
    return run_ask_to_force(name,
                            g_strdupv((GStrv)(const char *[]){"run", name, "--force", nullptr}));
}

static Outcome run_all(View *view)
{
    return launch_start(view->app,
                        &(Launch){"Run of every job", (const char *[]){"run", nullptr}, false});
}

static char *perform_switch(Warehouse *warehouse, const Subject *subject, GError **error)
{
    bool ok = job_set_enabled(warehouse, subject->name, subject->number, error);
    return ok ? g_strconcat(subject->name, subject->number ? " is enabled" : " is disabled",
                            nullptr)
              : nullptr;
}

static Outcome switch_job(View *view)
{
    static const Change change = {.perform = perform_switch};
    const Job *job = selected(view)->job;
    return change_propose(view, &change, &(Subject){.name = job->name, .number = !job->enabled});
}

static Outcome load_again(View *view)
{
    return slices_load_again(view, selected(view)->name, INSTANT_NONE, INSTANT_NONE);
}

static Outcome edit(View *view)
{
    return forms_edit_job(view, selected(view)->name);
}

static Outcome drop(View *view)
{
    return upkeep_drop(view, selected(view)->job ? DROP_JOB : DROP_FLOW, selected(view)->name);
}

static Outcome agent_confirmed(View *view, [[maybe_unused]] void *data)
{
    return launch_lasting(view->app,
                          &(Launch){"The agent", (const char *[]){"agent", nullptr}, false});
}

static char *ask_dismissal([[maybe_unused]] Warehouse *warehouse, const Subject *subject,
                           [[maybe_unused]] GError **error)
{
    return g_strdup_printf(
        "Stop %s, on whichever host?\n\nRuns that are under way finish first. No job "
        "runs on its schedule until an agent is started again.",
        figure_counted(subject->number, "agent").text);
}

static char *perform_dismissal(Warehouse *warehouse, [[maybe_unused]] const Subject *subject,
                               GError **error)
{
    return agents_dismiss(warehouse, error) ? g_strdup("The agent has been told to stop") : nullptr;
}

static Outcome switch_agent(View *view)
{
    static const Change dismissal = {"Agent", "stop", ask_dismissal, false, perform_dismissal};
    const JobsStatus *status = list_table(view)->sheet->data;
    if (status && status->agents) {
        return change_propose(view, &dismissal, &(Subject){.number = status->agents});
    }
    return OUTCOME_PUSH(dialog_confirm(
        &(Confirm){.title = "Agent", .verb = "start", .yes = agent_confirmed},
        "Start an agent?\n\nIt runs jobs on their schedules, also after the console has closed, "
        "until A stops it or the machine goes down."));
}

const Binding job_bindings[] = {
    {ACTION_RUN, run, nullptr, needs_enabled},
    {ACTION_OPEN, open_slices, "slices", needs_job},
    {ACTION_NEW, forms_new_job, nullptr, nullptr},
    {ACTION_EDIT, edit, nullptr, list_needs_row},
    {ACTION_DRY_RUN, dry_run, nullptr, needs_enabled},
    {ACTION_ENABLE, switch_job, nullptr, needs_job},
    {ACTION_LOAD_AGAIN, load_again, nullptr, needs_job},
    {ACTION_FORCE, force, "force", needs_enabled},
    {ACTION_NEW_FLOW, forms_new_flow, nullptr, nullptr},
    {ACTION_RUN_ALL, run_all, nullptr, list_needs_row},
    {ACTION_AGENT, switch_agent, nullptr, nullptr},
    {ACTION_DROP, drop, nullptr, list_needs_row},
    {},
};
