/* Between a journal and what is stored. The two directions mirror each other: a pin is written
 * exactly where reading would otherwise give something else. */
#include "core/timeline/journal.h"

static bool pin_knows(const Behaviours *behaviours, const Pin *pin, size_t column)
{
    size_t number = behaviours->additions[column].number;
    return pin->known && strlen(pin->known) >= number && pin->known[number - 1] == '1';
}

/* What was observed within a version: at a pin, or with none, at its start. */
static const Value *values_at(const Behaviours *behaviours, const Version *version, const Pin *pin,
                              Arena *arena)
{
    if (behaviours->added.count == 0 && (!pin || behaviours->held.count == 0)) {
        return version->values;
    }
    Value *values = behaviours_copy_row(behaviours, version->values, arena);
    for (size_t i = 0; pin && i < behaviours->held.count; i++) {
        values[behaviours->held.items[i]] = pin->values[behaviours->held.items[i]];
    }
    for (size_t i = 0; i < behaviours->added.count; i++) {
        size_t column = behaviours->added.items[i];
        bool known = pin ? pin_knows(behaviours, pin, column)
                         : !version->id || version->id > behaviours->additions[column].last_key;
        if (values[column].kind == VALUE_NULL) {
            values[column] = known ? VALUE_NONE : VALUE_UNKNOWN;
        }
    }
    return values;
}

/* Rows that were edited by hand may overlap; what is out of order gives way. */
static void append(Journal *journal, Instant at, Seen seen, const Value *values)
{
    if (journal->count && journal->entries[journal->count - 1].at == at) {
        journal->count--;
    }
    if (!journal->count || journal->entries[journal->count - 1].at < at) {
        journal->entries[journal->count++] = (Entry){.at = at, .seen = seen, .values = values};
    }
}

/* Reads the pins before `end`, which lie in `version`, or with nullptr, in a gap. */
static const Pin *read_pins(const Behaviours *behaviours, const Pin *pin, const Pin *last,
                            Instant end, const Version *version, Journal *journal, Arena *arena)
{
    for (; pin != last && pin->at < end; pin++) {
        if (pin->seen == SEEN_SILENT || (pin->seen == SEEN_ABSENT && !version)) {
            append(journal, pin->at, pin->seen, nullptr);
        } else if (pin->seen != SEEN_ABSENT && version) {
            append(journal, pin->at, SEEN_PRESENT, values_at(behaviours, version, pin, arena));
        }
    }
    return pin;
}

static Instant true_start(const Timeline *stored)
{
    for (size_t i = 0; i < stored->pin_count; i++) {
        if (stored->pins[i].seen == SEEN_FIRST) {
            return stored->pins[i].at;
        }
    }
    return stored->versions[0].from;
}

Journal journal_read(const Behaviours *behaviours, const Timeline *stored, Arena *arena)
{
    Journal journal = {ARENA_NEW(arena, Entry, 2 * stored->version_count + stored->pin_count), 0};
    const Pin *pin = stored->pins, *last = stored->pin_count ? pin + stored->pin_count : pin;
    for (size_t i = 0; i < stored->version_count; i++) {
        const Version *version = &stored->versions[i];
        Instant start = i ? version->from : true_start(stored);
        Instant next = i + 1 < stored->version_count ? version[1].from : INSTANT_NEVER;
        pin = read_pins(behaviours, pin, last, start, nullptr, &journal, arena);
        append(&journal, start, SEEN_PRESENT, values_at(behaviours, version, nullptr, arena));
        pin = read_pins(behaviours, pin, last, MIN(version->to, next), version, &journal, arena);
        if (version->to < next) {
            append(&journal, version->to, SEEN_ABSENT, nullptr);
        }
    }
    read_pins(behaviours, pin, last, INSTANT_NEVER, nullptr, &journal, arena);
    return journal;
}

