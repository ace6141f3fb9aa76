#include "core/jobs/slice_rows.h"

#include "core/input/tape.h"
#include "core/jobs/picked_rows.h"
#include "core/jobs/source_view.h"
#include "core/load/record.h"
#include "core/load/sorter.h"

constexpr int SORT_MEMORY = 32 << 20;
constexpr int ROWS_BETWEEN_REPORTS = 1 << 16;

/* A record's key is the row's time, its line and its member's hash; its body is the packed fields.
 */
enum { SORT_TIME, SORT_LINE, SORT_MEMBER, SORT_WIDTH };

struct SliceRows {
    const JobReader *reader;
    SliceRange range;
    char *label;
    GStrv header;
    KeyReader *keys;
    PickedRows *picked; /* nullptr without a key view */
    Instant horizon;    /* picks count up to here, also beyond the range */
    int64_t seen;
    Instant last;

    Tape *unsliced_tape;
    Input *unsliced;
    int64_t unsliced_count;

    Sorter *sorter;
    SorterLane *lane;
    GString *packed;
    SorterCursor *cursor;
    Record record;
    Value place[SORT_WIDTH]; /* of `record` */
    Arena arena;
};

static bool sort_row(SliceRows *rows, const RawRow *row, const RowKey *key, GError **error)
{
    const Value place[SORT_WIDTH] = {value_timestamp(key->time), value_integer(row->line),
                                     value_integer(rows->picked ? (int64_t)key->hash : 0)};
    GString *packed = g_string_truncate(rows->packed, 0);
    fields_pack(packed, row->fields, row->count);
    char *room = sorter_reserve(rows->lane, record_room(place, SORT_WIDTH) + packed->len, error);
    if (!room) {
        return false;
    }
    char *body = record_pack(room, place, SORT_WIDTH);
    sorter_commit(rows->lane, body, mempcpy(body, packed->str, packed->len));
    return true;
}

static bool receive_row(void *context, const RawRow *row, GError **error)
{
    SliceRows *rows = context;
    rows->seen++;
    if (rows->range.progress && row->line % ROWS_BETWEEN_REPORTS == 0) {
        rows->range.progress(rows->range.context,
                             &(DbProgress){.phase = "source", .rows = row->line});
    }
    RowKey key;
    if (!key_reader_read(rows->keys, row, &key, error)) {
        return false;
    }
    if (key.time == INSTANT_NONE) {
        rows->unsliced_count++;
        return rows_to_tape(rows->unsliced_tape, row, error);
    }
    if (key.time < rows->range.from || key.time >= rows->horizon) {
        return true;
    }
    if (rows->picked) {
        picked_rows_expect(rows->picked, row, &key, key.time < rows->range.to);
    }
    return key.time >= rows->range.to || sort_row(rows, row, &key, error);
}

static char *narrowing_for(const SliceRows *rows, const SourceView *view)
{
    int field = binding_slice_field(rows->keys->binding);
    if (field < 0 || (view->is_loose && rows->range.sweeps)) {
        return nullptr;
    }
    return source_view_narrow_to_times(view, field, rows->range.from, rows->horizon,
                                       rows->reader->zone != nullptr);
}

/* An old pick adds nothing where a new one loads the same member. */
static bool is_outdated(const SliceRows *rows)
{
    Instant known_to = rows->range.known_to;
    return rows->picked && slice_rows_next(rows) < known_to &&
           picked_rows_newest(rows->picked, (uint64_t)rows->place[SORT_MEMBER].integer) >= known_to;
}

static bool step(SliceRows *rows, GError **error)
{
    rows->last = rows->record.key ? slice_rows_next(rows) : INSTANT_NONE;
    do {
        if (!sorter_next(rows->cursor, &rows->record, error)) {
            return false;
        }
        if (rows->record.key) {
            record_unpack(rows->record.key, rows->place, SORT_WIDTH);
        }
    } while (is_outdated(rows));
    return true;
}

/* A key view and its loading view are read in one state of the source. */
static bool read_views(SliceRows *rows, SourceView *view, GError **error)
{
    g_autofree char *narrowing = narrowing_for(rows, view);
    if (!db_begin_read(view->db, error) ||
        !source_view_read(view, narrowing, (RowSink){receive_row, rows}, error)) {
        return false;
    }
    if (!rows->picked) {
        return true;
    }
    g_autoptr(SourceView) loading = source_view_open_loading(rows->reader, view, error);
    return loading && picked_rows_read(rows->picked, loading, error);
}

