/* The form of a source, and that of the warehouse's settings. */
#include "tui/forms/forms.h"

#include "core/jobs/source.h"
#include "tui/console/app.h"
#include "tui/forms/form.h"
#include "tui/widgets/figures.h"

static void changed(Form *form, const char *path)
{
    const char *place = doc_get_text(form->values, path);
    if (place && (strcmp(path, "files") == 0 || strcmp(path, "sqlite") == 0)) {
        g_autofree char *name = g_path_get_basename(place);
        name[strcspn(name, ".")] = '\0';
        form_suggest_name(form, name);
    }
}

/* It is tried under any name, so that it needs none yet. */
static Model *model_of(const Doc *definition)
{
    g_autoptr(Doc) doc = doc_map();
    outline_set(doc, "sources.source", doc_copy(definition));
    return model_new(doc, nullptr, nullptr);
}

static bool preview(Warehouse *warehouse, const Amendment *amendment,
                    [[maybe_unused]] const Origin *origin, Preview *result, GError **error)
{
    Sheet *sheet = result->sheet;
    g_autoptr(Model) model = model_of(amendment->after);
    result->title = "What is there";
    if (!model) {
        prose_add(sheet->lead, ROLE_MUTED,
                  "Give one of the three: a folder of files, an SQLite database, or a PostgreSQL "
                  "connection.");
        return true;
    }
    const Source *source = &model->sources[0];
    g_auto(GStrv) names = source_names(warehouse, source, error);
    if (!names) {
        return false;
    }
    bool has_files = source->kind == SOURCE_FILES;
    prose_add(sheet->lead, ROLE_GOOD, "✓ It can be read, and has %s",
              figure_counted(g_strv_length(names), has_files ? "file" : "table").text);
    sheet_add_column(sheet, (SheetColumn){.title = has_files ? "FILE" : "TABLE"});
    for (size_t i = 0; names[i] && i < PREVIEW_ROWS; i++) {
        sheet_add_row(sheet, nullptr, "%s", names[i]);
        sheet_add(sheet, ROLE_PLAIN, names[i]);
    }
    return true;
}

static Outcome saved(Form *form, [[maybe_unused]] Model *model)
{
    return form->stored ? OUTCOME_NONE
                        : form_lead_to(form, SCREEN_SOURCES, "m makes an entity and a job from it");
}

static const FormClass source_form = {
    .section = "sources",
    .noun = "source",
    .changed = changed,
    .preview = preview,
    .previewed = (const char *const[]){"files", "sqlite", "postgres", nullptr},
    .saved = saved,
};

Outcome forms_new_source(View *view)
{
    return OUTCOME_PUSH(&form_new(&source_form, app_model(view->app), nullptr)->view);
}

Outcome forms_edit_source(View *view, const char *name)
{
    return form_open(&source_form, view, name);
}

Outcome forms_edit_settings(View *view)
{
    static const FormClass class = {.section = "settings", .noun = "settings"};
    return OUTCOME_PUSH(&form_new(&class, app_model(view->app), nullptr)->view);
}
