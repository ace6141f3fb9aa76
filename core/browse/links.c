#include "core/browse/links.h"

#include "core/browse/query.h"
#include "db/sql.h"

Batch *links_versions(Warehouse *warehouse, const Entity *entity, const Value *key, GError **error)
{
    g_autoptr(Listing) listing = listing_history(warehouse, entity->name, key, error);
    if (!listing) {
        return nullptr;
    }
    g_autoptr(Batch) versions = batch_new(listing->table.width);
    bool ok = listing_stream(listing, warehouse->db, db_sink_batch(versions), error);
    return ok ? g_steal_pointer(&versions) : nullptr;
}

Batch *links_key_of(const Layout *layout, const Value *row)
{
    const Entity *entity = layout->entity;
    g_autofree Value *parts = g_new(Value, entity->key_count);
    for (size_t i = 0; i < entity->key_count; i++) {
        parts[i] = row[layout_column_place(entity->key[i])];
    }
    Batch *key = batch_new(entity->key_count);
    batch_add(key, parts);
    return key;
}

GArray *links_referrers(const Model *model, const Entity *target)
{
    GArray *referrers = g_array_new(false, false, sizeof(Referrer));
    for (size_t e = 0; e < model->entity_count; e++) {
        const Entity *fact = &model->entities[e];
        for (size_t i = 0; i < fact->lookup_count; i++) {
            if (fact->lookups[i].target == target) {
                g_array_append_vals(referrers, &(Referrer){fact, &fact->lookups[i]}, 1);
            }
        }
    }
    return referrers;
}

static SystemColumn held_by(const Lookup *lookup)
{
    return lookup->durable ? SYSTEM_DURABLE_KEY : SYSTEM_SURROGATE;
}

char *links_to_facts(const Layout *layout, const Lookup *lookup, const Value *rows, size_t count)
{
    size_t width = layout->stores[STORE_VERSIONS].table.width;
    GString *sql = g_string_new(nullptr);
    sql_append(sql, "%N IN (%s", lookup->name, count ? "" : "NULL");
    for (size_t i = 0; i < count; i++) {
        sql_append(sql, "%s%d", i ? ", " : "",
                   rows[i * width + layout->system[held_by(lookup)]].integer);
    }
    g_string_append_c(sql, ')');
    return g_string_free(sql, false);
}

char *links_to_target(const Lookup *lookup, int64_t key)
{
    return sql_format("%N = %d", lookup->target->system[held_by(lookup)], key);
}

char *links_not_arrived(const Entity *fact)
{
    GString *sql = g_string_new(fact->lookup_count ? "" : "1 = 0");
    for (size_t i = 0; i < fact->lookup_count; i++) {
        sql_append(sql, "%s%N = %d", i ? " OR " : "", fact->lookups[i].name, KEY_NOT_ARRIVED);
    }
    return g_string_free(sql, false);
}

char *links_with_value(const DbColumn *column, const Value *value, const char *within)
{
    GString *sql = g_string_new(nullptr);
    if (within) {
        sql_append(sql, "(%s) AND ", within);
    }
    g_autoptr(GString) text = g_string_new(nullptr);
    value_append(text, value, column->type.scale);
    if (value->kind == VALUE_NULL) {
        sql_append(sql, "%N IS NULL", column->name);
    } else {
        sql_append(sql, value->kind == VALUE_BOOLEAN ? "%N = %s" : "%N = %Q", column->name,
                   text->str);
    }
    return g_string_free(sql, false);
}

static bool count_linked(Warehouse *warehouse, const Entity *entity, const char *link,
                         int64_t *count, GError **error)
{
    BrowseQuery query = {.entity = entity->name, .link = (char *)link};
    g_autoptr(Browse) browse = browse_open(warehouse, &query, error);
    return browse && listing_count(browse->listing, warehouse->db, count, error);
}

/* Each look-up has an index of its rows at -99, which one condition for all of them wouldn't use.
 */
bool links_count_not_arrived(Warehouse *warehouse, const Entity *fact, int64_t *count,
                             GError **error)
{
    g_autoptr(GString) earlier = g_string_new(nullptr);
    *count = 0;
    for (size_t i = 0; i < fact->lookup_count; i++) {
        const char *name = fact->lookups[i].name;
        g_autofree char *sql =
            sql_format("SELECT count(*) FROM %N WHERE %N = %d AND %N = 'Y'%s", fact->name, name,
                       KEY_NOT_ARRIVED, fact->system[SYSTEM_IS_CURRENT], earlier->str);
        int64_t own;
        if (!db_integer(warehouse->db, sql, DB_NO_ARGS, &own, error)) {
            return false;
        }
        *count += own;
        sql_append(earlier, " AND %N <> %d", name, KEY_NOT_ARRIVED);
    }
    return true;
}

bool links_count_facts(Warehouse *warehouse, const Entity *entity, const Value *key, int64_t *count,
                       GError **error)
{
    g_autoptr(GArray) referrers = links_referrers(warehouse->model, entity);
    g_autoptr(Layout) layout = layout_read(warehouse->db, warehouse->model, entity, error);
    g_autoptr(Batch) versions = layout ? links_versions(warehouse, entity, key, error) : nullptr;
    bool ok = versions != nullptr;
    *count = referrers->len ? 0 : -1;
    for (guint i = 0; ok && i < referrers->len; i++) {
        const Referrer *referrer = &g_array_index(referrers, Referrer, i);
        g_autofree char *link =
            links_to_facts(layout, referrer->lookup, versions->values, versions->count);
        int64_t own = 0;
        ok = count_linked(warehouse, referrer->fact, link, &own, error);
        *count += own;
    }
    return ok;
}
