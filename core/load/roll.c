/* A roll is its row in sk_rolls, and its entries in sk_roll_parts. Parts without that row are left
 * over, and go when the next roll is begun. */
#include "core/load/roll_call.h"

#include "core/spool.h"
#include "db/sql.h"

/* A call takes 21 bytes of memory for each member. */
constexpr int MOST_MEMBERS = 12000000;
constexpr int PART_BYTES = 1 << 20;
constexpr int SPOOL_MEMORY = 16 << 20;

struct Roll {
    int64_t source_id, seed;
    Instant newest;
    int64_t stored_entries;
    bool is_new;
    Spool *added;
};

struct Rolls {
    Db *db;
    const Layout *layout;
    int64_t model_revision;
    GPtrArray *list;
};

static void roll_free(void *roll)
{
    spool_free(((Roll *)roll)->added);
    g_free(roll);
}

static void add_roll(Rolls *rolls, Roll roll)
{
    roll.added = spool_new(db_spill_folder(rolls->db), SPOOL_MEMORY);
    g_ptr_array_add(rolls->list, g_memdup2(&roll, sizeof roll));
}

Rolls *rolls_read(Db *db, const Layout *layout, int64_t model_revision, GError **error)
{
    /* A change by someone else must come before the rolls are read, or after they are saved. */
    if (!db_hold_watched(db, layout->entity->name, error)) {
        return nullptr;
    }
    /* One that is mostly replaced entries is given up, and so written anew. */
    int64_t most_entries = layout->members > MOST_MEMBERS ? -1 : 3 * layout->members + 1000;
    g_autoptr(Batch) rows =
        db_select(db, "iiti",
                  "SELECT source_id, seed, newest, entries FROM sk_rolls "
                  "WHERE entity_id = $1 AND revision = $2 AND entries <= $3",
                  DB_ARGS(value_integer(layout->entity_id), value_integer(model_revision),
                          value_integer(most_entries)),
                  error);
    if (!rows) {
        return nullptr;
    }
    Rolls *rolls = g_new(Rolls, 1);
    *rolls = (Rolls){db, layout, model_revision, g_ptr_array_new_with_free_func(roll_free)};
    for (size_t i = 0; i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        add_roll(rolls, (Roll){row[0].integer, row[1].integer, value_instant(&row[2]),
                               .stored_entries = row[3].integer});
    }
    return rolls;
}

void rolls_free(Rolls *rolls)
{
    if (rolls) {
        g_ptr_array_unref(rolls->list);
        g_free(rolls);
    }
}

Roll *rolls_find(const Rolls *rolls, int64_t source_id)
{
    for (guint i = 0; i < rolls->list->len; i++) {
        Roll *roll = rolls->list->pdata[i];
        if (roll->source_id == source_id) {
            return roll;
        }
    }
    return nullptr;
}

static char *watch_name(const Layout *layout)
{
    return sql_format("sk_%d_roll", layout->entity_id);
}

typedef struct {
    RollCall *call;
    bool fits;
} Reading;

static bool add_part(void *context, const Value *row, [[maybe_unused]] GError **error)
{
    Reading *reading = context;
    reading->fits =
        reading->fits && roll_call_add(reading->call, row->text, row->length / sizeof(RollEntry));
    return true;
}

static bool read_call(const Rolls *rolls, const Roll *roll, RollCall **call, GError **error)
{
    const Layout *layout = rolls->layout;
    g_autoptr(RollCall) read =
        roll_call_new((uint64_t)roll->seed, CLAMP(layout->members, 0, roll->stored_entries),
                      layout->stores[STORE_VERSIONS].last_id);
    Reading reading = {read, true};
    bool ok = db_stream(rolls->db,
                        "SELECT entries FROM sk_roll_parts WHERE entity_id = $1 AND source_id = $2 "
                        "ORDER BY first_entry DESC",
                        DB_ARGS(value_integer(layout->entity_id), value_integer(roll->source_id)),
                        &(DbTable){nullptr, &(DbColumn){.type = TYPE_OF(VALUE_BLOB)}, 1},
                        (DbSink){add_part, &reading}, error);
    *call = ok && reading.fits ? g_steal_pointer(&read) : nullptr;
    return ok;
}

