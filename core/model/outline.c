#include "core/model/outline.h"

#include "core/model/names.h"

static Doc *outline_value(const Setting *setting, const Doc *value)
{
    if (setting->kind == SETTING_GROUP) {
        return outline_new(value, setting->inner);
    }
    if (setting->kind == SETTING_DEFINITIONS) {
        Doc *entries = doc_map();
        for (size_t i = 0; i < doc_count(value); i++) {
            const Doc *entry = doc_item(value, i);
            doc_append(entries, outline_new(entry, setting->inner))->key = g_strdup(entry->key);
        }
        return entries;
    }
    if (setting->is_list && value->text) {
        Doc *list = doc_list();
        doc_append(list, doc_text(value->text));
        return list;
    }
    return doc_copy(value);
}

Doc *outline_of(const Doc *map, const Setting *settings, size_t count)
{
    Doc *outline = doc_map();
    bool is_short = map && map->kind != DOC_MAP;
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        const Doc *stated = is_short && setting->is_shorthand ? map : doc_get(map, setting->name);
        g_autoptr(Doc) value = stated ? outline_value(setting, stated) : nullptr;
        if (value && (value->text || doc_count(value))) {
            doc_set(outline, setting->name, g_steal_pointer(&value));
        }
    }
    return outline;
}

Doc *outline_new(const Doc *definition, SettingScope scope)
{
    size_t count;
    const Setting *settings = settings_of(scope, &count);
    return outline_of(definition, settings, count);
}

void outline_shorten(Doc *outline, SettingScope scope)
{
    for (size_t i = 0; i < doc_count(outline); i++) {
        Doc *value = doc_item(outline, i);
        const Setting *setting = setting_find(scope, value->key, nullptr);
        for (size_t j = 0; setting->kind == SETTING_DEFINITIONS && j < doc_count(value); j++) {
            outline_shorten(doc_item(value, j), setting->inner);
        }
        if (setting->is_shorthand && doc_count(outline) == 1) {
            GPtrArray *around = outline->items;
            outline->kind = value->kind;
            outline->text = g_steal_pointer(&value->text);
            outline->items = g_steal_pointer(&value->items);
            g_ptr_array_unref(around);
            return;
        }
    }
}

char *outline_path(const char *parent, const char *name)
{
    return g_strconcat(parent, *parent ? "." : "", name, nullptr);
}

Doc *outline_get(const Doc *outline, const char *path)
{
    const char *dot = strchr(path, '.');
    if (!dot) {
        return doc_get(outline, path);
    }
    g_autofree char *first = g_strndup(path, (size_t)(dot - path));
    return outline_get(doc_get(outline, first), dot + 1);
}

const char *outline_get_text(const Doc *outline, const char *path)
{
    const Doc *value = outline_get(outline, path);
    return value ? value->text : nullptr;
}

void outline_set(Doc *outline, const char *path, Doc *value)
{
    const char *dot = strchr(path, '.');
    if (!dot) {
        value ? (void)doc_set(outline, path, value) : doc_remove(outline, path);
        return;
    }
    g_autofree char *first = g_strndup(path, (size_t)(dot - path));
    Doc *inner = doc_get(outline, first);
    if (inner || value) {
        outline_set(inner ? inner : doc_set(outline, first, doc_map()), dot + 1, value);
    }
}

static void append_item(GString *text, const char *item)
{
    g_autoptr(GString) quoted = g_string_new(item);
    bool is_plain = *item && !strpbrk(item, ",\"") && !g_ascii_isspace(*item) &&
                    !g_ascii_isspace(item[quoted->len - 1]);
    g_string_replace(quoted, "\"", "\"\"", 0);
    g_string_append_printf(text, is_plain ? "%s" : "\"%s\"", quoted->str);
}

char *outline_format(const Doc *value)
{
    GString *text = g_string_new(value ? value->text : nullptr);
    for (size_t i = 0; i < doc_count(value); i++) {
        const Doc *item = doc_item(value, i);
        g_string_append(text, i ? ", " : "");
        if (!item->key) {
            append_item(text, item->text);
        } else {
            g_autofree char *inner = outline_format(item);
            g_string_append_printf(text, "%s: %s", item->key, inner);
        }
    }
    return g_string_free(text, false);
}

static Doc *parse_item(const Setting *setting, const char *text, GError **error)
{
    if (!setting_check(setting, text, error)) {
        return nullptr;
    }
    g_autofree char *name = setting->kind == SETTING_NAME ? name_fold(text) : nullptr;
    return doc_text(name ? name : text);
}

