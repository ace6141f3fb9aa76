#include "core/check/suspects.h"

#include "core/store/sharding.h"
#include "db/sql.h"

/* What a column of PostgreSQL's can hold beyond its type. */
static void suspect_misfits(GString *sql, const DbColumn *column)
{
    const char *name = column->name;
    ValueKind kind = column->type.kind;
    if (kind == VALUE_TEXT && column->type.size) {
        sql_append(sql, " OR length(%N) > %d", name, (int64_t)column->type.size);
    } else if (kind == VALUE_DATE || kind == VALUE_TIMESTAMP) {
        sql_append(sql, " OR %N < '0001-01-01' OR %N >= '10000-01-01'", name, name);
    } else if (kind == VALUE_REAL || kind == VALUE_DECIMAL) {
        sql_append(sql, " OR %N::text IN ('NaN', 'Infinity', '-Infinity')", name);
    }
}

static void suspect_breaches(GString *sql, const Layout *layout, const Column *column)
{
    const char *name = column->name;
    if (column->required) {
        sql_append(sql, " OR %N IS NULL", name);
    }
    const Entity *target =
        column->references ? model_entity(layout->model, column->references, nullptr) : nullptr;
    const Column *key = target ? &target->columns[target->key[0]] : nullptr;
    /* A `check` is in SQLite's dialect, and a time in `one_of` is local. */
    if (column->check || (column->one_of && column->type.kind == VALUE_TIMESTAMP) ||
        (target && (target->kind == ENTITY_FACT || target->distribute ||
                    key->type.kind != column->type.kind))) {
        sql_append(sql, " OR %N IS NOT NULL", name);
    } else if (target) {
        sql_append(sql,
                   " OR %N IS NOT NULL AND NOT EXISTS (SELECT FROM %N WHERE %N > 0 AND %N = %N.%N)",
                   name, target->name, target->system[SYSTEM_SURROGATE], key->name,
                   layout->entity->name, name);
    }
    for (GStrv value = column->one_of; value && *value; value++) {
        sql_append(sql, value == column->one_of ? " OR %N::text NOT IN (" : ", ", name);
        sql_append(sql, "%Q%s", *value, value[1] ? "" : ")");
    }
}

char *suspects_by_values(const Db *db, const Layout *layout)
{
    if (!sharding_column(db, layout, STORE_VERSIONS)) {
        return nullptr;
    }
    const DbTable *table = &layout->stores[STORE_VERSIONS].table;
    GString *sql = g_string_new("false");
    for (size_t i = 0; i < table->width; i++) {
        suspect_misfits(sql, &table->columns[i]);
    }
    for (size_t i = 0; i < layout->entity->column_count; i++) {
        suspect_breaches(sql, layout, &layout->entity->columns[i]);
    }
    return g_string_free(sql, FALSE);
}

/* A dimension's durable keys must be compared across members, and so across nodes. */
char *suspects_by_periods(const Db *db, const Layout *layout)
{
    const Entity *entity = layout->entity;
    char *const *system = entity->system;
    const char *spread_by = sharding_column(db, layout, STORE_VERSIONS);
    if (entity->kind != ENTITY_FACT || !spread_by ||
        strcmp(spread_by, system[SYSTEM_SURROGATE]) == 0) {
        return nullptr;
    }
    g_autoptr(GString) member = g_string_new("PARTITION BY ");
    sql_append_columns(member, &layout->key, nullptr);
    sql_append(member, ", %N", system[SYSTEM_SOURCE_ID]);
    const char *from = system[SYSTEM_VALID_FROM], *to = system[SYSTEM_VALID_TO];
    Value high_date = value_timestamp(layout->model->high_date);
    g_autofree char *high = value_to_text(&high_date);
    g_autofree char *odd = sql_format(
        "(%N < %N AND %N <= %Q AND %N = CASE %N WHEN %Q THEN 'Y' ELSE 'N' END) "
        "IS NOT TRUE OR %N < lag(%N) OVER (%s ORDER BY %N)",
        from, to, to, high, system[SYSTEM_IS_CURRENT], to, high, from, to, member->str, from);
    return sql_format("(SELECT * FROM (SELECT *, bool_or(\"#odd\") OVER (%s) AS \"#suspect\" "
                      "FROM (SELECT *, %s AS \"#odd\" FROM %N) v) v WHERE \"#suspect\") v",
                      member->str, odd, entity->name);
}
