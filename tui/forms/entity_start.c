/* How a new entity starts: from a file, from a source's file or table, or empty. */
#include "tui/forms/forms.h"

#include "core/input/draft.h"
#include "core/jobs/source.h"
#include "core/jobs/source_draft.h"
#include "tui/console/app.h"
#include "tui/forms/form.h"

typedef struct {
    Origin origin;
    Doc *input; /* the settings to read a file with, when it is drafted again; else nullptr */
    Model *model;
    Doc *draft;
    GStrv items; /* of the source, where the origin has none yet */
} Drafting;

static Drafting *drafting_new(const char *source, const char *item)
{
    Drafting *drafting = g_new0(Drafting, 1);
    drafting->origin = (Origin){g_strdup(source), g_strdup(item)};
    return drafting;
}

static void drafting_free(void *data)
{
    Drafting *drafting = data;
    origin_clear(&drafting->origin);
    doc_free(drafting->input);
    g_clear_pointer(&drafting->model, model_unref);
    doc_free(drafting->draft);
    g_strfreev(drafting->items);
    g_free(drafting);
}

static bool draft_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                       GError **error)
{
    Drafting *drafting = data;
    const Origin *origin = &drafting->origin;
    drafting->model = model_ref(warehouse->model);
    g_autofree char *path = origin_path(origin, warehouse->model);
    if (path && (!origin->source || drafting->input)) {
        return (drafting->draft = draft_file(path, drafting->input, error));
    }
    const Source *source = model_source(warehouse->model, origin->source, error);
    return source && (drafting->draft = source_draft(
                          warehouse, source, (const char *[]){origin->item, nullptr}, error));
}

static Doc *first_of(const Doc *draft, const char *section)
{
    const Doc *definitions = doc_get(draft, section);
    return doc_count(definitions) ? doc_item(definitions, 0) : nullptr;
}

static Form *empty_form(Model *model, const char *kind, const char *name)
{
    g_autoptr(Doc) draft = doc_map();
    draft->key = g_strdup(name);
    doc_set(draft, "kind", doc_text(kind));
    return entity_form_new(model, draft);
}

/* The remedy for a file that can't be read is often an input setting, so the form opens there. */
static Outcome open_unread(Drafting *drafting)
{
    Form *form = empty_form(drafting->model, "dimension", nullptr);
    if (drafting->origin.source) {
        form->next_job = doc_map();
        doc_set(form->next_job, "source", doc_text(drafting->origin.source));
        doc_set(form->next_job, "files", doc_text(drafting->origin.item));
    }
    form_select_path(form, "input.encoding");
    Outcome outcome = outcome_say(
        ROLE_WARNING, "It can't be read like this. Say how, then ^R suggests the columns");
    outcome.push = &form->view;
    return outcome;
}

static Outcome drafted([[maybe_unused]] View *view, void *data, const GError *error)
{
    Drafting *drafting = data;
    g_autofree char *path =
        drafting->model ? origin_path(&drafting->origin, drafting->model) : nullptr;
    if (error &&
        (error_is(error, ERROR_CANCELLED) || !path || !g_file_test(path, G_FILE_TEST_IS_REGULAR))) {
        return outcome_error(error);
    }
    Outcome outcome =
        error ? open_unread(drafting)
              : OUTCOME_PUSH(
                    &entity_form_new(drafting->model, first_of(drafting->draft, "entities"))->view);
    Form *form = (Form *)outcome.push;
    const Doc *job = first_of(drafting->draft, "jobs");
    if (job) {
        form->next_job = doc_copy(job);
    }
    form->origin = drafting->origin;
    drafting->origin = (Origin){};
    return outcome;
}

static Outcome start_draft(View *view, const char *source, const char *item)
{
    static const TaskClass class = {
        TASK_LONG, "Looking for types and a key", false, draft_work, drafted, drafting_free};
    task_drop(view, &class);
    task_start(view, &class, drafting_new(source, item));
    return OUTCOME_NONE;
}

static Outcome drafted_again(View *view, void *data, const GError *error)
{
    Form *form = (Form *)view;
    const Doc *draft = first_of(((Drafting *)data)->draft, "entities");
    if (error) {
        return outcome_error(error);
    }
    form_begin_change(form);
    for (const char *const *name = (const char *[]){"key", "columns", "system_columns", nullptr};
         *name; name++) {
        const Doc *value = doc_get(draft, *name);
        outline_set(form->values, *name, value ? doc_copy(value) : nullptr);
    }
    form_suggest_name(form, draft->key);
    form_end_change(form, nullptr);
    form_select_path(form, "key");
    return outcome_say(
        ROLE_GOOD, "These are the columns and the key that the file suggests; ^Z takes them back");
}

