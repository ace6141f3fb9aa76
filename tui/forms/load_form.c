/* The form that starts `load`. Its settings are that command's arguments and flags. */
#include "tui/forms/forms.h"

#include "core/jobs/folder.h"
#include "tui/console/app.h"
#include "tui/console/launch.h"
#include "tui/forms/form.h"
#include "tui/widgets/figures.h"

static const Setting settings[] = {
    {.name = "file",
     .kind = SETTING_FILE,
     .required = true,
     .help = "A file, or a pattern such as sales_*.csv; each file is a run"},
    {.name = "entity",
     .kind = SETTING_NAME,
     .required = true,
     .help = "What to load; a new name makes a dimension of text columns"},
    {.name = "key",
     .kind = SETTING_FIELD,
     .is_list = true,
     .required = true,
     .help = "The fields that identify a member of the new dimension"},
    {.name = "as_of",
     .kind = SETTING_TIME,
     .help = "The input's time; else the date in the file's name, or now"},
    {.name = "source",
     .kind = SETTING_NAME,
     .refers_to = REFERS_TO_SOURCE,
     .help = "The source whose id the rows get; else the id 1"},
    {.name = "force",
     .kind = SETTING_BOOLEAN,
     .fallback = "false",
     .help = "Loads even if a guard objects"},
    {.name = "dry_run",
     .kind = SETTING_BOOLEAN,
     .fallback = "false",
     .help = "Shows what would happen, and stores nothing"},
    {.name = "input",
     .kind = SETTING_GROUP,
     .inner = SCOPE_INPUT,
     .help = "Overrides the entity's input settings for this load: feed, effective and more"},
};

static const Entity *entity_of(const Model *model, const Doc *values)
{
    const char *name = doc_get_text(values, "entity");
    return name ? model_entity(model, name, nullptr) : nullptr;
}

static bool shows(const Form *form, const char *path)
{
    const Entity *entity = entity_of(form->model, form->values);
    if (strcmp(path, "key") == 0) {
        return !entity && doc_get(form->values, "entity");
    }
    return !entity || entity->kind != ENTITY_CALENDAR || strcmp(path, "entity") == 0 ||
           strcmp(path, "dry_run") == 0;
}

static void offer(const Form *form, const char *path, GArray *choices)
{
    if (strcmp(path, "entity") == 0) {
        offers_entities(form->model, true, choices);
    }
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

/* The file of that name, or else those that its last part matches as a pattern. */
static GStrv find_files(const char *path, GError **error)
{
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        return g_strdupv((char *[]){(char *)path, nullptr});
    }
    g_autofree char *folder = g_path_get_dirname(path), *pattern = g_path_get_basename(path);
    g_auto(GStrv) names = folder_match(folder, pattern, error);
    if (!names || (!*names && !FAIL(error, "%s has no file %s", folder, pattern))) {
        return nullptr;
    }
    qsort(names, g_strv_length(names), sizeof *names, compare_paths);
    for (GStrv name = names; *name; name++) {
        g_autofree char *relative = *name;
        *name = g_canonicalize_filename(relative, folder);
    }
    return g_steal_pointer(&names);
}

static bool preview(Warehouse *warehouse, const Amendment *amendment,
                    [[maybe_unused]] const Origin *origin, Preview *result, GError **error)
{
    const char *file = doc_get_text(amendment->after, "file");
    g_auto(GStrv) paths = file ? find_files(file, error) : nullptr;
    if (!paths) {
        return !file;
    }
    if (paths[1]) {
        prose_add(result->sheet->lead, ROLE_PLAIN, "%s match",
                  figure_counted(g_strv_length(paths), "file").text);
    }
    const Entity *entity = entity_of(warehouse->model, amendment->after);
    const Doc *layers[] = {entity ? entity->input : nullptr, doc_get(amendment->after, "input")};
    return preview_origin(result, warehouse->model, warehouse, &(Origin){.item = paths[0]}, layers,
                          G_N_ELEMENTS(layers), error);
}

