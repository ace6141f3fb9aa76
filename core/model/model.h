/* The model, checked and with every default filled in. It doesn't change once built.
 * Names are in lower case, and text that isn't set is nullptr. */
#pragma once

#include "core/model/doc.h"
#include "core/model/input_settings.h"
#include "core/model/schedule.h"
#include "db/value.h"

typedef struct Entity Entity;

typedef enum {
    ON_CHANGE_VERSION,
    ON_CHANGE_OVERWRITE,
    ON_CHANGE_OVERWRITE_LATEST,
    ON_CHANGE_KEEP_FIRST,
} OnChange;

typedef struct {
    char *name;
    Type type;
    GStrv from; /* as written; nullptr: the column's name */
    char *expr, *format;
    bool optional, trim;
    bool required;
    GStrv one_of;
    char *check, *references;
    OnChange on_change; /* as it acts: `versioning: false` is already applied */
    char *previous_of, *renamed_from;
    bool reference;
    bool is_key, is_change_column;
} Column;

typedef struct {
    char *name;
    const Entity *target;
    size_t *by; /* indexes of the fact's columns, one for each part of the target's key */
    size_t by_count;
    const Column *at;  /* nullptr: the fact version's start */
    int64_t source_id; /* 0: the fact row's own */
    bool durable;
} Lookup;

typedef enum { FISCAL_MONTHS, FISCAL_445, FISCAL_454, FISCAL_544 } FiscalWeeks;

typedef struct {
    Instant start, end; /* dates; the end is inclusive, also where `years` gave it */
    int ahead_years;
    int fiscal_start; /* 1 to 12 */
    bool fiscal_named_by_start;
    int week_start; /* 0 is Monday */
    FiscalWeeks fiscal_weeks;
    char *holidays; /* an absolute path */
} CalendarSettings;

typedef enum { ENTITY_DIMENSION, ENTITY_FACT, ENTITY_CALENDAR } EntityKind;

typedef enum {
    SYSTEM_SURROGATE,
    SYSTEM_DURABLE_KEY,
    SYSTEM_SOURCE_ID,
    SYSTEM_VALID_FROM,
    SYSTEM_VALID_TO,
    SYSTEM_IS_CURRENT,
    SYSTEM_RUN_NO,
    SYSTEM_UPDATED_AT,
    SYSTEM_COUNT,
} SystemColumn;

/* A calendar has the columns of core/calendar/columns.h, `day_date` as its key, and `day_id` as its
 * surrogate key. */
struct Entity {
    char *name;
    EntityKind kind;
    Column *columns;
    size_t column_count;
    size_t *key; /* indexes of columns */
    size_t key_count;
    Lookup *lookups;
    size_t lookup_count;
    char *system[SYSTEM_COUNT]; /* the columns' names; nullptr for those that this kind lacks */
    bool has_change_columns;
    bool distribute;
    Instant first_valid_from; /* UTC, or INSTANT_NONE */
    char *repository;
    const Doc *input;
    CalendarSettings calendar;
};

typedef enum { SOURCE_FILES, SOURCE_SQLITE, SOURCE_POSTGRES, SOURCE_WAREHOUSE } SourceKind;

typedef struct {
    char *name;
    SourceKind kind;
    char *location; /* an absolute path, or a connection string */
    int64_t id;
} Source;

typedef struct {
    char *column;  /* nullptr: the job has no slices */
    Instant start; /* UTC */
    Duration every, lookback;
} Slice;

/* A Duration or a Schedule that isn't set is all zero. */
typedef struct {
    char *name;
    const Entity *entity;
    const Source *source; /* nullptr for a calendar's job */
    char *files, *table, *query, *keys;
    Slice slice;
    const Doc *map, *input;
    Schedule schedule;
    int retries;
    Duration retry_after, expect_every, keep_staging;
    bool enabled;
    char *on_failure, *before, *after;
} Job;

typedef struct {
    char *name;
    GStrv jobs;
    Schedule schedule;
} Flow;

typedef struct {
    Doc *doc;        /* as `export` prints it */
    GTimeZone *zone; /* nullptr is UTC */
    char *timezone;
    Instant high_date;
    int undo_days;
    Source *sources; /* without the built-in `warehouse` */
    size_t source_count;
    Entity *entities;
    size_t entity_count;
    Job *jobs;
    size_t job_count;
    Flow *flows;
    size_t flow_count;
} Model;

/* Checks a whole model. Messages name `label` and the line. */
Model *model_new(const Doc *doc, const char *label, GError **error);
Model *model_ref(Model *model);
void model_unref(Model *model);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Model, model_unref)

/* These find a name in any case. The error lists the names that there are; it may be nullptr. */
const Entity *model_entity(const Model *model, const char *name, GError **error);
const Source *model_source(const Model *model, const char *name, GError **error);
const Job *model_job(const Model *model, const char *name, GError **error);
const Flow *model_flow(const Model *model, const char *name, GError **error);
const Column *entity_column(const Entity *entity, const char *name, GError **error);

/* The index of a column or a look-up by its lower-case name, or -1. */
int entity_column_index(const Entity *entity, const char *name);
int entity_lookup_index(const Entity *entity, const char *name);

const char *entity_kind_name(EntityKind kind);

/* The settings of the entity, then the job, then the call, with the feed decided. `entity`, `job`
 * and `overrides` may be nullptr. */
InputSettings *entity_input_settings(const Entity *entity, const Job *job, const Doc *overrides,
                                     GError **error);
