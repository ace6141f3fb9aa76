/* The forms of jobs and flows. */
#include "tui/forms/forms.h"

#include "core/jobs/preview.h"
#include "core/jobs/source.h"
#include "tui/console/app.h"
#include "tui/forms/form.h"
#include "tui/screens/runs.h"
#include "tui/widgets/figures.h"

constexpr int MOST_SLICES = 3;
constexpr int LABEL_WIDTH = 6;

static const Source *source_of(const Model *model, const Doc *job)
{
    const char *name = doc_get_text(job, "source");
    return name ? model_source(model, name, nullptr) : nullptr;
}

static bool is_one_of(const char *path, const char *const *names)
{
    return g_strv_contains(names, path);
}

static bool shows(const Form *form, const char *path)
{
    const char *name = doc_get_text(form->values, "entity");
    const Entity *entity = name ? model_entity(form->model, name, nullptr) : nullptr;
    const Source *source = source_of(form->model, form->values);
    bool is_read = !entity || entity->kind != ENTITY_CALENDAR;
    if (strcmp(path, "files") == 0) {
        return is_read && source && source->kind == SOURCE_FILES;
    }
    if (is_one_of(path, (const char *[]){"table", "query", "keys", "slice", nullptr})) {
        return is_read && source && source->kind != SOURCE_FILES;
    }
    return is_read || !is_one_of(path, (const char *[]){"source", "map", "input", nullptr});
}

static void changed(Form *form, const char *path)
{
    if (strcmp(path, "slice.column") == 0 && outline_get(form->values, path) &&
        !outline_get(form->values, "slice.every")) {
        outline_set(form->values, "slice.every", doc_text("1 day"));
    }
    const char *entity = doc_get_text(form->values, "entity");
    if (strcmp(path, "entity") == 0 && entity) {
        g_autofree char *name = g_strconcat("load_", entity, nullptr);
        form_suggest_name(form, name);
        doc_remove(form->values, "map");
    }
}

static void offer(const Form *form, const char *path, GArray *choices)
{
    bool is_pattern = strcmp(path, "files") == 0;
    if (is_pattern) {
        choices_add(choices, "*", "every file");
    }
    for (GStrv item = form->preview.items;
         item && *item && (is_pattern || strcmp(path, "table") == 0); item++) {
        choices_add(choices, *item, nullptr);
    }
}

static void write_slices(Prose *lead, const Job *job, const GArray *slices, const Model *model)
{
    if (!slices->len) {
        prose_label(lead, ROLE_MUTED, LABEL_WIDTH, "Next");
        prose_add(lead, ROLE_MUTED,
                  job->files || job->slice.column
                      ? "nothing is waiting"
                      : "all of it, on every run; a slice reads only what is new");
    }
    for (guint i = 0; i < slices->len; i++) {
        const JobSlice *slice = &g_array_index(slices, JobSlice, i);
        g_autofree char *span = run_slice_text(slice->start, slice->end, model);
        prose_label(lead, ROLE_MUTED, LABEL_WIDTH, i ? "" : "Next");
        if (slice->file) {
            prose_add(lead, ROLE_PLAIN, "%s", slice->file);
            prose_add(lead, ROLE_MUTED, "%s%s", *span ? "   as of " : "", span);
        } else {
            prose_add(lead, ROLE_PLAIN, "%s", span);
            prose_add(lead, ROLE_MUTED, "   %s", figure_counted(slice->rows, "row").text);
        }
    }
}

static bool preview_job(Warehouse *warehouse, const Model *model, const Job *job, Preview *result,
                        GError **error)
{
    g_autoptr(JobPreview) next =
        job_preview(warehouse, model, job, MOST_SLICES, PREVIEW_ROWS, error);
    if (!next) {
        return false;
    }
    write_slices(result->sheet->lead, job, next->slices, model);
    return !next->rows || preview_input(result, next->rows, error);
}

/* The pickers need the fields most while the job is unfinished. */
static bool preview_unfinished(Warehouse *warehouse, const Source *source, const Doc *job,
                               Preview *result, GError **error)
{
    const char *table = doc_get_text(job, "table"), *query = doc_get_text(job, "query");
    if (!table && !query) {
        prose_add(result->sheet->lead, ROLE_MUTED, "%s has %s", source->name,
                  figure_counted(g_strv_length(result->items),
                                 source->kind == SOURCE_FILES ? "file" : "table")
                      .text);
        return true;
    }
    return preview_view(result, warehouse, source, table, query, error);
}

static bool preview(Warehouse *warehouse, const Amendment *amendment,
                    [[maybe_unused]] const Origin *origin, Preview *result, GError **error)
{
    const Source *source = source_of(warehouse->model, amendment->after);
    result->items = source ? source_names(warehouse, source, error) : nullptr;
    if (!result->items) {
        return !source;
    }
    g_autoptr(Model) model = amend_model(warehouse->model, amendment, nullptr);
    result->title = model ? "Next slices and first rows" : "First rows";
    g_autoptr(GError) failure = nullptr;
    if (model && preview_job(warehouse, model, model_job(model, amendment->name, nullptr), result,
                             &failure)) {
        return true;
    }
    bool ok =
        result->fields || preview_unfinished(warehouse, source, amendment->after, result, error);
    return ok && (!failure || FAIL(error, "%s", failure->message));
}

static Outcome saved(Form *form, [[maybe_unused]] Model *model)
{
    return form->stored ? outcome_say(ROLE_GOOD, "r runs it")
                        : form_lead_to(form, SCREEN_JOBS, "r runs it now");
}

static const FormClass job_form = {
    .section = "jobs",
    .noun = "job",
    .shows = shows,
    .changed = changed,
    .offer = offer,
    .preview = preview,
    .previewed = (const char *const[]){"entity", "source", "files", "table", "query", "keys",
                                       "slice", "input", nullptr},
    .saved = saved,
};

static const FormClass flow_form = {.section = "flows", .noun = "flow", .saved = saved};

Form *job_form_new(Model *model, const Doc *draft)
{
    Form *form = form_new(&job_form, model, nullptr);
    doc_free(form->values);
    form->values = doc_copy(draft);
    changed(form, "entity");
    return form;
}

Outcome forms_new_job(View *view)
{
    Model *model = app_model(view->app);
    if (!model->entity_count) {
        return outcome_say(ROLE_WARNING,
                           "A job loads an entity, and there is none yet: 2, then n, makes one");
    }
    Form *form = job_form_new(model, nullptr);
    form->selected = 1;
    return OUTCOME_PUSH(&form->view);
}

Outcome forms_new_flow(View *view)
{
    Model *model = app_model(view->app);
    if (!model->job_count) {
        return outcome_say(ROLE_WARNING,
                           "A flow runs jobs in order, and there is none yet: n makes one");
    }
    return OUTCOME_PUSH(&form_new(&flow_form, model, nullptr)->view);
}

Outcome forms_edit_job(View *view, const char *name)
{
    return form_open(model_flow(app_model(view->app), name, nullptr) ? &flow_form : &job_form, view,
                     name);
}
