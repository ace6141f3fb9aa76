#include "core/load/writer.h"

#include "db/cancel.h"

/* Small enough to stay in the cache between the two threads. */
constexpr int PARCEL_BYTES = 1 << 20;
constexpr int PARCEL_COUNT = 4;

typedef struct {
    Batch *deletes, *updates, *inserts;
} Changes;

typedef struct {
    Changes stores[STORE_COUNT];
    size_t bytes; /* added since it was last emptied */
    GError *error;
} Parcel;

/* The columns that an update writes, and their places in a whole row. */
typedef struct {
    DbTable table;
    size_t *places;
} Updated;

struct Writer {
    Db *db;
    const Layout *layout;
    int64_t run_no;
    WriterHook hook;
    Updated updated[STORE_COUNT];
    Arena arena;

    Parcel parcels[PARCEL_COUNT];
    Parcel *filling;
    GAsyncQueue *empty;
    GThreadPool *thread;
    bool failed; /* belongs to whichever thread writes */
};

/* Leaving indexed columns out of an update spares the index. */
static bool is_updated(const Layout *layout, StoreKind store, size_t place)
{
    const Entity *entity = layout->entity;
    if (place == 0 || store == STORE_PINS) {
        return true;
    }
    if (store == STORE_REJECTS) {
        return place == REJECT_STATUS || place == REJECT_REASON || place == REJECT_FIELD;
    }
    if (place <= entity->column_count) {
        return !entity->columns[place - 1].is_key;
    }
    return place != layout->system[SYSTEM_SOURCE_ID] && place != layout->system[SYSTEM_VALID_FROM];
}

static Updated describe_update(Writer *writer, StoreKind store)
{
    const DbTable *table = &writer->layout->stores[store].table;
    DbColumn *columns = ARENA_NEW(&writer->arena, DbColumn, table->width);
    Updated updated = {{table->name, columns, 0}, ARENA_NEW(&writer->arena, size_t, table->width)};
    for (size_t place = 0; place < table->width; place++) {
        if (is_updated(writer->layout, store, place)) {
            columns[updated.table.width] = table->columns[place];
            updated.places[updated.table.width++] = place;
        }
    }
    return updated;
}

Writer *writer_new(Db *db, const Layout *layout, int64_t run_no, WriterHook hook)
{
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){
        .db = db, .layout = layout, .run_no = run_no, .hook = hook, .empty = g_async_queue_new()};
    for (StoreKind store = 0; store < STORE_COUNT; store++) {
        size_t width = layout->stores[store].table.width;
        writer->updated[store] = describe_update(writer, store);
        for (size_t i = 0; i < PARCEL_COUNT; i++) {
            writer->parcels[i].stores[store] =
                (Changes){batch_new(1), batch_new(width), batch_new(width)};
        }
    }
    writer->filling = &writer->parcels[0];
    for (size_t i = 1; i < PARCEL_COUNT; i++) {
        g_async_queue_push(writer->empty, &writer->parcels[i]);
    }
    return writer;
}

static void wait_for_thread(Writer *writer)
{
    if (writer->thread) {
        g_thread_pool_free(g_steal_pointer(&writer->thread), FALSE, TRUE);
    }
}

void writer_free(Writer *writer)
{
    if (!writer) {
        return;
    }
    wait_for_thread(writer);
    for (Parcel *parcel = writer->parcels; parcel < writer->parcels + PARCEL_COUNT; parcel++) {
        for (StoreKind store = 0; store < STORE_COUNT; store++) {
            batch_free(parcel->stores[store].deletes);
            batch_free(parcel->stores[store].updates);
            batch_free(parcel->stores[store].inserts);
        }
        g_clear_error(&parcel->error);
    }
    g_async_queue_unref(writer->empty);
    arena_clear(&writer->arena);
    g_free(writer);
}

static void add_row(Parcel *parcel, Batch *batch, const Value *row)
{
    size_t before = batch_bytes(batch);
    batch_add(batch, row);
    parcel->bytes += batch_bytes(batch) - before;
}

