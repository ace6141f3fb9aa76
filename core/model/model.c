#include "core/model/model.h"

#include "core/model/builder.h"
#include "core/model/names.h"
#include "core/zone.h"

/* Open versions must end after any time that input can be expected to hold. */
constexpr int EARLIEST_HIGH_YEAR = 2000;

typedef struct {
    Model model;
    GHashTable *sources, *entities, *jobs, *flows; /* by name */
} IndexedModel;

static const Source built_in_source = {
    .name = (char[]){"warehouse"}, .kind = SOURCE_WAREHOUSE, .id = 1};

static bool build_settings(Builder *builder)
{
    Model *model = builder->model;
    const Doc *settings = doc_get(model->doc, "settings");
    const char *high_date = setting_text(settings, SCOPE_SETTINGS, "high_date");
    model->timezone = build_text(settings, SCOPE_SETTINGS, "timezone");
    model->undo_days = (int)setting_number(settings, SCOPE_SETTINGS, "undo_days");
    if (!zone_open(model->timezone, &model->zone, builder->check.error) ||
        !setting_parse_date(high_date, &model->high_date, builder->check.error)) {
        return DOC_BLAME(&builder->check, settings);
    }
    return instant_date(model->high_date).year >= EARLIEST_HIGH_YEAR ||
           DOC_FAIL(&builder->check, doc_get(settings, "high_date"),
                    "the high date must lie far in the future, such as 9999-12-31");
}

/* Makes a section's array, of zeros, and indexes it by the definitions' names. */
static void *index_section(const Doc *section, size_t size, size_t *count, GHashTable **index)
{
    *count = doc_count(section);
    char *items = g_malloc0_n(*count, size);
    *index = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < *count; i++) {
        g_hash_table_insert(*index, doc_item(section, i)->key, items + i * size);
    }
    return items;
}

static bool build_sections(Builder *builder, IndexedModel *indexed)
{
    Model *model = builder->model;
    const Doc *sources = doc_get(model->doc, "sources"), *jobs = doc_get(model->doc, "jobs");
    const Doc *entities = doc_get(model->doc, "entities"), *flows = doc_get(model->doc, "flows");
    model->sources =
        index_section(sources, sizeof(Source), &model->source_count, &indexed->sources);
    model->entities =
        index_section(entities, sizeof(Entity), &model->entity_count, &indexed->entities);
    model->jobs = index_section(jobs, sizeof(Job), &model->job_count, &indexed->jobs);
    model->flows = index_section(flows, sizeof(Flow), &model->flow_count, &indexed->flows);
    if (!g_hash_table_insert(indexed->sources, built_in_source.name, (void *)&built_in_source)) {
        return DOC_FAIL(&builder->check, doc_get(sources, built_in_source.name),
                        "this source is built in: use it as it is, or choose another name");
    }
    bool ok = true;
    for (size_t i = 0; ok && i < model->source_count; i++) {
        ok = build_source(builder, &model->sources[i], doc_item(sources, i));
    }
    for (size_t i = 0; ok && i < model->entity_count; i++) {
        ok = build_entity(builder, &model->entities[i], doc_item(entities, i));
    }
    for (size_t i = 0; ok && i < model->entity_count; i++) {
        ok = build_entity_links(builder, &model->entities[i], doc_item(entities, i));
    }
    for (size_t i = 0; ok && i < model->job_count; i++) {
        ok = build_job(builder, &model->jobs[i], doc_item(jobs, i));
    }
    for (size_t i = 0; ok && i < model->flow_count; i++) {
        ok = build_flow(builder, &model->flows[i], doc_item(flows, i));
    }
    return ok && build_check_source_ids(builder);
}

Model *model_new(const Doc *doc, const char *label, GError **error)
{
    IndexedModel *indexed = g_atomic_rc_box_new0(IndexedModel);
    g_autoptr(Model) model = &indexed->model;
    model->doc = doc_copy(doc);
    Builder builder = {model, {model->doc, label, error}};
    bool ok = settings_tidy(&builder.check, SCOPE_MODEL, model->doc) && build_settings(&builder) &&
              build_sections(&builder, indexed);
    return ok ? g_steal_pointer(&model) : nullptr;
}

