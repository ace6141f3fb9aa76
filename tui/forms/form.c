/* A form's life, and what follows each change of its values. */
#include "tui/forms/form.h"

#include "tui/console/app.h"

typedef struct {
    const FormClass *class;
    Amendment amendment;
    Origin origin;
    Preview preview;
} Previewing;

static bool preview_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                         [[maybe_unused]] GError **error)
{
    Previewing *job = data;
    g_autoptr(GError) failure = nullptr;
    job->preview = (Preview){.title = "Preview", .sheet = sheet_new()};
    if (!job->class->preview(warehouse, &job->amendment, &job->origin, &job->preview, &failure)) {
        job->preview.fault = g_strdup(failure->message);
        prose_label(job->preview.sheet->lead, ROLE_WARNING, 2, "!");
        prose_add(job->preview.sheet->lead, ROLE_WARNING, "%s", failure->message);
    }
    return true;
}

static void forget_preview(Form *form)
{
    form->preview.sheet = nullptr;
    preview_clear(&form->preview);
}

static Outcome preview_done(View *view, void *data, const GError *error)
{
    Form *form = (Form *)view;
    Previewing *job = data;
    if (error) {
        return outcome_error(error);
    }
    forget_preview(form);
    form->preview = job->preview;
    job->preview = (Preview){};
    table_set_sheet(form->preview_table, form->preview.sheet);
    form_bind(form);
    return OUTCOME_NONE;
}

static void previewing_free(void *data)
{
    Previewing *job = data;
    amendment_clear(&job->amendment);
    origin_clear(&job->origin);
    preview_clear(&job->preview);
    g_free(job);
}

static void start_preview(Form *form)
{
    static const TaskClass class = {TASK_LONG,    "Previewing", false,
                                    preview_work, preview_done, previewing_free};
    if (form->class->preview) {
        Previewing *job = g_new(Previewing, 1);
        *job = (Previewing){.class = form->class,
                            .amendment = form_amendment(form),
                            .origin = {g_strdup(form->origin.source), g_strdup(form->origin.item)}};
        task_drop(&form->view, &class);
        task_start(&form->view, &class, job);
    }
}

Amendment form_amendment(const Form *form)
{
    return (Amendment){form->class->section, g_strdup(form->name),
                       form->stored ? doc_copy(form->stored) : nullptr, form_shown_values(form)};
}

/* The setting that a message of the model's says is missing, or nullptr. */
static char *missing_setting(const char *message)
{
    g_auto(GStrv) parts = g_strsplit(message, "'", 3);
    return g_strv_length(parts) == 3 && g_str_has_prefix(parts[2], " is missing")
               ? g_strdup(parts[1])
               : nullptr;
}

void form_blame(Form *form, const GError *error)
{
    g_clear_pointer(&form->fault, g_free);
    g_clear_pointer(&form->fault_path, g_free);
    if (!error) {
        return;
    }
    g_autofree char *own = form->name ? outline_path(form->class->section, form->name)
                                      : g_strdup(form->class->section);
    const char *colon = strstr(error->message, ": ");
    g_autofree char *path = g_strndup(error->message, colon ? (size_t)(colon - error->message) : 0);
    bool is_own = own && form_path_is_in(path, own);
    const char *rest = is_own ? path + strlen(own) : "";
    form->fault = g_strdup(is_own && colon ? colon + 2 : error->message);
    form->fault_path = g_strdup(rest + (*rest == '.'));
    g_autofree char *missing = is_own ? missing_setting(form->fault) : nullptr;
    if (missing) {
        g_autofree char *parent = form->fault_path;
        form->fault_path = outline_path(parent, missing);
    }
}

/* What is still missing is no fault until the form is saved. */
static void check_whole(Form *form)
{
    g_autoptr(GError) error = nullptr;
    g_auto(Amendment) amendment = form_amendment(form);
    Model *model = amendment.section ? amend_model(form->model, &amendment, &error) : nullptr;
    g_clear_pointer(&model, model_unref);
    form_blame(form, error);
    if (error && !outline_get(form->values, form->fault_path)) {
        form_blame(form, nullptr);
    }
}

static void normalize(Form *form)
{
    size_t count;
    const Setting *settings = form_settings(form, &count);
    g_autoptr(Doc) loose = form->values;
    form->values = outline_of(loose, settings, count);
}

void form_begin_change(Form *form)
{
    g_ptr_array_add(form->past, doc_copy(form->values));
}

void form_end_change(Form *form, const char *path)
{
    normalize(form);
    form_list_rows(form);
    check_whole(form);
    g_free(form->view.summary);
    form->view.summary = doc_equal(form->values, form->untouched) ? nullptr : g_strdup("● changed");
    bool matters = !path;
    for (const char *const *each = form->class->previewed; path && each && *each; each++) {
        matters |= form_path_is_in(path, *each);
    }
    if (matters) {
        start_preview(form);
    }
}

