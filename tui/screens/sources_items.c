/* A source's files or tables, with the first rows of the selected one. */
#include "tui/screens/sources.h"

#include "core/jobs/source.h"
#include "tui/console/app.h"
#include "tui/console/frame.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/forms/preview.h"
#include "tui/widgets/figures.h"

typedef struct {
    ListView list;
    char *previewed; /* the item whose rows are shown, or are being read */
    Table *rows;
} ItemsView;

/* The subject names the source, and its `file` the item. */
static bool read_rows(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    Preview preview = {.sheet = sheet};
    Origin origin = {(char *)subject->name, (char *)subject->file};
    bool ok = preview_origin(&preview, warehouse->model, warehouse, &origin, nullptr, 0, error);
    g_strfreev(preview.fields);
    sheet->summary =
        sheet_format(sheet, "%s%s", sheet->rows->len == PREVIEW_ROWS ? "the first " : "",
                     figure_counted(sheet->rows->len, "row").text);
    return ok;
}

static bool read_items(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    const Source *source = model_source(warehouse->model, subject->name, error);
    GStrv names =
        source ? SHEET_KEEP(sheet, source_names(warehouse, source, error), g_strfreev) : nullptr;
    if (!names) {
        return false;
    }
    bool has_files = source->kind == SOURCE_FILES;
    sheet_add_column(sheet, (SheetColumn){.title = has_files ? "FILE" : "TABLE"});
    for (GStrv name = names; *name; name++) {
        sheet_add_row(sheet, *name, "%s", *name);
        sheet_add(sheet, ROLE_PLAIN, *name);
    }
    sheet->summary = sheet_format(
        sheet, "%s", figure_counted(sheet->rows->len, has_files ? "file" : "table").text);
    sheet->empty = has_files ? "Its folder has no files." : "It has no tables.";
    return true;
}

typedef struct {
    Subject subject;
    Sheet *sheet;
} Sampling;

static bool sample_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                        GError **error)
{
    Sampling *sampling = data;
    return read_rows(warehouse, &sampling->subject, sampling->sheet, error);
}

static Outcome sampled(View *view, void *data, const GError *error)
{
    Sheet *sheet = error ? sheet_new() : g_steal_pointer(&((Sampling *)data)->sheet);
    if (error) {
        sheet->empty = sheet_format(sheet, "%s", error->message);
    }
    table_set_sheet(((ItemsView *)view)->rows, sheet);
    return OUTCOME_NONE;
}

static void sampling_free(void *data)
{
    Sampling *sampling = data;
    subject_clear(&sampling->subject);
    sheet_free(sampling->sheet);
    g_free(sampling);
}

/* In the list of items the selected one; among an item's rows, that item. */
static Subject selected(View *view)
{
    const Subject *subject = list_subject(view);
    return (Subject){.name = subject->name,
                     .file = subject->file ? subject->file : list_item(view)};
}

static void moved(View *view)
{
    static const TaskClass class = {TASK_LONG,   "Previewing", false,
                                    sample_work, sampled,      sampling_free};
    ItemsView *items = (ItemsView *)view;
    Subject subject = selected(view);
    if (!subject.file || g_strcmp0(subject.file, items->previewed) == 0) {
        return;
    }
    g_free(items->previewed);
    items->previewed = g_strdup(subject.file);
    table_set_sheet(items->rows, sheet_new());
    Sampling *sampling = g_new(Sampling, 1);
    *sampling = (Sampling){subject_copy(&subject), sheet_new()};
    task_drop(view, &class);
    task_start(view, &class, sampling);
}

static void illustrate(View *view, Canvas *canvas, Rect *area)
{
    const ItemsView *items = (ItemsView *)view;
    int listed = table_count(list_table(view));
    if (listed && area->height >= 8) {
        Rect below = rect_take_bottom(area, area->height - MIN(listed + 1, area->height / 2));
        frame_rule(canvas, rect_take_top(&below, 1), items->previewed);
        table_draw(items->rows, canvas, below);
    }
}

static const char *needs_item(View *view)
{
    return selected(view).file ? nullptr : "nothing is selected";
}

static char *selected_path(View *view)
{
    Subject subject = selected(view);
    return origin_path(&(Origin){(char *)subject.name, (char *)subject.file}, app_model(view->app));
}

static const char *needs_file(View *view)
{
    g_autofree char *path = needs_item(view) ? nullptr : selected_path(view);
    return path ? nullptr : "no file is selected; a table is loaded by a job";
}

static Outcome make(View *view)
{
    return forms_draft(view, selected(view).name, selected(view).file);
}

static Outcome load(View *view)
{
    g_autofree char *path = selected_path(view);
    return forms_load(view, nullptr, path, selected(view).name);
}

static Outcome open_rows(View *view);

static const Binding bindings[] = {
    {ACTION_OPEN, open_rows, "rows", needs_item},
    {ACTION_MAKE, make, "make an entity and a job", needs_item},
    {ACTION_LOAD, load, nullptr, needs_file},
    {},
};

static Outcome open_rows(View *view)
{
    static const ListClass class = {.read = read_rows, .is_slow = true, .bindings = bindings + 1};
    Subject subject = selected(view);
    return OUTCOME_PUSH(list_new(&class, subject.file, &subject));
}

static void clear(View *view)
{
    g_free(((ItemsView *)view)->previewed);
    table_free(((ItemsView *)view)->rows);
}

View *source_items_new(const char *source)
{
    static const ListClass class = {.read = read_items,
                                    .is_slow = true,
                                    .bindings = bindings,
                                    .illustrate = illustrate,
                                    .moved = moved,
                                    .clear = clear};
    ItemsView *view = list_new_sized(&class, sizeof *view, source, &(Subject){.name = source});
    view->rows = table_new();
    view->rows->is_still = true;
    return &view->list.view;
}
