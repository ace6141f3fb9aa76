/* Walking the new rows and the stored ones, member by member. */
#include "core/load/changes.h"
#include "core/load/member.h"
#include "core/load/record.h"

constexpr int MEMBERS_BETWEEN_REPORTS = 4096;
constexpr int ROWS_BEFORE_FOLDING = 1 << 16;

/* One sorted side, and the copies of the current member's records that have been taken from it. */
typedef struct {
    SorterCursor *cursor;
    Record next;
    void *rows;
    size_t capacity;
} Side;

typedef struct {
    Pipeline *pipeline;
    Side fresh, stored;
    Arena arena;
    Record member_key;
    Value *key;
    int64_t last_key_without_additions;
    int64_t records;
} Merge;

static bool is_at_member(const Merge *merge, const Side *side)
{
    return side->next.key && side->next.key_length == merge->member_key.key_length &&
           memcmp(side->next.key, merge->member_key.key, side->next.key_length) == 0;
}

static const char *keep(Merge *merge, const char *bytes, size_t length)
{
    return memcpy(arena_bytes(&merge->arena, length + RECORD_SLACK), bytes, length);
}

static void *room_for(Side *side, size_t index, size_t size)
{
    if (index == side->capacity) {
        side->capacity = MAX(2 * side->capacity, 16);
        side->rows = g_realloc_n(side->rows, side->capacity, size);
    }
    return (char *)side->rows + index * size;
}

/* A member's rows are held in memory. Once they are many, one that only repeats the last is left
 * out, so that a small gzip file of one row can't fill it. */
static bool is_repeat(const Merge *merge, size_t count, const Record *record)
{
    if (count < ROWS_BEFORE_FOLDING) {
        return false;
    }
    const IntakeRow *last = (const IntakeRow *)merge->fresh.rows + count - 1;
    IntakeRow row;
    intake_unpack(merge->pipeline, record->body, record->body_length, &row);
    return !row.reason && !last->reason && row.part == last->part && row.time == last->time &&
           row.end == last->end && value_equal(&row.sequence, &last->sequence) &&
           member_rows_agree(&row, last);
}

static bool gather(Merge *merge, Member *member, GError **error)
{
    Side *fresh = &merge->fresh, *stored = &merge->stored;
    bool fresh_first =
        !stored->next.key || (fresh->next.key && record_compare(&fresh->next, &stored->next) <= 0);
    const Record *first = fresh_first ? &fresh->next : &stored->next;
    merge->member_key =
        (Record){keep(merge, first->key, first->key_length), .key_length = first->key_length};
    *member = (Member){.key = merge->key, .packed_key = merge->member_key, .arena = &merge->arena};
    while (is_at_member(merge, fresh)) {
        size_t length = fresh->next.body_length;
        if (!intake_is_name(&fresh->next) && !is_repeat(merge, member->row_count, &fresh->next)) {
            intake_unpack(merge->pipeline, keep(merge, fresh->next.body, length), length,
                          room_for(fresh, member->row_count++, sizeof(IntakeRow)));
        }
        if (!sorter_next(fresh->cursor, &fresh->next, error)) {
            return false;
        }
    }
    while (is_at_member(merge, stored)) {
        size_t length = stored->next.body_length;
        stored_unpack(merge->pipeline, keep(merge, stored->next.body, length), length,
                      room_for(stored, member->stored_count++, sizeof(StoredRow)));
        if (!sorter_next(stored->cursor, &stored->next, error)) {
            return false;
        }
    }
    member->rows = fresh->rows;
    member->stored = stored->rows;
    merge->records += (int64_t)(member->row_count + member->stored_count);
    return true;
}

/* A common case, which timeline_merge would answer with no edits: at this run's sweep, one row
 * repeats the open version of a member that has nothing but versions. Gives its id, or 0. */
