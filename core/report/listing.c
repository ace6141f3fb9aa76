#include "core/report/listing.h"

#include "core/model/names.h"
#include "core/store/layout.h"
#include "core/store/member_key.h"
#include "db/sql.h"

static const DbColumn run_columns[RUNS_WIDTH] = {
    {"run_no", {.kind = VALUE_INTEGER}},        {"mapping_library", {.kind = VALUE_TEXT}},
    {"start_tsp", {.kind = VALUE_TIMESTAMP}},   {"end_tsp", {.kind = VALUE_TIMESTAMP}},
    {"status", {.kind = VALUE_TEXT}},           {"entity", {.kind = VALUE_TEXT}},
    {"slice_start", {.kind = VALUE_TIMESTAMP}}, {"slice_end", {.kind = VALUE_TIMESTAMP}},
    {"rows_read", {.kind = VALUE_INTEGER}},     {"rows_rejected", {.kind = VALUE_INTEGER}},
    {"rows_inserted", {.kind = VALUE_INTEGER}}, {"rows_closed", {.kind = VALUE_INTEGER}},
    {"rows_updated", {.kind = VALUE_INTEGER}},  {"message", {.kind = VALUE_TEXT}},
};

static const char *listing_copy(Listing *listing, const char *text)
{
    return arena_copy(&listing->arena, text, strlen(text));
}

static const char *listing_keep(Listing *listing, char *text)
{
    g_autofree char *owned = text;
    return listing_copy(listing, owned);
}

static Listing *listing_new(Model *model, const DbTable *table)
{
    Listing *listing = g_new0(Listing, 1);
    DbColumn *columns = ARENA_NEW(&listing->arena, DbColumn, table->width);
    for (size_t i = 0; i < table->width; i++) {
        columns[i] =
            (DbColumn){listing_copy(listing, table->columns[i].name), table->columns[i].type};
    }
    listing->table = (DbTable){listing_copy(listing, table->name), columns, table->width};
    listing->where = "1 = 1";
    listing->order = listing_keep(listing, sql_format("%N", table->columns[0].name));
    listing->zoned_by = listing->model = model_ref(model);
    return listing;
}

void listing_free(Listing *listing)
{
    if (listing) {
        model_unref(listing->model);
        arena_clear(&listing->arena);
        g_free(listing);
    }
}

static Listing *listing_of_store(Warehouse *warehouse, const Entity *entity, StoreKind store,
                                 GError **error)
{
    g_autoptr(Layout) layout = layout_read(warehouse->db, warehouse->model, entity, error);
    if (!layout) {
        return nullptr;
    }
    Listing *listing = listing_new(warehouse->model, &layout->stores[store].table);
    if (entity->kind == ENTITY_CALENDAR) {
        listing->zoned_by = nullptr;
    }
    return listing;
}

/* Text that parses both between CASE's words and between parentheses can't close either. */
static bool check_expression(Db *db, const char *table, const char *expression, GError **error)
{
    g_autofree char *wrapped = sql_format("SELECT 1 FROM %N WHERE (%s\n)", table, expression);
    g_autofree char *cased =
        sql_format("SELECT CASE WHEN %s\nTHEN 1 END FROM %N", expression, table);
    g_auto(Arena) arena = {};
    DbTable shape;
    if (db_describe(db, wrapped, &arena, &shape, error) &&
        db_describe(db, cased, &arena, &shape, error)) {
        return true;
    }
    g_prefix_error(error, "the filter must be one SQL expression over the columns of %s: ", table);
    return false;
}

static GString *scope_condition(const Entity *entity, const RowsFilter *filter)
{
    if (filter->scope == ROWS_ALL) {
        return g_string_new("1 = 1");
    }
    GString *where = g_string_new(nullptr);
    sql_append(where, "%N > 0", entity->system[SYSTEM_SURROGATE]);
    if (entity->kind == ENTITY_CALENDAR) {
        return where;
    }
    if (filter->scope == ROWS_CURRENT) {
        sql_append(where, " AND %N = 'Y'", entity->system[SYSTEM_IS_CURRENT]);
    } else {
        char time[INSTANT_TEXT_SIZE];
        instant_format(filter->as_of, time);
        sql_append(where, " AND %N <= %Q AND (%N > %Q OR %N = 'Y')",
                   entity->system[SYSTEM_VALID_FROM], time, entity->system[SYSTEM_VALID_TO], time,
                   entity->system[SYSTEM_IS_CURRENT]);
    }
    return where;
}

/* SQLite keeps long decimals as text, under which 10 is less than 9. So a decimal that the filter
 * may name is hidden behind its number. */
