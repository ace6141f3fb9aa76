#include "core/lookup/pushdown.h"

#include "core/lookup/lookups.h"
#include "db/sql.h"

static char *time_of(const Entity *fact, const Lookup *lookup)
{
    const char *start = fact->system[SYSTEM_VALID_FROM];
    return sql_format("coalesce(%N.%N::timestamp, %N.%N)", fact->name,
                      lookup->at ? lookup->at->name : start, fact->name, start);
}

static char *find_day(const Layout *fact, const Lookup *lookup)
{
    const Column *by = &fact->entity->columns[lookup->by[0]];
    const Entity *calendar = lookup->target;
    const char *id = calendar->system[SYSTEM_SURROGATE];
    bool is_id = by->type.kind == VALUE_INTEGER;
    if (!is_id && by->type.kind != VALUE_DATE &&
        (by->type.kind != VALUE_TIMESTAMP || fact->model->zone)) {
        return nullptr;
    }
    return sql_format("(SELECT %N FROM %N WHERE %N > 0 AND %N = %N.%N%s)", id, calendar->name, id,
                      is_id ? id : calendar->columns[calendar->key[0]].name, fact->entity->name,
                      by->name, is_id ? "" : "::date");
}

/* Its latest version that starts in time, and then its first. */
static char *find_member(const Layout *layout, const Lookup *lookup)
{
    const Entity *fact = layout->entity, *target = lookup->target;
    char *const *system = target->system;
    if (target->distribute ||
        (lookup->at && lookup->at->type.kind == VALUE_DATE && layout->model->zone)) {
        return nullptr;
    }
    g_autoptr(GString) versions = g_string_new(nullptr);
    sql_append(versions, "SELECT %N FROM %N WHERE %N > 0 AND %N = ",
               system[lookup->durable ? SYSTEM_DURABLE_KEY : SYSTEM_SURROGATE], target->name,
               system[SYSTEM_SURROGATE], system[SYSTEM_SOURCE_ID]);
    if (lookup->source_id) {
        sql_append(versions, "%d", lookup->source_id);
    } else {
        sql_append(versions, "%N.%N", fact->name, fact->system[SYSTEM_SOURCE_ID]);
    }
    for (size_t i = 0; i < lookup->by_count; i++) {
        const Column *by = &fact->columns[lookup->by[i]], *part = &target->columns[target->key[i]];
        if (by->type.kind != part->type.kind) {
            return nullptr;
        }
        /* No index serves IS NOT DISTINCT FROM. */
        sql_append(versions, " AND (%N = %N.%N", part->name, fact->name, by->name);
        sql_append(versions, lookup->by_count > 1 ? " OR %N IS NULL AND %N.%N IS NULL)" : ")",
                   part->name, fact->name, by->name);
    }
    g_autofree char *time = time_of(fact, lookup);
    const char *start = system[SYSTEM_VALID_FROM];
    return sql_format("(%s AND %N <= %s ORDER BY %N DESC LIMIT 1), (%s ORDER BY %N LIMIT 1)",
                      versions->str, start, time, start, versions->str, start);
}

char *pushdown_key(const Db *db, const Layout *fact, size_t index)
{
    const Lookup *lookup = &fact->entity->lookups[index];
    if (!db_is_cluster(db)) {
        return nullptr;
    }
    g_autofree char *found = lookup->target->kind == ENTITY_CALENDAR ? find_day(fact, lookup)
                                                                     : find_member(fact, lookup);
    if (!found) {
        return nullptr;
    }
    GString *key = g_string_new("CASE WHEN ");
    for (size_t i = 0; i < lookup->by_count; i++) {
        sql_append(key, "%s%N IS NULL", i ? " AND " : "",
                   fact->entity->columns[lookup->by[i]].name);
    }
    sql_append(key, " THEN %d ELSE coalesce(%s, %d) END", KEY_NO_VALUE, found, KEY_NOT_ARRIVED);
    return g_string_free(key, FALSE);
}

bool pushdown_rekey(Db *db, const Layout *fact, size_t index, const char *key, const char *where,
                    int64_t *rekeyed, GError **error)
{
    const char *column = fact->entity->lookups[index].name;
    if (!sql_run(db, error, "UPDATE %N SET %N = %s WHERE (%s) AND %N IS DISTINCT FROM %s",
                 fact->entity->name, column, key, where ? where : "true", column, key)) {
        return false;
    }
    *rekeyed += db_changes(db);
    return true;
}

bool pushdown_save_stretches(Db *db, const Layout *fact, size_t index, const char *where,
                             GError **error)
{
    const Entity *entity = fact->entity;
    const Lookup *lookup = &entity->lookups[index];
    g_autofree char *time = time_of(entity, lookup);
    return lookup->target->kind == ENTITY_CALENDAR ||
           sql_run(db, error,
                   "INSERT INTO sk_stretches SELECT %d, %Q, %N / %d, max(%s) FROM %N WHERE (%s) "
                   "GROUP BY 3 " KEEP_NEWEST_OF_STRETCH,
                   fact->entity_id, lookup->name, entity->system[SYSTEM_SURROGATE], STRETCH_ROWS,
                   time, entity->name, where ? where : "true");
}
