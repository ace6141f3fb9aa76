/* A form's rows: the settings that matter, as far as they are unfolded. */
#include "tui/forms/form.h"

const Setting *form_settings(const Form *form, size_t *count)
{
    if (form->class->section) {
        return settings_of(setting_find(SCOPE_MODEL, form->class->section, nullptr)->inner, count);
    }
    *count = form->class->setting_count;
    return form->class->settings;
}

bool form_path_is_in(const char *path, const char *parent)
{
    size_t length = strlen(parent);
    return strncmp(path, parent, length) == 0 && (!path[length] || path[length] == '.');
}

static bool is_shown(const Form *form, const Setting *setting, const char *path)
{
    int kind = setting->entity_kinds ? setting_choice(form->values, SCOPE_ENTITY, "kind") : -1;
    return (kind < 0 || setting_applies(setting, (EntityKind)kind)) &&
           (!form->class->shows || form->class->shows(form, path));
}

static void drop_hidden(const Form *form, Doc *values, const Setting *settings, size_t count,
                        const char *parent)
{
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        Doc *value = doc_get(values, setting->name);
        g_autofree char *path = value ? outline_path(parent, setting->name) : nullptr;
        if (value && !is_shown(form, setting, path)) {
            doc_remove(values, setting->name);
        } else if (value && setting->kind == SETTING_DEFINITIONS) {
            size_t inner_count;
            const Setting *inner = settings_of(setting->inner, &inner_count);
            for (size_t i = 0; i < doc_count(value); i++) {
                g_autofree char *entry = outline_path(path, doc_item(value, i)->key);
                drop_hidden(form, doc_item(value, i), inner, inner_count, entry);
            }
        } else if (value && setting->kind == SETTING_GROUP) {
            size_t inner_count;
            const Setting *inner = settings_of(setting->inner, &inner_count);
            drop_hidden(form, value, inner, inner_count, path);
        }
    }
}

Doc *form_shown_values(const Form *form)
{
    size_t count;
    const Setting *settings = form_settings(form, &count);
    g_autoptr(Doc) values = doc_copy(form->values);
    drop_hidden(form, values, settings, count, "");
    return outline_of(values, settings, count);
}

/* Returns whether the row is unfolded. Entries are listed unless they have been folded away. */
static bool add_row(Form *form, RowKind kind, const Setting *setting, const char *path, int depth)
{
    FormRow row = {kind, setting, g_strdup(path), nullptr, depth};
    const char *dot = strrchr(row.path, '.');
    row.label = kind == ROW_NAME ? "name" : dot ? dot + 1 : row.path;
    g_array_append_val(form->rows, row);
    return form_is_unfolded(form, &row);
}

bool form_is_unfolded(const Form *form, const FormRow *row)
{
    bool starts_unfolded = row->kind == ROW_GROUP && row->setting->kind == SETTING_DEFINITIONS;
    return g_hash_table_contains(form->toggled, row->path) != starts_unfolded;
}

void form_fold(Form *form, const FormRow *row, bool unfolded)
{
    if (form_is_unfolded(form, row) != unfolded && !g_hash_table_remove(form->toggled, row->path)) {
        g_hash_table_add(form->toggled, g_strdup(row->path));
    }
}

static void add_settings(Form *form, const Setting *settings, size_t count, const char *parent,
                         int depth);

static void add_inner_settings(Form *form, const Setting *outer, const char *parent, int depth)
{
    size_t count;
    const Setting *settings = settings_of(outer->inner, &count);
    add_settings(form, settings, count, parent, depth);
}

static void add_entries(Form *form, const Setting *setting, const char *parent, int depth)
{
    const Doc *entries = outline_get(form->values, parent);
    for (size_t i = 0; i < doc_count(entries); i++) {
        g_autofree char *path = outline_path(parent, doc_item(entries, i)->key);
        if (add_row(form, ROW_ENTRY, setting, path, depth)) {
            add_row(form, ROW_NAME, setting, path, depth + 1);
            add_inner_settings(form, setting, path, depth + 1);
        }
    }
    add_row(form, ROW_ADD, setting, parent, depth);
}

static void add_mappings(Form *form, const Setting *setting, const char *parent, int depth)
{
    const char *name = doc_get_text(form->values, "entity");
    const Entity *entity = name ? model_entity(form->model, name, nullptr) : nullptr;
    for (size_t i = 0; entity && i < entity->column_count; i++) {
        g_autofree char *path = outline_path(parent, entity->columns[i].name);
        if (!entity->columns[i].previous_of) {
            add_row(form, ROW_VALUE, setting, path, depth);
        }
    }
}

static void add_settings(Form *form, const Setting *settings, size_t count, const char *parent,
                         int depth)
{
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        g_autofree char *path = outline_path(parent, setting->name);
        if (!is_shown(form, setting, path)) {
            continue;
        }
        if (setting->kind < SETTING_FIELD_MAP) {
            add_row(form, ROW_VALUE, setting, path, depth);
        } else if (add_row(form, ROW_GROUP, setting, path, depth)) {
            (setting->kind == SETTING_GROUP       ? add_inner_settings
             : setting->kind == SETTING_FIELD_MAP ? add_mappings
                                                  : add_entries)(form, setting, path, depth + 1);
        }
    }
}

static void row_clear(void *element)
{
    g_free(((FormRow *)element)->path);
}

void form_select(Form *form, int index)
{
    form->selected = CLAMP(index, 0, (int)form->rows->len - 1);
    g_autofree char *text = field_text(form, form_selected(form));
    editor_set(form->editor, text);
    form->typing_replaces =
        field_way(form_selected(form)) == WAY_TYPED && !field_is_sql(form_selected(form));
    g_clear_pointer(&form->typing_fault, g_free);
    form_bind(form);
}

void form_list_rows(Form *form)
{
    g_autoptr(GArray) old = form->rows;
    form->rows = g_array_new(false, false, sizeof(FormRow));
    g_array_set_clear_func(form->rows, row_clear);
    if (form->name && !form->stored) {
        add_row(form, ROW_NAME, nullptr, "", 0);
    }
    size_t count;
    const Setting *settings = form_settings(form, &count);
    add_settings(form, settings, count, "", 0);
    add_row(form, ROW_SUBMIT, nullptr, "", 0);

    const FormRow *was = old ? &g_array_index(old, FormRow, form->selected) : nullptr;
    int index = form->selected;
    for (int i = 0; was && i < (int)form->rows->len; i++) {
        if (form_row(form, i)->kind == was->kind &&
            strcmp(form_row(form, i)->path, was->path) == 0) {
            index = i;
        }
    }
    form_select(form, index);
}

void form_select_path(Form *form, const char *path)
{
    g_autofree char *wanted = g_strdup(path);
    form_list_rows(form);
    for (int i = 0; i < (int)form->rows->len; i++) {
        const FormRow *row = form_row(form, i);
        if (!*row->path || row->kind == ROW_NAME || row->kind == ROW_ADD ||
            !form_path_is_in(wanted, row->path)) {
            continue;
        }
        form_select(form, i);
        if (strcmp(wanted, row->path) != 0) {
            form_fold(form, row, true);
            form_list_rows(form);
        }
    }
}