/* A list is written as YAML, in which an item may hold a comma. */
static char *input_flag(const Doc *value)
{
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "--input=%s=%s", value->key, value->text ? value->text : "[");
    for (size_t i = 0; i < doc_count(value); i++) {
        g_autoptr(GString) item = g_string_new(doc_item(value, i)->text);
        g_string_replace(item, "'", "''", 0);
        g_string_append_printf(text, "'%s'%c", item->str, i + 1 < doc_count(value) ? ',' : ']');
    }
    return g_string_free(text, false);
}

static char *key_flag(const Doc *key)
{
    GString *text = g_string_new("--key=");
    for (size_t i = 0; i < doc_count(key); i++) {
        g_autofree char *field = g_strdelimit(g_strdup(doc_item(key, i)->text), ",", ' ');
        g_string_append_printf(text, "%s%s", i ? "," : "", field);
    }
    return g_string_free(text, false);
}

static void add_flags(GPtrArray *arguments, const Doc *values)
{
    for (size_t i = 0; i < doc_count(values); i++) {
        const Doc *value = doc_item(values, i);
        if (strcmp(value->key, "input") == 0) {
            for (size_t j = 0; j < doc_count(value); j++) {
                g_ptr_array_add(arguments, input_flag(doc_item(value, j)));
            }
        } else if (strcmp(value->key, "key") == 0) {
            g_ptr_array_add(arguments, key_flag(value));
        } else if (strcmp(value->key, "entity") != 0 && strcmp(value->key, "file") != 0) {
            bool is_switch = strcmp(value->key, "force") == 0 || strcmp(value->key, "dry_run") == 0;
            g_autofree char *flag = g_strdelimit(g_strdup(value->key), "_", '-');
            g_ptr_array_add(arguments, g_strconcat("--", flag, is_switch ? nullptr : "=",
                                                   value->text, nullptr));
        }
    }
}

/* After a dry run the form is still there, for the real one. */
static Outcome submit(Form *form, const Doc *values)
{
    g_autoptr(GError) error = nullptr;
    const char *file = doc_get_text(values, "file"), *entity = doc_get_text(values, "entity");
    g_auto(GStrv) paths = file ? find_files(file, &error) : g_new0(char *, 1);
    if (!paths) {
        form_select_path(form, "file");
        return outcome_error(error);
    }
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_null_terminated(0, g_free, true);
    g_ptr_array_add(arguments, g_strdup("load"));
    add_flags(arguments, values);
    g_ptr_array_add(arguments, g_strdup("--"));
    g_ptr_array_add(arguments, g_strdup(entity));
    for (GStrv path = paths; *path; path++) {
        g_ptr_array_add(arguments, g_strdup(*path));
    }
    bool is_dry = doc_get(values, "dry_run");
    g_autofree char *label = g_strconcat(is_dry ? "Dry run of " : "Load of ", entity, nullptr);
    Outcome outcome = launch_start(form->view.app,
                                   &(Launch){label, (const char *const *)arguments->pdata, is_dry});
    if (!is_dry && outcome.role != ROLE_BAD) {
        outcome.close = outcome.to_root = true;
        outcome.screen = SCREEN_ENTITIES + 1;
        outcome.select = g_strdup(entity);
    }
    return outcome;
}

Form *load_form_new(Model *model, const char *entity, const char *path, const char *source)
{
    static const char *const previewed[] = {"file", "entity", "input", nullptr};
    static const FormClass class = {.noun = "load a file",
                                    .settings = settings,
                                    .setting_count = G_N_ELEMENTS(settings),
                                    .verb = "load",
                                    .submit = submit,
                                    .shows = shows,
                                    .offer = offer,
                                    .preview = preview,
                                    .previewed = previewed};
    Form *form = form_new(&class, model, nullptr);
    doc_set(form->values, "file", doc_text(path));
    doc_set(form->values, "entity", doc_text(entity));
    doc_set(form->values, "source", doc_text(source));
    form->selected = path && !entity;
    return form;
}

Outcome forms_load(View *view, const char *entity, const char *path, const char *source)
{
    return OUTCOME_PUSH(&load_form_new(app_model(view->app), entity, path, source)->view);
}
