/* Screen 4: the mapping history, newest first. */
#include "tui/screens/runs.h"

#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/screens.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

char *run_slice_text(Instant start, Instant end, const Model *model)
{
    bool is_span = start != end && start != INSTANT_NONE && end != INSTANT_NONE;
    return is_span ? g_strconcat(figure_time(start, model).text, " – ",
                                 figure_time(end, model).text, nullptr)
                   : g_strdup(figure_time(MAX(start, end), model).text);
}

static void add_count(Sheet *sheet, const LoggedRun *run, Role role, int64_t count)
{
    if (run_has_counts(run)) {
        cells_add_count(sheet, role, count);
    } else {
        sheet_add(sheet, ROLE_PLAIN, "");
    }
}

static void add_run(Sheet *sheet, const LoggedRun *run, const GArray *live, const Model *model)
{
    sheet_add_row(sheet, run, "%" PRId64, run->run_no);
    sheet_addf(sheet, ROLE_STRONG, "%" PRId64, run->run_no);
    sheet_add(sheet, cells_status_role(run), cells_status(sheet, run, live));
    sheet_add(sheet, ROLE_PLAIN, run->mapping);
    sheet_add(sheet, ROLE_PLAIN, run->entity ? run->entity : "");
    sheet_add(sheet, ROLE_MUTED, figure_recent(run->start, model).text);
    add_count(sheet, run, ROLE_PLAIN, run->counts.read);
    add_count(sheet, run, ROLE_PLAIN, run->counts.inserted);
    add_count(sheet, run, ROLE_PLAIN, run->counts.closed);
    add_count(sheet, run, ROLE_PLAIN, run->counts.updated);
    add_count(sheet, run, ROLE_WARNING, run->counts.rejected);
    g_autofree char *slice = run_slice_text(run->slice_start, run->slice_end, model);
    sheet_add(sheet, ROLE_PLAIN, slice);
    Instant end = run->status == RUN_RUNNING ? instant_now() : run->end;
    sheet_add(sheet, ROLE_MUTED, end == INSTANT_NONE ? "" : figure_span(end - run->start).text);
    g_autofree char *input = run->input && !run->job ? g_path_get_basename(run->input) : nullptr;
    sheet_add(sheet, ROLE_MUTED, input ? input : cells_first_line(sheet, run->input));
}

static bool read_runs(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {
        {"RUN", .right = true},      {.title = "STATUS"},       {.title = "MAPPING"},
        {.title = "ENTITY"},         {.title = "STARTED"},      {"READ", .right = true},
        {"NEW", .right = true},      {"CLOSED", .right = true}, {"UPDATED", .right = true},
        {"REJECTED", .right = true}, {.title = "SLICE"},        {"TOOK", .right = true},
        {.title = "INPUT"},
    };
    RunLog *log =
        SHEET_KEEP(sheet, run_log_newest(warehouse->db, &sheet->excerpt, error), run_log_free);
    if (!log) {
        return false;
    }
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < log->count; i++) {
        add_run(sheet, &log->runs[i], subject->live, warehouse->model);
    }
    cells_write_live_runs(sheet->lead, subject->live);
    cells_count_rows(sheet, "run");
    sheet->frozen = 2;
    sheet->empty = "Nothing has run yet. Runs show here as they start, wherever they are started.";
    return true;
}

static const char *describe(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    const LoggedRun *run = row->item;
    run_write_facts(panel, run, sheet->model);
    return run->mapping;
}

static Outcome open_run(View *view)
{
    return OUTCOME_PUSH(run_new(run_of(view)->run_no));
}

View *screen_runs(void)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_run, "changes", list_needs_row},
        RUN_BINDINGS,
        {ACTION_MAPPINGS, run_show_mappings, nullptr, nullptr},
        {},
    };
    static const ListClass class = {
        .read = read_runs, .follows_live = true, .bindings = bindings, .describe = describe};
    return list_new(&class, "Runs", nullptr);
}
