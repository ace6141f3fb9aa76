/* The surrogate keys that tie a star together: default rows, a calendar's days, a fact's look-ups.
 */
#include "core/check/inspection.h"

#include "core/lookup/rekey.h"
#include "db/sql.h"

#include <inttypes.h>

bool inspect_default_rows(Inspection *inspection, GError **error)
{
    const Entity *entity = inspection->layout->entity;
    const char *source = entity->system[SYSTEM_SOURCE_ID];
    const char *id = entity->system[SYSTEM_SURROGATE];
    g_autofree char *sql =
        sql_format("SELECT %N, %N FROM %N WHERE %N <= 0", id, source, entity->name, id);
    g_autoptr(Batch) rows = db_select(inspection->warehouse->db, "ii", sql, DB_NO_ARGS, error);
    if (!rows) {
        return false;
    }
    static const int64_t defaults[] = {KEY_NO_VALUE, KEY_NOT_ARRIVED};
    bool present[G_N_ELEMENTS(defaults)] = {false};
    for (size_t i = 0; i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        size_t which = row[0].integer == KEY_NOT_ARRIVED;
        if (row[0].integer != defaults[which]) {
            inspection_fault(inspection, nullptr, row[0].integer,
                             "its %s is below 1, but it is no default row", id);
            continue;
        }
        present[which] = true;
        if (!value_equal(&row[0], &row[1])) {
            inspection_fault(inspection, nullptr, row[0].integer,
                             "the default row %" PRId64 " should have that number as its %s",
                             row[0].integer, source);
        }
    }
    for (size_t i = 0; i < G_N_ELEMENTS(defaults); i++) {
        if (!present[i]) {
            inspection_fault(inspection, nullptr, defaults[i],
                             "the default row %" PRId64 " is missing", defaults[i]);
        }
    }
    return true;
}

typedef struct {
    Inspection *inspection;
    Instant previous;
} Days;

static bool check_day(void *context, const Value *row, GError **error)
{
    Days *days = context;
    const Value *day = &row[1];
    CivilDate date = day->kind == VALUE_DATE ? instant_date(day->integer) : (CivilDate){};
    if (row[0].integer != date.year * 10000 + date.month * 100 + date.day) {
        inspection_fault(days->inspection, day, row[0].integer, "its id doesn't spell its date");
        days->previous = INSTANT_NONE;
        return true;
    }
    if (days->previous != INSTANT_NONE && day->integer != days->previous + INSTANT_DAY) {
        char first[INSTANT_TEXT_SIZE];
        char last[INSTANT_TEXT_SIZE];
        instant_format_date(days->previous + INSTANT_DAY, first);
        instant_format_date(day->integer - INSTANT_DAY, last);
        inspection_fault(days->inspection, day, row[0].integer,
                         "the days before it, from %s to %s, are missing", first, last);
    }
    days->previous = day->integer;
    return inspection_step(days->inspection, error);
}

bool inspect_calendar_days(Inspection *inspection, GError **error)
{
    const Layout *layout = inspection->layout;
    const DbTable *table = &layout->stores[STORE_VERSIONS].table;
    const DbColumn columns[] = {table->columns[0], layout->key.columns[0]};
    g_autofree char *sql =
        sql_format("SELECT %N, %N FROM %N WHERE %N > 0 ORDER BY 1", columns[0].name,
                   columns[1].name, table->name, columns[0].name);
    Days days = {inspection, INSTANT_NONE};
    return db_stream(inspection->warehouse->db, sql, DB_NO_ARGS,
                     &(DbTable){table->name, columns, G_N_ELEMENTS(columns)},
                     (DbSink){check_day, &days}, error);
}

typedef struct {
    Inspection *inspection;
    const Lookup *lookup;
    const char *key_query;
    Batch *key;
} WrongKeys;

static bool name_wrong_key(void *context, const Value *row, GError **error)
{
    WrongKeys *wrong = context;
    Inspection *inspection = wrong->inspection;
    batch_clear(wrong->key);
    if (!db_stream(inspection->warehouse->db, wrong->key_query, DB_ARGS(row[0]),
                   &inspection->layout->key, db_sink_batch(wrong->key), error)) {
        return false;
    }
    g_autofree char *held = value_to_text(&row[1]);
    inspection_fault(inspection, batch_row(wrong->key, 0), row[0].integer,
                     "%s is %s, but a fresh look-up in %s gives %" PRId64, wrong->lookup->name,
                     held ? held : "NULL", wrong->lookup->target->name, row[2].integer);
    return inspection_step(inspection, error);
}

bool inspect_lookups(Inspection *inspection, GError **error)
{
    const Layout *layout = inspection->layout;
    const Entity *entity = layout->entity;
    g_autoptr(GString) sql = g_string_new("SELECT ");
    sql_append_columns(sql, &layout->key, nullptr);
    sql_append(sql, " FROM %N WHERE %N = $1", entity->name, entity->system[SYSTEM_SURROGATE]);
    g_autoptr(Batch) key = batch_new(layout->key.width);
    for (size_t i = 0; i < entity->lookup_count; i++) {
        WrongKeys wrong = {inspection, &entity->lookups[i], sql->str, key};
        if (!rekey_find_wrong(inspection->warehouse, entity, i, (DbSink){name_wrong_key, &wrong},
                              error)) {
            return false;
        }
    }
    return true;
}
