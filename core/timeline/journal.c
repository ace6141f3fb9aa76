/* Adding new observations to a member's journal. */
#include "core/timeline/journal.h"

#include <stdlib.h>

static int compare_instants(const void *a, const void *b)
{
    return COMPARE(*(const Instant *)a, *(const Instant *)b);
}

/* The sweeps whose meaning the news would alter if they stayed implied: one at an observation's own
 * instant, the next, and the next that closes. In order, perhaps repeated, ending in INSTANT_NEVER.
 */
static const Instant *sweeps_in_reach(const News *news, size_t *count, Arena *arena)
{
    Instant *times = ARENA_NEW(arena, Instant, 3 * news->count + 1);
    *count = 0;
    for (size_t i = 0; i < news->count; i++) {
        Instant at = news->observations[i].at;
        Instant first = sweeps_next(news->sweeps_before, at, false);
        if (first == INSTANT_NEVER) {
            break;
        }
        times[(*count)++] = first;
        times[(*count)++] = sweeps_next(news->sweeps_before, at + 1, false);
        times[(*count)++] = sweeps_next(news->sweeps_before, at + 1, true);
    }
    if (news->count > 1) {
        qsort(times, *count, sizeof *times, compare_instants);
    }
    times[*count] = INSTANT_NEVER;
    return times;
}

/* The same journal with those sweeps written out, less what the news replaces. */
static Journal spell_out(const Journal *old, const News *news, Arena *arena)
{
    size_t sweep_count = 0;
    const Instant *sweep = sweeps_in_reach(news, &sweep_count, arena);
    if (sweep_count == 0 && !news->replaces) {
        return *old;
    }
    Instant replaced = news->replaces && news->count ? news->observations[0].at : INSTANT_NEVER;
    Journal journal = {ARENA_NEW(arena, Entry, old->count + sweep_count), 0};
    Entry latest = {.seen = SEEN_ABSENT};
    for (size_t next = 0;; sweep++) {
        for (; next < old->count && old->entries[next].at <= MIN(*sweep, replaced - 1); next++) {
            latest = journal.entries[journal.count++] = old->entries[next];
        }
        if (*sweep == INSTANT_NEVER) {
            return journal;
        }
        if (journal.count && journal.entries[journal.count - 1].at == *sweep) {
            continue;
        }
        bool speaks =
            *sweep < replaced && (latest.seen != SEEN_ABSENT ||
                                  sweeps_next(news->sweeps_before, *sweep, true) == *sweep);
        journal.entries[journal.count++] =
            speaks ? (Entry){.at = *sweep, .seen = latest.seen, .values = latest.values}
                   : (Entry){.at = *sweep, .seen = SEEN_SILENT};
    }
}

/* The member at the time of an observation. */
typedef struct {
    bool present;
    const Value *values; /* its latest ones, also while it is absent; nullptr before the first */
} State;

static void state_follow(State *state, const Entry *entry)
{
    if (entry->seen != SEEN_SILENT) {
        state->present = entry->seen == SEEN_PRESENT;
        state->values = state->present ? entry->values : state->values;
    }
}

static bool counts_as_unchanged(const Entity *entity, const Value *values, State state)
{
    if (!entity->has_change_columns || !state.present) {
        return false;
    }
    for (size_t i = 0; i < entity->column_count; i++) {
        if (entity->columns[i].is_change_column && !value_equal(&values[i], &state.values[i])) {
            return false;
        }
    }
    return true;
}

/* `earliest` is the member's first values before this run, or nullptr. */
static const Value *values_observed(const Behaviours *behaviours, const Observation *observation,
                                    State state, const Value *earliest, Arena *arena)
{
    const Entity *entity = behaviours->entity;
    if (!observation->missing && !entity->has_change_columns) {
        return observation->values;
    }
    Value *values = behaviours_copy_row(behaviours, observation->values, arena);
    for (size_t i = 0; observation->missing && i < entity->column_count; i++) {
        /* Before the first observation there is no value to keep, but none may be lost either. */
        const Value *kept = state.values || entity->columns[i].on_change != ON_CHANGE_KEEP_FIRST
                                ? state.values
                                : earliest;
        if (observation->missing[i] && kept) {
            values[i] = kept[i];
        }
    }
    if (state.values && counts_as_unchanged(entity, values, state)) {
        for (size_t i = 0; i < entity->column_count; i++) {
            values[i] = value_is_unknown(&state.values[i]) ? values[i] : state.values[i];
        }
    }
    return values;
}

static const Value *earliest_values(const Journal *journal)
{
    for (size_t i = 0; i < journal->count; i++) {
        if (journal->entries[i].seen == SEEN_PRESENT) {
            return journal->entries[i].values;
        }
    }
    return nullptr;
}

/* A history replaces entries, but a column that it lacks keeps the values that they had. */
static State state_before_news(const Journal *old, size_t *next, Instant at, State state)
{
    for (; *next < old->count && old->entries[*next].at <= at; ++*next) {
        state_follow(&state, &old->entries[*next]);
    }
    return state;
}

Journal journal_add(const Behaviours *behaviours, const Journal *old, const News *news,
                    Arena *arena)
{
    Journal kept = spell_out(old, news, arena);
    Journal journal = {ARENA_NEW(arena, Entry, kept.count + news->count), 0};
    const Value *earliest = earliest_values(old);
    State state = {}, replaced = {};
    size_t next = 0, next_replaced = 0;
    for (size_t i = 0; i < news->count; i++) {
        const Observation *observation = &news->observations[i];
        for (; next < kept.count && kept.entries[next].at <= observation->at; next++) {
            journal.entries[journal.count++] = kept.entries[next];
            state_follow(&state, &kept.entries[next]);
        }
        if (journal.count && journal.entries[journal.count - 1].at == observation->at) {
            if (observation->seen == SEEN_SILENT) {
                continue;
            }
            journal.count--;
        }
        if (news->replaces && observation->missing) {
            replaced = state_before_news(old, &next_replaced, observation->at, replaced);
            state = replaced;
        }
        Entry entry = {.at = observation->at, .seen = observation->seen};
        if (entry.seen == SEEN_PRESENT) {
            entry.values = values_observed(behaviours, observation, state, earliest, arena);
        }
        journal.entries[journal.count++] = entry;
        state_follow(&state, &entry);
    }
    for (; next < kept.count; next++) {
        journal.entries[journal.count++] = kept.entries[next];
    }
    return journal;
}
