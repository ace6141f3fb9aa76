/* The mappings, and the recording of work that other programs do. */
#include "tui/screens/runs.h"

#include "core/mapping.h"
#include "tui/console/change.h"
#include "tui/console/dialogs.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"

#include <inttypes.h>

static bool read_mappings(Warehouse *warehouse, [[maybe_unused]] const Subject *subject,
                          Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {{.title = "MAPPING"}, {.title = "FROM"}, {.title = "TO"}};
    Batch *mappings = SHEET_KEEP(sheet, run_log_mappings(warehouse->db, error), batch_free);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; mappings && i < mappings->count; i++) {
        const Value *row = batch_row(mappings, i);
        sheet_add_row(sheet, row[0].text, "%s", row[0].text);
        sheet_add(sheet, ROLE_STRONG, row[0].text);
        sheet_add(sheet, ROLE_PLAIN, row[1].text);
        sheet_add(sheet, ROLE_PLAIN, row[2].text);
    }
    cells_count_rows(sheet, "mapping");
    sheet->empty = "There is no mapping yet. Loads add their own; n adds one for another program.";
    return mappings != nullptr;
}

static char *perform_add(Warehouse *warehouse, const Subject *subject, GError **error)
{
    const Doc *words = subject->edits;
    const char *name = doc_item(words, 0)->text;
    bool ok =
        mapping_add(warehouse, name, doc_item(words, 1)->text, doc_item(words, 2)->text, error);
    return ok ? g_strconcat("Added the mapping ", name, nullptr) : nullptr;
}

static Outcome mapping_typed(View *view, const char *text, [[maybe_unused]] void *data)
{
    static const Change change = {.perform = perform_add};
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    if (g_strv_length(parts) != 3) {
        return outcome_say(ROLE_BAD, "Give a name and two repositories, with commas between");
    }
    g_autoptr(Doc) words = doc_list();
    for (char **part = parts; *part; part++) {
        doc_append(words, doc_text(g_strstrip(*part)));
    }
    return change_propose(view, &change, &(Subject){.edits = words});
}

static Outcome add([[maybe_unused]] View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "name, from, to",
                                                .hint = "M_S2V_ORDERS, STAGING, VALIDATION",
                                                .accept = mapping_typed}));
}

static char *perform_begin(Warehouse *warehouse, const Subject *subject, GError **error)
{
    int64_t run_no;
    bool ok = mapping_begin(warehouse, subject->name, &run_no, error);
    return ok ? g_strdup_printf("Recorded the start of run %" PRId64, run_no) : nullptr;
}

static Outcome begin(View *view)
{
    static const Change change = {.perform = perform_begin};
    return change_propose(view, &change, &(Subject){.name = list_item(view)});
}

Outcome run_show_mappings([[maybe_unused]] View *view)
{
    static const Binding bindings[] = {
        {ACTION_ADD_MAPPING, add, nullptr, nullptr},
        {ACTION_BEGIN_RUN, begin, nullptr, list_needs_row},
        {},
    };
    static const ListClass class = {.read = read_mappings, .bindings = bindings};
    return OUTCOME_PUSH(list_new(&class, "mappings", nullptr));
}

const char *run_why_not_end(View *view)
{
    const LoggedRun *run = run_of(view);
    return run && !run->is_own && run->status == RUN_RUNNING ? nullptr : "no such run is selected";
}

static char *perform_end(Warehouse *warehouse, const Subject *subject, GError **error)
{
    bool ok = mapping_end(warehouse, subject->number, subject->name, error);
    return ok ? g_strdup_printf("Recorded the end of run %" PRId64, subject->number) : nullptr;
}

static Outcome failure_typed(View *view, const char *text, void *run)
{
    static const Change change = {.perform = perform_end};
    return change_propose(
        view, &change,
        &(Subject){.number = ((Subject *)run)->number, .name = *text ? text : nullptr});
}

Outcome run_end(View *view)
{
    return OUTCOME_PUSH(
        dialog_prompt(&(Prompt){.label = "failed because",
                                .hint = "leave this empty if it is done",
                                .accept = failure_typed,
                                .data = subject_new(&(Subject){.number = run_of(view)->run_no}),
                                .free = subject_free}));
}
