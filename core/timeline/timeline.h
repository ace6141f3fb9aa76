/* The heart of a load: a member's stored timeline and its new observations give its edits.
 * It is a pure function, and knows no database.
 *
 * What is stored must stand for every observation ever made, because a late one holds only until
 * the next that is known. Three things together do that:
 *
 *   versions  Each start is an observation, and so is each end that no version follows.
 *   sweeps    Each confirms that the member is as it was. One that doesn't close confirms only a
 *             member that is present.
 *   pins      Whatever those two would leave out or get wrong, and nothing else.
 *
 * Every array of values has one for each of the entity's columns. */
#pragma once

#include "core/store/layout.h"
#include "core/timeline/sweeps.h"

/* These numbers are stored. */
typedef enum {
    SEEN_PRESENT,
    SEEN_ABSENT,
    SEEN_SILENT, /* from this sweep until the member is next seen, sweeps say nothing about it */
    SEEN_FIRST,  /* a pin only: present, and the true start of a version that first_valid_from moved
                  */
} Seen;

typedef struct {
    int64_t id; /* the surrogate key; 0 until it is stored */
    int64_t durable_key;
    Instant from, to; /* INSTANT_NEVER while it is open */
    const Value *values;
} Version;

typedef struct {
    int64_t id;
    Instant at;
    Seen seen;
    const Value *values; /* of a present member: those that layout_pins_hold */
    /* `1` for each added column, by its number, of which a value had arrived. It may be short,
     * or nullptr. */
    const char *known;
} Pin;

typedef struct {
    Instant at;
    Seen seen;
    const Value *values;
    const bool *missing; /* the columns that its input lacked, or nullptr */
} Observation;

/* Both in order of time. */
typedef struct {
    const Version *versions;
    size_t version_count;
    const Pin *pins;
    size_t pin_count;
} Timeline;

typedef struct {
    const Observation *observations; /* in order of time, one for each instant */
    size_t count;
    bool replaces; /* they are all there is from the first of them on */
    /* As stored, and with this run's. Where they differ, there is an observation at that instant.
     */
    const Sweeps *sweeps_before, *sweeps_after;
} News;

/* An insert has no `before`, and a delete no `after`. */
typedef struct {
    const Version *before, *after;
} VersionEdit;

typedef struct {
    const Pin *before, *after;
} PinEdit;

/* Versions and pins are in order of time. */
typedef struct {
    VersionEdit *versions;
    size_t version_count;
    PinEdit *pins;
    size_t pin_count;

    /* Where they leave the member. */
    const Version *open; /* or nullptr */
    /* Values that a sweep later than all that is known can repeat with no edits, or nullptr. */
    const Value *standing;
} Edits;

typedef struct {
    size_t *items;
    size_t count;
} ColumnList;

/* An entity's columns by what they do. Key columns are in no list. */
typedef struct {
    const Entity *entity;
    const Addition *additions;
    size_t addition_count;
    ColumnList versioned;
    ColumnList held;     /* by pins: they may change within a version */
    ColumnList derived;  /* previous_of */
    ColumnList added;    /* those versioned or held that came after the first load */
    size_t *previous_of; /* for each derived column, the column that it follows */
} Behaviours;

Behaviours behaviours_of(const Entity *entity, const Addition *additions, Arena *arena);

/* The edits live in `arena`, and point into the arguments. */
Edits timeline_merge(const Behaviours *behaviours, const Timeline *stored, const News *news,
                     Arena *arena);
