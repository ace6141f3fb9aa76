/* One field of a form: typed, cycled through its choices, picked, or written in a dialog. */
#include "tui/forms/form.h"

#include "core/model/names.h"
#include "tui/forms/paths.h"
#include "tui/forms/sql_dialog.h"

FieldWay field_way(const FormRow *row)
{
    if (row->kind != ROW_VALUE) {
        return row->kind == ROW_NAME ? WAY_TYPED : WAY_NONE;
    }
    if (offers_fixed(row->setting)) {
        return WAY_CYCLED;
    }
    if (row->setting->kind == SETTING_SQL) {
        return WAY_SQL;
    }
    return row->setting->refers_to ? WAY_PICKED : WAY_TYPED;
}

static bool is_path(const FormRow *row)
{
    return row->kind == ROW_VALUE &&
           (row->setting->kind == SETTING_FILE || row->setting->kind == SETTING_FOLDER);
}

bool field_is_sql(const FormRow *row)
{
    return row->kind == ROW_VALUE &&
           (row->setting->kind == SETTING_SQL || row->setting->kind == SETTING_EXPRESSION);
}

char *field_text(const Form *form, const FormRow *row)
{
    if (row->kind == ROW_NAME) {
        return g_strdup(*row->path ? strrchr(row->path, '.') + 1 : form->name);
    }
    const Doc *value = row->kind == ROW_VALUE ? outline_get(form->values, row->path) : nullptr;
    return value && is_path(row) ? paths_short(value->text) : outline_format(value);
}

bool field_is_edited(const Form *form)
{
    g_autofree char *text = field_text(form, form_selected(form));
    return strcmp(text, form->editor->text->str) != 0;
}

static bool take_name(Form *form, const char *typed, GError **error)
{
    if (*typed && !amend_check_name(form->model, form->class->section, typed, error)) {
        return false;
    }
    g_free(form->name);
    form->name = name_fold(typed);
    form->is_named_by_hand = *typed;
    form_end_change(form, nullptr);
    return true;
}

static bool take(Form *form, const FormRow *row, const char *text, GError **error)
{
    if (row->kind == ROW_NAME) {
        g_autofree char *typed = g_strstrip(g_strdup(text));
        return (*row->path ? entry_rename : take_name)(form, typed, error);
    }
    Doc *value;
    if (!outline_parse(row->setting, text, &value, error)) {
        return false;
    }
    if (value && is_path(row)) {
        g_autofree char *typed = value->text;
        value->text = paths_absolute(typed);
    }
    form_set(form, row->path, value);
    return true;
}

bool field_commit(Form *form)
{
    g_autoptr(GError) error = nullptr;
    if (!field_is_edited(form) ||
        take(form, form_selected(form), form->editor->text->str, &error)) {
        return true;
    }
    g_free(form->typing_fault);
    form->typing_fault = g_strdup(error->message);
    form_bind(form);
    return false;
}

static Outcome take_text(View *view, const char *text)
{
    Form *form = (Form *)view;
    editor_set(form->editor, text);
    field_commit(form);
    return OUTCOME_NONE;
}

/* A switch that is put back where it was is as if it had never been touched. */
static void choose(Form *form, const Setting *setting, const char *path, const char *choice)
{
    bool is_default = setting->kind == SETTING_BOOLEAN && g_strcmp0(choice, setting->fallback) == 0;
    form_set(form, path, choice && !is_default ? doc_text(choice) : nullptr);
}

static Outcome picked(View *view, const char *const *values, [[maybe_unused]] void *data)
{
    Form *form = (Form *)view;
    const FormRow *row = form_selected(form);
    if (field_way(row) == WAY_CYCLED) {
        choose(form, row->setting, row->path, values[0]);
    } else if (row->setting->is_list) {
        g_autoptr(Doc) list = doc_list();
        for (; *values; values++) {
            doc_append(list, doc_text(*values));
        }
        g_autofree char *text = outline_format(list);
        take_text(view, text);
    } else {
        take_text(view, values[0]);
    }
    if (!form->typing_fault) {
        form_go_on(form);
    }
    return OUTCOME_NONE;
}

static PickerMode picker_mode(const FormRow *row)
{
    if (is_path(row)) {
        return row->setting->kind == SETTING_FILE ? PICK_FILE : PICK_FOLDER;
    }
    if (row->setting->is_list) {
        return PICK_SEVERAL;
    }
    return field_way(row) == WAY_TYPED ? PICK_ONE_OR_TEXT : PICK_ONE;
}

bool field_can_open(const Form *form)
{
    const FormRow *row = form_selected(form);
    if (row->kind != ROW_VALUE || field_way(row) != WAY_TYPED || is_path(row) ||
        field_is_sql(row)) {
        return row->kind == ROW_VALUE;
    }
    g_autoptr(GArray) choices = offers_for(form, row->setting, row->path);
    return choices->len > 0;
}

Outcome field_open(Form *form, const Press *first)
{
    const FormRow *row = form_selected(form);
    if (field_is_sql(row)) {
        return OUTCOME_PUSH(sql_dialog_new(row->label, row->setting->help, form->editor->text->str,
                                           first, take_text));
    }
    const Doc *value = outline_get(form->values, row->path);
    g_autofree const char **current = g_new0(const char *, doc_count(value) + 2);
    current[0] = value ? value->text : row->setting->fallback;
    for (size_t i = 0; i < doc_count(value); i++) {
        current[i] = doc_item(value, i)->text;
    }
    Picker picker = {.title = row->label,
                     .mode = picker_mode(row),
                     .choices = offers_for(form, row->setting, row->path),
                     .current = current,
                     .empty = row->setting->refers_to == REFERS_TO_COLUMN ? "Add the columns first"
                                                                          : nullptr,
                     .picked = picked};
    return OUTCOME_PUSH(picker_new(&picker, first));
}

/* A choice that has no default can be left open, which is one more stop on the way round. */
static Outcome cycle(Form *form, int step)
{
    const FormRow *row = form_selected(form);
    bool is_column = row_is_column(row);
    const Setting *setting =
        is_column ? setting_find(SCOPE_COLUMN, "on_change", nullptr) : row->setting;
    g_autofree char *path =
        is_column ? outline_path(row->path, setting->name) : g_strdup(row->path);
    const char *const *choices = offers_fixed(setting);
    const char *current = outline_get_text(form->values, path);
    int index = 0;
    while (choices[index] &&
           g_strcmp0(choices[index], current ? current : setting->fallback) != 0) {
        index++;
    }
    int stops = (int)g_strv_length((GStrv)choices) + (!setting->fallback && !setting->required);
    choose(form, setting, path, choices[(index + step + stops) % stops]);
    return OUTCOME_NONE;
}

Outcome field_next_choice(View *view)
{
    return cycle((Form *)view, 1);
}

Outcome field_previous_choice(View *view)
{
    return cycle((Form *)view, -1);
}

static Outcome edit_outside(View *view)
{
    g_autoptr(GError) error = nullptr;
    g_autofree char *text = sql_edit_outside(((Form *)view)->editor->text->str, &error);
    return text ? take_text(view, text) : outcome_error(error);
}

Outcome field_edit_outside([[maybe_unused]] View *view)
{
    return (Outcome){.outside = edit_outside};
}

Outcome field_clear(View *view)
{
    Form *form = (Form *)view;
    form_set(form, form_selected(form)->path, nullptr);
    return OUTCOME_NONE;
}
