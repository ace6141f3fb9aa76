/* From a member's rows to its observations. */
#include "core/load/member.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of rows for one instant, that of a later part is a correction, so it comes last. */
static int compare_rows(const void *left, const void *right)
{
    const IntakeRow *a = left, *b = right;
    int order = COMPARE(a->time, b->time);
    order = order ? order : COMPARE(a->part, b->part);
    return order ? order : COMPARE(a->line, b->line);
}

static bool is_history(const IntakeRow *row)
{
    return row->part->settings->feed == FEED_HISTORY && !row->part->picks;
}

static bool is_usable(const IntakeRow *row)
{
    return !row->reason && row->kind != INTAKE_PICKED;
}

bool member_rows_agree(const IntakeRow *a, const IntakeRow *b)
{
    return a->kind == b->kind && a->packed_length == b->packed_length &&
           memcmp(a->packed, b->packed, a->packed_length) == 0;
}

/* Rows for one instant, and the one among them that none comes after. */
typedef struct {
    IntakeRow *first, *end, *top;
    bool are_retried; /* their lines are then the ids of rejects */
} Rivals;

static bool is_outranked(const IntakeRow *row, const IntakeRow *by)
{
    return row->part < by->part ||
           (row->part == by->part && row->sequence.kind != VALUE_NULL &&
            by->sequence.kind != VALUE_NULL && sequence_compare(&row->sequence, &by->sequence) < 0);
}

static bool is_contender(const Rivals *rivals, const IntakeRow *row)
{
    return is_usable(row) && !is_outranked(row, rivals->top);
}

static void reject_conflict(const Rivals *rivals, const IntakeRow *other, Arena *arena)
{
    g_autofree char *text =
        g_strdup_printf("rows for one member and time differ (%s %" PRId64 " and %" PRId64
                        "): set `sequence` to order them, or recycle the right one",
                        rivals->are_retried ? "rejects" : "lines",
                        MIN(other->line, rivals->top->line), MAX(other->line, rivals->top->line));
    const char *reason = arena_copy(arena, text, strlen(text));
    for (IntakeRow *row = rivals->first; row < rivals->end; row++) {
        if (is_contender(rivals, row)) {
            row->reason = reason;
        }
    }
}

/* The row that stands for the instant, or nullptr. */
static const IntakeRow *settle_rivals(Rivals rivals, Arena *arena)
{
    for (IntakeRow *row = rivals.first; row < rivals.end; row++) {
        if (is_usable(row) && (!rivals.top || is_outranked(rivals.top, row) ||
                               rivals.top->sequence.kind == VALUE_NULL)) {
            rivals.top = row;
        }
    }
    for (IntakeRow *row = rivals.first; rivals.top && row < rivals.end; row++) {
        if (row == rivals.top || !is_contender(&rivals, row)) {
            continue;
        }
        if (!member_rows_agree(row, rivals.top)) {
            reject_conflict(&rivals, row, arena);
            return nullptr;
        }
        rivals.top->end = MAX(rivals.top->end, row->end);
    }
    /* A history needs no mark: it is held back, and its rows meet again when it is recycled. */
    for (IntakeRow *row = rivals.first; rivals.top && row < rivals.end; row++) {
        row->is_outranked = row->reason && !is_history(row) && row->part == rivals.top->part &&
                            is_outranked(row, rivals.top);
    }
    return rivals.top;
}

/* Returns whether a history is held back: loading a part of one would rewrite the past wrongly. */
static bool hold_back_history(Member *member)
{
    const IntakeRow *bad = nullptr;
    for (size_t i = 0; !bad && i < member->row_count; i++) {
        bad = member->rows[i].reason && is_history(&member->rows[i]) ? &member->rows[i] : nullptr;
    }
    for (size_t i = 0; bad && i < member->row_count; i++) {
        IntakeRow *row = &member->rows[i];
        if (is_usable(row) && is_history(row)) {
            row->reason = "held back with a rejected row of the same member: recycle that one";
            row->is_held = true;
        }
    }
    return bad != nullptr;
}

typedef struct {
    Observation *items;
    size_t count;
} Observations;

/* An observation cuts short whatever an earlier row said of its time or later. */
static void observe(Observations *observations, const Part *part, Observation observation)
{
    if (observation.seen == SEEN_ABSENT && part->settings->deletes == DELETES_IGNORE) {
        return;
    }
    while (observations->count &&
           observations->items[observations->count - 1].at >= observation.at) {
        observations->count--;
    }
    observations->items[observations->count++] = observation;
}

