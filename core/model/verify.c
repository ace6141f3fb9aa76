#include "core/model/verify.h"

#include "core/input/rules.h"
#include "core/model/settings.h"

static bool verify_input(const DocCheck *check, const Doc *input)
{
    const Doc *end = setting_stated(input, SCOPE_INPUT, "effective_end");
    const char *feed = setting_text(input, SCOPE_INPUT, "feed");
    return !end || !feed || strcmp(feed, feed_name(FEED_HISTORY)) == 0 ||
           DOC_FAIL(check, end, "only a history feed has ends: remove this, or set feed: history");
}

static bool verify_settings(const DocCheck *check, SettingScope scope, const Doc *definition)
{
    bool ok = scope != SCOPE_INPUT || verify_input(check, definition);
    for (size_t i = 0; ok && definition->kind == DOC_MAP && i < doc_count(definition); i++) {
        const Doc *value = doc_item(definition, i);
        const Setting *setting = setting_find(scope, value->key, nullptr);
        if (setting->kind == SETTING_EXPRESSION && value->text) {
            ok = setting_check(setting, value->text, check->error) || DOC_BLAME(check, value);
        } else if (setting->kind == SETTING_GROUP) {
            ok = verify_settings(check, setting->inner, value);
        }
        for (size_t j = 0; ok && setting->kind == SETTING_DEFINITIONS && j < doc_count(value);
             j++) {
            ok = verify_settings(check, setting->inner, doc_item(value, j));
        }
    }
    return ok;
}

/* A column at a time, so that a message has that column's line. */
static bool verify_rules(const DocCheck *check, const Model *model, const Entity *entity,
                         const Doc *columns)
{
    g_autofree bool *exempt = g_new(bool, entity->column_count);
    for (size_t i = 0; i < entity->column_count; i++) {
        if (!entity->columns[i].check && !entity->columns[i].one_of) {
            continue;
        }
        for (size_t j = 0; j < entity->column_count; j++) {
            exempt[j] = j != i;
        }
        g_autoptr(Rules) rules = rules_new(model, entity, exempt, (ReferenceTest){}, check->error);
        if (!rules) {
            return DOC_BLAME(check, doc_item(columns, i));
        }
    }
    return true;
}

bool model_verify(const Model *model, const char *label, GError **error)
{
    DocCheck check = {model->doc, label, error};
    const Doc *entities = doc_get(model->doc, "entities");
    bool ok = verify_settings(&check, SCOPE_MODEL, model->doc);
    for (size_t i = 0; ok && i < model->entity_count; i++) {
        ok = verify_rules(&check, model, &model->entities[i],
                          doc_get(doc_item(entities, i), "columns"));
    }
    return ok;
}
