/* The pipeline's first stage: converting rows and sorting them by member. */
#pragma once

#include "core/load/pipeline.h"

typedef enum {
    INTAKE_PRESENT,
    INTAKE_DELETED,
    INTAKE_PICKED,
    INTAKE_REJECTED,
    INTAKE_UNSLICED, /* rejected for its slice column */
    INTAKE_NAME,     /* no row: it only names a member whose stored rows are wanted */
} IntakeKind;

/* A converted row. One whose key couldn't be read belongs to the member whose key is all NULL. */
typedef struct {
    IntakeKind kind;
    Part *part;
    Instant time; /* INSTANT_NONE: a rejected row that has none */
    Instant end;
    Value sequence;
    int64_t line;
    RowPlace place;
    const char *packed; /* a present row's carried columns */
    size_t packed_length;
    const char *reason; /* not nullptr if it is rejected */
    int field;
    bool is_held;      /* rejected only because another row of its history is */
    bool is_outranked; /* `sequence` puts a good row of its instant after it */
} IntakeRow;

typedef struct Intake Intake;

/* Starts filling `pipeline->rows` on the other cores. */
Intake *intake_start(Pipeline *pipeline, int64_t expected_rows);
/* Helps until every row is in, or with `ok` false, stops the others. Frees the intake. */
bool intake_finish(Intake *intake, bool ok, GError **error);

/* Adds members of the first part's source id to `pipeline->rows`, as records of INTAKE_NAME. */
typedef struct {
    const Pipeline *pipeline;
    SorterLane *lane; /* for the caller to finish */
} IntakeNames;

IntakeNames intake_names(const Pipeline *pipeline);
/* A DbSink's function, for an IntakeNames and rows of the natural key. */
bool intake_name_member(void *context, const Value *key, GError **error);

static inline bool intake_is_name(const Record *record)
{
    return *record->body == INTAKE_NAME;
}

/* The row points into the record's body. */
void intake_unpack(const Pipeline *pipeline, const char *body, size_t length, IntakeRow *row);
