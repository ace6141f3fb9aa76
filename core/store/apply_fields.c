/* The changes that loads make to the model: columns for an input's fields. */
#include "core/input/input.h"
#include "core/model/names.h"
#include "core/model/settings.h"
#include "core/model/verify.h"
#include "core/store/apply.h"
#include "core/store/revision.h"

/* `entity` is nullptr for a new one, whose system columns make way instead. */
static bool is_taken(const Doc *columns, const Entity *entity, const char *name)
{
    for (size_t i = 0; entity && i < SYSTEM_COUNT; i++) {
        if (g_strcmp0(entity->system[i], name) == 0) {
            return true;
        }
    }
    return doc_get(columns, name) || (entity && entity_lookup_index(entity, name) >= 0);
}

static char *free_name(const Doc *columns, const Entity *entity, const char *wanted)
{
    char *name = g_strdup(wanted);
    for (int number = 2; is_taken(columns, entity, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", wanted, number);
    }
    return name;
}

/* A field with no letter or digit in its name gets no column. Fields that match the same name are
 * told apart by their exact spelling. */
static void add_columns(Doc *columns, const Entity *entity, const char *const *fields)
{
    g_autoptr(GPtrArray) normals = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) shared = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; fields[i]; i++) {
        g_ptr_array_add(normals, field_name_normal(fields[i]));
        if (!g_hash_table_add(seen, normals->pdata[i])) {
            g_hash_table_add(shared, normals->pdata[i]);
        }
    }
    for (size_t i = 0; fields[i]; i++) {
        const char *normal = normals->pdata[i];
        if (!*normal) {
            continue;
        }
        g_autofree char *name = free_name(columns, entity, normal);
        Doc *column = doc_set(columns, name, doc_map());
        doc_set(column, "type", doc_text("text"));
        doc_set(column, "optional", doc_text("true"));
        if (strcmp(name, normal) != 0 || g_hash_table_contains(shared, normal)) {
            doc_set(column, "from", doc_text(fields[i]));
        }
    }
}

/* The column of the field that is spelled just so, or else matches. */
static Doc *column_for(const Doc *columns, const char *field)
{
    for (size_t i = 0; i < doc_count(columns); i++) {
        if (g_strcmp0(doc_get_text(doc_item(columns, i), "from"), field) == 0) {
            return doc_item(columns, i);
        }
    }
    g_autofree char *normal = field_name_normal(field);
    return doc_get(columns, normal);
}

static void move_system_columns(Doc *definition, const char *entity)
{
    const Doc *columns = doc_get(definition, "columns");
    g_autoptr(Doc) moved = doc_map();
    g_autofree char *surrogate = g_strconcat(entity, "_key", nullptr);
    size_t count;
    const Setting *roles = settings_of(SCOPE_SYSTEM_COLUMNS, &count);
    for (size_t i = 0; i < count; i++) {
        const char *name = i == SYSTEM_SURROGATE ? surrogate : roles[i].fallback;
        /* An entity called `durable` has a surrogate key of the durable key's name. */
        if (doc_get(columns, name) || (i != SYSTEM_SURROGATE && strcmp(name, surrogate) == 0)) {
            g_autofree char *wanted = g_strconcat("sk_", name, nullptr);
            g_autofree char *other = free_name(columns, nullptr, wanted);
            doc_set(moved, roles[i].name, doc_text(other));
        }
    }
    if (doc_count(moved)) {
        doc_set(definition, "system_columns", g_steal_pointer(&moved));
    }
}

Doc *apply_text_dimension(const char *name, const char *const *fields)
{
    Doc *definition = doc_map();
    doc_set(definition, "kind", doc_text("dimension"));
    doc_set(definition, "key", doc_list());
    add_columns(doc_set(definition, "columns", doc_map()), nullptr, fields);
    move_system_columns(definition, name);
    return definition;
}

static bool choose_key(Doc *definition, const char *const *key, GError **error)
{
    for (; *key; key++) {
        Doc *column = column_for(doc_get(definition, "columns"), *key);
        if (!column) {
            return FAIL(error, "the input has no field '%s' for the key: check --key", *key);
        }
        doc_remove(column, "optional");
        doc_append(doc_get(definition, "key"), doc_text(column->key));
    }
    return true;
}

bool apply_first_load(Warehouse *warehouse, const char *entity, const char *const *fields,
                      const char *const *key, const Doc *input, GError **error)
{
    if (!name_check(entity, error)) {
        return false;
    }
    g_autofree char *name = name_fold(entity);
    g_autoptr(Doc) whole = doc_copy(warehouse->model->doc);
    Doc *entities = doc_get(whole, "entities");
    Doc *definition = doc_set(entities ? entities : doc_set(whole, "entities", doc_map()), name,
                              apply_text_dimension(name, fields));
    Doc *settings = doc_set(definition, "input", doc_copy(input));
    if (!doc_get(settings, "new_columns")) {
        doc_set(settings, "new_columns", doc_text("add"));
    }
    return choose_key(definition, key, error) &&
           revision_apply(warehouse, whole, &(Revision){}, error);
}

static Doc *columns_of(Doc *whole, const Entity *entity)
{
    return doc_get(doc_get(doc_get(whole, "entities"), entity->name), "columns");
}

bool apply_new_columns(Warehouse *warehouse, const char *entity, const char *const *fields,
                       int64_t run_no, GError **error)
{
    const Entity *found = model_entity(warehouse->model, entity, error);
    if (!found) {
        return false;
    }
    g_autoptr(Doc) whole = doc_copy(warehouse->model->doc);
    add_columns(columns_of(whole, found), found, fields);
    return revision_apply(warehouse, whole, &(Revision){.run_no = run_no}, error);
}

bool apply_undo_new_columns(Warehouse *warehouse, const char *entity, int64_t run_no,
                            GError **error)
{
    const Entity *found = model_entity(warehouse->model, entity, error);
    g_autoptr(Batch) names =
        found ? db_select(warehouse->db, "s", "SELECT name FROM sk_additions WHERE run_no = $1",
                          DB_ARGS(value_integer(run_no)), error)
              : nullptr;
    if (!names || !names->count) {
        return names != nullptr;
    }
    /* A column that the model has come to rely on since then stays. */
    g_autoptr(Doc) whole = doc_copy(warehouse->model->doc);
    for (size_t i = 0; i < names->count; i++) {
        g_autoptr(Doc) without = doc_copy(whole);
        doc_remove(columns_of(without, found), names->values[i].text);
        g_autoptr(Model) model = model_new(without, nullptr, nullptr);
        if (model && model_verify(model, nullptr, nullptr)) {
            doc_remove(columns_of(whole, found), names->values[i].text);
        }
    }
    return revision_apply(warehouse, whole, &(Revision){.may_drop_columns = true}, error);
}
