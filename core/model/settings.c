/* Finding settings, and reading their values from a definition. */
#include "core/model/settings.h"

#include "core/model/names.h"

const Setting *setting_find(SettingScope scope, const char *name, GError **error)
{
    size_t count;
    const Setting *settings = settings_of(scope, &count);
    for (size_t i = 0; i < count; i++) {
        if (strcmp(settings[i].name, name) == 0) {
            return &settings[i];
        }
    }
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (size_t i = 0; i < count; i++) {
        g_ptr_array_add(known, (char *)settings[i].name);
    }
    g_autofree char *advice = name_advice(name, known);
    error_set(error, ERROR_FAILED, "unknown setting '%s': %s", name, advice);
    return nullptr;
}

static const Setting *known_setting(SettingScope scope, const char *name)
{
    const Setting *setting = setting_find(scope, name, nullptr);
    g_assert(setting);
    return setting;
}

bool setting_applies(const Setting *setting, EntityKind kind)
{
    return !setting->entity_kinds || setting->entity_kinds & 1U << kind;
}

const Doc *setting_stated(const Doc *definition, SettingScope scope, const char *name)
{
    const Doc *value = definition;
    if (definition && definition->kind == DOC_MAP) {
        value = doc_get(definition, name);
    } else if (!known_setting(scope, name)->is_shorthand) {
        value = nullptr;
    }
    return value && (value->text || doc_count(value)) ? value : nullptr;
}

const char *setting_text(const Doc *definition, SettingScope scope, const char *name)
{
    const Doc *value = setting_stated(definition, scope, name);
    return value ? value->text : known_setting(scope, name)->fallback;
}

bool setting_flag(const Doc *definition, SettingScope scope, const char *name)
{
    return g_strcmp0(setting_text(definition, scope, name), "true") == 0;
}

int64_t setting_number(const Doc *definition, SettingScope scope, const char *name)
{
    const char *text = setting_text(definition, scope, name);
    return text ? g_ascii_strtoll(text, nullptr, 10) : 0;
}

int setting_choice(const Doc *definition, SettingScope scope, const char *name)
{
    const char *text = setting_text(definition, scope, name);
    const char *const *choices = known_setting(scope, name)->choices;
    for (int i = 0; text && choices[i]; i++) {
        if (g_ascii_strcasecmp(choices[i], text) == 0) {
            return i;
        }
    }
    return -1;
}

Duration setting_duration(const Doc *definition, SettingScope scope, const char *name)
{
    const char *text = setting_text(definition, scope, name);
    Duration duration;
    return text && duration_parse(text, &duration, nullptr) ? duration : (Duration){};
}

GStrv setting_list(const Doc *definition, SettingScope scope, const char *name)
{
    const Doc *value = setting_stated(definition, scope, name);
    if (!value) {
        return nullptr;
    }
    GStrv list = g_new0(char *, doc_count(value) + 2);
    list[0] = g_strdup(value->text);
    for (size_t i = 0; i < doc_count(value); i++) {
        list[i] = g_strdup(doc_item(value, i)->text);
    }
    return list;
}

void settings_expand(Doc *definition, SettingScope scope)
{
    if (definition->kind == DOC_MAP) {
        return;
    }
    Doc *value = doc_map();
    Doc map = *value;
    map.key = g_steal_pointer(&definition->key);
    map.line = definition->line;
    *value = *definition;
    *definition = map;

    size_t count;
    const Setting *settings = settings_of(scope, &count);
    for (size_t i = 0; i < count; i++) {
        if (settings[i].is_shorthand && (value->text || value->items)) {
            doc_set(definition, settings[i].name, value);
            return;
        }
    }
    doc_free(value);
}