static int64_t confirmed_version(const Merge *merge, const Member *member)
{
    const IntakeRow *row = member->rows;
    if (member->row_count != 1 || row->kind != INTAKE_PRESENT ||
        row->time != merge->pipeline->sweep.at || row->part->missing) {
        return 0;
    }
    int64_t id = 0;
    for (const StoredRow *stored = member->stored; stored < member->stored + member->stored_count;
         stored++) {
        if (stored->store != STORE_VERSIONS) {
            return 0;
        }
        if (stored->version.to == INSTANT_NEVER && stored->version.from <= row->time &&
            stored->version.id > merge->last_key_without_additions &&
            stored->packed_length >= row->packed_length &&
            memcmp(stored->packed, row->packed, row->packed_length) == 0) {
            id = stored->version.id;
        }
    }
    return id;
}

static bool has_answered(const Pipeline *pipeline, const Member *member)
{
    for (size_t i = 0; pipeline->call && i < member->stored_count; i++) {
        if (member->stored[i].store == STORE_VERSIONS &&
            roll_call_has_answered(pipeline->call, member->stored[i].version.id)) {
            return true;
        }
    }
    return false;
}

/* With a key view, only picked members are loaded. Returns whether this one is. */
static bool keep_picked_rows(Pipeline *pipeline, Member *member)
{
    size_t kept = 0;
    for (size_t i = 0; i < member->row_count; i++) {
        if (member->rows[i].kind == INTAKE_PICKED) {
            return true;
        }
    }
    for (size_t i = 0; i < member->row_count; i++) {
        if (member->rows[i].part->picks || !member_has_key(pipeline, member)) {
            member->rows[kept++] = member->rows[i];
        } else {
            pipeline->tally.read--;
        }
    }
    member->row_count = kept;
    return false;
}

/* For the guard against a snapshot or key view that would close too many. */
static void count_losses(Pipeline *pipeline, const Timeline *stored, const News *news, bool picked)
{
    const Observation *last = news->count ? &news->observations[news->count - 1] : nullptr;
    bool was_there = false;
    for (size_t i = 0; last && i < stored->version_count; i++) {
        was_there |=
            stored->versions[i].to > last->at && (picked || stored->versions[i].from <= last->at);
    }
    pipeline->tally.present += picked || was_there;
    pipeline->tally.lost += was_there && last->seen == SEEN_ABSENT && (!picked || news->count == 1);
}

static MemberChange change_of(const Timeline *stored, const Edits *edits)
{
    bool was_open =
        stored->version_count && stored->versions[stored->version_count - 1].to == INSTANT_NEVER;
    int opened = 0;
    for (size_t i = 0; i < edits->version_count; i++) {
        const Version *before = edits->versions[i].before, *after = edits->versions[i].after;
        opened += (after && after->to == INSTANT_NEVER) - (before && before->to == INSTANT_NEVER);
    }
    if (opened < 0) {
        return MEMBER_GONE;
    }
    return !was_open && (opened > 0 || !stored->version_count) ? MEMBER_NEW : MEMBER_DIFFERENT;
}

static bool write_edits(Pipeline *pipeline, const Member *member, const Timeline *stored,
                        const Edits *edits, GError **error)
{
    if (edits) {
        changes_add_edits(pipeline->changes, member->key, stored, edits);
    }
    if (edits && edits->version_count && pipeline->changed) {
        pipeline->changed(pipeline->context, member->key, change_of(stored, edits));
    }
    return member_roll_edited(pipeline, member, stored, edits, error) &&
           changes_step(pipeline->changes, error);
}

/* The other common case: a new member's one row, which nothing else bears on, is its one version.
 */
static bool is_plain_arrival(const Pipeline *pipeline, const Member *member, const Sweeps *sweeps)
{
    const IntakeRow *row = member->rows;
    return member->stored_count == 0 && member->row_count == 1 && row->kind == INTAKE_PRESENT &&
           row->end == INSTANT_NEVER && !pipeline->has_picks && !row->part->missing &&
           (row->time == row->part->as_of || row->part->settings->feed != FEED_SNAPSHOT) &&
           pipeline->layout->entity->first_valid_from == INSTANT_NONE &&
           sweeps_next(sweeps, row->time, false) == INSTANT_NEVER;
}

