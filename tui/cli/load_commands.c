/* load, recycle and discard. */
#include "core/load/files.h"
#include "core/load/recycle.h"
#include "tui/cli/commands.h"
#include "tui/cli/input_flags.h"
#include "tui/cli/run_summary.h"
#include "tui/cli/say.h"

#include <inttypes.h>
#include <stdio.h>

static struct {
    char *key, *as_of, *feed, *effective, *source;
    GStrv input, ids, edits;
    gboolean force, dry_run;
} flags;

static void say_loaded(void *context, const char *input, const RunResult *result,
                       const GError *error)
{
    Call *call = context;
    run_summary_say(call, call->args[0], input ? input : call->args[0], result, error);
}

static bool read_key(GStrv *key, GError **error)
{
    *key = flags.key ? g_strsplit(flags.key, ",", -1) : nullptr;
    bool ok = !flags.key || *flags.key;
    for (size_t i = 0; *key && (*key)[i]; i++) {
        ok = ok && *g_strstrip((*key)[i]);
    }
    return ok || FAIL_AS(error, ERROR_USAGE, "--key takes fields' names, separated by commas");
}

/* Only a load that can create its entity, and isn't a dry run, creates a warehouse. */
static bool open_for_load(Call *call, Instant *as_of, GError **error)
{
    if (!call_open_if_there(call, error)) {
        return false;
    }
    bool creates = !call->warehouse && !flags.dry_run;
    if (!call->warehouse && (!flags.key || call->count < 2)) {
        return FAIL(error,
                    "there is no warehouse yet, and so no entity %s; give a file and its --key to "
                    "create both, apply a model, or name a warehouse with --db",
                    call->args[0]);
    }
    if (!call->warehouse) {
        call->warehouse = warehouse_open_scratch(error);
    }
    if (!call->warehouse || !call_parse_time(call, flags.as_of, "--as-of", as_of, error)) {
        return false;
    }
    if (creates) {
        g_clear_pointer(&call->warehouse, warehouse_close);
        return call_open(call, DB_CREATE, error);
    }
    return true;
}

static bool run_load(Call *call, GError **error)
{
    g_autoptr(Doc) overrides = input_flags_read(flags.input, error);
    g_auto(GStrv) key = nullptr;
    Instant as_of;
    if (!overrides || !input_flags_add(overrides, "feed", flags.feed, error) ||
        !input_flags_add(overrides, "effective", flags.effective, error) ||
        !read_key(&key, error) || !open_for_load(call, &as_of, error)) {
        return false;
    }
    FilesRequest request = {.entity = call->args[0],
                            .paths = &call->args[1],
                            .key = (const char *const *)key,
                            .overrides = doc_count(overrides) ? overrides : nullptr,
                            .source = flags.source,
                            .as_of = as_of,
                            .force = flags.force,
                            .dry_run = flags.dry_run,
                            .progress = say_run_progress,
                            .finished = say_loaded,
                            .context = call};
    return load_files(call->warehouse, &request, error);
}

static const GOptionEntry load_flags[] = {
    FLAG("key", STRING, &flags.key, "A,B", "The key's fields, to create the entity"),
    FLAG("as-of", STRING, &flags.as_of, "TIME", "The input's time, if not the file name's"),
    FLAG("feed", STRING, &flags.feed, "FEED", "snapshot, changes or history"),
    FLAG("effective", STRING, &flags.effective, "FIELD", "The field with each row's time"),
    INPUT_FLAG(&flags.input),
    FLAG("source", STRING, &flags.source, "NAME", "The source whose id the rows get"),
    FLAG("force", NONE, &flags.force, nullptr, "Load even if a guard objects"),
    FLAG("dry-run", NONE, &flags.dry_run, nullptr, "Show what would happen, and store nothing"),
    G_OPTION_ENTRY_NULL,
};

const Command load_command = {
    .name = "load",
    .arguments = "ENTITY [FILE...]",
    .least = 1,
    .most = ANY_NUMBER,
    .summary = "Load files, a run each, or fill a calendar",
    .details = "Files are delimited text, JSON Lines, .xlsx or HTML; - is standard input. They\n"
               "load in the order of the dates in their names. With --key, an entity that\n"
               "doesn't exist is created from the header. A run is all or nothing.",
    .examples = "load customer customers_2024-*.csv --key customer_id\n"
                "load customer today.csv --as-of 2024-03-01 --dry-run\n"
                "load sales journal.csv --feed changes --effective updated_at\n"
                "load calendar",
    .flags = load_flags,
    .run = run_load,
};

