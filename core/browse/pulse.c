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
    GString *stamp = g_string_new(NULL);
    for (size_t i = 0; i < numbers->count; i++) {
        g_string_append_printf(stamp, "%" G_GINT64_FORMAT " ", batch_row(numbers, i)->integer);
    }
    pulse->stamp = g_string_free(stamp, false);
    return true;
}

static bool read_live(Pulse *pulse, Db *db, GError **error)
{
    g_autoptr(Batch) running =
        db_select(db, "ii",
                  "SELECT h.run_no, r.run_no FROM mapping_histories h"
                  " LEFT JOIN sk_runs r ON r.run_no = h.run_no WHERE h.status = 'running'",
                  DB_NO_ARGS, error);
    for (size_t i = 0; running && i < running->count; i++) {
        const Value *run = batch_row(running, i);
        DbProgress progress;
        if (db_progress_read(db, run[0].integer, &progress)) {
            g_array_append_val(pulse->live, progress);
        } else {
            pulse->abandoned += run[1].kind != VALUE_NULL;
        }
    }
    return running != NULL;
}

Pulse *pulse_read(Warehouse *warehouse, GError **error)
{
    g_autoptr(Pulse) pulse = g_new0(Pulse, 1);
    pulse->model = model_ref(warehouse->model);
    pulse->label = g_strdup(db_label(warehouse->db));
    pulse->live = g_array_new(false, false, sizeof(DbProgress));
    bool ok = read_stamp(pulse, warehouse->db, error) && read_live(pulse, warehouse->db, error);
    return ok ? g_steal_pointer(&pulse) : NULL;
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

bool pulse_open_rejects(Warehouse *warehouse, const Entity *entity, int64_t *count, GError **error)
{
    *count = 0;
    if (entity->kind == ENTITY_CALENDAR) {
        return true;
    }
    g_autoptr(Listing) listing = listing_rejects(warehouse, entity->name, error);
    return listing && listing_count(listing, warehouse->db, count, error);
}

bool pulse_all_open_rejects(Warehouse *warehouse, int64_t *count, GError **error)
{
    *count = 0;
    for (size_t i = 0; i < warehouse->model->entity_count; i++) {
        int64_t own;
        if (!pulse_open_rejects(warehouse, &warehouse->model->entities[i], &own, error)) {
            return false;
        }
        *count += own;
    }
    return true;
}