static bool add_arrival(Pipeline *pipeline, const Member *member, GError **error)
{
    const char *packed = member->rows->packed;
    Version version = {
        .from = member->rows->time,
        .to = INSTANT_NEVER,
        .values = stored_values(pipeline, member->key, &pipeline->carried, &packed, member->arena)};
    Edits edits = {&(VersionEdit){.after = &version}, 1, .open = &version,
                   .standing = version.values};
    pipeline->tally.usable++;
    return write_edits(pipeline, member, &(Timeline){}, &edits, error);
}

static bool merge_member(Merge *merge, Member *member, GError **error)
{
    Pipeline *pipeline = merge->pipeline;
    size_t key_width = pipeline->layout->key.width;
    bool rebuilds = pipeline->parts->len == 0;
    if ((!member->row_count && pipeline->sweep.at == INSTANT_NONE && !rebuilds) ||
        has_answered(pipeline, member)) {
        return true;
    }
    int64_t confirmed = confirmed_version(merge, member);
    if (confirmed) {
        pipeline->tally.usable++;
        pipeline->tally.present++;
        return member_roll_confirmed(pipeline, member, confirmed, error);
    }
    record_unpack(merge->member_key.key, merge->key, key_width + 1);
    const Sweeps *sweeps = pipeline_sweeps(pipeline, merge->key[key_width].integer, error);
    if (!sweeps || is_plain_arrival(pipeline, member, sweeps)) {
        return sweeps && add_arrival(pipeline, member, error);
    }
    bool picked = pipeline->has_picks && keep_picked_rows(pipeline, member);
    News news = member_observe(pipeline, member);
    news.sweeps_before = sweeps;
    news.sweeps_after = pipeline->sweeps_after ? pipeline->sweeps_after : sweeps;
    if (!member_keep_rejects(pipeline, member, &news, error)) {
        return false;
    }
    Timeline stored =
        stored_timeline(pipeline, member->key, member->stored, member->stored_count, member->arena);
    count_losses(pipeline, &stored, &news, picked);
    if (!member_has_key(pipeline, member) || !(news.count || rebuilds)) {
        return write_edits(pipeline, member, &stored, nullptr, error);
    }
    Edits edits = timeline_merge(&pipeline->behaviours, &stored, &news, member->arena);
    return write_edits(pipeline, member, &stored, &edits, error);
}

static bool walk(Merge *merge, GError **error)
{
    Pipeline *pipeline = merge->pipeline;
    double total = (double)(sorter_count(pipeline->rows) + sorter_count(pipeline->stored));
    bool ok = sorter_next(merge->fresh.cursor, &merge->fresh.next, error) &&
              sorter_next(merge->stored.cursor, &merge->stored.next, error);
    for (int64_t members = 1; ok && (merge->fresh.next.key || merge->stored.next.key); members++) {
        Member member;
        ok = gather(merge, &member, error) && merge_member(merge, &member, error) &&
             (members % MEMBERS_BETWEEN_REPORTS != 0 ||
              run_progress(pipeline->run, "merging", members,
                           INTAKE_SHARE + MERGE_SHARE * (double)merge->records / total, error));
        arena_reset(&merge->arena);
    }
    return ok;
}

bool merge_members(Pipeline *pipeline, GError **error)
{
    const Layout *layout = pipeline->layout;
    Merge merge = {.pipeline = pipeline,
                   .fresh.cursor = sorter_cursor(pipeline->rows),
                   .stored.cursor = sorter_cursor(pipeline->stored),
                   .key = g_new(Value, layout->key.width + 1)};
    room_for(&merge.fresh, 0, sizeof(IntakeRow));
    room_for(&merge.stored, 0, sizeof(StoredRow));
    for (size_t i = 0; i < layout->entity->column_count; i++) {
        merge.last_key_without_additions =
            MAX(merge.last_key_without_additions, layout->additions[i].last_key);
    }
    bool ok = walk(&merge, error);
    sorter_cursor_free(merge.fresh.cursor);
    sorter_cursor_free(merge.stored.cursor);
    g_free(merge.fresh.rows);
    g_free(merge.stored.rows);
    g_free(merge.key);
    arena_clear(&merge.arena);
    return ok;
}
