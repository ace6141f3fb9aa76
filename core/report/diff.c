/* A version's state before a run is the before-image that the run left. Its state after the run is
 * its next before-image, or else the row itself. One ordered query brings these together. */
#include "core/report/diff.h"

#include "db/control.h"
#include "db/sql.h"

#include <inttypes.h>

/* Beyond this many versions, sorting by member would hold the first row back for too long. */
constexpr int MOST_SORTED_BY_MEMBER = 50000;
constexpr int FIRST_STRETCH = 2000;

enum { RUN_STATUS, RUN_ENTITY, RUN_UNDOABLE, RUN_KEY_AFTER, RUN_KEY_LAST };

typedef struct {
    const Diff *diff;
    DiffSink sink;
    void *context;
    int64_t id;    /* of the version whose states are arriving */
    Batch *before; /* its state before the run, until that has been given out */
    bool given;
    GError *failure;
    bool stopped;
    int64_t skip; /* changes still to pass over */
} Pairing;

static bool check_kept(const Batch *runs, int64_t run_no, GError **error)
{
    if (runs->count == 0) {
        return FAIL(error, "there is no run %" PRId64 "; `starkeep runs` lists them", run_no);
    }
    const Value *run = batch_row(runs, 0);
    if (strcmp(run[RUN_STATUS].text, run_status_name(RUN_DONE)) != 0) {
        return FAIL(error, "run %" PRId64 " has no changes to show: its status is %s", run_no,
                    run[RUN_STATUS].text);
    }
    if (run[RUN_UNDOABLE].kind == VALUE_NULL) {
        return FAIL(error, "run %" PRId64 " has no changes to show: another program recorded it",
                    run_no);
    }
    if (!run[RUN_UNDOABLE].integer || !run[RUN_ENTITY].text) {
        return FAIL(error,
                    "the changes of run %" PRId64 " aren't kept: they last as long as it can be "
                    "undone (settings.undo_days), and not across a reset or a drop",
                    run_no);
    }
    return true;
}

static char *preserved_ids(const Diff *diff)
{
    return sql_format("SELECT %N FROM %N WHERE %N = %d", diff->table->columns[0].name,
                      diff->layout->stores[STORE_VERSIONS].undo, LAYOUT_UNDO_RUN, diff->run_no);
}

Diff *diff_open(Warehouse *warehouse, int64_t run_no, GError **error)
{
    g_autoptr(Batch) runs =
        db_select(warehouse->db, "ssiii",
                  "SELECT h.status, e.name, r.undoable, r.key_after, r.key_last"
                  " FROM mapping_histories h LEFT JOIN sk_runs r ON r.run_no = h.run_no"
                  " LEFT JOIN sk_entities e ON e.entity_id = r.entity_id WHERE h.run_no = $1",
                  DB_ARGS(value_integer(run_no)), error);
    if (!runs || !check_kept(runs, run_no, error)) {
        return nullptr;
    }
    const Value *run = batch_row(runs, 0);
    const Entity *entity = model_entity(warehouse->model, run[RUN_ENTITY].text, error);
    Layout *layout = entity ? layout_read(warehouse->db, warehouse->model, entity, error) : nullptr;
    if (!layout) {
        return nullptr;
    }
    g_autoptr(Diff) diff = g_new(Diff, 1);
    *diff = (Diff){.db = warehouse->db,
                   .layout = layout,
                   .table = &layout->stores[STORE_VERSIONS].table,
                   .run_no = run_no,
                   .key_after = run[RUN_KEY_AFTER].integer,
                   .key_last = run[RUN_KEY_LAST].integer};
    g_autofree char *ids = preserved_ids(diff);
    g_autofree char *sql = sql_format("SELECT count(*) FROM (%s) AS preserved", ids);
    if (!db_integer(diff->db, sql, DB_NO_ARGS, &diff->count, error)) {
        return nullptr;
    }
    diff->count += diff->key_last - diff->key_after;
    return g_steal_pointer(&diff);
}

void diff_free(Diff *diff)
{
    if (diff) {
        layout_free(diff->layout);
        g_free(diff);
    }
}

static bool is_open(const Layout *layout, const Value *row)
{
    return layout->entity->kind != ENTITY_CALENDAR &&
           row[layout->system[SYSTEM_VALID_TO]].integer == layout->model->high_date;
}

static DiffChange change_between(const Layout *layout, const Value *before, const Value *after)
{
    if (!before || !after) {
        return before ? DIFF_REMOVED : DIFF_INSERTED;
    }
    return is_open(layout, before) && !is_open(layout, after) ? DIFF_CLOSED : DIFF_UPDATED;
}

static bool pairing_give(Pairing *pairing, const Value *after)
{
    const Value *before = pairing->before->count ? batch_row(pairing->before, 0) : nullptr;
    if (!pairing->given && (before || after) && pairing->skip-- <= 0) {
        DiffRow row = {change_between(pairing->diff->layout, before, after), before, after};
        pairing->stopped = !pairing->sink(pairing->context, &row, &pairing->failure);
    }
    pairing->given = true;
    batch_clear(pairing->before);
    return !pairing->stopped;
}

