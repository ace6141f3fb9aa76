/* Saving a form: a trial that says what will change, the operator's word, and the write. */
#include "tui/forms/form.h"

#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/general.h"

constexpr int WIDEST_PATH = 30;

typedef struct {
    Amendment amendment;
    char *report;
    GPtrArray *changes; /* these two come from the trial */
    GArray *differences;
    Model *model; /* from the write */
} Saving;

static Saving *saving_new(const Form *form)
{
    Saving *saving = g_new0(Saving, 1);
    saving->amendment = form_amendment(form);
    saving->changes = g_ptr_array_new_with_free_func(g_free);
    saving->report =
        g_strconcat("Saved the ", form->class->noun, form->name ? " " : "", form->name, nullptr);
    return saving;
}

static void saving_free(void *data)
{
    Saving *saving = data;
    amendment_clear(&saving->amendment);
    g_free(saving->report);
    g_ptr_array_unref(saving->changes);
    g_clear_pointer(&saving->differences, g_array_unref);
    g_clear_pointer(&saving->model, model_unref);
    g_free(saving);
}

/* The form stays as it is, at the row that is at fault. */
static Outcome refuse(Form *form, const GError *error)
{
    if (error_is(error, ERROR_CANCELLED)) {
        return outcome_error(error);
    }
    form_blame(form, error);
    form_select_path(form, form->fault_path);
    if (app_top(form->view.app) == &form->view) {
        return outcome_say(ROLE_BAD, "Not saved");
    }
    return outcome_say(ROLE_BAD, "Not saved, so \"%s\" is open again: %s", form->view.title,
                       error->message);
}

static bool write_work(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Saving *saving = data;
    task_report(task, "%s", saving->report);
    bool ok = amend_apply(warehouse, &saving->amendment, error);
    saving->model = model_ref(warehouse->model);
    return ok;
}

static Outcome written(View *view, void *data, const GError *error)
{
    Form *form = (Form *)view;
    const Saving *saving = data;
    form_freeze(form, false);
    if (error) {
        return refuse(form, error);
    }
    Outcome outcome = form->class->saved ? form->class->saved(form, saving->model) : OUTCOME_NONE;
    g_autofree char *advice = outcome.message;
    bool advises = advice && app_top(view->app) == view;
    outcome.message = g_strconcat(saving->report, advises ? ". " : nullptr, advice, nullptr);
    outcome.role = outcome.role == ROLE_BAD ? ROLE_BAD : ROLE_GOOD;
    outcome.close = true;
    return outcome;
}

static Outcome agreed(View *view)
{
    static const TaskClass class = {TASK_WRITE, "Saving", false, write_work, written, saving_free};
    Form *form = (Form *)view->below;
    task_start(&form->view, &class, saving_new(form));
    form_freeze(form, true);
    return OUTCOME_CLOSE;
}

/* A path within the form's own definition is told from there. */
static const char *told_path(const Amendment *amendment, const char *path)
{
    g_autofree char *own = g_strconcat(amendment->section, ".", amendment->name, ".", nullptr);
    return path + (g_str_has_prefix(path, own) ? strlen(own) : 0);
}

static void write_lines(Prose *prose, Role role, const char *text, int margin)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (size_t i = 0; lines[i]; i++) {
        if (i) {
            prose_label(prose, role, margin, "");
        }
        prose_add(prose, role, "%s", lines[i]);
    }
}

static void write_difference(Prose *prose, const Difference *difference, const char *path,
                             int width)
{
    const char *before = difference->before, *after = difference->after;
    Role role = !before ? ROLE_GOOD : after ? ROLE_CHANGED : ROLE_BAD;
    g_autofree char *label = g_strconcat(!before ? "+ " : after ? "~ " : "- ", path, nullptr);
    prose_label(prose, role, width, label);
    if (before) {
        write_lines(prose, ROLE_MUTED, before, width);
        prose_add(prose, ROLE_MUTED, "%s", after ? " → " : "");
    }
    write_lines(prose, ROLE_PLAIN, after ? after : "", width);
}

static Prose *describe(const Saving *saving, const char *warning)
{
    Prose *prose = prose_new();
    if (warning) {
        prose_add(prose, ROLE_WARNING, "! The preview failed: %s\n\n", warning);
    }
    for (guint i = 0; i < saving->changes->len; i++) {
        prose_add(prose, ROLE_STRONG, "%s\n", (const char *)g_ptr_array_index(saving->changes, i));
    }
    prose_add(prose, ROLE_PLAIN, "\n");
    const Difference *differences = (const Difference *)(void *)saving->differences->data;
    int width = 0;
    for (guint i = 0; i < saving->differences->len; i++) {
        int cells = canvas_measure(told_path(&saving->amendment, differences[i].path), WIDEST_PATH);
        width = MAX(width, cells + 4);
    }
    for (guint i = 0; i < saving->differences->len; i++) {
        write_difference(prose, &differences[i], told_path(&saving->amendment, differences[i].path),
                         width);
    }
    return prose;
}

static bool try_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Saving *saving = data;
    return task_begin_read(warehouse, error) &&
           (saving->differences =
                amend_plan(warehouse, &saving->amendment, saving->changes, error));
}

static Outcome tried(View *view, void *data, const GError *error)
{
    static const Binding bindings[] = {
        {.action = ACTION_AGREE, .run = agreed},
        {.action = ACTION_DISMISS, .run = general_close, .label = "back to the form"},
        {}};
    Form *form = (Form *)view;
    const Saving *saving = data;
    g_autoptr(Doc) values = form_shown_values(form);
    /* Keys answer during the trial, and what they change has not been tried. */
    if (field_is_edited(form) || !doc_equal(values, saving->amendment.after) ||
        g_strcmp0(form->name, saving->amendment.name) != 0 || app_top(view->app) != view) {
        return OUTCOME_NONE;
    }
    if (error) {
        return refuse(form, error);
    }
    if (!saving->differences->len) {
        Outcome outcome = outcome_say(ROLE_PLAIN, "Nothing has changed");
        outcome.close = true;
        return outcome;
    }
    View *review = dialog_notice("Save these changes?", describe(saving, form->preview.fault));
    review->bindings = bindings;
    return OUTCOME_PUSH(review);
}

Outcome form_save(Form *form)
{
    static const TaskClass class = {TASK_QUICK, "Checking", false, try_work, tried, saving_free};
    task_drop(&form->view, &class);
    task_start(&form->view, &class, saving_new(form));
    return OUTCOME_NONE;
}
