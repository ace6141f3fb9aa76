#include "core/repair/undo.h"

#include "core/jobs/ledger.h"
#include "core/load/rebuild.h"
#include "core/load/roll.h"
#include "core/lookup/rekey.h"
#include "core/repair/undo_data.h"
#include "core/store/apply.h"
#include "db/sql.h"

#include <inttypes.h>

constexpr int MOST_RUNS_NAMED = 10;

typedef struct {
    int64_t run_no;
    bool and_later;
    const char *entity;
    GArray *runs;
} Undo;

static void undone_run_clear(void *data)
{
    UndoneRun *run = data;
    g_free(run->job);
    g_free(run->input);
}

/* The name of the run's entity, if the run can be undone. */
static char *find_entity(Warehouse *warehouse, int64_t run_no, GError **error)
{
    g_autoptr(Batch) rows = db_select(
        warehouse->db, "ssiit",
        "SELECT h.status, h.entity, r.run_no, r.undoable, h.end_tsp FROM mapping_histories h "
        "LEFT JOIN sk_runs r ON r.run_no = h.run_no WHERE h.run_no = $1",
        DB_ARGS(value_integer(run_no)), error);
    const Value *row = rows ? rows->values : nullptr;
    if (!rows) {
        return nullptr;
    }
    if (rows->count == 0) {
        error_set(error, ERROR_FAILED, "there is no run %" PRId64 ": `runs` lists them", run_no);
    } else if (strcmp(row[0].text, "done") != 0) {
        error_set(error, ERROR_FAILED, "run %" PRId64 " is %s, so there is nothing to undo", run_no,
                  row[0].text);
    } else if (row[2].kind == VALUE_NULL) {
        error_set(error, ERROR_FAILED, "run %" PRId64 " is another program's, and can't be undone",
                  run_no);
    } else if (!row[3].integer || row[4].integer < undo_data_horizon(warehouse->model)) {
        error_set(error, ERROR_FAILED,
                  "run %" PRId64 " can no longer be undone: it is older than undo_days (%d), or a "
                  "reset or drop came after it; load a correction instead",
                  run_no, warehouse->model->undo_days);
    } else {
        return g_strdup(row[1].text);
    }
    return nullptr;
}

GArray *undo_plan(Warehouse *warehouse, int64_t run_no, GError **error)
{
    g_autofree char *entity = find_entity(warehouse, run_no, error);
    g_autoptr(Batch) rows =
        entity ? db_select(warehouse->db, "issi",
                           "SELECT r.run_no, r.job, r.input, "
                           "h.rows_inserted + h.rows_closed + h.rows_updated "
                           "FROM sk_runs r JOIN mapping_histories h ON h.run_no = r.run_no "
                           "WHERE r.entity_id = (SELECT entity_id FROM sk_runs WHERE run_no = $1) "
                           "AND r.undoable = 1 AND r.run_no >= $1 ORDER BY 1 DESC",
                           DB_ARGS(value_integer(run_no)), error)
               : nullptr;
    if (!rows) {
        return nullptr;
    }
    GArray *runs = g_array_new(FALSE, FALSE, sizeof(UndoneRun));
    g_array_set_clear_func(runs, undone_run_clear);
    for (size_t i = 0; i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        UndoneRun run = {row[0].integer, g_strdup(row[1].text), g_strdup(row[2].text),
                         row[3].integer};
        g_array_append_val(runs, run);
    }
    return runs;
}

static bool refuse_older(const Undo *undo, GError **error)
{
    g_autoptr(GString) later = g_string_new(nullptr);
    for (guint i = undo->runs->len - 1, named = 0; i-- > 0 && named <= MOST_RUNS_NAMED; named++) {
        g_string_append(later, named ? ", " : "");
        g_string_append_printf(
            later, named < MOST_RUNS_NAMED ? "%" PRId64 : "… %" PRId64,
            g_array_index(undo->runs, UndoneRun, named < MOST_RUNS_NAMED ? i : 0).run_no);
    }
    return FAIL(error, "%s has later runs (%s): undo them first, or add --and-later", undo->entity,
                later->str);
}

static char *changed_by(const Store *store, int64_t run_no)
{
    const char *id = store->table.columns[0].name;
    return sql_format("%N IN (SELECT %N FROM %N WHERE %N = %d)", id, id, store->undo,
                      LAYOUT_UNDO_RUN, run_no);
}

/* Removes what the run inserted or changed, and puts the before-images back. */
static bool restore_store(Db *db, const Store *store, int64_t run_no, const char *inserted,
                          GError **error)
{
    const char *table = store->table.name;
    g_autofree char *changed = changed_by(store, run_no);
    g_autoptr(GString) columns = g_string_new(nullptr);
    sql_append_columns(columns, &store->table, nullptr);
    return sql_run(db, error, "DELETE FROM %N WHERE %s", table, inserted) &&
           sql_run(db, error, "DELETE FROM %N WHERE %s", table, changed) &&
           sql_run(db, error, "INSERT INTO %N (%s) SELECT %s FROM %N WHERE %N = %d", table,
                   columns->str, columns->str, store->undo, LAYOUT_UNDO_RUN, run_no);
}

