#include "core/store/apply.h"

#include "core/model/settings.h"
#include "core/store/revision.h"

static void make_paths_absolute(Doc *definition, SettingScope scope, const char *folder)
{
    for (size_t i = 0; definition->kind == DOC_MAP && i < doc_count(definition); i++) {
        Doc *value = doc_item(definition, i);
        SettingKind kind = setting_find(scope, value->key, nullptr)->kind;
        if (value->text && (kind == SETTING_FILE || kind == SETTING_FOLDER)) {
            g_autofree char *relative = value->text;
            value->text = g_canonicalize_filename(relative, folder);
        }
    }
}

static void keep_enabled(Doc *job, const Doc *stored)
{
    const Doc *enabled = setting_stated(stored, SCOPE_JOB, "enabled");
    if (enabled && !setting_stated(job, SCOPE_JOB, "enabled")) {
        doc_set(job, "enabled", doc_copy(enabled));
    }
}

/* A definition that is there keeps its place. */
static void merge_section(Doc *stored, const Doc *given, const char *folder)
{
    const Setting *section = setting_find(SCOPE_MODEL, given->key, nullptr);
    g_autoptr(GHashTable) places = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < doc_count(stored); i++) {
        g_hash_table_insert(places, g_strdup(doc_item(stored, i)->key), GSIZE_TO_POINTER(i + 1));
    }
    for (size_t i = 0; i < doc_count(given); i++) {
        Doc *definition = doc_copy(doc_item(given, i));
        make_paths_absolute(definition, section->inner, folder);
        size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(places, definition->key));
        if (!place) {
            g_ptr_array_add(stored->items, definition);
            continue;
        }
        if (section->inner == SCOPE_JOB) {
            keep_enabled(definition, doc_item(stored, place - 1));
        }
        doc_free(doc_item(stored, place - 1));
        stored->items->pdata[place - 1] = definition;
    }
}

typedef struct {
    const Doc *given; /* tidy */
    const char *folder;
    Revision revision;
} Application;

static bool apply_given(Warehouse *warehouse, void *context, GError **error)
{
    const Application *application = context;
    g_autoptr(Doc) whole = doc_copy(warehouse->model->doc);
    for (size_t i = 0; i < doc_count(application->given); i++) {
        const Doc *given = doc_item(application->given, i);
        Doc *stored = doc_get(whole, given->key);
        merge_section(stored ? stored : doc_set(whole, given->key, doc_map()), given,
                      application->folder);
    }
    return revision_apply(warehouse, whole, &application->revision, error);
}

bool apply_model(Warehouse *warehouse, const Doc *doc, const ApplyOptions *options,
                 GPtrArray *changes, GError **error)
{
    g_autoptr(Doc) given = doc_copy(doc);
    if (!settings_tidy(&(DocCheck){given, options->label, error}, SCOPE_MODEL, given)) {
        return false;
    }
    g_autofree char *folder =
        g_canonicalize_filename(options->folder ? options->folder : ".", nullptr);
    Application application = {
        given, folder, {.label = options->label, .changes = changes, .dry_run = options->dry_run}};
    if (options->dry_run) {
        return warehouse_refresh(warehouse, error) && apply_given(warehouse, &application, error);
    }
    return warehouse_change(warehouse, nullptr, apply_given, &application, error);
}

bool apply_job_enabled(Warehouse *warehouse, const char *job, bool enabled, GError **error)
{
    const Job *found = model_job(warehouse->model, job, error);
    if (!found || found->enabled == enabled) {
        return found != nullptr;
    }
    g_autoptr(Doc) whole = doc_copy(warehouse->model->doc);
    Doc *definition = doc_get(doc_get(whole, "jobs"), found->name);
    if (enabled) {
        doc_remove(definition, "enabled");
    } else {
        doc_set(definition, "enabled", doc_text("false"));
    }
    return revision_apply(warehouse, whole, &(Revision){}, error);
}
