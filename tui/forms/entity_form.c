/* The form of a dimension, a fact or a calendar. */
#include "tui/forms/forms.h"

#include "core/jobs/preview.h"
#include "core/model/entity_edit.h"
#include "tui/console/app.h"
#include "tui/console/launch.h"
#include "tui/forms/form.h"
#include "tui/widgets/figures.h"

constexpr int YEARS_BACK = 10;
constexpr int YEARS = 20;

static bool is_calendar(const Doc *entity)
{
    return setting_choice(entity, SCOPE_ENTITY, "kind") == ENTITY_CALENDAR;
}

static void suggest_span(Doc *entity)
{
    if (is_calendar(entity) && !doc_get(entity, "start")) {
        g_autofree char *start =
            g_strdup_printf("%d-01-01", instant_date(instant_now()).year - YEARS_BACK);
        doc_set(entity, "start", doc_text(start));
        g_autofree char *years = g_strdup_printf("%d", YEARS);
        doc_set(entity, "years", doc_text(years));
    }
}

static void changed(Form *form, const char *path)
{
    if (strcmp(path, "key") == 0) {
        entity_edit_settle_key(form->values);
    } else if (strcmp(path, "kind") == 0) {
        suggest_span(form->values);
    }
}

static void preview_span(const Model *model, const Amendment *amendment, Preview *result)
{
    g_autoptr(Model) amended = amend_model(model, amendment, nullptr);
    if (amended) {
        const CalendarSettings *span = &model_entity(amended, amendment->name, nullptr)->calendar;
        g_autoptr(GString) text = g_string_new(nullptr);
        value_append(text, &(Value){.kind = VALUE_DATE, .integer = span->start}, 0);
        g_string_append(text, " to ");
        value_append(text, &(Value){.kind = VALUE_DATE, .integer = span->end}, 0);
        prose_add(result->sheet->lead, ROLE_PLAIN, "%s, from %s. Saving fills it.",
                  figure_counted((span->end - span->start) / INSTANT_DAY + 1, "day").text,
                  text->str);
    }
}

/* A stored entity shows what its first job reads. */
static bool preview_first_job(Warehouse *warehouse, const Amendment *amendment, Preview *result,
                              GError **error)
{
    g_autoptr(Model) amended = amend_model(warehouse->model, amendment, nullptr);
    const Model *model = amended ? amended : warehouse->model;
    for (size_t i = 0; i < model->job_count; i++) {
        const Job *job = &model->jobs[i];
        if (!job->source || strcmp(job->entity->name, amendment->name) != 0) {
            continue;
        }
        result->title = sheet_format(result->sheet, "First rows of the job %s", job->name);
        if (!job->files) {
            return preview_view(result, warehouse, job->source, job->table, job->query, error);
        }
        g_autoptr(JobPreview) next = job_preview(warehouse, model, job, 1, PREVIEW_ROWS, error);
        return next && (!next->rows || preview_input(result, next->rows, error));
    }
    return true;
}

static bool preview(Warehouse *warehouse, const Amendment *amendment, const Origin *origin,
                    Preview *result, GError **error)
{
    const Doc *input = doc_get(amendment->after, "input");
    if (is_calendar(amendment->after)) {
        preview_span(warehouse->model, amendment, result);
        return true;
    }
    return origin->item
               ? preview_origin(result, warehouse->model, warehouse, origin, &input, 1, error)
               : preview_first_job(warehouse, amendment, result, error);
}

static const char *needs_file(View *view)
{
    const Form *form = (Form *)view;
    g_autofree char *path = origin_path(&form->origin, form->model);
    return path ? nullptr : "it doesn't start from a file";
}

static Outcome fill_calendar(Form *form)
{
    g_autofree char *label = g_strconcat("Filling ", form->name, nullptr);
    return launch_start(
        form->view.app,
        &(Launch){label, (const char *[]){"load", "--", form->name, nullptr}, false});
}

static Outcome saved(Form *form, Model *model)
{
    Outcome outcome = OUTCOME_NONE;
    if (is_calendar(form->values)) {
        outcome = form->stored ? outcome : form_lead_to(form, SCREEN_ENTITIES, nullptr);
        Outcome filling = fill_calendar(form);
        outcome.message = filling.message;
        outcome.role = filling.role;
    } else if (form->next_job) {
        doc_set(form->next_job, "entity", doc_text(form->name));
        outcome = outcome_say(ROLE_GOOD, "This is its job; Esc goes without one");
        outcome.push = &job_form_new(model, form->next_job)->view;
    } else if (form->origin.item) {
        outcome = outcome_say(ROLE_GOOD, "^S loads the file into it");
        outcome.push = &load_form_new(model, form->name, form->origin.item, nullptr)->view;
    } else if (!form->stored) {
        outcome = form_lead_to(form, SCREEN_ENTITIES, "L loads a file into it");
    }
    return outcome;
}

static const FormClass entity_form = {
    .section = "entities",
    .noun = "entity",
    .changed = changed,
    .preview = preview,
    .previewed = (const char *const[]){"kind", "input", "start", "years", "end", nullptr},
    .action = {ACTION_SUGGEST, entity_suggest_again, nullptr, needs_file},
    .saved = saved,
};

Form *entity_form_new(Model *model, const Doc *draft)
{
    Form *form = form_new(&entity_form, model, nullptr);
    doc_free(form->values);
    form->values = outline_new(draft, SCOPE_ENTITY);
    form_suggest_name(form, draft->key ? draft->key : "");
    suggest_span(form->values);
    return form;
}

Outcome forms_edit_entity(View *view, const char *name, const char *column)
{
    Outcome outcome = form_open(&entity_form, view, name);
    Form *form = (Form *)outcome.push;
    if (form && column) {
        bool is_lookup = doc_get(doc_get(form->values, "lookups"), column);
        g_autofree char *path =
            g_strdup_printf(is_lookup ? "lookups.%s.entity" : "columns.%s.type", column);
        form_select_path(form, path);
    }
    return outcome;
}