void writer_insert(Writer *writer, StoreKind store, const Value *row)
{
    add_row(writer->filling, writer->filling->stores[store].inserts, row);
}

void writer_update(Writer *writer, StoreKind store, const Value *row)
{
    add_row(writer->filling, writer->filling->stores[store].updates, row);
}

void writer_delete(Writer *writer, StoreKind store, int64_t id)
{
    Value row = value_integer(id);
    add_row(writer->filling, writer->filling->stores[store].deletes, &row);
}

static bool write_updates(Writer *writer, StoreKind store, const Batch *whole, GError **error)
{
    const Updated *updated = &writer->updated[store];
    size_t width = updated->table.width;
    g_autofree Value *values = g_new(Value, whole->count * width);
    for (size_t row = 0; row < whole->count; row++) {
        for (size_t i = 0; i < width; i++) {
            values[row * width + i] = batch_row(whole, row)[updated->places[i]];
        }
    }
    Batch rows = {.width = width, .count = whole->count, .values = values};
    return db_update(writer->db, &updated->table, &rows, error);
}

static bool preserve(Writer *writer, const Store *store, const Batch *ids, GError **error)
{
    return !writer->run_no || db_preserve(writer->db, &store->table, ids, store->undo,
                                          LAYOUT_UNDO_RUN, writer->run_no, error);
}

static bool write_changes(Writer *writer, StoreKind kind, const Changes *changes, GError **error)
{
    const Store *store = &writer->layout->stores[kind];
    return preserve(writer, store, changes->deletes, error) &&
           db_delete(writer->db, &store->table, changes->deletes, error) &&
           preserve(writer, store, changes->updates, error) &&
           write_updates(writer, kind, changes->updates, error) &&
           db_insert(writer->db, &store->table, changes->inserts, error);
}

/* After an error the database may have ended the transaction, so nothing more is written. */
static void write_parcel(void *data, void *context)
{
    Parcel *parcel = data;
    Writer *writer = context;
    for (StoreKind store = 0; store < STORE_COUNT; store++) {
        Changes *changes = &parcel->stores[store];
        writer->failed = writer->failed ||
                         (writer->db && !write_changes(writer, store, changes, &parcel->error));
        batch_clear(changes->deletes);
        batch_clear(changes->updates);
        batch_clear(changes->inserts);
    }
    parcel->bytes = 0;
    g_async_queue_push(writer->empty, parcel);
}

static bool complete_parcel(Writer *writer, GError **error)
{
    Changes *versions = &writer->filling->stores[STORE_VERSIONS];
    WriterHook hook = writer->hook;
    return cancel_check(error) &&
           (!hook.versions || (hook.versions(hook.context, versions->updates, error) &&
                               hook.versions(hook.context, versions->inserts, error)));
}

static bool take_error(Parcel *parcel, GError **error)
{
    if (parcel->error) {
        g_propagate_error(error, g_steal_pointer(&parcel->error));
        return false;
    }
    return true;
}

bool writer_step(Writer *writer, GError **error)
{
    if (writer->filling->bytes < PARCEL_BYTES) {
        return true;
    }
    if (!complete_parcel(writer, error)) {
        return false;
    }
    if (writer->db) {
        db_prepare_rows(writer->db, &writer->layout->stores[STORE_VERSIONS].table,
                        writer->filling->stores[STORE_VERSIONS].inserts);
    }
    if (!writer->thread) {
        writer->thread = g_thread_pool_new(write_parcel, writer, 1, TRUE, error);
    }
    if (!writer->thread || !g_thread_pool_push(writer->thread, writer->filling, error)) {
        return false;
    }
    writer->filling = g_async_queue_pop(writer->empty);
    return take_error(writer->filling, error);
}

bool writer_finish(Writer *writer, GError **error)
{
    if (!complete_parcel(writer, error)) {
        return false;
    }
    wait_for_thread(writer);
    write_parcel(writer->filling, writer);
    writer->filling = g_async_queue_pop(writer->empty);
    for (size_t i = 0; i < PARCEL_COUNT; i++) {
        if (!take_error(&writer->parcels[i], error)) {
            return false;
        }
    }
    return true;
}
