/* One run: what it read, how it ended, and each version that it changed, before and after. */
#include "tui/screens/runs.h"

#include "core/browse/links.h"
#include "core/browse/run_changes.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/rows.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

constexpr int LABEL_WIDTH = 9;

/* A row's item. */
typedef struct {
    const Layout *layout;
    const Value *version;
    bool is_followed; /* the next row is the version that starts where this one ends */
} Touched;

static void write_count(Prose *prose, Role role, int64_t count, const char *what)
{
    prose_add(prose, count ? role : ROLE_MUTED, "%s", figure_count(count).text);
    prose_add(prose, ROLE_MUTED, " %s   ", what);
}

bool run_has_counts(const LoggedRun *run)
{
    return run->is_own && (run->status == RUN_DONE || run->counts.read);
}

void run_write_facts(Prose *prose, const LoggedRun *run, const Model *model)
{
    if (run_has_counts(run)) {
        prose_label(prose, ROLE_MUTED, LABEL_WIDTH, "Rows");
        write_count(prose, ROLE_STRONG, run->counts.read, "read");
        write_count(prose, ROLE_STRONG, run->counts.inserted, "new");
        write_count(prose, ROLE_STRONG, run->counts.closed, "closed");
        write_count(prose, ROLE_STRONG, run->counts.updated, "updated");
        write_count(prose, ROLE_WARNING, run->counts.rejected, "rejected");
    }
    prose_label(prose, ROLE_MUTED, LABEL_WIDTH, "Started");
    prose_add(prose, ROLE_PLAIN, "%s", figure_time(run->start, model).text);
    if (run->end != INSTANT_NONE) {
        prose_add(prose, ROLE_PLAIN, ", took %s", figure_span(run->end - run->start).text);
    }
    g_autofree char *slice = run_slice_text(run->slice_start, run->slice_end, model);
    if (*slice) {
        prose_add(prose, ROLE_MUTED, "   for ");
        prose_add(prose, ROLE_PLAIN, "%s", slice);
    }
    if (run->input) {
        prose_label(prose, ROLE_MUTED, LABEL_WIDTH, "Input");
        prose_add(prose, ROLE_PLAIN, "%s", run->input);
    }
    g_auto(GStrv) lines = g_strsplit(run->message ? run->message : "", "\n", -1);
    bool has_failed = cells_status_role(run) == ROLE_BAD;
    for (size_t i = 0; lines[i]; i++) {
        prose_label(prose, ROLE_MUTED, LABEL_WIDTH, i ? "" : has_failed ? "Why" : "Notes");
        prose_add(prose, has_failed ? ROLE_BAD : ROLE_PLAIN, "%s", lines[i]);
    }
    if (has_failed && run->message && strstr(run->message, "--force")) {
        prose_label(prose, ROLE_MUTED, LABEL_WIDTH, "");
        prose_add(prose, ROLE_MUTED, "F runs it with --force");
    }
}

static void write_lead(Sheet *sheet, const LoggedRun *run, const GArray *live)
{
    Prose *lead = sheet->lead;
    prose_add(lead, cells_status_role(run), "%s", cells_status(sheet, run, nullptr));
    prose_add(lead, ROLE_STRONG, "  %s", run->mapping);
    if (run->entity) {
        prose_add(lead, ROLE_PLAIN, " → %s", run->entity);
    }
    const LiveRun *progress = pulse_find_run(live, run->run_no);
    if (progress) {
        cells_write_live_run(lead, progress);
    }
    run_write_facts(lead, run, sheet->model);
}

static const char *or_null_mark(const char *text)
{
    return text ? text : text_null_mark();
}

