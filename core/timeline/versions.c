/* The versions that follow from a member's journal. */
#include "core/timeline/journal.h"

/* A version whose values are still being worked out, and the entries that it spans. */
typedef struct {
    Value *values;
    size_t first, end;
} Draft;

/* Whether the entry goes on with the version, whose unknown values it then fills. */
static bool goes_on(const Behaviours *behaviours, Value *version, const Value *entry)
{
    for (size_t i = 0; i < behaviours->versioned.count; i++) {
        size_t column = behaviours->versioned.items[i];
        if (!value_equal(&version[column], &entry[column]) && !value_is_unknown(&version[column]) &&
            !value_is_unknown(&entry[column])) {
            return false;
        }
    }
    for (size_t i = 0; i < behaviours->added.count; i++) {
        size_t column = behaviours->added.items[i];
        version[column] = value_is_unknown(&version[column]) ? entry[column] : version[column];
    }
    return true;
}

static size_t cut_into_versions(const Behaviours *behaviours, Journal *journal, Version *versions,
                                Draft *drafts, Arena *arena)
{
    size_t count = 0;
    bool open = false;
    for (size_t i = 0; i < journal->count; i++) {
        Entry *entry = &journal->entries[i];
        if (entry->seen == SEEN_SILENT) {
            continue;
        }
        bool present = entry->seen == SEEN_PRESENT;
        if (open && !(present && goes_on(behaviours, drafts[count - 1].values, entry->values))) {
            versions[count - 1].to = entry->at;
            open = false;
        }
        if (present && !open) {
            drafts[count] = (Draft){behaviours_copy_row(behaviours, entry->values, arena), i, i};
            versions[count] =
                (Version){.from = entry->at, .to = INSTANT_NEVER, .values = drafts[count].values};
            count++;
            open = true;
        }
        if (present) {
            entry->version = &versions[count - 1];
            drafts[count - 1].end = i + 1;
        }
    }
    return count;
}

/* The column's first or last value that is known among these entries. */
static Value pick(const Journal *journal, size_t first, size_t end, size_t column, bool last)
{
    for (size_t i = first; i < end; i++) {
        const Entry *entry = &journal->entries[last ? end - 1 - (i - first) : i];
        if (entry->values && !value_is_unknown(&entry->values[column])) {
            return entry->values[column];
        }
    }
    return VALUE_UNKNOWN;
}

static void fill_held(const Behaviours *behaviours, const Journal *journal, const Draft *drafts,
                      size_t count)
{
    for (size_t i = 0; i < behaviours->held.count; i++) {
        size_t column = behaviours->held.items[i];
        OnChange on_change = behaviours->entity->columns[column].on_change;
        Value everywhere =
            pick(journal, 0, journal->count, column, on_change == ON_CHANGE_OVERWRITE);
        for (const Draft *draft = drafts; draft < drafts + count; draft++) {
            draft->values[column] = on_change == ON_CHANGE_OVERWRITE_LATEST
                                        ? pick(journal, draft->first, draft->end, column, true)
                                        : everywhere;
        }
    }
}

/* The first value to arrive in an added column counts as if it had been observed all along. */
static void fill_unknown(const Behaviours *behaviours, Journal *journal, Arena *arena)
{
    const Entry *later = nullptr;
    for (size_t e = journal->count; e-- > 0;) {
        Entry *entry = &journal->entries[e];
        if (!entry->values) {
            continue;
        }
        Value *values = behaviours_copy_row(behaviours, entry->values, arena);
        for (size_t i = 0; i < behaviours->added.count; i++) {
            size_t column = behaviours->added.items[i];
            OnChange on_change = behaviours->entity->columns[column].on_change;
            if (on_change == ON_CHANGE_VERSION) {
                values[column] = entry->version->values[column];
            } else if (value_is_unknown(&values[column]) && later &&
                       (on_change != ON_CHANGE_OVERWRITE_LATEST ||
                        later->version == entry->version)) {
                values[column] = later->values[column];
            }
        }
        entry->values = values;
        later = entry;
    }
}

static void fill_previous(const Journal *journal, const Draft *drafts, size_t count, size_t column,
                          size_t followed)
{
    Value previous = VALUE_NONE, current = VALUE_UNKNOWN;
    for (const Draft *draft = drafts; draft < drafts + count; draft++) {
        for (size_t i = draft->first; i < draft->end; i++) {
            const Value *values = journal->entries[i].values;
            if (!values || value_is_unknown(&values[followed])) {
                continue;
            }
            if (!value_is_unknown(&current) && !value_equal(&current, &values[followed])) {
                previous = current;
            }
            current = values[followed];
        }
        draft->values[column] = previous;
    }
}

Version *journal_versions(const Behaviours *behaviours, Journal *journal, size_t *count,
                          Arena *arena)
{
    Version *versions = ARENA_NEW(arena, Version, journal->count);
    Draft *drafts = ARENA_NEW(arena, Draft, journal->count);
    *count = cut_into_versions(behaviours, journal, versions, drafts, arena);
    fill_held(behaviours, journal, drafts, *count);
    if (behaviours->added.count) {
        fill_unknown(behaviours, journal, arena);
    }
    for (size_t i = 0; i < behaviours->derived.count; i++) {
        fill_previous(journal, drafts, *count, behaviours->derived.items[i],
                      behaviours->previous_of[i]);
    }
    Instant start_of_time = behaviours->entity->first_valid_from;
    if (*count && start_of_time != INSTANT_NONE) {
        versions[0].from = MIN(versions[0].from, start_of_time);
    }
    return versions;
}
