#include "core/timeline/sweeps.h"

/* Each holds Instants in order. */
struct Sweeps {
    GArray *all, *closing, *snapshots;
};

static size_t count_before(const GArray *times, Instant at)
{
    size_t low = 0, high = times->len;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (g_array_index(times, Instant, middle) < at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool add_time(GArray *times, Instant at)
{
    size_t place = count_before(times, at);
    if (place < times->len && g_array_index(times, Instant, place) == at) {
        return false;
    }
    g_array_insert_val(times, (guint)place, at);
    return true;
}

Sweeps *sweeps_new(void)
{
    Sweeps *sweeps = g_new(Sweeps, 1);
    *sweeps = (Sweeps){g_array_new(FALSE, FALSE, sizeof(Instant)),
                       g_array_new(FALSE, FALSE, sizeof(Instant)),
                       g_array_new(FALSE, FALSE, sizeof(Instant))};
    return sweeps;
}

Sweeps *sweeps_copy(const Sweeps *sweeps)
{
    Sweeps *copy = sweeps_new();
    g_array_append_vals(copy->all, sweeps->all->data, sweeps->all->len);
    g_array_append_vals(copy->closing, sweeps->closing->data, sweeps->closing->len);
    g_array_append_vals(copy->snapshots, sweeps->snapshots->data, sweeps->snapshots->len);
    return copy;
}

void sweeps_free(Sweeps *sweeps)
{
    if (sweeps) {
        g_array_unref(sweeps->all);
        g_array_unref(sweeps->closing);
        g_array_unref(sweeps->snapshots);
        g_free(sweeps);
    }
}

bool sweeps_add(Sweeps *sweeps, Sweep sweep)
{
    bool is_new = add_time(sweeps->all, sweep.at);
    is_new |= sweep.closes && add_time(sweeps->closing, sweep.at);
    is_new |= sweep.is_snapshot && add_time(sweeps->snapshots, sweep.at);
    return is_new;
}

Instant sweeps_next(const Sweeps *sweeps, Instant from, bool closing)
{
    const GArray *times = closing ? sweeps->closing : sweeps->all;
    size_t place = count_before(times, from);
    return place < times->len ? g_array_index(times, Instant, place) : INSTANT_NEVER;
}

Instant sweeps_previous_snapshot(const Sweeps *sweeps, Instant at)
{
    size_t place = count_before(sweeps->snapshots, at);
    return place ? g_array_index(sweeps->snapshots, Instant, place - 1) : INSTANT_NONE;
}

Sweeps *sweeps_read(Db *db, int64_t entity_id, int64_t source_id, GError **error)
{
    g_autoptr(Batch) rows =
        db_select(db, "tii",
                  "SELECT as_of, is_snapshot, closes FROM sk_sweeps "
                  "WHERE entity_id = $1 AND source_id = $2 ORDER BY 1",
                  DB_ARGS(value_integer(entity_id), value_integer(source_id)), error);
    Sweeps *sweeps = rows ? sweeps_new() : nullptr;
    for (size_t i = 0; rows && i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        sweeps_add(sweeps, (Sweep){row[0].integer, row[1].integer, row[2].integer});
    }
    return sweeps;
}

bool sweeps_store(Db *db, int64_t entity_id, int64_t source_id, int64_t run_no, Sweep sweep,
                  GError **error)
{
    return db_run(db, "INSERT INTO sk_sweeps VALUES ($1, $2, $3, $4, $5, $6)",
                  DB_ARGS(value_integer(entity_id), value_integer(run_no), value_integer(source_id),
                          value_timestamp(sweep.at), value_integer(sweep.is_snapshot),
                          value_integer(sweep.closes)),
                  error);
}
