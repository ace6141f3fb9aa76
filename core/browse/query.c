#include "core/browse/query.h"

#include "db/sql.h"

BrowseQuery browse_query_copy(const BrowseQuery *query)
{
    BrowseQuery copy = *query;
    copy.entity = g_strdup(query->entity);
    copy.link = g_strdup(query->link);
    copy.where = g_strdup(query->where);
    copy.text = g_strdup(query->text);
    copy.sort = g_strdup(query->sort);
    return copy;
}

void browse_query_clear(BrowseQuery *query)
{
    g_free(query->entity);
    g_free(query->link);
    g_free(query->where);
    g_free(query->text);
    g_free(query->sort);
}

bool browse_query_scans(const BrowseQuery *query)
{
    return query->link || query->where || query->text || query->sort;
}

static void describe_order(Browse *browse)
{
    Layout *layout = browse->layout;
    const Entity *entity = layout->entity;
    size_t *places = ARENA_NEW(&layout->arena, size_t, entity->key_count + 2);
    size_t width = 0;
    if (entity->kind == ENTITY_CALENDAR) {
        places[width++] = layout->system[SYSTEM_SURROGATE];
    } else {
        for (; width < entity->key_count; width++) {
            places[width] = layout_column_place(entity->key[width]);
        }
        places[width++] = layout->system[SYSTEM_SOURCE_ID];
        places[width++] = layout->system[SYSTEM_VALID_FROM];
    }
    DbColumn *columns = ARENA_NEW(&layout->arena, DbColumn, width);
    for (size_t i = 0; i < width; i++) {
        columns[i] = browse->listing->table.columns[places[i]];
    }
    browse->order = (DbTable){entity->name, columns, width};
    browse->order_places = places;
}

Browse *browse_open(Warehouse *warehouse, const BrowseQuery *query, GError **error)
{
    g_autoptr(Browse) browse = g_new0(Browse, 1);
    browse->db = warehouse->db;
    browse->query = query;
    RowsFilter filter = {query->scope, query->as_of, query->where};
    Listing *listing = browse->listing = listing_rows(warehouse, query->entity, &filter, error);
    if (!listing) {
        return nullptr;
    }
    if (query->link) {
        g_autofree char *where = sql_format("%s AND (%s)", listing->where, query->link);
        listing->where = arena_copy(&listing->arena, where, strlen(where));
    }
    const Entity *entity = model_entity(warehouse->model, query->entity, nullptr);
    browse->layout = layout_read(warehouse->db, warehouse->model, entity, error);
    if (!browse->layout) {
        return nullptr;
    }
    describe_order(browse);
    return g_steal_pointer(&browse);
}

void browse_free(Browse *browse)
{
    if (browse) {
        layout_free(browse->layout);
        listing_free(browse->listing);
        g_free(browse);
    }
}

bool browse_find_column(const Browse *browse, const char *name, size_t *place, GError **error)
{
    const DbTable *table = &browse->listing->table;
    for (*place = 0; *place < table->width; ++*place) {
        if (strcmp(table->columns[*place].name, name) == 0) {
            return true;
        }
    }
    return FAIL(error, "%s has no column %s any more", table->name, name);
}