static void append_filter(GString *where, const Entity *entity, const char *filter)
{
    g_autofree char *folded = name_fold(filter);
    g_autoptr(GString) numbers = g_string_new(nullptr);
    for (size_t i = 0; i < entity->column_count; i++) {
        const Column *column = &entity->columns[i];
        if (column->type.kind == VALUE_DECIMAL && strstr(folded, column->name)) {
            sql_append(numbers, "%sCAST(%N.%N AS NUMERIC) AS %N", numbers->len ? ", " : "",
                       entity->name, column->name, column->name);
        }
    }
    if (numbers->len) {
        sql_append(where, " AND EXISTS (SELECT 1 FROM (SELECT %s) sk_numbers WHERE (%s\n))",
                   numbers->str, filter);
    } else {
        sql_append(where, " AND (%s\n)", filter);
    }
}

Listing *listing_rows(Warehouse *warehouse, const char *entity, const RowsFilter *filter,
                      GError **error)
{
    const Entity *found = model_entity(warehouse->model, entity, error);
    if (!found ||
        (filter->where && !check_expression(warehouse->db, found->name, filter->where, error))) {
        return nullptr;
    }
    Listing *listing = listing_of_store(warehouse, found, STORE_VERSIONS, error);
    if (listing) {
        g_autoptr(GString) where = scope_condition(found, filter);
        if (filter->where) {
            append_filter(where, found, filter->where);
        }
        listing->where = listing_copy(listing, where->str);
    }
    return listing;
}

static DbArgs listing_copy_args(Listing *listing, const Value *values, size_t count)
{
    Value *copies = ARENA_NEW(&listing->arena, Value, count);
    for (size_t i = 0; i < count; i++) {
        copies[i] = values[i];
        if (value_has_bytes(&values[i])) {
            copies[i].text = arena_copy(&listing->arena, values[i].text, values[i].length);
        }
    }
    return (DbArgs){copies, count};
}

Listing *listing_history(Warehouse *warehouse, const char *entity, const Value *key, GError **error)
{
    const Entity *found = model_entity(warehouse->model, entity, error);
    Listing *listing = found ? listing_of_store(warehouse, found, STORE_VERSIONS, error) : nullptr;
    if (!listing) {
        return nullptr;
    }
    g_autofree char *member = member_key_condition(found, key);
    listing->where =
        listing_keep(listing, sql_format("%s AND %N > 0", member, found->system[SYSTEM_SURROGATE]));
    listing->args = listing_copy_args(listing, key, found->key_count);
    if (found->kind != ENTITY_CALENDAR) {
        listing->order = listing_keep(listing, sql_format("%N, %N", found->system[SYSTEM_SOURCE_ID],
                                                          found->system[SYSTEM_VALID_FROM]));
    }
    return listing;
}

Listing *listing_runs(Warehouse *warehouse, const char *entity)
{
    Listing *listing =
        listing_new(warehouse->model, &(DbTable){"mapping_histories", run_columns, RUNS_WIDTH});
    if (entity) {
        /* The history outlives a dropped entity. */
        const Entity *found = model_entity(warehouse->model, entity, nullptr);
        listing->where =
            listing_keep(listing, sql_format("entity = %Q", found ? found->name : entity));
    }
    return listing;
}

Listing *listing_rejects(Warehouse *warehouse, const char *entity, GError **error)
{
    const Entity *found = model_entity(warehouse->model, entity, error);
    if (!found) {
        return nullptr;
    }
    if (found->kind == ENTITY_CALENDAR) {
        error_set(error, ERROR_FAILED, "%s is a calendar, and so has no rejects", found->name);
        return nullptr;
    }
    Listing *listing = listing_of_store(warehouse, found, STORE_REJECTS, error);
    if (listing) {
        listing->where =
            listing_keep(listing, sql_format("%N = %d", listing->table.columns[REJECT_STATUS].name,
                                             (int64_t)REJECT_OPEN));
    }
    return listing;
}

bool listing_stream(const Listing *listing, Db *db, DbSink sink, GError **error)
{
    g_autoptr(GString) sql = g_string_new("SELECT ");
    sql_append_columns(sql, &listing->table, nullptr);
    sql_append(sql, " FROM %N WHERE %s ORDER BY %s", listing->table.name, listing->where,
               listing->order);
    return db_stream(db, sql->str, listing->args, &listing->table, sink, error);
}

bool listing_count(const Listing *listing, Db *db, int64_t *count, GError **error)
{
    g_autofree char *sql =
        sql_format("SELECT count(*) FROM %N WHERE %s", listing->table.name, listing->where);
    return db_integer(db, sql, listing->args, count, error);
}
