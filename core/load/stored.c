#include "core/load/stored.h"

#include "core/load/record.h"
#include "db/sql.h"

#include <stdlib.h>

constexpr int STORED_MEMORY = 176 << 20;
constexpr int KEYS_PER_FETCH = 8192;

/* A store's columns as they are read: the member's sort key, then a record's body. */
typedef struct {
    StoreKind store;
    DbTable table, member;
    SorterLane *lane;
} Selection;

static void select_column(Selection *selection, DbColumn *columns, const DbTable *from,
                          size_t place)
{
    columns[selection->table.width++] = from->columns[place];
}

static void select_version_columns(const Pipeline *pipeline, Selection *selection,
                                   DbColumn *columns)
{
    static const SystemColumn head[] = {SYSTEM_SOURCE_ID, SYSTEM_SURROGATE, SYSTEM_VALID_FROM,
                                        SYSTEM_VALID_TO, SYSTEM_DURABLE_KEY};
    const Layout *layout = pipeline->layout;
    const DbTable *table = &layout->stores[STORE_VERSIONS].table;
    for (size_t i = 0; i < G_N_ELEMENTS(head); i++) {
        if (layout->entity->system[head[i]]) {
            select_column(selection, columns, table, layout->system[head[i]]);
        }
    }
    const ColumnList *lists[] = {&pipeline->carried, &pipeline->behaviours.derived};
    for (size_t list = 0; list < G_N_ELEMENTS(lists); list++) {
        for (size_t i = 0; i < lists[list]->count; i++) {
            select_column(selection, columns, table, layout_column_place(lists[list]->items[i]));
        }
    }
}

static Selection select_store(Pipeline *pipeline, StoreKind store, SorterLane *lane)
{
    static const size_t pin_head[] = {PIN_SOURCE, PIN_ID, PIN_AT, PIN_KIND, PIN_KNOWN};
    static const size_t reject_head[] = {REJECT_SOURCE, REJECT_ID,       REJECT_AT,
                                         REJECT_DIGEST, REJECT_STATUS,   REJECT_REASON,
                                         REJECT_FIELD,  REJECT_OUTRANKED};
    const DbTable *table = &pipeline->layout->stores[store].table, *key = &pipeline->layout->key;
    DbColumn *columns = ARENA_NEW(&pipeline->arena, DbColumn, table->width);
    memcpy(columns, key->columns, key->width * sizeof *columns);
    Selection selection = {
        store, {table->name, columns, key->width}, {table->name, columns, key->width + 1}, lane};
    if (store == STORE_VERSIONS) {
        select_version_columns(pipeline, &selection, columns);
    } else if (store == STORE_PINS) {
        for (size_t i = 0; i < G_N_ELEMENTS(pin_head); i++) {
            select_column(&selection, columns, table, pin_head[i]);
        }
        for (size_t i = PIN_WIDTH + key->width; i < table->width; i++) {
            select_column(&selection, columns, table, i);
        }
    } else {
        for (size_t i = 0; i < G_N_ELEMENTS(reject_head); i++) {
            select_column(&selection, columns, table, reject_head[i]);
        }
    }
    return selection;
}

static bool add_row(void *context, const Value *row, GError **error)
{
    const Selection *selection = context;
    size_t width = selection->table.width, key_width = selection->member.width;
    if (selection->store == STORE_VERSIONS && (row[key_width + 1].kind != VALUE_TIMESTAMP ||
                                               row[key_width + 2].kind != VALUE_TIMESTAMP)) {
        return FAIL(error, "row %" G_GINT64_FORMAT " of %s has no readable period: run `check`",
                    row[key_width].integer, selection->table.name);
    }
    char *start = sorter_reserve(selection->lane, record_room(row, width) + 1, error);
    if (!start) {
        return false;
    }
    char *body = record_pack(start, row, key_width);
    *body = (char)selection->store;
    sorter_commit(selection->lane, body, record_pack(body + 1, row + key_width, width - key_width));
    return true;
}