/* Whether two observations within one version are alike. */
static bool same_within(const Behaviours *behaviours, const Value *a, const Value *b)
{
    for (size_t i = 0; i < behaviours->held.count; i++) {
        if (!value_equal(&a[behaviours->held.items[i]], &b[behaviours->held.items[i]])) {
            return false;
        }
    }
    for (size_t i = 0; i < behaviours->added.count; i++) {
        size_t column = behaviours->added.items[i];
        if (value_is_unknown(&a[column]) != value_is_unknown(&b[column])) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const Behaviours *behaviours;
    const Sweeps *sweeps;
    const Entry *heard; /* the latest entry that isn't silent */
    bool silenced;      /* a silent pin has been written since */
    Arena *arena;
} Walk;

static bool is_implied(const Walk *walk, const Entry *entry, Instant next)
{
    bool was_present = walk->heard && walk->heard->seen == SEEN_PRESENT;
    if (entry->seen == SEEN_PRESENT && (!was_present || walk->heard->version != entry->version)) {
        return entry->at == entry->version->from &&
               same_within(walk->behaviours, entry->values,
                           values_at(walk->behaviours, entry->version, nullptr, walk->arena));
    }
    if (entry->seen == SEEN_ABSENT && was_present) {
        return true;
    }
    Instant confirmed =
        walk->silenced ? INSTANT_NEVER : sweeps_next(walk->sweeps, entry->at, !was_present);
    if (entry->seen == SEEN_SILENT) {
        return confirmed >= next;
    }
    return confirmed == entry->at &&
           (!was_present || same_within(walk->behaviours, entry->values, walk->heard->values));
}

static const Pin *pin_of(const Walk *walk, const Entry *entry, Seen seen)
{
    const Behaviours *behaviours = walk->behaviours;
    char *known = nullptr;
    if (entry->values && behaviours->added.count) {
        known = memset(arena_bytes(walk->arena, behaviours->addition_count + 1), '1',
                       behaviours->addition_count);
        known[behaviours->addition_count] = '\0';
        for (size_t i = 0; i < behaviours->added.count; i++) {
            size_t column = behaviours->added.items[i];
            known[behaviours->additions[column].number - 1] =
                value_is_unknown(&entry->values[column]) ? '0' : '1';
        }
    }
    Pin *pin = ARENA_NEW(walk->arena, Pin, 1);
    *pin = (Pin){.at = entry->at, .seen = seen, .values = entry->values, .known = known};
    return pin;
}

static bool pin_stands(const Walk *walk, const Pin *pin, const Entry *entry, Seen seen)
{
    return pin->at == entry->at && pin->seen == seen &&
           (!entry->values ||
            same_within(walk->behaviours, entry->values,
                        values_at(walk->behaviours, entry->version, pin, walk->arena)));
}

void journal_write_pins(const Behaviours *behaviours, const Journal *journal, const Sweeps *sweeps,
                        const Timeline *stored, Edits *edits, Arena *arena)
{
    edits->pins = ARENA_NEW(arena, PinEdit, stored->pin_count + journal->count);
    Walk walk = {.behaviours = behaviours, .sweeps = sweeps, .arena = arena};
    size_t old = 0;
    bool has_started = false;
    for (size_t i = 0; i < journal->count; i++) {
        const Entry *entry = &journal->entries[i];
        bool pinned =
            !is_implied(&walk, entry, i + 1 < journal->count ? entry[1].at : INSTANT_NEVER);
        Seen seen = entry->seen;
        if (seen == SEEN_PRESENT && !has_started) {
            has_started = true;
            seen = entry->at == entry->version->from ? SEEN_PRESENT : SEEN_FIRST;
        }
        walk.silenced = seen == SEEN_SILENT && (walk.silenced || pinned);
        walk.heard = seen == SEEN_SILENT ? walk.heard : entry;

        for (; old < stored->pin_count && stored->pins[old].at <= entry->at; old++) {
            if (pinned && pin_stands(&walk, &stored->pins[old], entry, seen)) {
                pinned = false;
            } else {
                edits->pins[edits->pin_count++] = (PinEdit){.before = &stored->pins[old]};
            }
        }
        if (pinned) {
            edits->pins[edits->pin_count++] = (PinEdit){.after = pin_of(&walk, entry, seen)};
        }
    }
    for (; old < stored->pin_count; old++) {
        edits->pins[edits->pin_count++] = (PinEdit){.before = &stored->pins[old]};
    }
}