SliceRows *slice_rows_read(const JobReader *reader, const SliceRange *range, GError **error)
{
    g_autoptr(SourceView) view = source_view_open_job(reader, reader->job->keys != nullptr, error);
    if (!view) {
        return nullptr;
    }
    const char *const *header = (const char *const *)view->header;
    g_autoptr(SliceRows) rows = g_new(SliceRows, 1);
    *rows = (SliceRows){.reader = reader,
                        .range = *range,
                        .label = g_strdup(view->label),
                        .header = g_strdupv(view->header),
                        .keys = key_reader_new(reader, view->label, header, true, error),
                        .last = INSTANT_NONE,
                        .unsliced_tape = tape_new(view->spill_folder),
                        .sorter = sorter_new(view->spill_folder),
                        .packed = g_string_new(nullptr)};
    if (!rows->keys) {
        return nullptr;
    }
    rows->lane = sorter_lane(rows->sorter, SORT_MEMORY);
    rows->picked =
        reader->job->keys && !range->only_counts ? picked_rows_new(reader, rows->keys) : nullptr;
    rows->horizon = rows->picked ? MAX(range->to, instant_now()) : range->to;
    if (!read_views(rows, view, error) || !sorter_finish(rows->lane, error)) {
        return nullptr;
    }
    rows->cursor = sorter_cursor(rows->sorter);
    rows->unsliced = tape_finish(g_steal_pointer(&rows->unsliced_tape), rows->label, header);
    return step(rows, error) ? g_steal_pointer(&rows) : nullptr;
}

void slice_rows_free(SliceRows *rows)
{
    if (!rows) {
        return;
    }
    g_clear_pointer(&rows->cursor, sorter_cursor_free);
    sorter_free(rows->sorter);
    g_clear_pointer(&rows->unsliced, input_free);
    tape_free(rows->unsliced_tape);
    picked_rows_free(rows->picked);
    key_reader_free(rows->keys);
    g_string_free(rows->packed, TRUE);
    g_strfreev(rows->header);
    g_free(rows->label);
    arena_clear(&rows->arena);
    g_free(rows);
}

int64_t slice_rows_seen(const SliceRows *rows)
{
    return rows->seen;
}

Input *slice_rows_unsliced(const SliceRows *rows)
{
    return rows->unsliced_count ? rows->unsliced : nullptr;
}

Instant slice_rows_next(const SliceRows *rows)
{
    return rows->record.key ? rows->place[SORT_TIME].integer : INSTANT_NEVER;
}

Instant slice_rows_last(const SliceRows *rows)
{
    return rows->last;
}

bool slice_rows_skip(SliceRows *rows, Instant end, int64_t *count, GError **error)
{
    for (*count = 0; slice_rows_next(rows) < end; ++*count) {
        if (!step(rows, error)) {
            return false;
        }
    }
    return true;
}

Input *slice_rows_take(SliceRows *rows, Input *head, Instant end, GError **error)
{
    g_autoptr(Tape) tape = tape_new(job_reader_spill_folder(rows->reader));
    if (head && !rows_walk(head, ALL_ROWS, (RowSink){rows_to_tape, tape}, error)) {
        return nullptr;
    }
    while (slice_rows_next(rows) < end) {
        size_t count = 0;
        arena_reset(&rows->arena);
        const Field *fields =
            fields_unpack(rows->record.body, rows->record.body_length, &rows->arena, &count);
        if (!tape_add(tape, fields, count, rows->place[SORT_LINE].integer, error) ||
            !step(rows, error)) {
            return nullptr;
        }
    }
    return tape_finish(g_steal_pointer(&tape), rows->label, (const char *const *)rows->header);
}

Input *slice_rows_copy(SliceRows *rows, Input *taken, bool with_unsliced, GError **error)
{
    g_autoptr(Tape) tape = tape_new(job_reader_spill_folder(rows->reader));
    RowSink sink = {rows_to_tape, tape};
    if (!rows_walk(taken, ALL_ROWS, sink, error) ||
        (with_unsliced && !rows_walk(rows->unsliced, ALL_ROWS, sink, error))) {
        return nullptr;
    }
    return tape_finish(g_steal_pointer(&tape), rows->label, (const char *const *)rows->header);
}

bool slice_rows_add_parts(SliceRows *rows, Input *taken, GArray *parts, GError **error)
{
    g_autoptr(Input) picks = rows->picked ? taken : nullptr;
    return picks ? picked_rows_add_parts(rows->picked, picks, parts, error)
                 : parts_add(parts, taken);
}