void stored_unpack(const Pipeline *pipeline, const char *body, size_t length, StoredRow *row)
{
    const char *next = body + 1;
    row->store = (StoreKind)*body;
    int64_t id = record_take_number(&next);
    Value values[REJECT_WIDTH];
    if (row->store == STORE_VERSIONS) {
        const Layout *layout = pipeline->layout;
        row->version.id = id;
        row->version.from = record_take_number(&next);
        Instant to = record_take_number(&next);
        row->version.to = to == layout->model->high_date ? INSTANT_NEVER : to;
        row->version.durable_key =
            layout->entity->system[SYSTEM_DURABLE_KEY] ? record_take_number(&next) : 0;
    } else if (row->store == STORE_PINS) {
        next = record_unpack(next, values, 3);
        row->pin = (Pin){id, values[0].integer, (Seen)values[1].integer, .known = values[2].text};
    } else {
        next = record_unpack(next, values, 6);
        row->reject = (StoredReject){id,
                                     value_instant(&values[0]),
                                     values[1].integer,
                                     (RejectStatus)values[2].integer,
                                     values[3],
                                     .field = values[4],
                                     .is_outranked = values[5].integer};
    }
    row->packed = next;
    row->packed_length = length - (size_t)(next - body);
}

/* Leaves out rows 0 and -99, and other source ids than the parts'. */
static char *rows_wanted(const Pipeline *pipeline, const Selection *selection)
{
    const DbColumn *source = &selection->member.columns[selection->member.width - 1];
    GString *where = g_string_new(nullptr);
    sql_append(where, "%N > 0", source[1].name);
    for (size_t i = 0; i < pipeline->parts->len; i++) {
        sql_append(where, i ? ", " : " AND %N IN (", source->name);
        sql_append(where, "%d%s", pipeline_part(pipeline, i)->source_id,
                   i + 1 < pipeline->parts->len ? "" : ")");
    }
    return g_string_free(where, FALSE);
}

static bool has_rows(const Pipeline *pipeline, StoreKind store)
{
    return pipeline->layout->stores[store].last_id > 0;
}

/* A fact leaves room for the indexes of its look-ups. */
static SorterLane *open_lane(const Pipeline *pipeline)
{
    bool looks_up = pipeline->layout->entity->lookup_count > 0;
    return sorter_lane(pipeline->stored, looks_up ? STORED_MEMORY / 3 : STORED_MEMORY);
}

bool stored_scan(Pipeline *pipeline, GError **error)
{
    SorterLane *lane = open_lane(pipeline);
    for (StoreKind store = 0; store < STORE_COUNT; store++) {
        Selection selection = select_store(pipeline, store, lane);
        g_autofree char *where = rows_wanted(pipeline, &selection);
        if (has_rows(pipeline, store) &&
            !db_scan(pipeline->db, &selection.table, where, (DbSink){add_row, &selection}, error)) {
            return false;
        }
    }
    return sorter_finish(lane, error);
}

static bool fetch_members(Pipeline *pipeline, Selection *selections, Batch *members, GError **error)
{
    bool ok = true;
    for (StoreKind store = 0; ok && store < STORE_COUNT; store++) {
        Selection *selection = &selections[store];
        ok = !has_rows(pipeline, store) ||
             db_fetch(pipeline->db, &selection->table, nullptr, &selection->member, members,
                      (DbSink){add_row, selection}, error);
    }
    batch_clear(members);
    return ok;
}

static SorterLane *select_stores(Pipeline *pipeline, Selection selections[static STORE_COUNT])
{
    SorterLane *lane = open_lane(pipeline);
    for (StoreKind store = 0; store < STORE_COUNT; store++) {
        selections[store] = select_store(pipeline, store, lane);
    }
    return lane;
}

static int compare_ids(const void *a, const void *b)
{
    return COMPARE(*(const int64_t *)a, *(const int64_t *)b);
}

/* Marks those of the sorted `ids` that have been fetched. */
static bool find_fetched(const Pipeline *pipeline, GArray *ids, bool *fetched, GError **error)
{
    g_autoptr(SorterCursor) cursor = sorter_cursor(pipeline->stored);
    Record record;
    while (sorter_next(cursor, &record, error)) {
        if (!record.key) {
            return true;
        }
        StoredRow row;
        stored_unpack(pipeline, record.body, record.body_length, &row);
        guint place = 0;
        if (row.store == STORE_VERSIONS &&
            g_array_binary_search(ids, &row.version.id, compare_ids, &place)) {
            fetched[place] = true;
        }
    }
    return false;
}

