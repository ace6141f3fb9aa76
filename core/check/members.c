/* Walks each member's versions in time order. The database's order only has to keep equal keys
 * together, so its collation doesn't matter. */
#include "core/check/inspection.h"

#include "core/check/suspects.h"
#include "db/sql.h"

#include <inttypes.h>

/* A row of the walk: these, then the key's columns. */
enum { AT_ID, AT_FROM, AT_TO, AT_CURRENT, AT_DURABLE, AT_SOURCE, AT_KEY };

typedef struct {
    Inspection *inspection;
    Batch *member;    /* the row that began the member */
    Instant reach;    /* the latest end among its versions so far */
    int64_t reacher;  /* the version that has it */
    int64_t durable;  /* of the version before */
    uint8_t *holders; /* how many members hold each durable key: 0, 1, or 2 for more */
    bool any_shared;
} Walk;

/* Whether the row is the first of its member. */
static bool walk_advance(Walk *walk, const Value *row)
{
    bool same = walk->member->count > 0;
    for (size_t i = AT_SOURCE; same && i < walk->member->width; i++) {
        same = value_equal(&row[i], &batch_row(walk->member, 0)[i]);
    }
    if (!same) {
        batch_clear(walk->member);
        batch_add(walk->member, row);
        walk->reach = INSTANT_NONE;
    }
    return !same;
}

static void walk_check_period(Walk *walk, const Value *row)
{
    Inspection *inspection = walk->inspection;
    const Value *key = &row[AT_KEY];
    int64_t id = row[AT_ID].integer;
    if (row[AT_FROM].kind != VALUE_TIMESTAMP || row[AT_TO].kind != VALUE_TIMESTAMP) {
        inspection_fault(inspection, key, id, "its period lacks a readable start or end");
        return;
    }
    Instant from = row[AT_FROM].integer;
    Instant to = row[AT_TO].integer;
    Instant high_date = inspection->layout->model->high_date;
    if (to <= from) {
        inspection_fault(inspection, key, id, "its period is empty: it ends by the time it starts");
    } else if (to > high_date) {
        inspection_fault(inspection, key, id, "its period ends after the high date");
    } else if (to == high_date && walk->reach == high_date) {
        inspection_fault(inspection, key, id, "two open versions: it overlaps row %" PRId64,
                         walk->reacher);
    } else if (from < walk->reach) {
        inspection_fault(inspection, key, id, "its period overlaps that of row %" PRId64,
                         walk->reacher);
    }
    if (to > walk->reach) {
        walk->reach = to;
        walk->reacher = id;
    }
    Value current = value_text(to == high_date ? "Y" : "N");
    if (!value_equal(&row[AT_CURRENT], &current)) {
        inspection_fault(inspection, key, id, "%s should be %s: the version is %s",
                         inspection->layout->entity->system[SYSTEM_IS_CURRENT], current.text,
                         to == high_date ? "open" : "closed");
    }
}

/* The row's durable key; 0 unless it is one that has been given out. */
static int64_t walk_durable(const Walk *walk, const Value *row)
{
    int64_t durable = row[AT_DURABLE].kind == VALUE_INTEGER ? row[AT_DURABLE].integer : 0;
    return durable > 0 && durable <= walk->inspection->layout->last_durable ? durable : 0;
}

static void walk_check_durable(Walk *walk, const Value *row, bool is_first)
{
    const char *name = walk->inspection->layout->entity->system[SYSTEM_DURABLE_KEY];
    int64_t durable = walk_durable(walk, row);
    if (is_first) {
        walk->durable = 0;
    }
    if (!durable) {
        inspection_fault(walk->inspection, &row[AT_KEY], row[AT_ID].integer,
                         "its %s is not one that has been given out", name);
    } else if (!walk->durable) {
        walk->durable = durable;
        walk->any_shared |= walk->holders[durable] > 0;
        walk->holders[durable] = walk->holders[durable] ? 2 : 1;
    } else if (durable != walk->durable) {
        inspection_fault(walk->inspection, &row[AT_KEY], row[AT_ID].integer,
                         "its %s is %" PRId64 ", but that of an earlier version is %" PRId64, name,
                         durable, walk->durable);
    }
}

static bool check_version(void *context, const Value *row, GError **error)
{
    Walk *walk = context;
    bool is_first = walk_advance(walk, row);
    walk_check_period(walk, row);
    if (walk->holders) {
        walk_check_durable(walk, row, is_first);
    }
    return inspection_step(walk->inspection, error);
}

static bool name_sharer(void *context, const Value *row, GError **error)
{
    Walk *walk = context;
    int64_t durable = walk_durable(walk, row);
    if (walk->holders[durable] > 1 && walk_advance(walk, row)) {
        inspection_fault(walk->inspection, &row[AT_KEY], row[AT_ID].integer,
                         "it shares the %s %" PRId64 " with another member",
                         walk->inspection->layout->entity->system[SYSTEM_DURABLE_KEY], durable);
    }
    return inspection_step(walk->inspection, error);
}

static bool walk_versions(Walk *walk, DbSink sink, GError **error)
{
    const Layout *layout = walk->inspection->layout;
    const DbTable *versions = &layout->stores[STORE_VERSIONS].table;
    /* A fact has no durable key; its id stands in that place. */
    const size_t places[AT_KEY] = {
        [AT_ID] = 0,
        [AT_FROM] = layout->system[SYSTEM_VALID_FROM],
        [AT_TO] = layout->system[SYSTEM_VALID_TO],
        [AT_CURRENT] = layout->system[SYSTEM_IS_CURRENT],
        [AT_DURABLE] = walk->holders ? layout->system[SYSTEM_DURABLE_KEY] : 0,
        [AT_SOURCE] = layout->system[SYSTEM_SOURCE_ID],
    };
    g_autofree DbColumn *columns = g_new(DbColumn, walk->member->width);
    for (size_t i = 0; i < AT_KEY; i++) {
        columns[i] = versions->columns[places[i]];
    }
    memcpy(&columns[AT_KEY], layout->key.columns, layout->key.width * sizeof(DbColumn));
    DbTable shape = {versions->name, columns, walk->member->width};

    /* The `+ 0` keeps the database on the key's index, which already has this order. */
    g_autoptr(GString) sql = g_string_new("SELECT ");
    sql_append_columns(sql, &shape, nullptr);
    g_autofree char *suspects = suspects_by_periods(walk->inspection->warehouse->db, layout);
    sql_append(sql, suspects ? " FROM %s" : " FROM %N", suspects ? suspects : shape.name);
    sql_append(sql, " WHERE %N + 0 > 0 ORDER BY ", columns[AT_ID].name);
    sql_append_columns(sql, &layout->key, nullptr);
    sql_append(sql, ", %N, %N", columns[AT_SOURCE].name, columns[AT_FROM].name);
    batch_clear(walk->member);
    return db_stream(walk->inspection->warehouse->db, sql->str, DB_NO_ARGS, &shape, sink, error);
}

bool inspect_members(Inspection *inspection, GError **error)
{
    const Layout *layout = inspection->layout;
    g_autoptr(Batch) member = batch_new(AT_KEY + layout->key.width);
    g_autofree uint8_t *holders = layout->entity->kind == ENTITY_DIMENSION
                                      ? g_malloc0((size_t)layout->last_durable + 1)
                                      : nullptr;
    Walk walk = {.inspection = inspection, .member = member, .holders = holders};
    return walk_versions(&walk, (DbSink){check_version, &walk}, error) &&
           (!walk.any_shared || walk_versions(&walk, (DbSink){name_sharer, &walk}, error));
}
