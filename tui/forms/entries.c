/* The entries of an entity's form: its columns and look-ups. */
#include "tui/forms/form.h"

#include "core/model/entity_edit.h"
#include "core/model/names.h"
#include "tui/console/dialogs.h"

const char *entry_behaviour(const Form *form, const FormRow *row)
{
    const Doc *column = row_is_column(row) ? outline_get(form->values, row->path) : nullptr;
    bool has_one =
        column && !doc_get(column, "previous_of") && !entity_edit_is_key(form->values, row->label);
    return has_one ? setting_text(column, SCOPE_COLUMN, "on_change") : nullptr;
}

static char *new_name(const Form *form, const char *typed, GError **error)
{
    g_autofree char *name = name_check(typed, error) ? name_fold(typed) : nullptr;
    if (name && (doc_get(doc_get(form->values, "columns"), name) ||
                 doc_get(doc_get(form->values, "lookups"), name))) {
        error_set(error, ERROR_FAILED, "there is a column '%s' already: choose another name", name);
        return nullptr;
    }
    return g_steal_pointer(&name);
}

bool entry_rename(Form *form, const char *typed, GError **error)
{
    const FormRow *row = form_selected(form);
    g_autofree char *name = new_name(form, typed, error);
    if (!name) {
        return false;
    }
    form_begin_change(form);
    if (row->setting->inner == SCOPE_COLUMN) {
        const char *old = strrchr(row->path, '.') + 1;
        g_autofree char *fed = preview_values(&form->preview, old);
        entity_edit_rename_column(form->values, form->stored, old, name, fed != nullptr);
    } else {
        Doc *lookup = outline_get(form->values, row->path);
        g_free(lookup->key);
        lookup->key = g_strdup(name);
    }
    g_hash_table_add(form->toggled, outline_path(row->setting->name, name));
    form_end_change(form, "columns");
    return true;
}

static Outcome add_column(View *view, const char *text, [[maybe_unused]] void *data)
{
    Form *form = (Form *)view;
    g_autoptr(GError) error = nullptr;
    g_autofree char *typed = g_strstrip(g_strdup(text));
    g_autofree char *name = new_name(form, typed, &error);
    if (!name) {
        return outcome_error(error);
    }
    g_autofree char *path = outline_path("columns", name), *type = outline_path(path, "type");
    form_set(form, path, doc_map());
    form_select_path(form, type);
    return OUTCOME_NONE;
}

static Outcome add_lookup(View *view, const char *const *values, [[maybe_unused]] void *data)
{
    Form *form = (Form *)view;
    form_begin_change(form);
    const char *name =
        entity_edit_add_lookup(form->values, model_entity(form->model, values[0], nullptr));
    g_autofree char *by = g_strdup_printf("lookups.%s.by", name);
    form_end_change(form, "lookups");
    form_select_path(form, by);
    return OUTCOME_NONE;
}

Outcome entry_add(View *view)
{
    const Form *form = (Form *)view;
    if (form_selected(form)->setting->inner == SCOPE_COLUMN) {
        return OUTCOME_PUSH(dialog_prompt(
            &(Prompt){.label = "new column", .hint = "its name", .accept = add_column}));
    }
    Picker picker = {.title = "Look up in",
                     .choices = offers_for(form, setting_find(SCOPE_LOOKUP, "entity", nullptr), ""),
                     .empty = "There is no dimension or calendar yet",
                     .picked = add_lookup};
    return OUTCOME_PUSH(picker_new(&picker, nullptr));
}

Outcome entry_remove(View *view)
{
    Form *form = (Form *)view;
    const FormRow *row = form_selected(form);
    Outcome outcome = outcome_say(ROLE_PLAIN, "Removed %s; ^Z brings it back", row->label);
    form_begin_change(form);
    if (row_is_column(row)) {
        entity_edit_remove_column(form->values, row->label);
    } else {
        outline_set(form->values, row->path, nullptr);
    }
    form_end_change(form, "columns");
    return outcome;
}
