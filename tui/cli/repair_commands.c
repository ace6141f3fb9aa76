/* undo, reset, erase, drop and backup. */
#include "core/jobs/ledger.h"
#include "core/repair/drop.h"
#include "core/repair/erase.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "tui/cli/commands.h"
#include "tui/cli/say.h"

#include <inttypes.h>

static struct {
    gboolean yes, and_later;
} flags;

static const GOptionEntry confirming_flags[] = {
    FLAG("yes", NONE, &flags.yes, nullptr, "Confirm it: this can't be undone"),
    G_OPTION_ENTRY_NULL,
};

static bool open_confirmed(Call *call, const char *effect, GError **error)
{
    if (!flags.yes) {
        return FAIL(error, "this would %s %s, and can't be undone; add --yes to do it", effect,
                    call->args[0]);
    }
    return call_open(call, DB_WRITE, error);
}

static bool run_undo(Call *call, GError **error)
{
    int64_t run_no;
    if (!call_parse_number(call->args[0], "RUN_NO", &run_no, error) ||
        !call_open(call, DB_WRITE, error)) {
        return false;
    }
    g_autoptr(GArray) undone = undo_run(call->warehouse, run_no, flags.and_later, error);
    for (size_t i = 0; undone && i < undone->len; i++) {
        const UndoneRun *run = &g_array_index(undone, UndoneRun, i);
        say_result("Undid run %" PRId64 "%s%s%s%s: %" PRId64 " row%s", run->run_no,
                   run->job ? " of " : "", run->job ? run->job : "", run->input ? ", " : "",
                   run->input ? run->input : "", run->rows, plural(run->rows));
        g_autofree char *effect =
            i + 1 == undone->len ? jobs_undo_effect(call->warehouse->model, run->job) : nullptr;
        if (effect) {
            say_message("%s", effect);
        }
    }
    return undone != nullptr;
}

const Command undo_command = {
    .name = "undo",
    .arguments = "RUN_NO",
    .least = 1,
    .most = 1,
    .summary = "Put an entity back as it was before a run",
    .details = "Facts that look the entity up are re-keyed. A run stays undoable for\n"
               "settings.undo_days, but not across a reset or a drop.",
    .examples = "undo 42\n"
                "undo 40 --and-later",
    .flags = (const GOptionEntry[]){FLAG("and-later", NONE, &flags.and_later, nullptr,
                                         "Also undo the entity's later runs"),
                                    G_OPTION_ENTRY_NULL},
    .run = run_undo,
};

static bool run_reset(Call *call, GError **error)
{
    int64_t removed = 0;
    if (!open_confirmed(call, "remove every row of", error) ||
        !reset_entity(call->warehouse, call->args[0], &removed, error)) {
        return false;
    }
    say_result("Emptied %s: %" PRId64 " row%s removed.", call->args[0], removed, plural(removed));
    return true;
}

const Command reset_command = {
    .name = "reset",
    .arguments = "ENTITY",
    .least = 1,
    .most = 1,
    .summary = "Empty an entity and rewind its jobs",
    .details = "Facts that looked it up fall back to -99 until it is loaded again.",
    .examples = "reset customer --yes",
    .flags = confirming_flags,
    .run = run_reset,
};

static bool run_erase(Call *call, GError **error)
{
    int64_t removed = 0;
    if (!open_confirmed(call, "remove every trace of that member from", error) ||
        !erase_member(call->warehouse, call->args[0], &call->args[1], &removed, error)) {
        return false;
    }
    say_result("Erased the member from %s: %" PRId64 " version%s removed. Later input for it will "
               "be dropped.",
               call->args[0], removed, plural(removed));
    return true;
}

const Command erase_command = {
    .name = "erase",
    .arguments = "ENTITY KEY...",
    .least = 2,
    .most = ANY_NUMBER,
    .summary = "Remove one member for good",
    .details = "It goes from versions, undo data, rejects and staging, under every source id.\n"
               "Its facts fall back to -99, and later input for it is dropped.",
    .examples = "erase customer 1042 --yes",
    .flags = confirming_flags,
    .run = run_erase,
};

static bool run_drop(Call *call, GError **error)
{
    g_auto(Dropped) dropped = {};
    if (!open_confirmed(call, "remove the definition and the data of", error) ||
        !drop_definition(call->warehouse, DROP_ANY, call->args[0], &dropped, error)) {
        return false;
    }
    say_result("Dropped %s.", dropped.what);
    return true;
}

const Command drop_command = {
    .name = "drop",
    .arguments = "NAME",
    .least = 1,
    .most = 1,
    .summary = "Remove an entity, column, job, flow or source",
    .details = "Nothing may refer to it. Dropping a column merges versions that become equal.\n"
               "Where several have the name, write entity:NAME, job:NAME and so on.",
    .examples = "drop customer.fax --yes\n"
                "drop load_customer --yes",
    .flags = confirming_flags,
    .run = run_drop,
};
