#include "core/store/sharding.h"

static bool is_spread(const Db *db, const Entity *entity)
{
    return db_is_cluster(db) && (entity->kind == ENTITY_FACT || entity->distribute);
}

static bool is_never_null(const Entity *entity, const Column *part)
{
    /* Rows 0 and -99 hold something only in text columns. */
    return (entity->key_count == 1 || part->required) &&
           (entity->kind == ENTITY_FACT || part->type.kind == VALUE_TEXT);
}

/* The part's place in the key; the key's width if there is none. */
static size_t spreading_part(const Entity *entity)
{
    size_t place = 0;
    while (place < entity->key_count &&
           !is_never_null(entity, &entity->columns[entity->key[place]])) {
        place++;
    }
    return place;
}

const char *sharding_column(const Db *db, const Layout *layout, StoreKind store)
{
    const Entity *entity = layout->entity;
    if (!is_spread(db, entity)) {
        return nullptr;
    }
    size_t part = spreading_part(entity);
    /* A reject may have no key. */
    return store != STORE_REJECTS && part < entity->key_count
               ? layout->key.columns[part].name
               : layout->stores[store].table.columns[0].name;
}

bool sharding_stays(const Db *db, const Entity *old, const Entity *new, GError **error)
{
    size_t part = spreading_part(old);
    const Column *column = part < old->key_count ? &old->columns[old->key[part]] : nullptr;
    bool stays = part == spreading_part(new);
    if (stays && column) {
        g_autofree char *old_type = db_type_name(db, column->type);
        g_autofree char *new_type = db_type_name(db, new->columns[new->key[part]].type);
        stays = strcmp(old_type, new_type) == 0;
    }
    return stays || !is_spread(db, old) ||
           FAIL(error,
                "its key's types and `required` can't change, for the cluster spreads its rows by "
                "%s: keep them, or empty the entity with `reset %s` first",
                column ? column->name : old->system[SYSTEM_SURROGATE], old->name);
}