static void add_change(Sheet *sheet, const Diff *diff, const Shown *shown, const RunChange *change,
                       bool is_followed)
{
    static const struct {
        const char *glyph;
        Role role;
    } looks[] = {[DIFF_INSERTED] = {"+", ROLE_GOOD},
                 [DIFF_CLOSED] = {"-", ROLE_WARNING},
                 [DIFF_UPDATED] = {"~", ROLE_ACCENT},
                 [DIFF_REMOVED] = {"✗", ROLE_BAD}};
    const Layout *layout = diff->layout;
    const Value *row = run_change_version(change);
    DiffChange kind = change->row.change;
    Touched *touched = ARENA_NEW(&sheet->arena, Touched, 1);
    *touched = (Touched){layout, row, is_followed};
    sheet_add_row(sheet, touched, "%" PRId64, row[0].integer);
    sheet_addf(sheet, looks[kind].role, "%s %s", looks[kind].glyph, diff_change_name(kind));
    for (size_t i = 0; i < shown->count; i++) {
        size_t place = shown->places[i];
        const char *text = cells_text(sheet, layout, row, place);
        const Value *earlier = run_change_earlier(diff, change, place);
        if (earlier) {
            sheet_addf(sheet, ROLE_CHANGED, "%s → %s",
                       or_null_mark(cells_text(sheet, layout, earlier, place)), or_null_mark(text));
        } else {
            sheet_add(sheet, is_followed ? ROLE_MUTED : cells_role(layout, row, place), text);
        }
    }
}

static bool add_changes(Sheet *sheet, const Diff *diff, GError **error)
{
    RunChanges *changes =
        SHEET_KEEP(sheet, run_changes_read(diff, &sheet->excerpt, error), run_changes_free);
    if (!changes) {
        return false;
    }
    sheet_add_column(sheet, (SheetColumn){.title = "CHANGE"});
    Shown shown = cells_add_columns(sheet, diff->layout, SHOW_KEY);
    for (guint i = 0; i < changes->list->len; i++) {
        const RunChange *change = &g_array_index(changes->list, RunChange, i);
        add_change(sheet, diff, &shown, change,
                   i + 1 < changes->list->len && change->row.change == DIFF_CLOSED &&
                       change[1].followed == change->row.after);
    }
    sheet->frozen = 1 + shown.key_count;
    sheet->empty = "It changed no row.";
    cells_count_rows(sheet, "change");
    return true;
}

static bool read_run(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    RunLog *log =
        SHEET_KEEP(sheet, run_log_one(warehouse->db, subject->number, error), run_log_free);
    if (!log) {
        return false;
    }
    sheet->data = log->runs;
    write_lead(sheet, log->runs, subject->live);
    if (log->runs->status != RUN_DONE) {
        sheet->empty = log->runs->status == RUN_RUNNING  ? "Its changes show when it is done."
                       : log->runs->status == RUN_UNDONE ? "Its changes have been taken back."
                                                         : "It changed nothing.";
        return true;
    }
    g_autoptr(GError) reason = nullptr;
    Diff *diff = SHEET_KEEP(sheet, diff_open(warehouse, subject->number, &reason), diff_free);
    sheet->empty = diff ? nullptr : sheet_format(sheet, "%s", reason->message);
    return !diff || add_changes(sheet, diff, error);
}

static const char *describe(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    cells_write_changed(panel, sheet, row);
    if (((const Touched *)row->item)->is_followed) {
        cells_write_changed(panel, sheet, row + 1);
    }
    return "Before → after";
}

static Outcome open_history(View *view)
{
    const Touched *touched = list_item(view);
    if (touched->layout->entity->kind == ENTITY_CALENDAR) {
        return list_view_row(view);
    }
    g_autoptr(Batch) key = links_key_of(touched->layout, touched->version);
    return OUTCOME_PUSH(
        history_new(touched->layout->entity, key->values, touched->version[0].integer));
}

/* Only a run that is still at work is read again with every step of a live run. */
static void refresh(View *view)
{
    const LoggedRun *run = list_table(view)->sheet->data;
    if (list_is_behind(view) || (run && run->status == RUN_RUNNING)) {
        list_reload(view);
    }
}

View *run_new(int64_t run_no)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_history, "history", list_needs_row}, RUN_BINDINGS, {}};
    static const ListClass class = {.read = read_run,
                                    .is_slow = true,
                                    .bindings = bindings,
                                    .describe = describe,
                                    .refresh = refresh};
    g_autofree char *title = g_strdup_printf("run %" PRId64, run_no);
    return list_new(&class, title, &(Subject){.number = run_no});
}
