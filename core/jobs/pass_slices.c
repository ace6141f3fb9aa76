/* A sliced job's pass. It reads the source once, from the look-back to the clock, and then makes a
 * run for each slice that has rows. Rows up to the stored progress have most likely been loaded, so
 * they are tried first, and left out unless they bring news. */
#include "core/jobs/pass.h"
#include "core/jobs/slice_grid.h"
#include "core/jobs/slice_rows.h"
#include "core/jobs/source_view.h"
#include "db/cancel.h"

/* A source with fewer rows is swept on every pass, and any other once a day. */
constexpr int ALWAYS_SWEPT = 20000;

typedef struct {
    Pass *pass;
    const Model *model;
    const Job *job;
    SliceRows *rows;
    Progress progress; /* as it is stored */
    Instant known_to;  /* rows before this time have been read by an earlier pass */
    bool is_ordered;
    bool has_unsliced; /* new rows without a slice time are waiting for a run */

    Input *input;  /* of the next load, which takes it over */
    Progress next; /* what that load stores */
} SlicesPass;

static Instant slice_end(const SlicesPass *slices, Instant time)
{
    return grid_bound(slices->model, slices->job,
                      grid_number(slices->model, slices->job, time) + 1);
}

static Instant slice_start(const SlicesPass *slices, Instant time)
{
    return grid_bound(slices->model, slices->job, grid_number(slices->model, slices->job, time));
}

static bool open_rows(void *context, GArray *parts, GError **error)
{
    SlicesPass *slices = context;
    return slice_rows_add_parts(slices->rows, g_steal_pointer(&slices->input), parts, error);
}

static bool store_progress(void *context, const Run *run, GError **error)
{
    const SlicesPass *slices = context;
    return progress_write(run->warehouse->db, slices->job, &slices->next, error);
}

/* For the rows from `first` to the last one taken; with INSTANT_NONE, for rows without a time. */
static Portion portion_from(SlicesPass *slices, Instant first)
{
    Portion portion = portion_new(nullptr, slices);
    portion.open = open_rows;
    portion.store = store_progress;
    portion.rewind_to = slices->progress.loaded_to;
    if (first != INSTANT_NONE) {
        Instant last = slice_rows_last(slices->rows);
        portion.start = slice_start(slices, first);
        portion.end = slice_end(slices, last);
        portion.as_of = slices->pass->reader.settings->feed == FEED_SNAPSHOT ? last : INSTANT_NONE;
        portion.rewind_to = MIN(portion.rewind_to, first);
        portion.rereads = first < slices->known_to;
    }
    return portion;
}

/* Alone, rows without a time must not count as a snapshot. */
static Doc *overrides_for(Instant first)
{
    Doc *overrides = doc_map();
    if (first == INSTANT_NONE) {
        doc_set(overrides, "feed", doc_text(feed_name(FEED_CHANGES)));
    }
    return overrides;
}

static bool try_rows(SlicesPass *slices, Input *rows, Instant first, bool *has_news, GError **error)
{
    /* Without a key view's old picks that have no time, settling their rejects would be news. */
    bool with_unsliced = slices->job->keys && first != INSTANT_NONE && !slices->has_unsliced;
    slices->input = slice_rows_copy(slices->rows, rows, with_unsliced, error);
    if (!slices->input) {
        return false;
    }
    g_autoptr(Doc) overrides = overrides_for(first);
    Portion portion = portion_from(slices, first);
    portion.overrides = overrides;
    *has_news = pass_has_news(slices->pass, &portion);
    g_clear_pointer(&slices->input, input_free);
    return true;
}

static Progress progress_after(const SlicesPass *slices, Instant first)
{
    Progress next = slices->progress;
    if (first != INSTANT_NONE) {
        Instant last = slice_rows_last(slices->rows);
        next.recheck_from =
            slices->is_ordered && last < next.loaded_to
                ? MIN(last + 1,
                      next.recheck_from == INSTANT_NONE ? INSTANT_NEVER : next.recheck_from)
                : INSTANT_NONE;
        next.loaded_to = MAX(next.loaded_to, last);
    }
    return next;
}

static char *label_for(const SlicesPass *slices, const Portion *portion)
{
    g_autofree char *view = source_view_label(slices->job->source, slices->job->table);
    if (portion->start == INSTANT_NONE) {
        return g_strdup_printf("%s, rows without a slice time", view);
    }
    g_autofree char *start = grid_time_text(slices->model, portion->start);
    g_autofree char *end = grid_time_text(slices->model, portion->end);
    return g_strdup_printf("%s, %s to %s", view, start, end);
}

/* Takes over `rows`. False, with no error, if the run fails. */
static bool load_rows(SlicesPass *slices, Input *rows, Instant first)
{
    g_autoptr(Doc) overrides = overrides_for(first);
    Portion portion = portion_from(slices, first);
    g_autofree char *label = label_for(slices, &portion);
    portion.label = label;
    portion.overrides = overrides;
    slices->input = rows;
    slices->next = progress_after(slices, first);
    g_auto(RunResult) result = {};
    bool ok = pass_load(slices->pass, &portion, &result);
    g_clear_pointer(&slices->input, input_free);
    if (ok) {
        slices->progress = slices->next;
    }
    return ok;
}

