#include "core/check/check.h"

#include "core/check/inspection.h"
#include "core/report/listing.h"

/* Each row is visited for its values, and again for its member or its day. */
constexpr int VISITS_PER_ROW = 2;

static bool count_open_rejects(Inspection *inspection, GError **error)
{
    g_autoptr(Listing) rejects =
        listing_rejects(inspection->warehouse, inspection->layout->entity->name, error);
    return rejects && listing_count(rejects, inspection->warehouse->db,
                                    &inspection->summary.open_rejects, error);
}

static bool inspect(Inspection *inspection, GError **error)
{
    EntityKind kind = inspection->layout->entity->kind;
    if (kind != ENTITY_FACT && !inspect_default_rows(inspection, error)) {
        return false;
    }
    if (!inspect_values(inspection, error)) {
        return false;
    }
    if (kind == ENTITY_CALENDAR) {
        return inspect_calendar_days(inspection, error);
    }
    return inspect_members(inspection, error) && inspect_lookups(inspection, error) &&
           count_open_rejects(inspection, error);
}

static void free_layout(void *layout)
{
    layout_free(layout);
}

static GPtrArray *chosen_layouts(Warehouse *warehouse, const char *const *names, GError **error)
{
    Model *model = warehouse->model;
    g_autofree bool *named = g_new0(bool, model->entity_count);
    for (size_t i = 0; names && names[i]; i++) {
        const Entity *entity = model_entity(model, names[i], error);
        if (!entity) {
            return nullptr;
        }
        named[entity - model->entities] = true;
    }
    g_autoptr(GPtrArray) layouts = g_ptr_array_new_with_free_func(free_layout);
    for (size_t i = 0; i < model->entity_count; i++) {
        if (named[i] || !names || !names[0]) {
            Layout *layout = layout_read(warehouse->db, model, &model->entities[i], error);
            if (!layout) {
                return nullptr;
            }
            g_ptr_array_add(layouts, layout);
        }
    }
    return g_steal_pointer(&layouts);
}

static bool check_entities(Warehouse *warehouse, const CheckRequest *request, GError **error)
{
    g_autoptr(GPtrArray) layouts = chosen_layouts(warehouse, request->entities, error);
    if (!layouts) {
        return false;
    }
    int64_t steps = 0;
    int64_t all_steps = 0;
    for (size_t i = 0; i < layouts->len; i++) {
        all_steps += ((const Layout *)layouts->pdata[i])->versions * VISITS_PER_ROW;
    }
    for (size_t i = 0; i < layouts->len; i++) {
        const Layout *layout = layouts->pdata[i];
        Inspection inspection = {warehouse, request,  layout, {.entity = layout->entity},
                                 &steps,    all_steps};
        if (!inspect(&inspection, error)) {
            g_prefix_error(error, "checking %s: ", layout->entity->name);
            return false;
        }
        if (request->checked) {
            request->checked(request->context, &inspection.summary);
        }
    }
    return true;
}

bool check_warehouse(Warehouse *warehouse, const CheckRequest *request, GError **error)
{
    if (!warehouse_begin_snapshot(warehouse, error)) {
        return false;
    }
    bool ok = check_entities(warehouse, request, error);
    warehouse_end_snapshot(warehouse);
    return ok;
}
