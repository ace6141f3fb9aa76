/* The one pipeline, as its stages see it:
 *
 *   intake    read and convert the parts' rows on every core, and sort them by member
 *   stored    meanwhile, sort what is stored of those members in the same way
 *   merge     walk both; for each member, observe its rows, keep its rejects, merge its timeline
 *   changes   turn the edits into rows for the writer, then re-key the facts
 *
 * A member's sort key is its natural key and its source id, packed as record.h does. */
#pragma once

#include "core/input/binding.h"
#include "core/load/erasures.h"
#include "core/load/load.h"
#include "core/load/roll_call.h"
#include "core/load/sorter.h"
#include "core/lookup/lookups.h"
#include "core/lookup/references.h"
#include "core/timeline/timeline.h"

/* The shares of a run's progress that these stages stand for. */
#define INTAKE_SHARE 0.3
#define MERGE_SHARE 0.6

/* An input, and how to read it. */
typedef struct {
    Input *input;
    InputSettings *settings;
    const Job *job;       /* or nullptr */
    const Doc *overrides; /* or nullptr */
    Instant as_of;
    int64_t source_id;
    bool picks;
    const char *const *later_columns; /* as in BindingOptions */

    Binding *binding;
    const bool *missing; /* nullptr where no column is missing */
    Instant dated_after; /* a snapshot's rows may be dated back to just after this */
    InputCursor *recall;
    bool left_rejects;
} Part;

typedef struct {
    int64_t read, filtered, erased, unreadable_keys;
    int64_t usable;
    int64_t guarded_rejects; /* those that count against max_rejects */
    int64_t present, lost;   /* the members that a snapshot or key view could close, and does */
    char *first_reject;      /* its line and reason */
    int64_t first_reject_line;
} Tally;

static inline void tally_note_reject(Tally *tally, int64_t line, const char *reason)
{
    if (reason && (!tally->first_reject || line < tally->first_reject_line)) {
        g_free(tally->first_reject);
        tally->first_reject = g_strdup(reason);
        tally->first_reject_line = line;
    }
}

/* What becomes of a reject that is being recycled. */
typedef struct {
    int64_t id;
    bool is_edited;
    char *reason; /* set if it is rejected again */
    int field;
} Retry;

typedef struct {
    Run *run;
    GArray *parts;    /* of Part; with none, every member is derived again from what is stored */
    bool is_snapshot; /* its one part is a whole snapshot */
    bool is_guarded;
    bool rereads;        /* as in LoadRequest */
    GHashTable *retries; /* when recycling: Retry by id, which stands in each row's line */
    void (*changed)(void *context, const Value *key, MemberChange change);
    void *context;
    Tally tally;

    Db *db;
    Layout *layout;
    Behaviours behaviours;
    ColumnList carried; /* the columns that rows bring, less the key */
    References *references;
    Erasures *erasures;
    Lookups *lookups;
    Rolls *rolls;
    RollCall *call; /* nullptr unless a snapshot's unchanged rows answer it, and are left out */
    struct Changes *changes;
    Sorter *rows, *stored;
    bool has_picks;
    bool scans;         /* `stored` has every member, not just those of `rows` */
    GHashTable *sweeps; /* by source id, as stored */
    Sweep sweep;        /* this run's; at INSTANT_NONE if it makes none */
    Sweeps *sweeps_after;
    Arena arena;
} Pipeline;

/* For a run whose entity is open. The caller then adds parts, and gives up their settings. */
Pipeline *pipeline_new(Run *run);
void pipeline_free(Pipeline *pipeline);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Pipeline, pipeline_free)

/* Reads the parts and writes the versions, pins and rejects. */
bool pipeline_load(Pipeline *pipeline, GError **error);
/* Stores what goes with those rows, and re-keys the facts. */
bool pipeline_complete(Pipeline *pipeline, GError **error);

static inline Part *pipeline_part(const Pipeline *pipeline, size_t index)
{
    return &g_array_index(pipeline->parts, Part, index);
}

const Sweeps *pipeline_sweeps(Pipeline *pipeline, int64_t source_id, GError **error);
/* How a part's fields are matched, for the entity as the model has it. */
BindingOptions part_binding_options(const Part *part, const Model *model, const Entity *entity,
                                    Instant now);

/* sides.c: fills `rows` and `stored`. */
bool sides_read(Pipeline *pipeline, int64_t expected_rows, GError **error);
/* merge.c */
bool merge_members(Pipeline *pipeline, GError **error);
