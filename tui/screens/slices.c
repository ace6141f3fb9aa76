#include "tui/screens/slices.h"

#include "core/input/parse.h"
#include "core/jobs/runner.h"
#include "tui/console/app.h"
#include "tui/console/change.h"
#include "tui/console/dialogs.h"
#include "tui/console/launch.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/screens/cells.h"
#include "tui/screens/runs.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

constexpr int MOST_SLICES = 20000;

static const struct {
    const char *in_bar, *glyph, *word;
    Role role;
    int gravity;
} looks[] = {
    [SLICE_DONE] = {"█", "✓", "done", ROLE_GOOD, 0},
    [SLICE_SKIPPED] = {"○", "○", "skipped", ROLE_MUTED, 1},
    [SLICE_PENDING] = {"·", "·", "pending", ROLE_MUTED, 2},
    [SLICE_REJECTS] = {"▒", "!", "with rejects", ROLE_WARNING, 3},
    [SLICE_FAILED] = {"✗", "✗", "failed", ROLE_BAD, 4},
    [SLICE_RUNNING] = {"▶", "▶", "running", ROLE_HEADING, 5},
};

void slices_paint_bar(Canvas *canvas, Rect area, const GArray *slices)
{
    size_t cells = MIN((size_t)area.width, slices->len);
    for (size_t cell = 0; cell < cells; cell++) {
        SliceState gravest = SLICE_DONE;
        for (size_t i = cell * slices->len / cells; i < (cell + 1) * slices->len / cells; i++) {
            SliceState state = g_array_index(slices, JobSlice, i).state;
            gravest = looks[state].gravity > looks[gravest].gravity ? state : gravest;
        }
        canvas_text(canvas, area.x + (int)cell, area.y, 1, looks[gravest].role,
                    looks[gravest].in_bar);
    }
}

void slices_write_legend(Prose *prose)
{
    static const SliceState states[] = {SLICE_DONE,   SLICE_REJECTS, SLICE_RUNNING,
                                        SLICE_FAILED, SLICE_PENDING, SLICE_SKIPPED};
    for (size_t i = 0; i < G_N_ELEMENTS(states); i++) {
        prose_add(prose, looks[states[i]].role, "%s%s", i ? "  " : "", looks[states[i]].in_bar);
        prose_add(prose, ROLE_MUTED, " %s", looks[states[i]].word);
    }
}

static char *slice_name(const JobSlice *slice, const Model *model)
{
    return slice->file ? g_strdup(slice->file) : run_slice_text(slice->start, slice->end, model);
}

static char *slice_id(const JobSlice *slice)
{
    return slice->file ? g_strdup(slice->file)
                       : g_strdup_printf("%" PRId64 " %" PRId64, slice->start,
                                         slice->start == slice->end ? slice->run_no : 0);
}

static void add_slice(Sheet *sheet, const JobSlice *slice)
{
    g_autofree char *id = slice_id(slice);
    g_autofree char *name = slice_name(slice, sheet->model);
    sheet_add_row(sheet, slice, "%s", id);
    sheet_add(sheet, ROLE_STRONG, name);
    sheet_addf(sheet, looks[slice->state].role, "%s %s", looks[slice->state].glyph,
               looks[slice->state].word);
    if (slice->run_no) {
        sheet_addf(sheet, ROLE_PLAIN, "%" PRId64, slice->run_no);
        cells_add_count(sheet, ROLE_PLAIN, slice->rows);
        cells_add_count(sheet, ROLE_WARNING, slice->rejected);
        sheet_add(sheet, ROLE_MUTED, cells_first_line(sheet, slice->message));
    }
}

static bool read_slices(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {
        {.title = "SLICE"},      {.title = "STATE"},          {"RUN", .right = true},
        {"ROWS", .right = true}, {"REJECTED", .right = true}, {.title = "MESSAGE"},
    };
    const Job *job = model_job(warehouse->model, subject->name, error);
    GArray *slices = job ? job_slices(warehouse, job, LOOK_FOLDERS, MOST_SLICES, error) : nullptr;
    if (!slices) {
        return false;
    }
    SHEET_KEEP(sheet, slices, g_array_unref);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (guint i = slices->len; i-- > 0;) {
        add_slice(sheet, &g_array_index(slices, JobSlice, i));
    }
    sheet->data = slices;
    sheet->frozen = 1;
    sheet->summary = sheet_format(sheet, "%s, newest first",
                                  figure_counted(slices->len, job->files ? "file" : "slice").text);
    sheet->empty = job->files ? "No file matches yet." : "It hasn't loaded anything yet.";
    return true;
}

static const char *describe([[maybe_unused]] const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    const JobSlice *slice = row->item;
    bool has_failed = slice->state == SLICE_FAILED;
    prose_add(panel, has_failed ? ROLE_BAD : ROLE_PLAIN, "%s",
              slice->message ? slice->message : "");
    return has_failed ? "Why it failed" : "Notes";
}

/* The bar, with a pointer at the selected slice. */
static void illustrate(View *view, Canvas *canvas, Rect *area)
{
    const GArray *slices = list_table(view)->sheet->data;
    const JobSlice *slice = list_item(view);
    if (!slice || area->height < 8) {
        return;
    }
    Rect bar = rect_inset(rect_take_top(area, 2), 2, 0);
    slices_paint_bar(canvas, bar, slices);
    size_t cells = MIN((size_t)bar.width, slices->len);
    size_t index = (size_t)(slice - &g_array_index(slices, JobSlice, 0));
    canvas_text(canvas, bar.x + (int)(((index + 1) * cells - 1) / slices->len), bar.y + 1, 1,
                ROLE_ACCENT, "▲");
}