void form_set(Form *form, const char *path, Doc *value)
{
    g_autofree char *own_path = g_strdup(path);
    const Doc *current = outline_get(form->values, path);
    if (current && value ? doc_equal(current, value) : current == value) {
        doc_free(value);
        form_select(form, form->selected);
        return;
    }
    const Setting *setting = form_selected(form)->setting;
    form_begin_change(form);
    size_t count = 0;
    const Setting *rivals =
        value && setting && setting->is_alternative ? settings_of(setting->scope, &count) : nullptr;
    for (size_t i = 0; i < count; i++) {
        if (rivals[i].is_alternative) {
            int parent = (int)(strlen(path) - strlen(setting->name));
            g_autofree char *rival = g_strdup_printf("%.*s%s", parent, path, rivals[i].name);
            outline_set(form->values, rival, nullptr);
        }
    }
    outline_set(form->values, path, value);
    if (form->class->changed) {
        form->class->changed(form, own_path);
    }
    form_end_change(form, own_path);
}

Outcome form_take_back(View *view)
{
    Form *form = (Form *)view;
    if (field_is_edited(form)) {
        form_select(form, form->selected);
    } else if (form->past->len) {
        doc_free(form->values);
        form->values = g_ptr_array_steal_index(form->past, form->past->len - 1);
        form_end_change(form, nullptr);
    } else {
        return outcome_say(ROLE_PLAIN, "There is no change to take back");
    }
    return OUTCOME_NONE;
}

void form_suggest_name(Form *form, const char *name)
{
    if (form->stored || form->is_named_by_hand) {
        return;
    }
    g_autofree char *wanted = field_name_normal(name);
    g_free(form->name);
    form->name = g_strdup(wanted);
    for (int number = 2; doc_get(doc_get(form->model->doc, form->class->section), form->name);
         number++) {
        g_free(form->name);
        form->name = g_strdup_printf("%s_%d", wanted, number);
    }
}

static void refresh(View *view)
{
    Form *form = (Form *)view;
    if (!form->untouched) {
        normalize(form);
        form->untouched = doc_copy(form->values);
        form_end_change(form, nullptr);
    }
}

static void clear(View *view)
{
    Form *form = (Form *)view;
    model_unref(form->model);
    g_free(form->name);
    doc_free(form->stored);
    doc_free(form->values);
    doc_free(form->untouched);
    doc_free(form->next_job);
    g_ptr_array_unref(form->past);
    origin_clear(&form->origin);
    g_clear_pointer(&form->rows, g_array_unref);
    g_hash_table_unref(form->toggled);
    editor_free(form->editor);
    g_free(form->typing_fault);
    form_blame(form, nullptr);
    forget_preview(form);
    table_free(form->preview_table);
}

static const ViewClass editing = {
    .modal = true, .draw = form_draw, .press = form_press, .refresh = refresh, .clear = clear};

void form_freeze(Form *form, bool is_frozen)
{
    static const ViewClass frozen = {.awaits_write = true, .draw = form_draw, .clear = clear};
    form->view.class = is_frozen ? &frozen : &editing;
    form->view.bindings = is_frozen ? nullptr : form->bindings;
}

static void past_free(void *values)
{
    doc_free(values);
}

Form *form_new(const FormClass *class, Model *model, const char *name)
{
    const Setting *section =
        class->section ? setting_find(SCOPE_MODEL, class->section, nullptr) : nullptr;
    bool is_new = section && section->kind == SETTING_DEFINITIONS && !name;
    g_autofree char *title = name ? g_strconcat("edit ", name, nullptr)
                                  : g_strconcat(is_new ? "new " : "", class->noun, nullptr);
    Form *form = view_new(&editing, sizeof *form, title);
    form->class = class;
    form->model = model_ref(model);
    form->name = g_strdup(is_new ? "" : name);
    if (section && !is_new) {
        const Doc *stored = doc_get(model->doc, class->section);
        form->stored = outline_new(name ? doc_get(stored, name) : stored, section->inner);
    }
    form->values = doc_copy(form->stored);
    form->past = g_ptr_array_new_with_free_func(past_free);
    form->toggled = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    form->editor = editor_new(nullptr);
    form->preview_table = table_new();
    form->preview_table->is_still = true;
    form_freeze(form, false);
    return form;
}

Outcome form_open(const FormClass *class, View *view, const char *name)
{
    Model *model = app_model(view->app);
    if (!doc_get(doc_get(model->doc, class->section), name)) {
        return outcome_say(ROLE_WARNING, "There is no %s %s any more", class->noun, name);
    }
    return OUTCOME_PUSH(&form_new(class, model, name)->view);
}

Outcome form_lead_to(const Form *form, ScreenId screen, const char *advice)
{
    return (Outcome){.screen = (int)screen + 1,
                     .to_root = true,
                     .select = g_strdup(form->name),
                     .message = g_strdup(advice)};
}
