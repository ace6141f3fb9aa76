#include "core/store/amend.h"

#include "core/model/names.h"
#include "core/model/verify.h"
#include "core/store/revision.h"

void amendment_clear(Amendment *amendment)
{
    g_free(amendment->name);
    doc_free(amendment->before);
    doc_free(amendment->after);
}

bool amend_check_name(const Model *model, const char *section, const char *name, GError **error)
{
    if (!*name) {
        return FAIL(error, "it needs a name, of letters, digits and _");
    }
    g_autofree char *folded = name_check(name, error) ? name_fold(name) : nullptr;
    return folded &&
           (!doc_get(doc_get(model->doc, section), folded) ||
            FAIL(error, "'%s' is among the %s already: choose another name", folded, section));
}

static Doc *amend_doc(const Model *model, const Amendment *amendment, GError **error)
{
    const char *name = amendment->name;
    g_autofree char *path =
        name ? outline_path(amendment->section, name) : g_strdup(amendment->section);
    const Doc *stored = outline_get(model->doc, path);
    if (name && !amendment->before && !amend_check_name(model, amendment->section, name, error)) {
        return nullptr;
    }
    if (name && amendment->before && !stored) {
        error_set(error, ERROR_FAILED, "%s has been dropped meanwhile", name);
        return nullptr;
    }
    SettingScope scope = setting_find(SCOPE_MODEL, amendment->section, nullptr)->inner;
    g_autoptr(Doc) current = amendment->before ? outline_new(stored, scope) : nullptr;
    Doc *merged = outline_merge(amendment->before, amendment->after, current);
    outline_shorten(merged, scope);
    Doc *whole = doc_copy(model->doc);
    outline_set(whole, path, merged);
    return whole;
}

Model *amend_model(const Model *model, const Amendment *amendment, GError **error)
{
    g_autoptr(Doc) whole = amend_doc(model, amendment, error);
    g_autoptr(Model) amended = whole ? model_new(whole, nullptr, error) : nullptr;
    return amended && model_verify(amended, nullptr, error) ? g_steal_pointer(&amended) : nullptr;
}

GArray *amend_plan(Warehouse *warehouse, const Amendment *amendment, GPtrArray *changes,
                   GError **error)
{
    g_autoptr(Doc) whole = amend_doc(warehouse->model, amendment, error);
    g_autoptr(Model) settled =
        whole ? revision_settle_defaults(warehouse, whole, nullptr, error) : nullptr;
    if (!settled || !revision_apply(warehouse, whole,
                                    &(Revision){.changes = changes, .dry_run = true}, error)) {
        return nullptr;
    }
    g_autoptr(Doc) before = outline_new(warehouse->model->doc, SCOPE_MODEL);
    g_autoptr(Doc) after = outline_new(settled->doc, SCOPE_MODEL);
    return outline_compare(before, after);
}

static bool store(Warehouse *warehouse, void *amendment, GError **error)
{
    g_autoptr(Doc) whole = amend_doc(warehouse->model, amendment, error);
    return whole && revision_apply(warehouse, whole, &(Revision){}, error);
}

bool amend_apply(Warehouse *warehouse, const Amendment *amendment, GError **error)
{
    return warehouse_change(warehouse, nullptr, store, (void *)amendment, error);
}
