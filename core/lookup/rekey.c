/* Re-keying picks the rows that a change may have reached, looks each up afresh, and writes those
 * that differ. Picking too many costs time, never a wrong key. Where a cluster's nodes can do all
 * three, the rows stay there. */
#include "core/lookup/rekey.h"

#include "core/load/record.h"
#include "core/load/sorter.h"
#include "core/lookup/lookups.h"
#include "core/lookup/pushdown.h"
#include "core/store/schema.h"
#include "db/cancel.h"
#include "db/sql.h"

constexpr int CANDIDATE_MEMORY = 128 << 20;
constexpr int ROWS_PER_BATCH = 8192;
/* Changing one entry of an index costs about as much as building it anew costs for this many rows.
 */
constexpr int ROWS_INDEXED_PER_CHANGE = 20;

/* One look-up of one fact, and its rows that may hold a wrong key. */
typedef struct {
    Db *db;
    const Layout *fact;
    size_t lookup;
    DbTable table;  /* what a look-up reads; the id comes first */
    size_t *places; /* of those columns in a whole row */
    Sorter *sorter;
    SorterLane *lane;
    char *pushdown;  /* the right key, as SQL for the nodes; or nullptr */
    int64_t rekeyed; /* by the nodes */
    bool has_shed_index;
    Arena arena;
} Candidates;

