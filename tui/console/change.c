#include "tui/console/change.h"

#include "tui/console/dialogs.h"

typedef struct {
    const Change *change;
    Subject subject;
    char *question;
} Proposal;

static Proposal *proposal_new(const Change *change, const Subject *subject, const char *question)
{
    Proposal *proposal = g_new(Proposal, 1);
    *proposal = (Proposal){change, subject_copy(subject), g_strdup(question)};
    return proposal;
}

static Proposal *proposal_copy(const Proposal *proposal)
{
    return proposal_new(proposal->change, &proposal->subject, proposal->question);
}

static void proposal_free(void *data)
{
    Proposal *proposal = data;
    subject_clear(&proposal->subject);
    g_free(proposal->question);
    g_free(proposal);
}

static char *perform_if_same(Warehouse *warehouse, const Proposal *proposal, GError **error)
{
    if (!warehouse_lock(warehouse, nullptr, error)) {
        return nullptr;
    }
    g_autofree char *question = proposal->change->ask(warehouse, &proposal->subject, error);
    bool ok = question && (strcmp(question, proposal->question) == 0 ||
                           FAIL(error, "The warehouse has changed since you confirmed, so nothing "
                                       "was done. Try again to see what it would do now."));
    char *report = ok ? proposal->change->perform(warehouse, &proposal->subject, error) : nullptr;
    warehouse_unlock(warehouse);
    return report;
}

static bool perform(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    const Proposal *proposal = data;
    g_autofree char *report = proposal->change->must_hold
                                  ? perform_if_same(warehouse, proposal, error)
                                  : proposal->change->perform(warehouse, &proposal->subject, error);
    if (report) {
        task_report(task, "%s", report);
    }
    return report != nullptr;
}

static const TaskClass performing = {
    .queue = TASK_WRITE, .label = "Writing", .work = perform, .free = proposal_free};

static Outcome confirmed(View *view, void *data)
{
    task_start(view, &performing, proposal_copy(data));
    return OUTCOME_NONE;
}

static bool ask([[maybe_unused]] Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Proposal *proposal = data;
    proposal->question = proposal->change->ask(warehouse, &proposal->subject, error);
    return proposal->question != nullptr;
}

static Outcome asked([[maybe_unused]] View *view, void *data, const GError *error)
{
    if (error) {
        return outcome_error(error);
    }
    const Proposal *proposal = data;
    Confirm confirm = {proposal->change->title, proposal->change->verb, confirmed,
                       proposal_copy(proposal), proposal_free};
    return OUTCOME_PUSH(dialog_confirm(&confirm, "%s", proposal->question));
}

static const TaskClass asking = {
    .queue = TASK_QUICK, .label = "Counting", .work = ask, .done = asked, .free = proposal_free};

Outcome change_propose(View *view, const Change *change, const Subject *subject)
{
    task_start(view, change->ask ? &asking : &performing, proposal_new(change, subject, nullptr));
    return OUTCOME_NONE;
}
