#include "core/lookup/references.h"

#include "core/lookup/day_range.h"
#include "core/lookup/finder.h"

constexpr int INDEX_MEMORY = 32 << 20;
constexpr int FETCH_COST_OF_ONE_ROW = 8;

typedef struct {
    const Entity *entity; /* nullptr where the column has no such rule */
    Finder *finder;
    DayRange days;
} Referenced;

struct References {
    Model *model;
    Referenced *columns;
    size_t count;
};

References *references_new(Warehouse *warehouse, const Entity *entity, int64_t rows, GError **error)
{
    g_autoptr(References) references = g_new(References, 1);
    *references = (References){model_ref(warehouse->model),
                               g_new0(Referenced, entity->column_count), entity->column_count};
    for (size_t i = 0; i < entity->column_count; i++) {
        if (!entity->columns[i].references) {
            continue;
        }
        Referenced *referenced = &references->columns[i];
        const Entity *target =
            model_entity(references->model, entity->columns[i].references, error);
        referenced->entity = target;
        MemberIndexOptions options = {.any_source = true, .memory = INDEX_MEMORY};
        bool ok = target && (target->kind == ENTITY_CALENDAR
                                 ? day_range_read(warehouse->db, target, &referenced->days, error)
                                 : (referenced->finder = finder_new(
                                        warehouse->db, references->model, target, options,
                                        rows * FETCH_COST_OF_ONE_ROW, error)) != nullptr);
        if (!ok) {
            return nullptr;
        }
    }
    return g_steal_pointer(&references);
}

void references_free(References *references)
{
    if (references) {
        for (size_t i = 0; i < references->count; i++) {
            finder_free(references->columns[i].finder);
        }
        g_free(references->columns);
        model_unref(references->model);
        g_free(references);
    }
}

static bool has_member(void *context, size_t column, const Value *value, bool *found,
                       GError **error)
{
    const References *references = context;
    const Referenced *referenced = &references->columns[column];
    const Entity *target = referenced->entity;
    g_auto(Arena) arena = {};
    int64_t key = KEY_NOT_ARRIVED;
    bool ok = true;
    if (referenced->finder) {
        Value member =
            value_as_key(value, target->columns[target->key[0]].type, references->model, &arena);
        ok = finder_find(referenced->finder, &(Batch){.width = 1, .count = 1, .values = &member},
                         &(Instant){INSTANT_NEVER}, &key, error);
    } else {
        key = day_range_find(referenced->days, value, references->model, &arena);
    }
    *found = key != KEY_NOT_ARRIVED;
    return ok;
}

ReferenceTest references_test(References *references)
{
    return (ReferenceTest){has_member, references};
}
