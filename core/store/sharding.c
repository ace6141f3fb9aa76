#include "core/store/sharding.h"

static bool is_never_null(const Entity *entity, const Column *part)
{
    /* Rows 0 and -99 hold something only in text columns. */
    return (entity->key_count == 1 || part->required) &&
           (entity->kind == ENTITY_FACT || part->type.kind == VALUE_TEXT);
}

const char *sharding_column(const Db *db, const Layout *layout, StoreKind store)
{
    const Entity *entity = layout->entity;
    if (!db_is_cluster(db) || (entity->kind != ENTITY_FACT && !entity->distribute)) {
        return NULL;
    }
    /* A reject may have no key. */
    for (size_t i = 0; store != STORE_REJECTS && i < entity->key_count; i++) {
        const Column *part = &entity->columns[entity->key[i]];
        if (is_never_null(entity, part)) {
            return part->name;
        }
    }
    return layout->stores[store].table.columns[0].name;
}
