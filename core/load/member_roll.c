/* What the merge tells the roll of each member. */
#include "core/load/member.h"
#include "core/load/record.h"

static RollRow row_of(const Member *member, const char *values, size_t length)
{
    return (RollRow){member->packed_key.key, values, member->packed_key.key_length, length};
}

bool member_roll_confirmed(const Pipeline *pipeline, const Member *member, int64_t version_id,
                           GError **error)
{
    const IntakeRow *only = member->rows;
    Roll *roll = rolls_find(pipeline->rolls, only->part->source_id);
    RollRow row = row_of(member, only->packed, only->packed_length);
    return !roll || !roll_is_new(roll) || roll_note_open(roll, version_id, &row, error);
}

static Instant newest_time(const Member *member)
{
    Instant newest = INSTANT_NONE;
    for (const IntakeRow *row = member->rows; row < member->rows + member->row_count; row++) {
        newest = MAX(newest, row->time);
        newest = MAX(newest, row->end == INSTANT_NEVER ? INSTANT_NONE : row->end);
        /* The time of a snapshot's row that is recycled. */
        newest =
            MAX(newest, row->part->settings->feed == FEED_SNAPSHOT ? row->part->as_of : newest);
    }
    for (const StoredRow *row = member->stored; row < member->stored + member->stored_count;
         row++) {
        if (row->store == STORE_VERSIONS) {
            newest =
                MAX(newest, row->version.to == INSTANT_NEVER ? row->version.from : row->version.to);
        } else {
            newest = MAX(newest, row->store == STORE_PINS ? row->pin.at : row->reject.at);
        }
    }
    return newest;
}

static bool note_open(const Pipeline *pipeline, const Member *member, Roll *roll, int64_t id,
                      const Value *standing, GError **error)
{
    if (!standing) {
        return roll_note_open(roll, id, nullptr, error);
    }
    const IntakeRow *only = member->rows;
    if (member->row_count == 1 && member->stored_count == 0 && !only->part->missing) {
        RollRow row = row_of(member, only->packed, only->packed_length);
        return roll_note_open(roll, id, &row, error);
    }
    size_t room = record_room(standing, pipeline->layout->entity->column_count);
    char *packed = arena_bytes(member->arena, room), *end = packed;
    for (size_t i = 0; i < pipeline->carried.count; i++) {
        end = record_put(end, &standing[pipeline->carried.items[i]]);
    }
    RollRow row = row_of(member, packed, (size_t)(end - packed));
    return roll_note_open(roll, id, &row, error);
}

bool member_roll_edited(const Pipeline *pipeline, const Member *member, const Timeline *stored,
                        const Edits *edits, GError **error)
{
    const Layout *layout = pipeline->layout;
    Roll *roll = rolls_find(pipeline->rolls, member->key[layout->key.width].integer);
    if (!roll) {
        return true;
    }
    roll_note_time(roll, newest_time(member));
    if (!edits || !(roll_is_new(roll) || edits->version_count || edits->pin_count)) {
        return true;
    }
    const Version *last =
        stored->version_count ? &stored->versions[stored->version_count - 1] : nullptr;
    int64_t was_open = last && last->to == INSTANT_NEVER ? last->id : 0, open = 0;
    if (edits->open) {
        /* Versions are numbered in order of time, so a new open one has the newest id. */
        open = edits->open->id ? edits->open->id : layout->stores[STORE_VERSIONS].last_id;
    }
    return (!was_open || was_open == open || roll_note_closed(roll, was_open, error)) &&
           (!open || note_open(pipeline, member, roll, open, edits->standing, error));
}
