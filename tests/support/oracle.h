/* History by brute force, for property tests: every observation is kept, and the versions are
 * derived from all of them each time. Times are days of January 2024. */
#pragma once

#include "tests/support/test.h"

constexpr int ORACLE_MEMBERS = 24;
constexpr int ORACLE_DAYS = 9;
constexpr int ORACLE_OPEN = ORACLE_DAYS + 1;
enum { COLUMN_A, COLUMN_B, COLUMN_OVERWRITE, COLUMN_LATEST, COLUMN_FIRST, ORACLE_COLUMNS };

/* The entity `d`, less its closing brace. */
#define ORACLE_ENTITY                                                                \
    "d: {kind: dimension, key: [id], columns: {id: integer, a: integer, b: integer," \
    " o: {type: integer, on_change: overwrite},"                                     \
    " l: {type: integer, on_change: overwrite_latest},"                              \
    " k: {type: integer, on_change: keep_first}, was: {type: integer, previous_of: a}}"
#define ORACLE_COLUMN_LIST "id, a, b, o, l, k, was"

typedef enum { SAID_NOTHING, SAID_PRESENT, SAID_ABSENT, SAID_REJECTED } Said;

typedef struct {
    Said said;
    int values[ORACLE_COLUMNS]; /* 0 is NULL */
} Saying;

typedef enum {
    INPUT_SNAPSHOT,
    INPUT_OPEN_SNAPSHOT, /* under `deletes: ignore` */
    INPUT_EXTRACT,       /* changes, all at one time */
    INPUT_CHANGES,
    INPUT_HISTORY,
    INPUT_KINDS,
} OracleInputKind;

typedef struct {
    OracleInputKind kind;
    int day; /* of the first three kinds */
    Saying rows[ORACLE_MEMBERS][ORACLE_DAYS + 1];
} OracleInput;

typedef struct {
    int start_of_time; /* first_valid_from, or 0 */
    Saying seen[ORACLE_MEMBERS][ORACLE_DAYS + 1];
    int open_rejects[ORACLE_MEMBERS][ORACLE_DAYS + 1];
} Oracle;

Saying oracle_random_row(GRand *random);
void oracle_random_input(GRand *random, int last_day, OracleInput *input);
/* A snapshot that mostly repeats what was last seen. */
void oracle_next_snapshot(GRand *random, const Oracle *oracle, int day, OracleInput *input);
void oracle_add(Oracle *oracle, const OracleInput *input);
/* Every version, as fixture_versions spells ORACLE_COLUMN_LIST. */
char *oracle_versions(const Oracle *oracle);

/* The input as fixture_load takes it. */
char *oracle_csv(const OracleInput *input);
const char *oracle_flags(const OracleInput *input);