static Outcome range_accepted(View *view, const char *text, void *job)
{
    g_auto(GStrv) ends = g_strsplit(text, " to ", 2);
    g_autoptr(GError) error = nullptr;
    if (!ends[0]) {
        return outcome_say(ROLE_BAD, "Give the time from which to load again");
    }
    for (size_t i = 0; ends[i]; i++) {
        Instant time;
        if (!parse_time(g_strstrip(ends[i]), app_model(view->app)->zone, &time, &error)) {
            return outcome_error(error);
        }
    }
    const char *arguments[] = {"run",   job,    "--from", ends[0], ends[1] ? "--until" : nullptr,
                               ends[1], nullptr};
    g_autofree char *label = g_strconcat("Reload of ", job, nullptr);
    return launch_start(view->app, &(Launch){label, arguments, false});
}

Outcome slices_load_again(View *view, const char *job, Instant from, Instant until)
{
    const Model *model = app_model(view->app);
    g_autofree char *range =
        g_strconcat(figure_time(from, model).text, until > from ? " to " : nullptr,
                    figure_time(until, model).text, nullptr);
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "load again from",
                                                .text = range,
                                                .hint = "2024-01-01, or 2024-01-01 to 2024-02-01",
                                                .accept = range_accepted,
                                                .data = g_strdup(job),
                                                .free = g_free}));
}

static Outcome load_again(View *view)
{
    g_autoptr(GPtrArray) rows = table_chosen(list_table(view));
    const JobSlice *newest = ((SheetRow *)g_ptr_array_index(rows, 0))->item;
    const JobSlice *oldest = ((SheetRow *)g_ptr_array_index(rows, rows->len - 1))->item;
    /* The end is exclusive, and a file's time is both its start and its end. */
    Instant until =
        newest->end + (newest->file && newest->end != INSTANT_NONE ? INSTANT_SECOND : 0);
    return slices_load_again(view, list_subject(view)->name, oldest->start, until);
}

static const char *needs_run(View *view)
{
    const JobSlice *slice = list_item(view);
    return slice && slice->run_no ? nullptr : "it has had no run";
}

static Outcome open_run(View *view)
{
    return OUTCOME_PUSH(run_new(((const JobSlice *)list_item(view))->run_no));
}

static const char *needs_file(View *view)
{
    const JobSlice *slice = list_item(view);
    return slice && slice->file ? nullptr : "only a file can be skipped";
}

static char *perform_skip(Warehouse *warehouse, const Subject *subject, GError **error)
{
    bool ok = job_skip_file(warehouse, subject->name, subject->file, error);
    return ok ? g_strdup_printf("%s skips %s until it changes", subject->name, subject->file)
              : nullptr;
}

static Outcome skip(View *view)
{
    static const Change change = {.perform = perform_skip};
    const JobSlice *slice = list_item(view);
    return change_propose(view, &change,
                          &(Subject){.name = list_subject(view)->name, .file = slice->file});
}

static Outcome run(View *view)
{
    return slices_run(view, list_subject(view)->name, nullptr);
}

Outcome slices_run(View *view, const char *name, const char *flag)
{
    bool is_dry = g_strcmp0(flag, "--dry-run") == 0;
    g_autofree char *label = g_strconcat(is_dry ? "Dry run of " : "Run of ", name, nullptr);
    return launch_start(view->app,
                        &(Launch){label, (const char *[]){"run", name, flag, nullptr}, is_dry});
}

static Outcome edit(View *view)
{
    return forms_edit_job(view, list_subject(view)->name);
}

/* The newest that is running or has failed, or else the newest that has been looked at. */
static const JobSlice *most_telling(const GArray *slices)
{
    const JobSlice *best = nullptr;
    int best_rank = 0;
    for (guint i = 0; i < slices->len; i++) {
        const JobSlice *slice = &g_array_index(slices, JobSlice, i);
        int rank = slice->state == SLICE_FAILED || slice->state == SLICE_RUNNING
                       ? 2
                       : slice->state != SLICE_PENDING;
        if (!best || (rank && rank >= best_rank)) {
            best = slice;
            best_rank = rank;
        }
    }
    return best;
}

View *slices_new(const char *job, const GArray *known)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_run, "its run", needs_run},
        {ACTION_RUN, run, "run the job", nullptr},
        {ACTION_EDIT, edit, "edit the job", nullptr},
        {ACTION_LOAD_AGAIN, load_again, "load again", list_needs_row},
        {ACTION_SKIP, skip, nullptr, needs_file},
        {ACTION_MARK, list_mark, nullptr, list_needs_row},
        {},
    };
    static const ListClass class = {.read = read_slices,
                                    .follows_live = true,
                                    .bindings = bindings,
                                    .describe = describe,
                                    .illustrate = illustrate};
    View *view = list_new(&class, job, &(Subject){.name = job});
    ((ListView *)view)->wanted_id = known->len ? slice_id(most_telling(known)) : nullptr;
    return view;
}
