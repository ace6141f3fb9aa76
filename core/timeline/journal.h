/* A member's observations written out, as timeline_merge works on them. Sweeps stay implied, but
 * for those that are written out because news lands next to them. */
#pragma once

#include "core/timeline/timeline.h"

typedef struct {
    Instant at;
    Seen seen;
    const Value *values;
    const Version *version; /* of a present member, once versions are derived */
} Entry;

/* In order of time, one entry for each instant. */
typedef struct {
    Entry *entries;
    size_t count;
} Journal;

/* An added column's value before any has arrived. It is stored as NULL, and equals NULL. */
#define VALUE_UNKNOWN ((Value){.kind = VALUE_NULL, .integer = 1})

static inline bool value_is_unknown(const Value *value)
{
    return value->kind == VALUE_NULL && value->integer == 1;
}

static inline Value *behaviours_copy_row(const Behaviours *behaviours, const Value *values,
                                         Arena *arena)
{
    size_t size = behaviours->entity->column_count * sizeof *values;
    return memcpy(arena_alloc(arena, size), values, size);
}

/* pins.c: the journal that a stored timeline stands for, and the edits to its pins that make it
 * stand for another. */
Journal journal_read(const Behaviours *behaviours, const Timeline *stored, Arena *arena);
void journal_write_pins(const Behaviours *behaviours, const Journal *journal, const Sweeps *sweeps,
                        const Timeline *stored, Edits *edits, Arena *arena);

/* journal.c */
Journal journal_add(const Behaviours *behaviours, const Journal *old, const News *news,
                    Arena *arena);

/* versions.c: the versions that follow from a journal. Sets each entry's version, and fills unknown
 * values. */
Version *journal_versions(const Behaviours *behaviours, Journal *journal, size_t *count,
                          Arena *arena);
