#include "core/model/entity_edit.h"

#include "core/model/names.h"

bool entity_edit_is_key(const Doc *entity, const char *column)
{
    const Doc *key = doc_get(entity, "key");
    for (size_t i = 0; i < doc_count(key); i++) {
        if (strcmp(doc_item(key, i)->text, column) == 0) {
            return true;
        }
    }
    return false;
}

void entity_edit_settle_key(Doc *entity)
{
    const Doc *key = doc_get(entity, "key"), *columns = doc_get(entity, "columns");
    for (size_t i = 0; i < doc_count(key); i++) {
        Doc *column = doc_get(columns, doc_item(key, i)->text);
        doc_remove(column, "on_change");
        doc_remove(column, "optional");
    }
}

static void replace_name(Doc *value, const char *old, const char *new)
{
    if (g_strcmp0(value->text, old) == 0) {
        g_free(value->text);
        value->text = g_strdup(new);
    }
    for (size_t i = doc_count(value); i-- > 0;) {
        replace_name(doc_item(value, i), old, new);
        if (!doc_item(value, i)->text) {
            g_ptr_array_remove_index(value->items, (guint)i);
        }
    }
}

/* Makes each mention of a column one of `new`, or with nullptr, none. */
static void replace_mentions(Doc *outline, SettingScope scope, const char *old, const char *new)
{
    for (size_t i = 0; i < doc_count(outline); i++) {
        Doc *value = doc_item(outline, i);
        const Setting *setting = setting_find(scope, value->key, nullptr);
        if (setting->refers_to == REFERS_TO_COLUMN) {
            replace_name(value, old, new);
        }
        for (size_t j = 0; setting->kind == SETTING_DEFINITIONS && j < doc_count(value); j++) {
            replace_mentions(doc_item(value, j), setting->inner, old, new);
        }
    }
}

void entity_edit_rename_column(Doc *entity, const Doc *stored, const char *old, const char *new,
                               bool is_fed)
{
    bool is_stored = doc_get(doc_get(stored, "columns"), old);
    Doc *column = doc_get(doc_get(entity, "columns"), old);
    const Doc *from = doc_get(column, "from");
    if (doc_count(from) == 1 && strcmp(doc_item(from, 0)->text, new) == 0) {
        doc_remove(column, "from");
    } else if ((is_stored || is_fed) && !from && !doc_get(column, "expr") &&
               !doc_get(column, "previous_of")) {
        doc_append(doc_set(column, "from", doc_list()), doc_text(old));
    }
    const char *former = doc_get_text(column, "renamed_from");
    if (g_strcmp0(former, new) == 0) {
        doc_remove(column, "renamed_from");
    } else if (!former && is_stored) {
        doc_set(column, "renamed_from", doc_text(old));
    }
    replace_mentions(entity, SCOPE_ENTITY, old, new);
    g_free(column->key);
    column->key = g_strdup(new);
}

void entity_edit_remove_column(Doc *entity, const char *column)
{
    g_autofree char *name = g_strdup(column);
    doc_remove(doc_get(entity, "columns"), name);
    replace_mentions(entity, SCOPE_ENTITY, name, nullptr);
}

static const char *first_time_column(const Doc *columns)
{
    for (size_t i = 0; i < doc_count(columns); i++) {
        Type type;
        if (type_parse(setting_text(doc_item(columns, i), SCOPE_COLUMN, "type"), &type, nullptr) &&
            (type.kind == VALUE_DATE || type.kind == VALUE_TIMESTAMP)) {
            return doc_item(columns, i)->key;
        }
    }
    return nullptr;
}

/* For the key `id` of `customer`: `customer_id`, `customer`, or `id` if that isn't the fact's own.
 */
static const char *column_for_key(const Doc *fact, const Entity *target, const char *part)
{
    const Doc *columns = doc_get(fact, "columns");
    g_autofree char *qualified = g_strconcat(target->name, "_", part, nullptr);
    const Doc *column = doc_get(columns, qualified);
    if (!column && !(doc_count(doc_get(fact, "key")) == 1 && entity_edit_is_key(fact, part))) {
        column = doc_get(columns, part);
    }
    if (!column && target->key_count == 1) {
        column = doc_get(columns, target->name);
    }
    return column ? column->key : nullptr;
}

const char *entity_edit_add_lookup(Doc *fact, const Entity *target)
{
    const Doc *columns = doc_get(fact, "columns");
    const char *time = first_time_column(columns);
    bool is_calendar = target->kind == ENTITY_CALENDAR;
    Doc *lookup = doc_map();
    doc_set(lookup, "entity", doc_text(target->name));
    Doc *by = doc_set(lookup, "by", doc_list());
    for (size_t i = 0; i < target->key_count; i++) {
        const char *part = target->columns[target->key[i]].name;
        const char *column = is_calendar ? time : column_for_key(fact, target, part);
        if (column) {
            doc_append(by, doc_text(column));
        }
    }
    if (time && !is_calendar) {
        doc_set(lookup, "at", doc_text(time));
    }

    Doc *lookups = doc_get(fact, "lookups");
    const char *wanted = target->system[SYSTEM_SURROGATE];
    g_autofree char *name = g_strdup(wanted);
    for (int number = 2; doc_get(columns, name) || doc_get(lookups, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", wanted, number);
    }
    return doc_set(lookups ? lookups : doc_set(fact, "lookups", doc_map()), name, lookup)->key;
}
