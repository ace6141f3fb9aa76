#include "core/store/member_key.h"

#include "core/input/parse.h"
#include "db/sql.h"

static const Column *key_column(const Entity *entity, size_t part)
{
    return &entity->columns[entity->key[part]];
}

Batch *member_key_parse(const Model *model, const Entity *entity, const char *const *parts,
                        GError **error)
{
    if (g_strv_length((GStrv)parts) != entity->key_count) {
        g_autoptr(GString) names = g_string_new(nullptr);
        for (size_t i = 0; i < entity->key_count; i++) {
            g_string_append_printf(names, " %s", key_column(entity, i)->name);
        }
        error_set(error, ERROR_USAGE, "give one value for each part of the key of %s:%s",
                  entity->name, names->str);
        return nullptr;
    }
    g_auto(Arena) arena = {};
    Value *key = ARENA_NEW(&arena, Value, entity->key_count);
    ParseOptions options = {.zone = model->zone, .high_date = model->high_date};
    for (size_t i = 0; i < entity->key_count; i++) {
        const Column *column = key_column(entity, i);
        options.keeps_spaces = !column->trim && column->type.kind == VALUE_TEXT;
        if (!parse_typed(parts[i], column->type, &options, &arena, &key[i], error)) {
            g_prefix_error(error, "%s: ", column->name);
            return nullptr;
        }
    }
    Batch *row = batch_new(entity->key_count);
    batch_add(row, key);
    return row;
}

char *member_key_to_text(const Entity *entity, const Value *key)
{
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < entity->key_count; i++) {
        g_string_append(text, i ? ", " : "");
        value_append(text, &key[i], 0);
    }
    return g_string_free(text, FALSE);
}

char *member_key_condition(const Entity *entity, const Value *key)
{
    GString *sql = g_string_new(nullptr);
    for (size_t i = 0; i < entity->key_count; i++) {
        const Column *column = key_column(entity, i);
        sql_append(sql, "%s%N", i ? " AND " : "", column->name);
        if (key[i].kind == VALUE_NULL) {
            g_string_append(sql, " IS NULL");
            continue;
        }
        /* A literal reads as the column's own type, also where that is a decimal kept as text. */
        g_autoptr(GString) text = g_string_new(nullptr);
        if (key[i].kind == VALUE_DECIMAL) {
            value_append(text, &key[i], column->type.scale);
            sql_append(sql, " = %Q", text->str);
        } else {
            sql_append(sql, " = $%d", (int64_t)i + 1);
        }
    }
    return g_string_free(sql, FALSE);
}
