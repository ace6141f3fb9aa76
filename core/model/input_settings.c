#include "core/model/input_settings.h"

#include "core/model/settings.h"

static char *copy_text(const Doc *input, const char *name)
{
    return g_strdup(setting_text(input, SCOPE_INPUT, name));
}

static InputSettings *read_settings(const Doc *input)
{
    InputSettings *settings = g_new(InputSettings, 1);
    const char *mark = setting_text(input, SCOPE_INPUT, "decimal_mark");
    *settings = (InputSettings){
        .feed = (Feed)(setting_choice(input, SCOPE_INPUT, "feed") + 1),
        .effective = copy_text(input, "effective"),
        .effective_end = copy_text(input, "effective_end"),
        .sequence = copy_text(input, "sequence"),
        .deleted_when = copy_text(input, "deleted_when"),
        .filter = copy_text(input, "filter"),
        .deletes = (Deletes)setting_choice(input, SCOPE_INPUT, "deletes"),
        .timezone = copy_text(input, "timezone"),
        .encoding = copy_text(input, "encoding"),
        .sheet = copy_text(input, "sheet"),
        .short_rows = (ShortRows)setting_choice(input, SCOPE_INPUT, "short_rows"),
        .new_columns = (NewColumns)setting_choice(input, SCOPE_INPUT, "new_columns"),
        .nulls = setting_list(input, SCOPE_INPUT, "nulls"),
        .decimal_mark = *(mark ? mark : ""),
        .date_order = (DateOrder)(setting_choice(input, SCOPE_INPUT, "date_order") + 1),
        .recycle = setting_flag(input, SCOPE_INPUT, "recycle"),
    };
    const char *separator = setting_text(input, SCOPE_INPUT, "separator");
    if (separator) {
        setting_parse_separator(separator, &settings->separator, nullptr);
    }
    setting_parse_share(setting_text(input, SCOPE_INPUT, "max_deletes"), &settings->max_deletes,
                        nullptr);
    setting_parse_share(setting_text(input, SCOPE_INPUT, "max_rejects"), &settings->max_rejects,
                        nullptr);
    return settings;
}

InputSettings *input_settings_new(const Doc *const *layers, size_t count, GError **error)
{
    g_autoptr(Doc) input = doc_map();
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < doc_count(layers[i]); j++) {
            const Doc *value = doc_item(layers[i], j);
            doc_set(input, value->key, doc_copy(value));
        }
    }
    DocCheck check = {.root = input, .error = error};
    return settings_tidy(&check, SCOPE_INPUT, input) ? read_settings(input) : nullptr;
}

void input_settings_free(InputSettings *settings)
{
    if (settings) {
        g_free(settings->effective);
        g_free(settings->effective_end);
        g_free(settings->sequence);
        g_free(settings->deleted_when);
        g_free(settings->filter);
        g_free(settings->timezone);
        g_free(settings->encoding);
        g_free(settings->sheet);
        g_strfreev(settings->nulls);
        g_free(settings);
    }
}

/* A list is `A,B`, or YAML's `[A, "B,C"]`. No text takes the setting back to its default. */
static Doc *read_flag_value(const Setting *setting, const char *text, GError **error)
{
    if (!*text || !setting->is_list) {
        return doc_text(*text ? text : nullptr);
    }
    if (*text == '[') {
        return doc_parse(text, strlen(text), setting->name, error);
    }
    Doc *list = doc_list();
    g_auto(GStrv) items = g_strsplit(text, ",", -1);
    for (GStrv item = items; *item; item++) {
        doc_append(list, doc_text(g_strstrip(*item)));
    }
    return list;
}

static bool assign(Doc *layer, const char *assignment, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(assignment, "=", 2);
    if (g_strv_length(parts) != 2) {
        return FAIL(error, "'%s' must be written as SETTING=VALUE", assignment);
    }
    const Setting *setting = setting_find(SCOPE_INPUT, g_strstrip(parts[0]), error);
    Doc *value = setting ? read_flag_value(setting, parts[1], error) : nullptr;
    if (!value) {
        return false;
    }
    g_autoptr(Doc) single = doc_map();
    doc_forget_lines(doc_set(single, setting->name, value));
    if (!settings_tidy(&(DocCheck){.root = single, .error = error}, SCOPE_INPUT, single)) {
        return false;
    }
    doc_set(layer, setting->name, doc_copy(value));
    return true;
}

bool input_settings_assign(Doc *layer, const char *assignment, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    return assign(layer, assignment, &cause) ||
           FAIL_AS(error, ERROR_USAGE, "%s", cause ? cause->message : assignment);
}

const char *feed_name(Feed feed)
{
    return feed == FEED_DEFAULT ? "default"
                                : setting_find(SCOPE_INPUT, "feed", nullptr)->choices[feed - 1];
}