static void observe_row(const Pipeline *pipeline, const Member *member, const IntakeRow *row,
                        Observations *observations)
{
    const Part *part = row->part;
    Observation observation = {.at = row->time, .seen = SEEN_ABSENT};
    if (row->kind == INTAKE_PRESENT) {
        const char *packed = row->packed;
        observation.seen = SEEN_PRESENT;
        observation.missing = part->missing;
        observation.values =
            stored_values(pipeline, member->key, &pipeline->carried, &packed, member->arena);
    }
    observe(observations, part, observation);
    if (row->end != INSTANT_NEVER) {
        observe(observations, part, (Observation){.at = row->end, .seen = SEEN_ABSENT});
    }
    /* A row that is dated back also stands at the snapshot's own time. */
    if (part->settings->feed == FEED_SNAPSHOT && row->time < part->as_of) {
        observation.at = part->as_of;
        observe(observations, part, observation);
    }
}

/* A member that the rows leave unsaid at this run's sweep. */
static void observe_sweep(const Pipeline *pipeline, const Member *member,
                          Observations *observations)
{
    Sweep sweep = pipeline->sweep;
    if (sweep.at != INSTANT_NONE &&
        (!observations->count || observations->items[observations->count - 1].at != sweep.at)) {
        bool absent = sweep.closes && member->row_count == 0;
        observe(observations, pipeline_part(pipeline, 0),
                (Observation){sweep.at, .seen = absent ? SEEN_ABSENT : SEEN_SILENT});
    }
}

/* The newest pick of a member that has no other rows, or nullptr. */
static const IntakeRow *bare_pick(const Member *member)
{
    for (size_t i = 0; i < member->row_count; i++) {
        if (!member->rows[i].part->picks) {
            return nullptr;
        }
    }
    for (size_t i = member->row_count; i-- > 0;) {
        if (member->rows[i].kind == INTAKE_PICKED) {
            return &member->rows[i];
        }
    }
    return nullptr;
}

/* The instants of its rejects that lost to another row of their input, by id; or nullptr. */
static GHashTable *outranked_rejects(const Member *member)
{
    GHashTable *found = nullptr;
    for (size_t i = 0; i < member->stored_count; i++) {
        StoredReject *reject = &member->stored[i].reject;
        if (member->stored[i].store == STORE_REJECTS && reject->is_outranked) {
            found = found ? found : g_hash_table_new(g_int64_hash, g_int64_equal);
            g_hash_table_insert(found, &reject->id, &reject->at);
        }
    }
    return found;
}

/* A history's row that covers no time is passed over. So is a recycled row that was outranked,
 * unless an edit has moved it to another member or time. */
static void drop_void_rows(const Pipeline *pipeline, Member *member)
{
    g_autoptr(GHashTable) outranked = pipeline->retries ? outranked_rejects(member) : nullptr;
    size_t kept = 0;
    for (size_t i = 0; i < member->row_count; i++) {
        const IntakeRow *row = &member->rows[i];
        const Instant *lost_at = outranked ? g_hash_table_lookup(outranked, &row->line) : nullptr;
        if (row->reason || (row->end > row->time && !(lost_at && *lost_at == row->time))) {
            member->rows[kept++] = *row;
        }
    }
    member->row_count = kept;
}

News member_observe(Pipeline *pipeline, Member *member)
{
    if (member->row_count > 1) {
        qsort(member->rows, member->row_count, sizeof *member->rows, compare_rows);
    }
    const IntakeRow *pick = pipeline->has_picks ? bare_pick(member) : nullptr;
    Observations observations = {ARENA_NEW(member->arena, Observation, 2 * member->row_count + 1),
                                 0};
    if (pick) {
        observe(&observations, pick->part, (Observation){.at = pick->time, .seen = SEEN_ABSENT});
        return (News){observations.items, observations.count, .replaces = true};
    }

    drop_void_rows(pipeline, member);
    const IntakeRow **chosen = ARENA_NEW(member->arena, const IntakeRow *, member->row_count);
    size_t count = 0;
    for (IntakeRow *row = member->rows, *last = row + member->row_count; row < last;) {
        Rivals rivals = {row, .end = row + 1, .are_retried = pipeline->retries};
        while (rivals.end < last && rivals.end->time == row->time) {
            rivals.end++;
        }
        chosen[count] = settle_rivals(rivals, member->arena);
        count += chosen[count] != nullptr;
        row = rivals.end;
    }
    bool held = hold_back_history(member), replaces = !held && count;
    for (size_t i = 0; i < count; i++) {
        replaces = replaces && is_history(chosen[i]);
        if (!chosen[i]->reason) {
            pipeline->tally.usable++;
            observe_row(pipeline, member, chosen[i], &observations);
        }
    }
    observe_sweep(pipeline, member, &observations);
    return (News){observations.items, observations.count, .replaces = replaces};
}