Outcome entity_suggest_again(View *view)
{
    static const TaskClass class = {
        TASK_LONG, "Looking for types and a key", false, draft_work, drafted_again, drafting_free};
    Form *form = (Form *)view;
    if (field_commit(form)) {
        Drafting *drafting = drafting_new(form->origin.source, form->origin.item);
        drafting->input = doc_copy(doc_get(form->values, "input"));
        task_drop(view, &class);
        task_start(view, &class, drafting);
    }
    return OUTCOME_NONE;
}

static bool list_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Drafting *drafting = data;
    const Source *source = model_source(warehouse->model, drafting->origin.source, error);
    return source && (drafting->items = source_names(warehouse, source, error));
}

static Outcome item_picked(View *view, const char *const *values, void *source)
{
    return start_draft(view, source, values[0]);
}

static Outcome listed([[maybe_unused]] View *view, void *data, const GError *error)
{
    const Drafting *drafting = data;
    if (error) {
        return outcome_error(error);
    }
    g_autofree char *title = g_strconcat("A new entity from ", drafting->origin.source, nullptr);
    Picker picker = {.title = title,
                     .choices = choices_new(),
                     .empty = "It has no files or tables",
                     .picked = item_picked,
                     .data = g_strdup(drafting->origin.source),
                     .free = g_free};
    for (GStrv item = drafting->items; *item; item++) {
        choices_add(picker.choices, *item, nullptr);
    }
    return OUTCOME_PUSH(picker_new(&picker, nullptr));
}

Outcome forms_draft(View *view, const char *source, const char *item)
{
    static const TaskClass class = {TASK_LONG, "Reading", false, list_work, listed, drafting_free};
    if (item) {
        return start_draft(view, source, item);
    }
    task_drop(view, &class);
    task_start(view, &class, drafting_new(source, nullptr));
    return OUTCOME_NONE;
}

static Outcome file_picked(View *view, const char *const *values, [[maybe_unused]] void *data)
{
    return start_draft(view, nullptr, values[0]);
}

static Outcome source_picked(View *view, const char *const *values, [[maybe_unused]] void *data)
{
    return forms_draft(view, values[0], nullptr);
}

enum { START_FILE, START_SOURCE, START_CALENDAR, START_EMPTY, START_COUNT };

static const struct {
    const char *name, *note;
} starts[START_COUNT] = {
    {"from a file", "CSV, JSON Lines, .xlsx or HTML; then load it"},
    {"from a source", "one of its files or tables; then make its job"},
    {"a calendar", "a row for each day"},
    {"an empty one", "a dimension or a fact; you add the columns"},
};

static Outcome start_picked(View *view, const char *const *values, [[maybe_unused]] void *data)
{
    Model *model = app_model(view->app);
    if (strcmp(values[0], starts[START_FILE].name) == 0) {
        Picker picker = {.title = "A new entity from a file",
                         .mode = PICK_FILE,
                         .choices = choices_new(),
                         .picked = file_picked};
        return OUTCOME_PUSH(picker_new(&picker, nullptr));
    }
    if (strcmp(values[0], starts[START_SOURCE].name) == 0) {
        Picker picker = {.title = "Source", .choices = choices_new(), .picked = source_picked};
        offers_sources(model, picker.choices);
        return OUTCOME_PUSH(picker_new(&picker, nullptr));
    }
    bool is_calendar = strcmp(values[0], starts[START_CALENDAR].name) == 0;
    return OUTCOME_PUSH(&(is_calendar ? empty_form(model, "calendar", "calendar")
                                      : empty_form(model, "dimension", nullptr))
                             ->view);
}

Outcome forms_new_entity([[maybe_unused]] View *view)
{
    Picker picker = {.title = "A new entity", .choices = choices_new(), .picked = start_picked};
    for (size_t i = 0; i < START_COUNT; i++) {
        choices_add(picker.choices, starts[i].name, starts[i].note);
    }
    return OUTCOME_PUSH(picker_new(&picker, nullptr));
}