#define ID_FLAG \
    FLAG("id", STRING_ARRAY, &flags.ids, "N", "Only this reject; may be repeated, and - reads them")

static bool add_id(GArray *ids, const char *text, GError **error)
{
    int64_t id;
    return call_parse_number(text, "--id", &id, error) && g_array_append_val(ids, id);
}

/* No id at all would mean every reject. */
static bool add_ids_from_input(GArray *ids, GError **error)
{
    char word[32];
    guint before = ids->len;
    while (scanf("%31s", word) == 1) {
        if (!add_id(ids, word, error)) {
            return false;
        }
    }
    return ids->len > before || FAIL_AS(error, ERROR_USAGE, "--id - found no id on standard input");
}

static GArray *read_ids(GError **error)
{
    g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(int64_t));
    for (size_t i = 0; flags.ids && flags.ids[i]; i++) {
        if (strcmp(flags.ids[i], "-") == 0 ? !add_ids_from_input(ids, error)
                                           : !add_id(ids, flags.ids[i], error)) {
            return nullptr;
        }
    }
    return g_steal_pointer(&ids);
}

static Doc *read_edits(GError **error)
{
    g_autoptr(Doc) edits = doc_map();
    for (size_t i = 0; flags.edits && flags.edits[i]; i++) {
        g_auto(GStrv) parts = g_strsplit(flags.edits[i], "=", 2);
        if (g_strv_length(parts) < 2 || !*parts[0]) {
            error_set(error, ERROR_USAGE, "--set takes FIELD=VALUE, not '%s'", flags.edits[i]);
            return nullptr;
        }
        doc_set(edits, parts[0], doc_text(parts[1]));
    }
    return g_steal_pointer(&edits);
}

static bool run_recycle(Call *call, GError **error)
{
    g_autoptr(GArray) ids = read_ids(error);
    g_autoptr(Doc) edits = ids ? read_edits(error) : nullptr;
    if (!edits || !call_open(call, DB_WRITE, error)) {
        return false;
    }
    RecycleRequest request = {.entity = call->args[0],
                              .ids = (const int64_t *)(void *)ids->data,
                              .id_count = ids->len,
                              .edits = doc_count(edits) ? edits : nullptr,
                              .progress = say_run_progress};
    g_auto(RunResult) result = {};
    if (!recycle_rejects(call->warehouse, &request, &result, error)) {
        return false;
    }
    if (result.run_no) {
        run_summary_say(call, request.entity, "rejects", &result, nullptr);
    } else {
        say_result("%s has no open rejects.", request.entity);
    }
    return true;
}

static const GOptionEntry recycle_flags[] = {
    ID_FLAG,
    FLAG("set", STRING_ARRAY, &flags.edits, "FIELD=VALUE", "Correct a field; may be repeated"),
    G_OPTION_ENTRY_NULL,
};

const Command recycle_command = {
    .name = "recycle",
    .arguments = "ENTITY",
    .least = 1,
    .most = 1,
    .summary = "Load open rejects again",
    .details = "Rows load at their original time, under today's model. Those that fail again\n"
               "stay open.",
    .examples = "recycle customer\n"
                "recycle customer --id 7 --set city=Oslo",
    .flags = recycle_flags,
    .run = run_recycle,
};

static bool run_discard(Call *call, GError **error)
{
    g_autoptr(GArray) ids = read_ids(error);
    int64_t count = 0;
    if (!ids || !call_open(call, DB_WRITE, error) ||
        !discard_rejects(call->warehouse, call->args[0], (const int64_t *)(void *)ids->data,
                         ids->len, &count, error)) {
        return false;
    }
    say_result("Discarded %" PRId64 " reject%s of %s.", count, plural(count), call->args[0]);
    return true;
}

const Command discard_command = {
    .name = "discard",
    .arguments = "ENTITY",
    .least = 1,
    .most = 1,
    .summary = "Give up open rejects",
    .examples = "discard customer --id 7 --id 9\n"
                "discard customer",
    .flags = (const GOptionEntry[]){ID_FLAG, G_OPTION_ENTRY_NULL},
    .run = run_discard,
};
