/* The one conversion: from an input's fields to an entity's typed and checked values. */
#pragma once

#include "core/input/input.h"
#include "core/input/rules.h"
#include "core/model/model.h"

typedef struct Binding Binding;
typedef struct Converter Converter;

/* Everything here outlives the binding. */
typedef struct {
    const Model *model;
    const Entity *entity;
    const InputSettings *settings;
    const Doc *map;           /* a job's `map`, or nullptr */
    const char *slice_column; /* the default for `effective` and `sequence`, or nullptr */
    bool keys_only;           /* a key view: only the key and the slice column are read */
    bool is_picked; /* a loading view: its rows are in no slice, and may lack that column */
    Instant now;    /* what `_now` stands for */
    ReferenceTest references;
    /* For an input that is read again: the old and the new name of each column that was renamed
     * since, in order, with an empty old name for one that was added. Else nullptr. */
    const char *const *later_columns;
} BindingOptions;

typedef enum { ROW_PRESENT, ROW_DELETED, ROW_FILTERED, ROW_REJECTED } Verdict;
typedef enum { KEY_READ, KEY_EMPTY, KEY_UNREADABLE } KeyState;

/* One converted row. It holds until the converter's next call, and no longer than the raw row. */
typedef struct {
    Verdict verdict;
    KeyState key;
    /* One for each of the entity's columns; NULL for those that are missing or derived. Unless the
     * row is present, only the key's are set, and those only with KEY_READ. */
    const Value *values;
    Instant time;       /* INSTANT_NONE where the row has none that can be read */
    Instant end;        /* `effective_end`; INSTANT_NEVER if open */
    Value sequence;     /* a decimal, a timestamp, text or NULL; for sequence_compare */
    bool unsliced;      /* rejected because its slice column is NULL or unreadable */
    const char *reason; /* why it is rejected: the column, the value and the remedy */
    int field;          /* the field at fault, or -1 */
} Reading;

/* The names that mark the header, for InputOptions. */
GPtrArray *binding_wanted_fields(const Entity *entity, const Doc *map);

/* `settings->feed` must not be FEED_DEFAULT. Fails if a field that is needed is missing. */
Binding *binding_new(const BindingOptions *options, const Input *input, GError **error);
void binding_free(Binding *binding);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Binding, binding_free)

/* For each of the entity's columns, whether it is optional and its field is missing. */
const bool *binding_missing_columns(const Binding *binding);
/* The named fields that nothing reads, as the header spells them, ending in nullptr. */
const char *const *binding_extra_fields(const Binding *binding);
/* Whether rows carry their own time. In a snapshot, such a row may still leave it empty. */
bool binding_is_timed(const Binding *binding);
/* The field that a column or the slice time is read from, with no `expr` or `format`; else -1. */
int binding_column_field(const Binding *binding, size_t column);
int binding_slice_field(const Binding *binding);

/* Each thread has a converter of its own. */
Converter *converter_new(const Binding *binding, GError **error);
void converter_free(Converter *converter);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Converter, converter_free)

/* A bad row is a verdict; false means that the run can't go on. */
bool converter_read(Converter *converter, const RawRow *row, Reading *reading, GError **error);

/* Orders two readings' sequences, neither of which is NULL. */
int sequence_compare(const Value *a, const Value *b);
