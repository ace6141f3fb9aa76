/* The default of `on_change` depends on when a column came, so the stored model states it wherever
 * a time field feeds the column. An exported model then means the same in any warehouse. */
#include "core/input/input.h"
#include "core/model/settings.h"
#include "core/store/revision.h"
#include "core/store/schema.h"

static bool names_field(const char *name, const char *normal_field)
{
    g_autofree char *normal = field_name_normal(name);
    return strcmp(normal, normal_field) == 0;
}

static void mark_fed_by(const Entity *entity, const Doc *map, const char *field, bool *fed)
{
    if (!field || strcmp(field, "_now") == 0) {
        return;
    }
    g_autofree char *normal = field_name_normal(field);
    for (size_t i = 0; i < entity->column_count; i++) {
        const Column *column = &entity->columns[i];
        const char *mapped = doc_get_text(map, column->name);
        if (mapped || !column->from) {
            fed[i] |= names_field(mapped ? mapped : column->name, normal);
        }
        for (size_t j = 0; !mapped && column->from && column->from[j]; j++) {
            fed[i] |= names_field(column->from[j], normal);
        }
    }
}

/* For each entity, which of its columns the `effective` or the slice field feeds. */
static GPtrArray *find_fed_columns(const Model *model)
{
    GPtrArray *fed = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < model->entity_count; i++) {
        const Entity *entity = &model->entities[i];
        g_ptr_array_add(fed, g_new0(bool, entity->column_count));
        mark_fed_by(entity, nullptr, doc_get_text(entity->input, "effective"), fed->pdata[i]);
    }
    for (size_t i = 0; i < model->job_count; i++) {
        const Job *job = &model->jobs[i];
        bool *columns = fed->pdata[job->entity - model->entities];
        const Doc *input = doc_get(job->input, "effective") ? job->input : job->entity->input;
        mark_fed_by(job->entity, job->map, doc_get_text(input, "effective"), columns);
        mark_fed_by(job->entity, job->map, job->slice.column, columns);
    }
    return fed;
}

static bool has_previous_column(const Entity *entity, const Column *column)
{
    for (size_t i = 0; i < entity->column_count; i++) {
        if (g_strcmp0(entity->columns[i].previous_of, column->name) == 0) {
            return true;
        }
    }
    return false;
}

static bool is_loaded(Warehouse *warehouse, const Entity *entity, bool *loaded, GError **error)
{
    g_autoptr(Layout) layout = layout_read(warehouse->db, warehouse->model, entity, error);
    Holding holding = HOLDS_NOTHING;
    bool ok = layout && schema_holding(warehouse->db, layout, &holding, error);
    *loaded = holding == HOLDS_VERSIONS;
    return ok;
}

static bool settle_entity(Warehouse *warehouse, const Model *model, const Entity *entity,
                          const bool *fed, Doc *columns, GError **error)
{
    const Entity *old = model_entity(warehouse->model, entity->name, nullptr);
    g_autoptr(EntityChange) change =
        old ? entity_change_new(warehouse->model, old, model, entity) : nullptr;
    bool loaded = false, asked = false;
    for (size_t i = 0; i < doc_count(columns); i++) {
        const Column *column = &entity->columns[i], *origin = change ? change->origins[i] : nullptr;
        Doc *definition = doc_item(columns, i);
        bool was_latest = origin && origin->on_change == ON_CHANGE_OVERWRITE_LATEST;
        if (!(fed[i] || was_latest) || column->is_key || column->previous_of ||
            setting_stated(definition, SCOPE_COLUMN, "on_change") ||
            has_previous_column(entity, column)) {
            continue;
        }
        if (origin && !asked && !is_loaded(warehouse, old, &loaded, error)) {
            return false;
        }
        asked = asked || origin;
        if (fed[i] || loaded) {
            bool stays_version = origin && loaded && !was_latest;
            settings_expand(definition, SCOPE_COLUMN);
            doc_set(definition, "on_change",
                    doc_text(stays_version ? "version" : "overwrite_latest"));
        }
    }
    return true;
}

Model *revision_settle_defaults(Warehouse *warehouse, const Doc *doc, const char *label,
                                GError **error)
{
    g_autoptr(Model) model = model_new(doc, label, error);
    if (!model) {
        return nullptr;
    }
    g_autoptr(Doc) settled = doc_copy(model->doc);
    g_autoptr(GPtrArray) fed = find_fed_columns(model);
    const Doc *entities = doc_get(settled, "entities");
    for (size_t i = 0; i < model->entity_count; i++) {
        if (!settle_entity(warehouse, model, &model->entities[i], fed->pdata[i],
                           doc_get(doc_item(entities, i), "columns"), error)) {
            return nullptr;
        }
    }
    return doc_equal(settled, model->doc) ? g_steal_pointer(&model)
                                          : model_new(settled, label, error);
}