enum { UNDO_RANGES, UNDO_MEMBERS = 2 * STORE_COUNT, UNDO_VERSIONS, UNDO_REACH };

static bool restore_rows(Warehouse *warehouse, Layout *layout, int64_t run_no, const Value *record,
                         GError **error)
{
    const Entity *entity = layout->entity;
    int64_t rekeyed = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < STORE_COUNT && layout->stores[i].table.name; i++) {
        const Store *store = &layout->stores[i];
        const char *id = store->table.columns[0].name;
        const Value *range = &record[UNDO_RANGES + 2 * i];
        /* A calendar's ids are its dates, so they form no range. */
        g_autofree char *inserted =
            entity->kind == ENTITY_CALENDAR
                ? sql_format("%N > 0 AND %N = %d", id, entity->system[SYSTEM_RUN_NO], run_no)
                : sql_format("%N > %d AND %N <= %d", id, range[0].integer, id, range[1].integer);
        g_autofree char *restored = changed_by(store, run_no);
        ok = restore_store(warehouse->db, store, run_no, inserted, error) &&
             (i != STORE_VERSIONS || rekey_fact(warehouse, entity, restored, &rekeyed, error)) &&
             sql_run(warehouse->db, error, "DELETE FROM %N WHERE %N = %d", store->undo,
                     LAYOUT_UNDO_RUN, run_no);
    }
    layout->members -= record[UNDO_MEMBERS].integer;
    layout->versions -= record[UNDO_VERSIONS].integer;
    /* An erase since the run has left its counts behind. */
    return ok && (record[UNDO_MEMBERS].kind == VALUE_NULL
                      ? layout_recount(warehouse->db, layout, error)
                      : layout_save_counters(warehouse->db, layout, error));
}

/* Lowers `*reach` to the earliest look-up time that the run affected. */
static bool undo_one(Warehouse *warehouse, const Undo *undo, int64_t run_no, Instant *reach,
                     GError **error)
{
    static const char *const forget[] = {
        "DELETE FROM sk_sweeps WHERE run_no = $1",
        "DELETE FROM sk_inputs WHERE run_no = $1",
        "UPDATE sk_runs SET undoable = 0 WHERE run_no = $1",
        "UPDATE mapping_histories SET status = 'undone' WHERE run_no = $1",
    };
    Db *db = warehouse->db;
    g_autoptr(Layout) layout =
        layout_read_named(warehouse->db, warehouse->model, undo->entity, error);
    g_autoptr(Batch) record =
        layout ? db_select(db, "iiiiiiiit",
                           "SELECT key_after, key_last, pin_after, pin_last, reject_after, "
                           "reject_last, members_added, versions_added, reach FROM sk_runs "
                           "WHERE run_no = $1",
                           DB_ARGS(value_integer(run_no)), error)
               : nullptr;
    bool ok = record && rolls_forget(db, layout, error) &&
              restore_rows(warehouse, layout, run_no, record->values, error);
    for (size_t i = 0; ok && i < G_N_ELEMENTS(forget); i++) {
        ok = db_run(db, forget[i], DB_ARGS(value_integer(run_no)), error);
    }
    if (ok) {
        *reach = MIN(*reach, value_instant(&record->values[UNDO_REACH]));
    }
    return ok && apply_undo_new_columns(warehouse, undo->entity, run_no, error) &&
           jobs_note_undone(warehouse, run_no, run_no == undo->run_no, error);
}

static bool undo_all(Warehouse *warehouse, void *context, GError **error)
{
    Undo *undo = context;
    undo->runs = undo_plan(warehouse, undo->run_no, error);
    if (!undo->runs || (undo->runs->len > 1 && !undo->and_later && !refuse_older(undo, error))) {
        return false;
    }
    TargetChange change = {.since = INSTANT_NEVER};
    for (guint i = 0; i < undo->runs->len; i++) {
        if (!undo_one(warehouse, undo, g_array_index(undo->runs, UndoneRun, i).run_no,
                      &change.since, error)) {
            return false;
        }
    }
    /* Members come and go only in runs whose reach is unbounded. */
    change.has_arrivals = change.has_departures = change.since == INSTANT_NONE;
    int64_t rekeyed = 0;
    g_autoptr(Layout) layout =
        layout_read_named(warehouse->db, warehouse->model, undo->entity, error);
    return layout && rekey_facts_of(warehouse, layout->entity, &change, &rekeyed, error) &&
           (undo->run_no > layout->reshaped_after ||
            rebuild_entity(warehouse, undo->entity, error));
}

GArray *undo_run(Warehouse *warehouse, int64_t run_no, bool and_later, GError **error)
{
    g_autofree char *entity = find_entity(warehouse, run_no, error);
    Undo undo = {run_no, and_later, .entity = entity};
    /* It may remove columns and disable a job, so it takes the whole model's lock. */
    if (!entity || !warehouse_change(warehouse, nullptr, undo_all, &undo, error)) {
        g_clear_pointer(&undo.runs, g_array_unref);
    }
    return undo.runs;
}