static bool pairing_take(Pairing *pairing, const Value *row)
{
    const Diff *diff = pairing->diff;
    if (row[0].integer != pairing->id) {
        if (!pairing_give(pairing, nullptr)) {
            return false;
        }
        pairing->id = row[0].integer;
        pairing->given = false;
    }
    if (row[diff->table->width].integer > diff->run_no) {
        return pairing_give(pairing, row);
    }
    if (pairing->id <= diff->key_after || pairing->id > diff->key_last) {
        batch_add(pairing->before, row);
    }
    return true;
}

static bool pairing_row(void *context, const Value *row, GError **error)
{
    return pairing_take(context, row) || FAIL(error, "stopped");
}

static GString *states_query(const Diff *diff, const char *picked, bool by_member)
{
    const Layout *layout = diff->layout;
    GString *sql = g_string_new("SELECT ");
    sql_append_columns(sql, diff->table, nullptr);
    sql_append(sql, ", %N FROM %N WHERE %N >= %d AND (%s) UNION ALL SELECT ", LAYOUT_UNDO_RUN,
               layout->stores[STORE_VERSIONS].undo, LAYOUT_UNDO_RUN, diff->run_no, picked);
    sql_append_columns(sql, diff->table, nullptr);
    sql_append(sql, ", %d FROM %N WHERE %s ORDER BY ", INT64_MAX, diff->table->name, picked);
    if (by_member) {
        sql_append_columns(sql, &layout->key, nullptr);
        g_string_append(sql, ", ");
    }
    sql_append(sql, "%N, %N", diff->table->columns[0].name, LAYOUT_UNDO_RUN);
    return sql;
}

static bool pairing_run(Pairing *pairing, const char *picked, bool by_member, GError **error)
{
    const Diff *diff = pairing->diff;
    size_t width = diff->table->width;
    g_autofree DbColumn *columns = g_new(DbColumn, width + 1);
    memcpy(columns, diff->table->columns, width * sizeof(DbColumn));
    columns[width] = (DbColumn){LAYOUT_UNDO_RUN, TYPE_OF(VALUE_INTEGER)};
    g_autoptr(GString) sql = states_query(diff, picked, by_member);
    return db_stream(diff->db, sql->str, DB_NO_ARGS, &(DbTable){nullptr, columns, width + 1},
                     (DbSink){pairing_row, pairing}, error) &&
           pairing_give(pairing, nullptr);
}

bool diff_stream(const Diff *diff, DiffSink sink, void *context, GError **error)
{
    return diff_stream_from(diff, 0, sink, context, error);
}

static char *ids_between(const Diff *diff, int64_t after, int64_t last)
{
    const char *id = diff->table->columns[0].name;
    return sql_format("%N > %d AND %N <= %d", id, after, id, last);
}

/* In stretches that grow, so that a server needn't sort all of them for a sink that wants few. */
static bool pairing_run_inserted(Pairing *pairing, int64_t skip, GError **error)
{
    const Diff *diff = pairing->diff;
    bool ok = true;
    int64_t after = diff->key_after + skip;
    for (int64_t length = FIRST_STRETCH; ok && after < diff->key_last;
         after += length, length *= 4) {
        g_autofree char *ids = ids_between(diff, after, MIN(after + length, diff->key_last));
        ok = pairing_run(pairing, ids, false, error);
    }
    return ok;
}

bool diff_stream_from(const Diff *diff, int64_t skip, DiffSink sink, void *context, GError **error)
{
    g_autofree char *ids = preserved_ids(diff);
    g_autofree char *inserted = ids_between(diff, diff->key_after, diff->key_last);
    g_autofree char *changed =
        sql_format("%N IN (%s) AND NOT (%s)", diff->table->columns[0].name, ids, inserted);
    g_autofree char *either = sql_format("%s OR %s", changed, inserted);
    int64_t skipped_inserts = skip - (diff->count - (diff->key_last - diff->key_after));

    g_autoptr(Batch) before = batch_new(diff->table->width);
    Pairing pairing = {diff, sink, context, .id = INT64_MIN, .before = before, .skip = skip};
    bool ok;
    if (diff->count <= MOST_SORTED_BY_MEMBER) {
        ok = pairing_run(&pairing, either, true, error);
    } else if (skipped_inserts < 0) {
        ok = pairing_run(&pairing, changed, false, error) &&
             pairing_run_inserted(&pairing, 0, error);
    } else {
        pairing.skip = 0;
        ok = pairing_run_inserted(&pairing, skipped_inserts, error);
    }
    if (!pairing.stopped) {
        return ok;
    }
    g_clear_error(error);
    if (pairing.failure) {
        g_propagate_error(error, pairing.failure);
    }
    return !pairing.failure;
}

const char *diff_change_name(DiffChange change)
{
    static const char *const names[] = {"inserted", "closed", "updated", "removed"};
    return names[change];
}

bool diff_column_changed(const Diff *diff, const DiffRow *row, size_t column)
{
    const size_t *system = diff->layout->system;
    return row->before && row->after && column != system[SYSTEM_RUN_NO] &&
           column != system[SYSTEM_UPDATED_AT] &&
           !value_equal(&row->before[column], &row->after[column]);
}