Model *model_ref(Model *model)
{
    return g_atomic_rc_box_acquire(model);
}

static void model_clear(void *box)
{
    IndexedModel *indexed = box;
    Model *model = &indexed->model;
    for (size_t i = 0; i < model->entity_count; i++) {
        entity_clear(&model->entities[i]);
    }
    for (size_t i = 0; i < model->flow_count; i++) {
        g_strfreev(model->flows[i].jobs);
    }
    g_free(model->sources);
    g_free(model->entities);
    g_free(model->jobs);
    g_free(model->flows);
    g_clear_pointer(&indexed->sources, g_hash_table_unref);
    g_clear_pointer(&indexed->entities, g_hash_table_unref);
    g_clear_pointer(&indexed->jobs, g_hash_table_unref);
    g_clear_pointer(&indexed->flows, g_hash_table_unref);
    g_clear_pointer(&model->zone, g_time_zone_unref);
    doc_free(model->doc);
}

void model_unref(Model *model)
{
    if (model) {
        g_atomic_rc_box_release_full(model, model_clear);
    }
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const void *find(GHashTable *index, const char *what, const char *name, GError **error)
{
    g_autofree char *folded = name_fold(name);
    const void *found = g_hash_table_lookup(index, folded);
    if (!found && error) {
        guint count;
        g_autofree void **names = g_hash_table_get_keys_as_array(index, &count);
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        for (guint i = 0; i < count; i++) {
            g_ptr_array_add(known, names[i]);
        }
        g_ptr_array_sort(known, compare_names);
        g_autofree char *advice = name_advice(folded, known);
        error_set(error, ERROR_FAILED, "there is no %s '%s': %s", what, name, advice);
    }
    return found;
}

const Entity *model_entity(const Model *model, const char *name, GError **error)
{
    return find(((const IndexedModel *)model)->entities, "entity", name, error);
}

const Source *model_source(const Model *model, const char *name, GError **error)
{
    return find(((const IndexedModel *)model)->sources, "source", name, error);
}

const Job *model_job(const Model *model, const char *name, GError **error)
{
    return find(((const IndexedModel *)model)->jobs, "job", name, error);
}

const Flow *model_flow(const Model *model, const char *name, GError **error)
{
    return find(((const IndexedModel *)model)->flows, "flow", name, error);
}

int entity_column_index(const Entity *entity, const char *name)
{
    for (size_t i = 0; i < entity->column_count; i++) {
        if (strcmp(entity->columns[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

int entity_lookup_index(const Entity *entity, const char *name)
{
    for (size_t i = 0; i < entity->lookup_count; i++) {
        if (strcmp(entity->lookups[i].name, name) == 0) {
            return (int)i;
        }
    }
    return -1;
}

const Column *entity_column(const Entity *entity, const char *name, GError **error)
{
    g_autofree char *folded = name_fold(name);
    int index = entity_column_index(entity, folded);
    if (index < 0 && error) {
        g_autoptr(GPtrArray) known = g_ptr_array_new();
        for (size_t i = 0; i < entity->column_count; i++) {
            g_ptr_array_add(known, entity->columns[i].name);
        }
        g_autofree char *advice = name_advice(folded, known);
        error_set(error, ERROR_FAILED, "%s has no column '%s': %s", entity->name, name, advice);
    }
    return index < 0 ? nullptr : &entity->columns[index];
}

const char *entity_kind_name(EntityKind kind)
{
    return setting_find(SCOPE_ENTITY, "kind", nullptr)->choices[kind];
}

InputSettings *entity_input_settings(const Entity *entity, const Job *job, const Doc *overrides,
                                     GError **error)
{
    const Doc *layers[] = {entity ? entity->input : nullptr, job ? job->input : nullptr, overrides};
    InputSettings *settings = input_settings_new(layers, G_N_ELEMENTS(layers), error);
    if (settings && job && job->keys) {
        settings->feed = FEED_HISTORY;
    } else if (settings && settings->feed == FEED_DEFAULT) {
        bool whole = (!entity || entity->kind == ENTITY_DIMENSION) && !settings->effective &&
                     !(job && job->slice.column);
        settings->feed = whole ? FEED_SNAPSHOT : FEED_CHANGES;
    }
    return settings;
}
