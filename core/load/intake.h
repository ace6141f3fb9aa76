/* The pipeline's first stage: converting rows and sorting them by member. */
#pragma once

#include "core/load/pipeline.h"

typedef enum {
    INTAKE_PRESENT,
    INTAKE_DELETED,
    INTAKE_PICKED,
    INTAKE_REJECTED,
    INTAKE_UNSLICED, /* rejected for its slice column */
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
    const char *reason; /* not NULL if it is rejected */
    int field;
    bool is_held; /* rejected only because another row of its history is */
} IntakeRow;

typedef struct Intake Intake;

/* Starts filling `pipeline->rows` on the other cores. */
Intake *intake_start(Pipeline *pipeline, int64_t expected_rows);
/* Helps until every row is in, or with `ok` false, stops the others. Frees the intake. */
bool intake_finish(Intake *intake, bool ok, GError **error);

/* The row points into the record's body. */
void intake_unpack(const Pipeline *pipeline, const char *body, size_t length, IntakeRow *row);