bool rolls_begin_snapshot(Rolls *rolls, int64_t source_id, Instant as_of, RollCall **call,
                          GError **error)
{
    const Layout *layout = rolls->layout;
    *call = nullptr;
    if (!db_can_watch(rolls->db) || layout->members > MOST_MEMBERS) {
        g_ptr_array_set_size(rolls->list, 0);
        return true;
    }
    g_autofree char *name = watch_name(layout);
    g_autofree char *drop =
        sql_format("DELETE FROM sk_rolls WHERE entity_id = %d", layout->entity_id);
    bool was_watched = false;
    if (!db_watch(rolls->db, layout->entity->name, name, drop, &was_watched, error)) {
        return false;
    }
    if (!was_watched) {
        g_ptr_array_set_size(rolls->list, 0);
    }
    const Roll *roll = rolls_find(rolls, source_id);
    if (!roll) {
        int64_t seed = (int64_t)((uint64_t)g_random_int() << 32 | g_random_int());
        add_roll(rolls, (Roll){source_id, seed, INSTANT_NONE, .is_new = true});
    }
    return !roll || as_of <= roll->newest || read_call(rolls, roll, call, error);
}

bool roll_is_new(const Roll *roll)
{
    return roll->is_new;
}

void roll_note_time(Roll *roll, Instant time)
{
    roll->newest = MAX(roll->newest, time);
}

bool roll_note_open(Roll *roll, int64_t version_id, const RollRow *row, GError **error)
{
    RollEntry entry = row ? roll_entry((uint64_t)roll->seed, version_id, row)
                          : roll_mark(version_id, ROLL_UNSETTLED);
    return spool_append(roll->added, &entry, sizeof entry, error);
}

bool roll_note_closed(Roll *roll, int64_t version_id, GError **error)
{
    RollEntry entry = roll_mark(version_id, ROLL_CLOSED);
    return roll->is_new || spool_append(roll->added, &entry, sizeof entry, error);
}

static bool save_roll(const Rolls *rolls, const Roll *roll, GError **error)
{
    Value entity = value_integer(rolls->layout->entity_id), source = value_integer(roll->source_id);
    uint64_t size = spool_size(roll->added);
    g_autofree char *part = g_malloc(MIN(size, PART_BYTES));
    int64_t entries = roll->stored_entries;
    bool ok = !roll->is_new ||
              db_run(rolls->db, "DELETE FROM sk_roll_parts WHERE entity_id = $1 AND source_id = $2",
                     DB_ARGS(entity, source), error);
    for (uint64_t offset = 0; ok && offset < size; offset += PART_BYTES) {
        size_t length = MIN(size - offset, PART_BYTES);
        ok = spool_read(roll->added, offset, part, length, error) &&
             db_run(rolls->db, "INSERT INTO sk_roll_parts VALUES ($1, $2, $3, $4)",
                    DB_ARGS(entity, source, value_integer(entries),
                            value_bytes(VALUE_BLOB, part, length)),
                    error);
        entries += (int64_t)(length / sizeof(RollEntry));
    }
    return ok && db_run(rolls->db, "INSERT INTO sk_rolls VALUES ($1, $2, $3, $4, $5, $6)",
                        DB_ARGS(entity, source, value_integer(rolls->model_revision),
                                value_integer(roll->seed), value_timestamp(roll->newest),
                                value_integer(entries)),
                        error);
}

bool rolls_save(Rolls *rolls, GError **error)
{
    bool ok = sql_run(rolls->db, error, "DELETE FROM sk_rolls WHERE entity_id = %d",
                      rolls->layout->entity_id);
    for (guint i = 0; ok && i < rolls->list->len; i++) {
        ok = save_roll(rolls, rolls->list->pdata[i], error);
    }
    return ok;
}

bool rolls_forget(Db *db, const Layout *layout, GError **error)
{
    g_autofree char *name = watch_name(layout);
    return db_unwatch(db, name, error) &&
           sql_run(db, error, "DELETE FROM sk_rolls WHERE entity_id = %d", layout->entity_id) &&
           sql_run(db, error, "DELETE FROM sk_roll_parts WHERE entity_id = %d", layout->entity_id);
}
