#include "core/model/doc.h"

#include <string.h>

static void free_item(void *item)
{
    doc_free(item);
}

static Doc *doc_new(DocKind kind)
{
    Doc *doc = g_new0(Doc, 1);
    doc->kind = kind;
    doc->items = kind == DOC_TEXT ? nullptr : g_ptr_array_new_with_free_func(free_item);
    return doc;
}

Doc *doc_text(const char *text)
{
    Doc *doc = doc_new(DOC_TEXT);
    doc->text = g_strdup(text);
    return doc;
}

Doc *doc_list(void)
{
    return doc_new(DOC_LIST);
}

Doc *doc_map(void)
{
    return doc_new(DOC_MAP);
}

Doc *doc_copy(const Doc *doc)
{
    if (!doc) {
        return doc_map();
    }
    Doc *copy = doc_new(doc->kind);
    copy->key = g_strdup(doc->key);
    copy->text = g_strdup(doc->text);
    copy->line = doc->line;
    for (size_t i = 0; i < doc_count(doc); i++) {
        g_ptr_array_add(copy->items, doc_copy(doc_item(doc, i)));
    }
    return copy;
}

void doc_free(Doc *doc)
{
    if (doc) {
        g_clear_pointer(&doc->items, g_ptr_array_unref);
        g_free(doc->key);
        g_free(doc->text);
        g_free(doc);
    }
}

size_t doc_count(const Doc *doc)
{
    return doc && doc->items ? doc->items->len : 0;
}

Doc *doc_item(const Doc *doc, size_t index)
{
    g_assert(index < doc_count(doc));
    return doc->items->pdata[index];
}

/* doc_count where the key isn't there. */
static size_t index_of(const Doc *map, const char *key)
{
    size_t index = 0;
    while (index < doc_count(map) && g_strcmp0(doc_item(map, index)->key, key) != 0) {
        index++;
    }
    return index;
}

Doc *doc_get(const Doc *map, const char *key)
{
    size_t index = index_of(map, key);
    return index < doc_count(map) ? doc_item(map, index) : nullptr;
}

const char *doc_get_text(const Doc *map, const char *key)
{
    const Doc *value = doc_get(map, key);
    return value ? value->text : nullptr;
}

bool doc_equal(const Doc *a, const Doc *b)
{
    DocKind kind = a ? a->kind : DOC_MAP;
    if (kind != (b ? b->kind : DOC_MAP) || doc_count(a) != doc_count(b)) {
        return false;
    }
    for (size_t i = 0; i < doc_count(a); i++) {
        const Doc *left = doc_item(a, i), *right = doc_item(b, i);
        if ((kind == DOC_MAP && strcmp(left->key, right->key) != 0) || !doc_equal(left, right)) {
            return false;
        }
    }
    return !a || !b || g_strcmp0(a->text, b->text) == 0;
}

Doc *doc_set(Doc *map, const char *key, Doc *value)
{
    size_t index = index_of(map, key);
    char *own_key = g_strdup(key);
    g_free(value->key);
    value->key = own_key;
    if (index < doc_count(map)) {
        doc_free(doc_item(map, index));
        map->items->pdata[index] = value;
    } else {
        g_ptr_array_add(map->items, value);
    }
    return value;
}

Doc *doc_append(Doc *list, Doc *value)
{
    g_clear_pointer(&value->key, g_free);
    g_ptr_array_add(list->items, value);
    return value;
}

void doc_remove(Doc *map, const char *key)
{
    size_t index = index_of(map, key);
    if (index < doc_count(map)) {
        g_ptr_array_remove_index(map->items, (guint)index);
    }
}

void doc_forget_lines(Doc *doc)
{
    doc->line = 0;
    for (size_t i = 0; i < doc_count(doc); i++) {
        doc_forget_lines(doc_item(doc, i));
    }
}

/* Gives the keys that lead from `doc` to `at`, and the nearest line on the way. */
static bool find_path(const Doc *doc, const Doc *at, GString *path, int *line)
{
    for (size_t i = 0; doc != at && i < doc_count(doc); i++) {
        const Doc *item = doc_item(doc, i);
        if (find_path(item, at, path, line)) {
            if (item->key) {
                g_string_prepend(g_string_prepend(path, path->len ? "." : ""), item->key);
            }
            *line = *line ? *line : item->line;
            return true;
        }
    }
    return doc == at;
}

void doc_blame(const DocCheck *check, const Doc *at)
{
    g_autoptr(GString) path = g_string_new(nullptr);
    int line = 0;
    if (find_path(check->root, at, path, &line) && path->len) {
        g_prefix_error(check->error, "%s: ", path->str);
    }
    if (check->label && line) {
        g_prefix_error(check->error, "%s, line %d: ", check->label, line);
    } else if (check->label) {
        g_prefix_error(check->error, "%s: ", check->label);
    }
}