/* Moves `*text` past a list's item and its comma. */
static char *take_item(const char **text, GError **error)
{
    const char *at = *text + strspn(*text, " ");
    g_autoptr(GString) item = g_string_new(nullptr);
    if (*at != '"') {
        size_t length = strcspn(at, ",");
        *text = at + length + (at[length] == ',');
        return g_strchomp(g_strndup(at, length));
    }
    for (at++; *at && (*at != '"' || at[1] == '"'); at += *at == '"' ? 2 : 1) {
        g_string_append_c(item, *at);
    }
    const char *after = *at ? at + 1 + strspn(at + 1, " ") : nullptr;
    if (!after || (*after && *after != ',')) {
        error_set(error, ERROR_FAILED, "a quoted item ends with a quote, and a comma follows it");
        return nullptr;
    }
    *text = after + (*after == ',');
    return g_strdup(item->str);
}

static Doc *parse_list(const Setting *setting, const char *text, GError **error)
{
    g_autoptr(Doc) list = doc_list();
    while (*text) {
        g_autofree char *typed = take_item(&text, error);
        Doc *item = typed ? parse_item(setting, typed, error) : nullptr;
        if (!item) {
            return nullptr;
        }
        doc_append(list, item);
    }
    return g_steal_pointer(&list);
}

bool outline_parse(const Setting *setting, const char *text, Doc **value, GError **error)
{
    g_autofree char *typed = g_strdup(text);
    if (setting->kind != SETTING_SEPARATOR) {
        g_strstrip(typed);
    }
    *value = *typed ? (setting->is_list ? parse_list : parse_item)(setting, typed, error) : nullptr;
    return *value || !*typed;
}

static bool is_same(const Doc *a, const Doc *b)
{
    return a && b ? doc_equal(a, b) : a == b;
}

static bool is_map(const Doc *doc)
{
    return !doc || doc->kind == DOC_MAP;
}

Doc *outline_merge(const Doc *base, const Doc *mine, const Doc *theirs)
{
    if (is_same(base, mine) || is_same(base, theirs) || !is_map(mine) || !is_map(theirs) || !mine) {
        const Doc *winner = is_same(base, mine) ? theirs : mine;
        return winner ? doc_copy(winner) : nullptr;
    }
    Doc *merged = doc_map();
    const Doc *sides[] = {mine, theirs};
    for (size_t side = 0; side < G_N_ELEMENTS(sides); side++) {
        for (size_t i = 0; i < doc_count(sides[side]); i++) {
            const char *key = doc_item(sides[side], i)->key;
            Doc *value =
                outline_merge(doc_get(base, key), doc_get(mine, key), doc_get(theirs, key));
            if (value) {
                doc_set(merged, key, value);
            }
        }
    }
    return merged;
}

static void compare(GArray *differences, const char *path, const Doc *before, const Doc *after)
{
    if (is_same(before, after)) {
        return;
    }
    /* A column or a look-up that comes or goes is one difference. */
    size_t depth = 0;
    for (const char *at = path; *at; at++) {
        depth += *at == '.';
    }
    if (!is_map(before) || !is_map(after) || (depth > 2 && !(before && after))) {
        Difference difference = {g_strdup(path), before ? outline_format(before) : nullptr,
                                 after ? outline_format(after) : nullptr};
        g_array_append_val(differences, difference);
        return;
    }
    for (size_t i = 0; i < doc_count(before); i++) {
        const Doc *old = doc_item(before, i);
        g_autofree char *inner = outline_path(path, old->key);
        compare(differences, inner, old, doc_get(after, old->key));
    }
    for (size_t i = 0; i < doc_count(after); i++) {
        const Doc *new = doc_item(after, i);
        if (!doc_get(before, new->key)) {
            g_autofree char *inner = outline_path(path, new->key);
            compare(differences, inner, nullptr, new);
        }
    }
}

static void difference_clear(void *element)
{
    Difference *difference = element;
    g_free(difference->path);
    g_free(difference->before);
    g_free(difference->after);
}

GArray *outline_compare(const Doc *before, const Doc *after)
{
    GArray *differences = g_array_new(false, false, sizeof(Difference));
    g_array_set_clear_func(differences, difference_clear);
    compare(differences, "", before, after);
    return differences;
}
