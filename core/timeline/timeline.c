#include "core/timeline/timeline.h"

#include "core/timeline/journal.h"

Behaviours behaviours_of(const Entity *entity, const Addition *additions, Arena *arena)
{
    size_t width = entity->column_count;
    Behaviours behaviours = {
        .entity = entity,
        .additions = additions,
        .versioned.items = ARENA_NEW(arena, size_t, width),
        .held.items = ARENA_NEW(arena, size_t, width),
        .derived.items = ARENA_NEW(arena, size_t, width),
        .added.items = ARENA_NEW(arena, size_t, width),
        .previous_of = ARENA_NEW(arena, size_t, width),
    };
    for (size_t i = 0; i < width; i++) {
        const Column *column = &entity->columns[i];
        if (column->previous_of) {
            behaviours.previous_of[behaviours.derived.count] =
                (size_t)(entity_column(entity, column->previous_of, nullptr) - entity->columns);
            behaviours.derived.items[behaviours.derived.count++] = i;
        } else if (!column->is_key) {
            ColumnList *list = layout_pins_hold(column) ? &behaviours.held : &behaviours.versioned;
            list->items[list->count++] = i;
            if (additions[i].number) {
                behaviours.added.items[behaviours.added.count++] = i;
                behaviours.addition_count = MAX(behaviours.addition_count, additions[i].number);
            }
        }
    }
    return behaviours;
}

/* A version keeps its key while its start and versioned values stand. Filling one is no change. */
static bool is_same_version(const Behaviours *behaviours, const Version *before,
                            const Version *after)
{
    for (size_t i = 0; i < behaviours->versioned.count; i++) {
        size_t column = behaviours->versioned.items[i];
        bool filled =
            behaviours->additions[column].number && before->values[column].kind == VALUE_NULL;
        if (!filled && !value_equal(&before->values[column], &after->values[column])) {
            return false;
        }
    }
    return before->from == after->from;
}

static bool is_unchanged(const Behaviours *behaviours, const Version *before, const Version *after)
{
    for (size_t i = 0; i < behaviours->entity->column_count; i++) {
        if (!value_equal(&before->values[i], &after->values[i])) {
            return false;
        }
    }
    return before->to == after->to;
}

/* Also gives the versions that stay their ids. */
static void compare_versions(const Behaviours *behaviours, const Timeline *stored,
                             Version *versions, size_t count, Edits *edits, Arena *arena)
{
    edits->versions = ARENA_NEW(arena, VersionEdit, stored->version_count + count);
    size_t old = 0;
    for (Version *after = versions; after < versions + count; after++) {
        for (; old < stored->version_count && stored->versions[old].from <= after->from; old++) {
            const Version *before = &stored->versions[old];
            if (after->id || !is_same_version(behaviours, before, after)) {
                edits->versions[edits->version_count++] = (VersionEdit){.before = before};
                continue;
            }
            after->id = before->id;
            if (!is_unchanged(behaviours, before, after)) {
                edits->versions[edits->version_count++] = (VersionEdit){before, after};
            }
        }
        if (!after->id) {
            edits->versions[edits->version_count++] = (VersionEdit){.after = after};
        }
    }
    for (; old < stored->version_count; old++) {
        edits->versions[edits->version_count++] = (VersionEdit){.before = &stored->versions[old]};
    }
}

static const Value *standing_values(const Behaviours *behaviours, const Entry *last)
{
    for (size_t i = 0; last->values && i < behaviours->added.count; i++) {
        if (value_is_unknown(&last->values[behaviours->added.items[i]])) {
            return nullptr;
        }
    }
    return last->seen == SEEN_PRESENT ? last->values : nullptr;
}

Edits timeline_merge(const Behaviours *behaviours, const Timeline *stored, const News *news,
                     Arena *arena)
{
    Journal old = journal_read(behaviours, stored, arena);
    Journal journal = journal_add(behaviours, &old, news, arena);
    size_t count = 0;
    Version *versions = journal_versions(behaviours, &journal, &count, arena);
    Edits edits = {};
    compare_versions(behaviours, stored, versions, count, &edits, arena);
    journal_write_pins(behaviours, &journal, news->sweeps_after, stored, &edits, arena);
    if (count && versions[count - 1].to == INSTANT_NEVER) {
        edits.open = &versions[count - 1];
        edits.standing = standing_values(behaviours, &journal.entries[journal.count - 1]);
    }
    return edits;
}
