#include "core/store/layout.h"

#include "db/sql.h"

static const DbColumn pin_columns[PIN_WIDTH] = {
    [PIN_ID] = {"#id", {.kind = VALUE_INTEGER}},
    [PIN_SOURCE] = {"#source", {.kind = VALUE_INTEGER}},
    [PIN_AT] = {"#at", {.kind = VALUE_TIMESTAMP}},
    [PIN_KIND] = {"#kind", {.kind = VALUE_INTEGER}},
    [PIN_KNOWN] = {"#known", {.kind = VALUE_TEXT}},
};

static const DbColumn reject_columns[REJECT_WIDTH] = {
    [REJECT_ID] = {"#id", {.kind = VALUE_INTEGER}},
    [REJECT_SOURCE] = {"#source", {.kind = VALUE_INTEGER}},
    [REJECT_AT] = {"#at", {.kind = VALUE_TIMESTAMP}},
    [REJECT_DIGEST] = {"#digest", {.kind = VALUE_INTEGER}},
    [REJECT_STATUS] = {"#status", {.kind = VALUE_INTEGER}},
    [REJECT_RUN] = {"#run", {.kind = VALUE_INTEGER}},
    [REJECT_PART] = {"#part", {.kind = VALUE_INTEGER}},
    [REJECT_LINE] = {"#line", {.kind = VALUE_INTEGER}},
    [REJECT_REASON] = {"#reason", {.kind = VALUE_TEXT}},
    [REJECT_FIELD] = {"#field", {.kind = VALUE_INTEGER}},
    [REJECT_ROW] = {"#row", {.kind = VALUE_BLOB}},
    [REJECT_OUTRANKED] = {"#outranked", {.kind = VALUE_INTEGER}},
};

static const ValueKind system_kinds[SYSTEM_COUNT] = {
    [SYSTEM_SURROGATE] = VALUE_INTEGER,  [SYSTEM_DURABLE_KEY] = VALUE_INTEGER,
    [SYSTEM_SOURCE_ID] = VALUE_INTEGER,  [SYSTEM_VALID_FROM] = VALUE_TIMESTAMP,
    [SYSTEM_VALID_TO] = VALUE_TIMESTAMP, [SYSTEM_IS_CURRENT] = VALUE_TEXT,
    [SYSTEM_RUN_NO] = VALUE_INTEGER,     [SYSTEM_UPDATED_AT] = VALUE_TIMESTAMP,
};

static const char *side_table_name(Layout *layout, const char *role)
{
    g_autofree char *name = g_strdup_printf("sk_%" G_GINT64_FORMAT "_%s", layout->entity_id, role);
    return arena_copy(&layout->arena, name, strlen(name));
}

static void describe_versions(Layout *layout)
{
    const Entity *entity = layout->entity;
    DbColumn *columns = ARENA_NEW(&layout->arena, DbColumn,
                                  entity->column_count + entity->lookup_count + SYSTEM_COUNT);
    size_t width = 1;
    for (size_t i = 0; i < entity->column_count; i++) {
        columns[width++] = (DbColumn){entity->columns[i].name, entity->columns[i].type};
    }
    for (size_t i = 0; i < entity->lookup_count; i++) {
        columns[width++] = (DbColumn){entity->lookups[i].name, TYPE_OF(VALUE_INTEGER)};
    }
    for (size_t i = 0; i < SYSTEM_COUNT; i++) {
        if (entity->system[i]) {
            layout->system[i] = i == SYSTEM_SURROGATE ? 0 : width++;
            columns[layout->system[i]] = (DbColumn){entity->system[i], TYPE_OF(system_kinds[i])};
        }
    }
    layout->stores[STORE_VERSIONS].table = (DbTable){entity->name, columns, width};
    layout->stores[STORE_VERSIONS].undo = side_table_name(layout, "undo");

    DbColumn *key = ARENA_NEW(&layout->arena, DbColumn, entity->key_count);
    for (size_t i = 0; i < entity->key_count; i++) {
        key[i] = columns[layout_column_place(entity->key[i])];
    }
    layout->key = (DbTable){entity->name, key, entity->key_count};
}

