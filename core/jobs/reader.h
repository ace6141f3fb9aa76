/* How a job reads: its settings, and each row's member and slice time as a load would see them. */
#pragma once

#include "core/input/binding.h"
#include "core/warehouse.h"

typedef struct {
    Warehouse *warehouse;
    Model *model;
    const Job *job;
    InputSettings *settings; /* nullptr for a calendar's job */
    GTimeZone *zone;         /* of the input's times and file names */
} JobReader;

/* `job` is one of `model`'s, which the reader keeps alive. */
bool job_reader_open(JobReader *reader, Warehouse *warehouse, const Model *model, const Job *job,
                     GError **error);
void job_reader_clear(JobReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(JobReader, job_reader_clear)

/* Whether an older slice may hold rows that a newer one corrects, so it can't be judged alone. */
bool job_reader_is_ordered(const JobReader *reader);

Input *job_reader_open_file(const JobReader *reader, const char *path, GError **error);

static inline const char *job_reader_spill_folder(const JobReader *reader)
{
    return db_spill_folder(reader->warehouse->db);
}

/* It holds until the next row is read. */
typedef struct {
    const Value *key; /* nullptr where it is empty or can't be read */
    uint64_t hash;    /* member_hash of the key */
    Instant time;     /* in the slice column; INSTANT_NONE where it has none that can be read */
} RowKey;

typedef struct {
    const Entity *entity;
    Binding *binding;
    Converter *converter;
    Value *key;
} KeyReader;

/* For rows with this header. Without `sliced`, it reads no times. */
KeyReader *key_reader_new(const JobReader *reader, const char *label, const char *const *header,
                          bool sliced, GError **error);
void key_reader_free(KeyReader *keys);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(KeyReader, key_reader_free)

bool key_reader_read(KeyReader *keys, const RawRow *row, RowKey *key, GError **error);

/* Never 0. It stands for the key in sets and indexes, and is never stored. */
uint64_t member_hash(const Entity *entity, const Value *key);

/* Receives rows, which hold only during the call. */
typedef struct {
    bool (*row)(void *context, const RawRow *row, GError **error);
    void *context;
} RowSink;

/* Gives the sink the input's first `most` rows, and leaves the input rewound. */
bool rows_walk(Input *input, int64_t most, RowSink sink, GError **error);
/* Adds rows to a Tape. */
bool rows_to_tape(void *tape, const RawRow *row, GError **error);
Input *rows_copy(Input *input, int64_t most, const char *spill_folder, GError **error);

/* Adds the input to LoadParts, unless it is nullptr. Returns whether it did. */
bool parts_add(GArray *parts, Input *input);

#define ALL_ROWS INT64_MAX
