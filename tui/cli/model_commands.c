/* apply, export and import. */
#include "core/input/draft.h"
#include "core/jobs/source_draft.h"
#include "core/store/apply.h"
#include "tui/cli/commands.h"
#include "tui/cli/input_flags.h"
#include "tui/cli/say.h"

static struct {
    gboolean dry_run;
    GStrv input;
} flags;

static void print_yaml(const Doc *doc)
{
    g_autofree char *yaml = doc_to_yaml(doc);
    (void)fputs(yaml, stdout);
}

/* A warehouse is created only for a model that an empty one has accepted. */
static bool open_for_model(Call *call, const Doc *doc, const ApplyOptions *options, GError **error)
{
    if (!call_open_if_there(call, error)) {
        return false;
    }
    if (call->warehouse) {
        return true;
    }
    g_autoptr(Warehouse) scratch = warehouse_open_scratch(error);
    if (options->dry_run || !scratch) {
        call->warehouse = g_steal_pointer(&scratch);
        return call->warehouse != nullptr;
    }
    return apply_model(scratch, doc, options, nullptr, error) && call_open(call, DB_CREATE, error);
}

static bool run_apply(Call *call, GError **error)
{
    const char *path = call->args[0];
    g_autofree char *folder = g_path_get_dirname(path);
    ApplyOptions options = {.label = path, .folder = folder, .dry_run = flags.dry_run};
    g_autoptr(Doc) doc = doc_read_file(path, error);
    g_autoptr(GPtrArray) changes = g_ptr_array_new_with_free_func(g_free);
    if (!doc || !open_for_model(call, doc, &options, error) ||
        !apply_model(call->warehouse, doc, &options, changes, error)) {
        return false;
    }
    for (size_t i = 0; i < changes->len; i++) {
        say_result("%s", (const char *)changes->pdata[i]);
    }
    if (changes->len == 0) {
        say_result("The model is unchanged.");
    } else if (flags.dry_run) {
        say_message("this was a dry run: nothing was stored");
    }
    return true;
}

const Command apply_command = {
    .name = "apply",
    .arguments = "MODEL.yml",
    .least = 1,
    .most = 1,
    .summary = "Store a model, and create or alter its tables",
    .details = "It replaces the definitions that the file names, and leaves the others alone.\n"
               "If any part is refused, nothing is applied.",
    .examples = "apply model.yml --dry-run\n"
                "--db sales.db apply model.yml",
    .flags = (const GOptionEntry[]){FLAG("dry-run", NONE, &flags.dry_run, nullptr,
                                         "Show what would change, and store nothing"),
                                    G_OPTION_ENTRY_NULL},
    .run = run_apply,
};

static bool run_export(Call *call, GError **error)
{
    if (!call_open(call, DB_READ, error)) {
        return false;
    }
    print_yaml(call->warehouse->model->doc);
    return true;
}

const Command export_command = {
    .name = "export",
    .summary = "Print the stored model",
    .examples = "export > model.yml",
    .run = run_export,
};

static Doc *draft_source(Call *call, GError **error)
{
    if (flags.input) {
        error_set(error, ERROR_USAGE, "--input goes with `import FILE`, not with a source");
        return nullptr;
    }
    const Source *source = call_open(call, DB_READ, error)
                               ? model_source(call->warehouse->model, call->args[0], error)
                               : nullptr;
    return source ? source_draft_matching(call->warehouse, source, call->args[1], error) : nullptr;
}

static bool run_import(Call *call, GError **error)
{
    g_autoptr(Doc) overrides = input_flags_read(flags.input, error);
    if (!overrides) {
        return false;
    }
    g_autoptr(Doc) draft =
        call->count == 2 ? draft_source(call, error) : draft_file(call->args[0], overrides, error);
    if (draft) {
        print_yaml(draft);
    }
    return draft != nullptr;
}

const Command import_command = {
    .name = "import",
    .arguments = "FILE | SOURCE MASK",
    .least = 1,
    .most = 2,
    .summary = "Print a draft model for a file or a source",
    .details = "A key or a type is suggested only where every row bears it out. Nothing is\n"
               "stored: read the draft, edit it, and apply it. For a source, it drafts an entity\n"
               "and a job for each table or file that matches the mask, in which % is any text.",
    .examples = "import customers.csv > model.yml\n"
                "import billing %acct%\n"
                "import prices.csv --input decimal_mark=, --input date_order=dmy",
    .flags = (const GOptionEntry[]){INPUT_FLAG(&flags.input), G_OPTION_ENTRY_NULL},
    .run = run_import,
};