/* Deals with the slice of the next row. */
static bool load_slice(SlicesPass *slices, GError **error)
{
    Instant first = slice_rows_next(slices->rows), end = slice_end(slices, first);
    if (first >= slices->known_to) {
        Input *unsliced = slices->has_unsliced ? slice_rows_unsliced(slices->rows) : nullptr;
        slices->has_unsliced = false;
        Input *rows = slice_rows_take(slices->rows, unsliced, end, error);
        return rows && load_rows(slices, rows, first);
    }
    Instant known_end = slices->is_ordered ? slices->known_to : MIN(slices->known_to, end);
    g_autoptr(Input) known = slice_rows_take(slices->rows, nullptr, known_end, error);
    bool has_news = false;
    if (!known || !try_rows(slices, known, first, &has_news, error)) {
        return false;
    }
    Input *rows = has_news ? slice_rows_take(slices->rows, known, end, error) : nullptr;
    return !has_news || (rows && load_rows(slices, rows, first));
}

/* `*reached` is the time before which everything is loaded. */
static bool load_slices(SlicesPass *slices, Instant *reached, GError **error)
{
    Input *unsliced = slice_rows_unsliced(slices->rows);
    if (unsliced && !try_rows(slices, unsliced, INSTANT_NONE, &slices->has_unsliced, error)) {
        return false;
    }
    while (slice_rows_next(slices->rows) != INSTANT_NEVER) {
        *reached = slice_start(slices, slice_rows_next(slices->rows));
        if (cancel_requested() || !load_slice(slices, error)) {
            return false;
        }
    }
    Input *rows = slices->has_unsliced
                      ? slice_rows_take(slices->rows, unsliced, INSTANT_NONE, error)
                      : nullptr;
    return !slices->has_unsliced || (rows && load_rows(slices, rows, INSTANT_NONE));
}

static SliceRange plan(SlicesPass *slices)
{
    const JobsRequest *request = slices->pass->request;
    const InputSettings *settings = slices->pass->reader.settings;
    const Progress *progress = &slices->progress;
    Instant now = instant_now();
    SliceRange range = {
        .from = progress_lookback(slices->model, slices->job, progress),
        .to = request->until == INSTANT_NONE ? now + 1 : MIN(request->until, now + 1),
        .sweeps = progress->swept_rows < ALWAYS_SWEPT || progress->swept_at < now - INSTANT_DAY,
        .progress = request->listener.progress,
        .context = request->listener.context,
    };
    slices->is_ordered = job_reader_is_ordered(&slices->pass->reader);
    slices->known_to = progress->loaded_to + 1;
    Instant again = request->from == INSTANT_NONE ? INSTANT_NEVER
                                                  : MAX(request->from, slices->job->slice.start);
    /* A part of a snapshot, or of a member's history, would say that the rest is gone. */
    if (settings->feed != FEED_CHANGES && !slices->job->keys) {
        range.from = slice_start(slices, range.from);
        again = again == INSTANT_NEVER ? again : slice_start(slices, again);
        slices->known_to = progress->loaded_to < slices->job->slice.start
                               ? slices->known_to
                               : slice_end(slices, progress->loaded_to);
        range.to = range.to > now ? range.to : slice_start(slices, range.to);
    }
    slices->known_to = MIN(slices->known_to, again);
    range.known_to = slices->known_to;
    range.from = MIN(range.from, again);
    /* Nor can the older rows be judged without the newer ones that `--until` leaves out. */
    if (slices->is_ordered && range.to <= progress->loaded_to) {
        range.from = MIN(again, range.to);
    }
    return range;
}

static bool store_reach(Warehouse *warehouse, void *context, GError **error)
{
    const SlicesPass *slices = context;
    return progress_write(warehouse->db, slices->job, &slices->progress, error);
}

void pass_slices(Pass *pass)
{
    Warehouse *warehouse = pass->reader.warehouse;
    SlicesPass slices = {pass, pass->reader.model, .job = pass->reader.job};
    Progress *progress = &slices.progress;
    GError *failure = nullptr;
    if (!progress_read(warehouse->db, slices.job, progress, &failure)) {
        pass_fail(pass, failure);
        return;
    }
    SliceRange range = plan(&slices);
    g_autoptr(SliceRows) rows = slices.rows = slice_rows_read(&pass->reader, &range, &failure);
    Instant reached = INSTANT_NONE;
    if (rows && load_slices(&slices, &reached, &failure)) {
        reached = range.to;
        progress->recheck_from =
            range.to > progress->loaded_to ? INSTANT_NONE : progress->recheck_from;
        if (range.sweeps) {
            progress->swept_at = instant_now();
            progress->swept_rows = slice_rows_seen(rows);
        }
    }
    progress->read_to = MAX(progress->read_to, reached);
    if (!failure && !pass->request->dry_run && !cancel_requested()) {
        warehouse_change(warehouse, nullptr, store_reach, &slices,
                         pass->failure ? nullptr : &failure);
    }
    if (failure) {
        pass_fail(pass, failure);
    }
}