bool stored_fetch_others(Pipeline *pipeline, GArray *ids, GError **error)
{
    g_array_sort(ids, compare_ids);
    g_autofree bool *fetched = g_new0(bool, ids->len);
    bool ok = find_fetched(pipeline, ids, fetched, error);
    Selection selections[STORE_COUNT];
    SorterLane *lane = select_stores(pipeline, selections);
    const DbTable *versions = &pipeline->layout->stores[STORE_VERSIONS].table;
    const DbTable *member = &selections[STORE_VERSIONS].member;
    g_autoptr(Batch) wanted = batch_new(1), members = batch_new(member->width);
    for (guint i = 0; ok && i < ids->len; i++) {
        if (!fetched[i]) {
            batch_add(wanted, (Value[]){value_integer(g_array_index(ids, int64_t, i))});
        }
        if (wanted->count == KEYS_PER_FETCH || i + 1 == ids->len) {
            ok = db_fetch(pipeline->db, member, nullptr,
                          &(DbTable){versions->name, versions->columns, 1}, wanted,
                          db_sink_batch(members), error) &&
                 fetch_members(pipeline, selections, members, error);
            batch_clear(wanted);
        }
    }
    return ok && sorter_finish(lane, error);
}

bool stored_fetch(Pipeline *pipeline, GError **error)
{
    Selection selections[STORE_COUNT];
    SorterLane *lane = select_stores(pipeline, selections);
    g_autoptr(Batch) members = batch_new(selections[0].member.width);
    g_autofree Value *member = g_new(Value, members->width);
    g_autoptr(GString) previous = g_string_new(nullptr);
    g_autoptr(SorterCursor) cursor = sorter_cursor(pipeline->rows);
    Record record;
    while (sorter_next(cursor, &record, error)) {
        if (!record.key) {
            return fetch_members(pipeline, selections, members, error) &&
                   sorter_finish(lane, error);
        }
        if (!record_take_key(previous, &record)) {
            continue;
        }
        record_unpack(record.key, member, members->width);
        batch_add(members, member);
        if (members->count == KEYS_PER_FETCH &&
            !fetch_members(pipeline, selections, members, error)) {
            break;
        }
    }
    return false;
}

static void unpack_columns(const ColumnList *list, const char **packed, Value *values)
{
    for (size_t i = 0; i < list->count; i++) {
        *packed = record_get(*packed, &values[list->items[i]]);
    }
}

Value *stored_values(const Pipeline *pipeline, const Value *key, const ColumnList *list,
                     const char **packed, Arena *arena)
{
    const Entity *entity = pipeline->layout->entity;
    Value *values = ARENA_NEW(arena, Value, entity->column_count);
    memset(values, 0, entity->column_count * sizeof *values);
    for (size_t i = 0; i < entity->key_count; i++) {
        values[entity->key[i]] = key[i];
    }
    unpack_columns(list, packed, values);
    return values;
}

static int compare_versions(const void *left, const void *right)
{
    const Version *a = left, *b = right;
    return COMPARE(a->from, b->from);
}

static int compare_pins(const void *left, const void *right)
{
    const Pin *a = left, *b = right;
    return COMPARE(a->at, b->at);
}

Timeline stored_timeline(const Pipeline *pipeline, const Value *key, const StoredRow *rows,
                         size_t count, Arena *arena)
{
    Version *versions = ARENA_NEW(arena, Version, count);
    Pin *pins = ARENA_NEW(arena, Pin, count);
    Timeline timeline = {.versions = versions, .pins = pins};
    for (size_t i = 0; i < count; i++) {
        const char *packed = rows[i].packed;
        if (rows[i].store == STORE_VERSIONS) {
            Value *values = stored_values(pipeline, key, &pipeline->carried, &packed, arena);
            unpack_columns(&pipeline->behaviours.derived, &packed, values);
            versions[timeline.version_count] = rows[i].version;
            versions[timeline.version_count++].values = values;
        } else if (rows[i].store == STORE_PINS) {
            pins[timeline.pin_count] = rows[i].pin;
            pins[timeline.pin_count++].values =
                stored_values(pipeline, key, &pipeline->behaviours.held, &packed, arena);
        }
    }
    if (count > 1) {
        qsort(versions, timeline.version_count, sizeof *versions, compare_versions);
        qsort(pins, timeline.pin_count, sizeof *pins, compare_pins);
    }
    return timeline;
}
