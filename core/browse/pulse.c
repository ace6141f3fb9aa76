#include "core/browse/pulse.h"

#include "core/report/listing.h"

static bool read_stamp(Pulse *pulse, Db *db, GError **error)
{
    g_autoptr(Batch) numbers =
        db_select(db, "i",
                  "SELECT value FROM sk_counters"
                  " UNION ALL SELECT count(*) FROM mapping_histories WHERE status = 'running'"
                  " UNION ALL SELECT members FROM sk_entities"
                  " UNION ALL SELECT versions FROM sk_entities",
                  DB_NO_ARGS, error);
    if (!numbers) {
        return false;
    }
    GString *stamp = g_string_new(nullptr);
    for (size_t i = 0; i < numbers->count; i++) {
        g_string_append_printf(stamp, "%" G_GINT64_FORMAT " ", batch_row(numbers, i)->integer);
    }
    pulse->stamp = g_string_free(stamp, false);
    return true;
}

static Instant time_left(Instant spent, double fraction)
{
    return fraction < 0.02 ? INSTANT_NONE : (Instant)((double)spent * (1 - fraction) / fraction);
}

static bool read_live(Pulse *pulse, Db *db, GError **error)
{
    g_autoptr(Batch) running =
        db_select(db, "iist",
                  "SELECT h.run_no, r.run_no, h.mapping_library, h.start_tsp"
                  " FROM mapping_histories h"
                  " LEFT JOIN sk_runs r ON r.run_no = h.run_no WHERE h.status = 'running'",
                  DB_NO_ARGS, error);
    for (size_t i = 0; running && i < running->count; i++) {
        const Value *run = batch_row(running, i);
        LiveRun live = {.start = run[3].integer, .phase_seen = instant_now()};
        if (db_progress_read(db, run[0].integer, &live.progress)) {
            g_strlcpy(live.mapping, run[2].text, sizeof live.mapping);
            live.phase_rows = live.progress.rows;
            live.left = time_left(live.phase_seen - live.start, live.progress.fraction);
            g_array_append_val(pulse->live, live);
        } else {
            pulse->abandoned += run[1].kind != VALUE_NULL;
        }
    }
    return running != nullptr;
}

Pulse *pulse_read(Warehouse *warehouse, GError **error)
{
    g_autoptr(Pulse) pulse = g_new0(Pulse, 1);
    pulse->model = model_ref(warehouse->model);
    pulse->label = g_strdup(db_label(warehouse->db));
    pulse->live = g_array_new(false, false, sizeof(LiveRun));
    bool ok = read_stamp(pulse, warehouse->db, error) && read_live(pulse, warehouse->db, error);
    return ok ? g_steal_pointer(&pulse) : nullptr;
}

void pulse_free(Pulse *pulse)
{
    if (pulse) {
        model_unref(pulse->model);
        g_free(pulse->label);
        g_free(pulse->stamp);
        g_array_unref(pulse->live);
        g_free(pulse);
    }
}

const LiveRun *pulse_find_run(const GArray *live, int64_t run_no)
{
    for (guint i = 0; live && i < live->len; i++) {
        if (g_array_index(live, LiveRun, i).progress.run_no == run_no) {
            return &g_array_index(live, LiveRun, i);
        }
    }
    return nullptr;
}

void pulse_follow(Pulse *pulse, const Pulse *earlier)
{
    for (guint i = 0; earlier && i < pulse->live->len; i++) {
        LiveRun *run = &g_array_index(pulse->live, LiveRun, i);
        const LiveRun *seen = pulse_find_run(earlier->live, run->progress.run_no);
        if (seen && strcmp(seen->progress.phase, run->progress.phase) == 0 &&
            run->phase_seen > seen->phase_seen) {
            run->rows_per_second = (double)(run->progress.rows - seen->phase_rows) *
                                   INSTANT_SECOND / (double)(run->phase_seen - seen->phase_seen);
            run->phase_seen = seen->phase_seen;
            run->phase_rows = seen->phase_rows;
        }
    }
}

bool pulse_open_rejects(Warehouse *warehouse, const Entity *entity, int64_t *count, GError **error)
{
    *count = 0;
    if (entity->kind == ENTITY_CALENDAR) {
        return true;
    }
    g_autoptr(Listing) listing = listing_rejects(warehouse, entity->name, error);
    return listing && listing_count(listing, warehouse->db, count, error);
}

bool pulse_count(Warehouse *warehouse, PulseCounts *counts, GError **error)
{
    *counts = (PulseCounts){};
    for (size_t i = 0; i < warehouse->model->entity_count; i++) {
        int64_t own;
        if (!pulse_open_rejects(warehouse, &warehouse->model->entities[i], &own, error)) {
            return false;
        }
        counts->open_rejects += own;
    }
    return db_integer(warehouse->db,
                      "SELECT count(*) FROM mapping_histories WHERE status = 'undone'", DB_NO_ARGS,
                      &counts->undone_runs, error);
}
