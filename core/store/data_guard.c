#include "core/store/data_guard.h"

#include "core/model/names.h"
#include "core/store/schema.h"
#include "db/sql.h"

#include <inttypes.h>

static bool integers_fit(Db *db, const char *table, const Column *old, Type type, GError **error)
{
    int64_t most = 0;
    for (uint32_t digit = type.scale; digit < type.size; digit++) {
        most = most * 10 + 9;
    }
    g_autofree char *sql = sql_format("SELECT %N FROM %N WHERE %N > %d OR %N < %d LIMIT 1",
                                      old->name, table, old->name, most, old->name, -most);
    g_autofree char *name = type_to_text(type);
    int64_t misfit = 0;
    return db_integer(db, sql, DB_NO_ARGS, &misfit, error) &&
           (!misfit || FAIL(error,
                            "the column %s holds %" PRId64 ", which doesn't fit %s: give it "
                            "more digits before the point; 19 hold any integer",
                            old->name, misfit, name));
}

static bool guard_column(Db *db, const Layout *layout, const Column *old, const Column *new,
                         GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < STORE_COUNT && !type_holds(new->type, old->type); i++) {
        const Store *store = &layout->stores[i];
        ok = !schema_column(&store->table, old->name) ||
             (integers_fit(db, store->table.name, old, new->type, error) &&
              integers_fit(db, store->undo, old, new->type, error));
    }
    return ok;
}

static bool guard_span(Db *db, const EntityChange *change, GError **error)
{
    const Entity *old = change->old;
    const CalendarSettings *new = &change->new->calendar;
    if (new->start <= old->calendar.start && new->end >= old->calendar.end) {
        return true;
    }
    const char *date = old->columns[old->key[0]].name;
    g_autofree char *sql = sql_format("SELECT min(%N), max(%N) FROM %N", date, date, old->name);
    g_autoptr(Batch) span = db_select(db, "dd", sql, DB_NO_ARGS, error);
    if (!span || span->values[0].kind == VALUE_NULL) {
        return span != nullptr;
    }
    /* Days past the old end came through `ahead`, and were never part of the stated span. */
    Instant first = span->values[0].integer, last = MIN(span->values[1].integer, old->calendar.end);
    char from[INSTANT_TEXT_SIZE], to[INSTANT_TEXT_SIZE];
    instant_format_date(first, from);
    instant_format_date(last, to);
    return (new->start <= first && new->end >= last) ||
           FAIL(error, "its span can't get narrower: start by %s, and end no earlier than %s", from,
                to);
}

bool data_guard_entity(Db *db, const Layout *layout, const EntityChange *change, GError **error)
{
    if (change->old->kind == ENTITY_CALENDAR) {
        return guard_span(db, change, error);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < change->new->column_count; i++) {
        ok = !change->origins[i] ||
             guard_column(db, layout, change->origins[i], &change->new->columns[i], error);
    }
    return ok;
}

bool data_guard_source_id(Db *db, const Job *job, int64_t new_id, GError **error)
{
    if (new_id == job->source->id) {
        return true;
    }
    const Entity *entity = job->entity;
    g_autofree char *sql = sql_format("SELECT 1 FROM %N WHERE %N = %d LIMIT 1", entity->name,
                                      entity->system[SYSTEM_SOURCE_ID], job->source->id);
    int64_t ran = 0, holds = 0;
    return db_integer(db,
                      "SELECT 1 FROM sk_runs r JOIN mapping_histories h ON h.run_no = r.run_no "
                      "WHERE r.job = $1 AND h.status = 'done' LIMIT 1",
                      DB_ARGS(value_text(job->name)), &ran, error) &&
           (!ran || db_integer(db, sql, DB_NO_ARGS, &holds, error)) &&
           (!holds || FAIL(error,
                           "its members in %s are loaded under the id %" PRId64 ", and would "
                           "become strangers: keep that id, or `reset %s` first",
                           entity->name, job->source->id, entity->name));
}