static void candidates_clear(Candidates *candidates)
{
    sorter_free(candidates->sorter);
    g_free(candidates->pushdown);
    arena_clear(&candidates->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Candidates, candidates_clear)

static Candidates candidates_for(Db *db, const Layout *fact, size_t index)
{
    const Lookup *lookup = &fact->entity->lookups[index];
    Candidates candidates = {db, fact, index, .sorter = sorter_new(db_spill_folder(db))};
    candidates.lane = sorter_lane(candidates.sorter, CANDIDATE_MEMORY);
    size_t *places = ARENA_NEW(&candidates.arena, size_t, lookup->by_count + 5), width = 0;
    places[width++] = 0;
    places[width++] = layout_lookup_place(fact, index);
    places[width++] = fact->system[SYSTEM_SOURCE_ID];
    places[width++] = fact->system[SYSTEM_VALID_FROM];
    for (size_t i = 0; i < lookup->by_count; i++) {
        places[width++] = layout_column_place(lookup->by[i]);
    }
    if (lookup->at) {
        places[width++] = layout_column_place((size_t)(lookup->at - fact->entity->columns));
    }
    DbColumn *columns = ARENA_NEW(&candidates.arena, DbColumn, width);
    for (size_t i = 0; i < width; i++) {
        columns[i] = fact->stores[STORE_VERSIONS].table.columns[places[i]];
    }
    candidates.table = (DbTable){fact->entity->name, columns, width};
    candidates.places = places;
    candidates.pushdown = pushdown_key(db, fact, index);
    return candidates;
}

static bool add_candidate(void *context, const Value *row, GError **error)
{
    Candidates *candidates = context;
    char *start =
        sorter_reserve(candidates->lane, record_room(row, candidates->table.width), error);
    if (start) {
        char *body = record_put(start, row);
        sorter_commit(candidates->lane, body,
                      record_pack(body, row + 1, candidates->table.width - 1));
    }
    return start != nullptr;
}

static bool gather(Candidates *candidates, const char *where, GError **error)
{
    return db_scan(candidates->db, &candidates->table, where, (DbSink){add_candidate, candidates},
                   error);
}

static bool pick(Candidates *candidates, const char *where, GError **error)
{
    return candidates->pushdown
               ? pushdown_rekey(candidates->db, candidates->fact, candidates->lookup,
                                candidates->pushdown, where, &candidates->rekeyed, error)
               : gather(candidates, where, error);
}

/* Receives rows of the id, the key held and the right key. */
typedef bool (*OnWrong)(const Candidates *candidates, const Batch *wrong, void *context,
                        GError **error);

static bool judge_batch(const Candidates *candidates, Lookups *lookups, Batch *rows, Batch *wrong,
                        GError **error)
{
    size_t place = candidates->places[1];
    g_autofree Value *held = g_new(Value, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        held[i] = batch_row(rows, i)[place];
    }
    if (!lookups_fill(lookups, rows, error)) {
        return false;
    }
    batch_clear(wrong);
    for (size_t i = 0; i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        if (!value_equal(&held[i], &row[place])) {
            batch_add(wrong, (Value[]){row[0], held[i], row[place]});
        }
    }
    batch_clear(rows);
    return cancel_check(error);
}

static bool judge(Candidates *candidates, Lookups *lookups, OnWrong on_wrong, void *context,
                  GError **error)
{
    size_t width = candidates->fact->stores[STORE_VERSIONS].table.width;
    g_autoptr(SorterCursor) cursor = sorter_cursor(candidates->sorter);
    g_autoptr(Batch) rows = batch_new(width), wrong = batch_new(3);
    g_autofree Value *row = g_new0(Value, width);
    Record record = {};
    do {
        if (!sorter_next(cursor, &record, error)) {
            return false;
        }
        const char *next = record.key;
        for (size_t i = 0; record.key && i < candidates->table.width; i++) {
            next = record_get(next, &row[candidates->places[i]]);
        }
        if (record.key) {
            batch_add(rows, row);
        }
        if ((!record.key || rows->count == ROWS_PER_BATCH) &&
            !(judge_batch(candidates, lookups, rows, wrong, error) &&
              on_wrong(candidates, wrong, context, error))) {
            return false;
        }
    } while (record.key);
    return true;
}

static Lookups *open_lookup(Candidates *candidates, GError **error)
{
    return sorter_finish(candidates->lane, error)
               ? lookups_new_one(candidates->db, candidates->fact, candidates->lookup,
                                 sorter_count(candidates->sorter), error)
               : nullptr;
}

static bool write_keys(const Candidates *candidates, const Batch *wrong, void *rekeyed,
                       GError **error)
{
    g_autoptr(Batch) rows = batch_new(2);
    for (size_t i = 0; i < wrong->count; i++) {
        batch_add(rows, (Value[]){batch_row(wrong, i)[0], batch_row(wrong, i)[2]});
    }
    *(int64_t *)rekeyed += (int64_t)wrong->count;
    DbTable table = {candidates->table.name, candidates->table.columns, 2};
    return db_update(candidates->db, &table, rows, error);
}

static bool mend(Candidates *candidates, bool saves_stretches, int64_t *rekeyed, GError **error)
{
    *rekeyed += candidates->rekeyed;
    if (sorter_count(candidates->sorter) == 0) {
        return true;
    }
    g_autoptr(Lookups) lookups = open_lookup(candidates, error);
    return lookups && judge(candidates, lookups, write_keys, rekeyed, error) &&
           (!saves_stretches || lookups_save(lookups, error));
}

/* Rows that hold a stale key, in the stretches that reach the time of the change. */
static bool pick_stale(Candidates *candidates, const TargetChange *change, GError **error)
{
    const char *id = candidates->table.columns[0].name, *key = candidates->table.columns[1].name;
    g_autoptr(GString) holds = g_string_new(nullptr);
    sql_append(holds, "%N > 0", key);
    for (guint i = 0; change->stale && i < change->stale->len; i++) {
        sql_append(holds, i ? ", " : " AND %N IN (", key);
        sql_append(holds, "%d%s", g_array_index(change->stale, int64_t, i),
                   i + 1 < change->stale->len ? "" : ")");
    }
    if (change->since == INSTANT_NONE) {
        return pick(candidates, holds->str, error);
    }
    g_autoptr(Batch) stretches = db_select(
        candidates->db, "i",
        "SELECT stretch FROM sk_stretches WHERE entity_id = $1 AND lookup = $2 AND newest >= $3 "
        "ORDER BY 1",
        DB_ARGS(value_integer(candidates->fact->entity_id), value_text(key),
                value_timestamp(change->since)),
        error);
    bool ok = stretches != nullptr;
    for (size_t first = 0, end = 1; ok && first < stretches->count; first = end++) {
        const Value *numbers = stretches->values;
        while (end < stretches->count && numbers[end].integer == numbers[end - 1].integer + 1) {
            end++;
        }
        g_autofree char *where =
            sql_format("%N >= %d AND %N < %d AND %s", id, numbers[first].integer * STRETCH_ROWS, id,
                       (numbers[end - 1].integer + 1) * STRETCH_ROWS, holds->str);
        ok = pick(candidates, where, error);
    }
    return ok;
}

/* Rows at -99, by the partial index on them. */
static bool pick_waiting(Candidates *candidates, const Batch *arrivals, GError **error)
{
    const Lookup *lookup = &candidates->fact->entity->lookups[candidates->lookup];
    DbTable by = {candidates->table.name, candidates->table.columns + 4, lookup->by_count};
    bool by_key = arrivals && !candidates->pushdown;
    for (size_t i = 0; i < by.width; i++) {
        by_key &=
            by.columns[i].type.kind == lookup->target->columns[lookup->target->key[i]].type.kind;
    }
    g_autofree char *where =
        sql_format("%N = %d", candidates->table.columns[1].name, KEY_NOT_ARRIVED);
    return by_key ? db_fetch(candidates->db, &candidates->table, where, &by, arrivals,
                             (DbSink){add_candidate, candidates}, error)
                  : pick(candidates, where, error);
}

/* Sets the index of rows at -99 aside, if so many come or go that building it anew is quicker. */
static bool shed_index(Candidates *candidates, int64_t changes, GError **error)
{
    if (candidates->has_shed_index || !db_reindexes_unseen(candidates->db) ||
        changes < ROWS_PER_BATCH ||
        changes * ROWS_INDEXED_PER_CHANGE < candidates->fact->versions) {
        return true;
    }
    candidates->has_shed_index = true;
    return schema_drop_waiting_index(candidates->db, candidates->fact, candidates->lookup, error);
}

/* Without the index, the rows are also read in the table's order. */
static bool prepare_for_arrivals(Candidates *candidates, GError **error)
{
    g_autofree char *sql =
        sql_format("SELECT count(*) FROM %N WHERE %N = %d", candidates->table.name,
                   candidates->table.columns[1].name, KEY_NOT_ARRIVED);
    int64_t waiting = 0;
    return !db_reindexes_unseen(candidates->db) ||
           (db_integer(candidates->db, sql, DB_NO_ARGS, &waiting, error) &&
            shed_index(candidates, waiting, error));
}

static bool rekey_lookup(Db *db, const Layout *fact, size_t index, const TargetChange *given,
                         int64_t *rekeyed, GError **error)
{
    const Lookup *lookup = &fact->entity->lookups[index];
    TargetChange change = *given;
    /* A durable key or a day stays right for as long as its member is there. */
    if (lookup->durable || lookup->target->kind == ENTITY_CALENDAR) {
        change.since = change.has_departures ? INSTANT_NONE : INSTANT_NEVER;
        change.stale = nullptr;
    }
    g_auto(Candidates) candidates = candidates_for(db, fact, index);
    if ((change.since != INSTANT_NEVER && !pick_stale(&candidates, &change, error)) ||
        (change.has_arrivals && !change.arrivals && !prepare_for_arrivals(&candidates, error)) ||
        (change.has_arrivals && !pick_waiting(&candidates, change.arrivals, error))) {
        return false;
    }
    int64_t moving =
        change.has_arrivals || change.has_departures ? sorter_count(candidates.sorter) : 0;
    return shed_index(&candidates, moving, error) && mend(&candidates, false, rekeyed, error) &&
           (!candidates.has_shed_index || schema_create_waiting_index(db, fact, index, error));
}

bool rekey_facts_of(Warehouse *warehouse, const Entity *target, const TargetChange *change,
                    int64_t *rekeyed, GError **error)
{
    Model *model = warehouse->model;
    for (const Entity *fact = model->entities; fact < model->entities + model->entity_count;
         fact++) {
        for (size_t i = 0; i < fact->lookup_count; i++) {
            if (strcmp(fact->lookups[i].target->name, target->name) != 0) {
                continue;
            }
            g_autoptr(Layout) layout = layout_read(warehouse->db, model, fact, error);
            if (!layout || (layout->versions &&
                            !rekey_lookup(warehouse->db, layout, i, change, rekeyed, error))) {
                return false;
            }
        }
    }
    return true;
}

bool rekey_fact(Warehouse *warehouse, const Entity *fact, const char *where, int64_t *rekeyed,
                GError **error)
{
    g_autoptr(Layout) layout = layout_read(warehouse->db, warehouse->model, fact, error);
    bool ok = layout != nullptr;
    for (size_t i = 0; ok && i < fact->lookup_count; i++) {
        g_auto(Candidates) candidates = candidates_for(warehouse->db, layout, i);
        ok = pick(&candidates, where, error) && mend(&candidates, true, rekeyed, error) &&
             (!candidates.pushdown ||
              pushdown_save_stretches(warehouse->db, layout, i, where, error));
    }
    return ok;
}

static bool report_keys([[maybe_unused]] const Candidates *candidates, const Batch *wrong,
                        void *context, GError **error)
{
    const DbSink *sink = context;
    bool ok = true;
    for (size_t i = 0; ok && i < wrong->count; i++) {
        ok = sink->row(sink->context, batch_row(wrong, i), error);
    }
    return ok;
}

bool rekey_find_wrong(Warehouse *warehouse, const Entity *fact, size_t lookup, DbSink sink,
                      GError **error)
{
    g_autoptr(Layout) layout = layout_read(warehouse->db, warehouse->model, fact, error);
    if (!layout) {
        return false;
    }
    g_auto(Candidates) candidates = candidates_for(warehouse->db, layout, lookup);
    g_autofree char *differs =
        candidates.pushdown
            ? sql_format("%N IS DISTINCT FROM %s", fact->lookups[lookup].name, candidates.pushdown)
            : nullptr;
    g_autoptr(Lookups) lookups =
        gather(&candidates, differs, error) ? open_lookup(&candidates, error) : nullptr;
    return lookups && judge(&candidates, lookups, report_keys, &sink, error);
}
