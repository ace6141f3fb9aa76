/* The tables that hold an entity.
 *
 * Beside its own table of versions, an entity has its pins (what late data needs and the versions
 * don't show) and its rejects. Each of the three has a table of before-images for undo, with the
 * same columns and LAYOUT_UNDO_RUN. A declared column has the same name and type wherever it
 * stands; the side tables' own columns start with `#`, which no declared name can. */
#pragma once

#include "core/model/model.h"
#include "db/db.h"

#define LAYOUT_UNDO_RUN "#undo_run"

constexpr int64_t KEY_NO_VALUE = 0;
constexpr int64_t KEY_NOT_ARRIVED = -99;

typedef enum { STORE_VERSIONS, STORE_PINS, STORE_REJECTS, STORE_COUNT } StoreKind;

/* Pins: these, the key's columns, then the columns that layout_pins_hold. */
enum { PIN_ID, PIN_SOURCE, PIN_AT, PIN_KIND, PIN_KNOWN, PIN_WIDTH };

/* Rejects: these, then the key's columns, which are all NULL where the key couldn't be read. */
enum {
    REJECT_ID,     /* "#id" */
    REJECT_SOURCE, /* "#source" */
    REJECT_AT,     /* "#at": NULL where the row has no readable time */
    REJECT_DIGEST, /* "#digest" */
    REJECT_STATUS, /* "#status": a RejectStatus */
    REJECT_RUN,    /* "#run" and "#part" lead to the header in sk_inputs */
    REJECT_PART,
    REJECT_LINE,      /* "#line" */
    REJECT_REASON,    /* "#reason" */
    REJECT_FIELD,     /* "#field": the index of the field at fault, or NULL */
    REJECT_ROW,       /* "#row": the fields as read, for fields_unpack */
    REJECT_OUTRANKED, /* "#outranked": `sequence` put a good row of its instant after it */
    REJECT_WIDTH,
};

typedef enum { REJECT_OPEN, REJECT_SETTLED, REJECT_DISCARDED } RejectStatus;

typedef struct {
    DbTable table; /* the first column is the id */
    const char *undo;
    int64_t last_id;
} Store;

/* A column that came after the entity had versions. */
typedef struct {
    size_t number; /* from 1; 0: it was there from the start */
    int64_t last_key;
} Addition;

/* Versions: the surrogate key, the declared columns, the look-ups, then the other system columns.
 */
typedef struct {
    Model *model;
    const Entity *entity;
    int64_t entity_id;
    Store stores[STORE_COUNT];
    size_t system[SYSTEM_COUNT]; /* places among the versions' columns, for those that it has */
    DbTable key;                 /* the natural key's columns */
    Addition *additions;         /* one for each declared column */
    int64_t last_addition, last_durable;
    int64_t members, versions; /* open versions and all versions, without rows 0 and -99 */
    int64_t reshaped_after;
    Arena arena;
} Layout;

/* The layout of an entity that has its row in sk_entities, with the counters as they stand. */
Layout *layout_read(Db *db, Model *model, const Entity *entity, GError **error);
Layout *layout_read_named(Db *db, Model *model, const char *name, GError **error);
void layout_free(Layout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Layout, layout_free)

/* Stores the ids and counts, after a change to the rows. */
bool layout_save_counters(Db *db, const Layout *layout, GError **error);

/* The same, after counting the versions. Not for a calendar. */
bool layout_recount(Db *db, Layout *layout, GError **error);

static inline size_t layout_column_place(size_t column)
{
    return 1 + column;
}

static inline size_t layout_lookup_place(const Layout *layout, size_t lookup)
{
    return 1 + layout->entity->column_count + lookup;
}

/* Whether pins hold this column's values: those that may change within a version. */
static inline bool layout_pins_hold(const Column *column)
{
    return !column->is_key && !column->previous_of && column->on_change != ON_CHANGE_VERSION;
}