static void describe_side_store(Layout *layout, StoreKind kind)
{
    const Entity *entity = layout->entity;
    bool pins = kind == STORE_PINS;
    size_t width = pins ? PIN_WIDTH : REJECT_WIDTH;
    DbColumn *columns = ARENA_NEW(&layout->arena, DbColumn, width + entity->column_count);
    memcpy(columns, pins ? pin_columns : reject_columns, width * sizeof *columns);
    for (size_t i = 0; i < entity->key_count; i++) {
        columns[width++] = layout->key.columns[i];
    }
    for (size_t i = 0; pins && i < entity->column_count; i++) {
        if (layout_pins_hold(&entity->columns[i])) {
            columns[width++] = (DbColumn){entity->columns[i].name, entity->columns[i].type};
        }
    }
    Store *store = &layout->stores[kind];
    store->table = (DbTable){side_table_name(layout, pins ? "pins" : "rejects"), columns, width};
    store->undo = side_table_name(layout, pins ? "pins_undo" : "rejects_undo");
}

static bool read_additions(Db *db, Layout *layout, GError **error)
{
    const Entity *entity = layout->entity;
    layout->additions = ARENA_NEW(&layout->arena, Addition, entity->column_count);
    memset(layout->additions, 0, entity->column_count * sizeof(Addition));
    if (layout->last_addition == 0) {
        return true;
    }
    g_autoptr(Batch) rows = db_select(
        db, "sii", "SELECT name, addition, last_key FROM sk_additions WHERE entity_id = $1",
        DB_ARGS(value_integer(layout->entity_id)), error);
    for (size_t i = 0; rows && i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        const Column *column = entity_column(entity, row[0].text, nullptr);
        if (column) {
            layout->additions[column - entity->columns] =
                (Addition){(size_t)row[1].integer, row[2].integer};
        }
    }
    return rows != nullptr;
}

Layout *layout_read(Db *db, Model *model, const Entity *entity, GError **error)
{
    g_autoptr(Batch) rows =
        db_select(db, "iiiiiiiii",
                  "SELECT entity_id, last_key, last_pin, last_reject, last_durable, last_addition, "
                  "members, versions, reshaped_after FROM sk_entities WHERE name = $1",
                  DB_ARGS(value_text(entity->name)), error);
    if (!rows || !(rows->count || FAIL(error, "the entity %s has been dropped", entity->name))) {
        return nullptr;
    }
    const Value *row = rows->values;
    g_autoptr(Layout) layout = g_new(Layout, 1);
    *layout = (Layout){
        .model = model_ref(model),
        .entity = entity,
        .entity_id = row[0].integer,
        .stores = {{.last_id = row[1].integer},
                   {.last_id = row[2].integer},
                   {.last_id = row[3].integer}},
        .last_durable = row[4].integer,
        .last_addition = row[5].integer,
        .members = row[6].integer,
        .versions = row[7].integer,
        .reshaped_after = row[8].integer,
    };
    describe_versions(layout);
    if (entity->kind != ENTITY_CALENDAR) {
        describe_side_store(layout, STORE_PINS);
        describe_side_store(layout, STORE_REJECTS);
    }
    return read_additions(db, layout, error) ? g_steal_pointer(&layout) : nullptr;
}

void layout_free(Layout *layout)
{
    if (layout) {
        model_unref(layout->model);
        arena_clear(&layout->arena);
        g_free(layout);
    }
}

bool layout_save_counters(Db *db, const Layout *layout, GError **error)
{
    return db_run(db,
                  "UPDATE sk_entities SET last_key = $2, last_pin = $3, last_reject = $4, "
                  "last_durable = $5, members = $6, versions = $7, reshaped_after = $8 "
                  "WHERE entity_id = $1",
                  DB_ARGS(value_integer(layout->entity_id),
                          value_integer(layout->stores[STORE_VERSIONS].last_id),
                          value_integer(layout->stores[STORE_PINS].last_id),
                          value_integer(layout->stores[STORE_REJECTS].last_id),
                          value_integer(layout->last_durable), value_integer(layout->members),
                          value_integer(layout->versions), value_integer(layout->reshaped_after)),
                  error);
}

Layout *layout_read_named(Db *db, Model *model, const char *name, GError **error)
{
    const Entity *entity = model_entity(model, name, error);
    return entity ? layout_read(db, model, entity, error) : nullptr;
}

bool layout_recount(Db *db, Layout *layout, GError **error)
{
    const Entity *entity = layout->entity;
    g_autofree char *sql = sql_format(
        "SELECT count(*), count(CASE WHEN %N = 'Y' THEN 1 END) FROM %N WHERE %N > 0",
        entity->system[SYSTEM_IS_CURRENT], entity->name, entity->system[SYSTEM_SURROGATE]);
    g_autoptr(Batch) counts = db_select(db, "ii", sql, DB_NO_ARGS, error);
    if (!counts) {
        return false;
    }
    layout->versions = counts->values[0].integer;
    layout->members = counts->values[1].integer;
    return layout_save_counters(db, layout, error);
}
