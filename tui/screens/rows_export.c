/* Writing the rows that are shown to a file. */
#include "tui/screens/rows.h"

#include "core/browse/scan.h"
#include "tui/cli/output.h"
#include "tui/console/dialogs.h"
#include "tui/screens/files.h"
#include "tui/widgets/figures.h"

typedef struct {
    BrowseQuery query;
    char *path;
} Export;

static Export *export_new(const BrowseQuery *query, char *path)
{
    Export *export = g_new(Export, 1);
    *export = (Export){browse_query_copy(query), path};
    return export;
}

static void export_free(void *data)
{
    Export *export = data;
    browse_query_clear(&export->query);
    g_free(export->path);
    g_free(export);
}

static bool export_work(Task *task, Warehouse *warehouse, void *data, GError **error)
{
    const Export *export = data;
    g_autoptr(Browse) browse = rows_begin(task, warehouse, &export->query, error);
    FILE *file = browse ? files_create(export->path, error) : nullptr;
    if (!file) {
        return false;
    }
    OutputOptions options = {g_str_has_suffix(export->path, ".json") ? OUTPUT_JSON : OUTPUT_CSV,
                             false, browse->listing->zoned_by};
    Output *output = output_new(file, &browse->listing->table, &options);
    bool ok = scan_each(browse, output_sink(output), error) && output_finish(output, error);
    task_report(task, "Wrote %s to %s", figure_counted(output_count(output), "row").text,
                export->path);
    output_free(output);
    return files_finish(file, export->path, ok, error);
}

static Outcome path_accepted(View *view, const char *text, void *data)
{
    static const TaskClass class = {
        .queue = TASK_LONG, .label = "Exporting", .work = export_work, .free = export_free};
    task_start(view, &class, export_new(&((Export *)data)->query, files_expand(text)));
    return OUTCOME_NONE;
}

Outcome rows_export(const BrowseQuery *query)
{
    g_autofree char *name = g_strconcat(query->entity, ".csv", nullptr);
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "export to",
                                                .text = name,
                                                .hint = "a new .csv or .json file",
                                                .accept = path_accepted,
                                                .data = export_new(query, nullptr),
                                                .free = export_free}));
}
