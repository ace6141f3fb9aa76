/* One run: what it read, how it ended, and each version that it changed, before and after. */
#include "tui/screens/runs.h"

#include "core/browse/links.h"
#include "core/report/diff.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/rows.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

enum { LABEL_WIDTH = 9 };

/* A row's item. */
typedef struct {
    const Entity *entity;
    Batch *key;
    int64_t id;
} Touched;

typedef struct {
    Sheet *sheet;
    const Diff *diff;
    Shown shown;
    size_t limit;
    Batch *last_closed; /* the version that the row before closed, if it did */
} Filling;

void run_write_facts(Prose *prose, const LoggedRun *run, const Model *model)
{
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
}

static void write_count(Prose *prose, Role role, int64_t count, const char *what)
{
    prose_add(prose, count ? role : ROLE_MUTED, "%s", figure_count(count).text);
    prose_add(prose, ROLE_MUTED, " %s   ", what);
}

static void write_lead(Sheet *sheet, const LoggedRun *run, const GArray *live)
{
    Prose *lead = sheet->lead;
    prose_add(lead, cells_status_role(run), "%s", cells_status(sheet, run, NULL));
    prose_add(lead, ROLE_STRONG, "  %s", run->mapping);
    if (run->entity) {
        prose_add(lead, ROLE_PLAIN, " → %s", run->entity);
    }
    const LiveRun *progress = pulse_find_run(live, run->run_no);
    if (progress) {
        cells_write_live_run(lead, progress);
    } else {
        prose_label(lead, ROLE_MUTED, LABEL_WIDTH, "Rows");
        write_count(lead, ROLE_STRONG, run->counts.read, "read");
        write_count(lead, ROLE_STRONG, run->counts.inserted, "new");
        write_count(lead, ROLE_STRONG, run->counts.closed, "closed");
        write_count(lead, ROLE_STRONG, run->counts.updated, "updated");
        write_count(lead, ROLE_WARNING, run->counts.rejected, "rejected");
    }
    run_write_facts(lead, run, sheet->model);
}

/* The version that a new one follows, if the same run closed it. */
static const Value *predecessor(const Filling *filling, const Batch *key)
{
    if (!filling->last_closed->count) {
        return NULL;
    }
    const Value *closed = batch_row(filling->last_closed, 0);
    g_autoptr(Batch) closed_key = links_key_of(filling->diff->layout, closed);
    for (size_t i = 0; i < key->width; i++) {
        if (!value_equal(&key->values[i], &closed_key->values[i])) {
            return NULL;
        }
    }
    return closed;
}

static const char *or_null_mark(const char *text)
{
    return text ? text : text_null_mark();
}

static void add_cells(const Filling *filling, const DiffRow *change, const Value *followed)
{
    Sheet *sheet = filling->sheet;
    const Layout *layout = filling->diff->layout;
    const Value *row = change->after ? change->after : change->before;
    const Value *old = followed ? followed : change->before;
    for (size_t i = 0; i < filling->shown.count; i++) {
        size_t place = filling->shown.places[i];
        const char *text = cells_text(sheet, layout, row, place);
        bool differs = followed ? cells_is_content(layout, place) &&
                                      !value_equal(&followed[place], &row[place])
                                : diff_column_changed(filling->diff, change, place);
        if (differs) {
            sheet_addf(sheet, ROLE_CHANGED, "%s → %s",
                       or_null_mark(cells_text(sheet, layout, old, place)), or_null_mark(text));
        } else {
            sheet_add(sheet, cells_role(layout, row, place), text);
        }
    }
}

static bool add_change(void *context, const DiffRow *change, G_GNUC_UNUSED GError **error)
{
    static const struct {
        const char *glyph;
        Role role;
    } looks[] = {[DIFF_INSERTED] = {"+", ROLE_GOOD},
                 [DIFF_CLOSED] = {"-", ROLE_WARNING},
                 [DIFF_UPDATED] = {"~", ROLE_ACCENT},
                 [DIFF_REMOVED] = {"✗", ROLE_BAD}};
    Filling *filling = context;
    Sheet *sheet = filling->sheet;
    const Layout *layout = filling->diff->layout;
    const Value *row = change->after ? change->after : change->before;
    Touched *touched = ARENA_NEW(&sheet->arena, Touched, 1);
    *touched = (Touched){layout->entity, SHEET_KEEP(sheet, links_key_of(layout, row), batch_free),
                         row[0].integer};
    sheet_add_row(sheet, touched, "%" PRId64, touched->id);
    sheet_addf(sheet, looks[change->change].role, "%s %s", looks[change->change].glyph,
               diff_change_name(change->change));
    add_cells(filling, change,
              change->change == DIFF_INSERTED ? predecessor(filling, touched->key) : NULL);
    batch_clear(filling->last_closed);
    if (change->change == DIFF_CLOSED) {
        batch_add(filling->last_closed, row);
    }
    return sheet->rows->len < filling->limit;
}

static bool add_changes(Sheet *sheet, const Diff *diff, size_t limit, GError **error)
{
    sheet_add_column(sheet, (SheetColumn){.title = "CHANGE"});
    g_autoptr(Batch) last_closed = batch_new(diff->table->width);
    Filling filling = {sheet, diff, cells_add_columns(sheet, diff->layout, SHOW_KEY), limit,
                       last_closed};
    sheet->frozen = 1 + filling.shown.key_count;
    sheet->summary = sheet_format(sheet, "%s", figure_counted(diff->count, "change").text);
    sheet->empty = "It changed no row.";
    bool ok = diff_stream(diff, add_change, &filling, error);
    sheet->has_more = sheet->rows->len >= limit;
    return ok;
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
    g_autoptr(GError) reason = NULL;
    Diff *diff = SHEET_KEEP(sheet, diff_open(warehouse, subject->number, &reason), diff_free);
    sheet->empty = diff ? NULL : sheet_format(sheet, "%s", reason->message);
    return !diff || add_changes(sheet, diff, subject->limit, error);
}

static const char *describe(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    cells_write_changed(panel, sheet, row);
    return "Before → after";
}

static Outcome open_history(View *view)
{
    const Touched *touched = list_item(view);
    if (touched->entity->kind == ENTITY_CALENDAR) {
        return list_view_row(view);
    }
    return OUTCOME_PUSH(history_new(touched->entity, touched->key->values, touched->id));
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
        {ACTION_OPEN, open_history, "history", list_needs_row}, RUN_BINDINGS, {0}};
    static const ListClass class = {.read = read_run,
                                    .is_slow = true,
                                    .bindings = bindings,
                                    .describe = describe,
                                    .refresh = refresh};
    g_autofree char *title = g_strdup_printf("run %" PRId64, run_no);
    return list_new(&class, title, &(Subject){.number = run_no});
}
