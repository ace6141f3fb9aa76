/* rows, history, runs and rejects. */
#include "core/report/listing.h"
#include "core/report/rejects.h"
#include "core/store/member_key.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"
#include "tui/cli/say.h"

static struct {
    char *as_of, *where;
    gboolean all;
} flags;

/* Says `if_empty`, unless that is nullptr, where there was no row. */
static bool print_listing(Call *call, const Listing *listing, const char *if_empty, GError **error)
{
    call->output.model = listing->zoned_by;
    g_autoptr(Output) output = output_new(stdout, &listing->table, &call->output);
    if (!listing_stream(listing, call->warehouse->db, output_sink(output), error) ||
        !output_finish(output, error)) {
        return false;
    }
    if (if_empty && output_count(output) == 0) {
        say_message("%s", if_empty);
    }
    return true;
}

static bool run_rows(Call *call, GError **error)
{
    if (flags.all && flags.as_of) {
        return FAIL_AS(error, ERROR_USAGE, "give --all or --as-of, not both");
    }
    RowsFilter filter = {.scope = flags.all ? ROWS_ALL : ROWS_CURRENT, .where = flags.where};
    if (flags.as_of) {
        filter.scope = ROWS_AS_OF;
    }
    if (!call_open(call, DB_READ, error) ||
        !call_parse_time(call, flags.as_of, "--as-of", &filter.as_of, error)) {
        return false;
    }
    g_autoptr(Listing) listing = listing_rows(call->warehouse, call->args[0], &filter, error);
    return listing && print_listing(call, listing, nullptr, error);
}

static const GOptionEntry rows_flags[] = {
    FLAG("as-of", STRING, &flags.as_of, "TIME", "The versions that held at that time"),
    FLAG("all", NONE, &flags.all, nullptr, "Every version"),
    FLAG("where", STRING, &flags.where, "SQL", "Only rows for which the expression is true"),
    G_OPTION_ENTRY_NULL,
};

const Command rows_command = {
    .name = "rows",
    .arguments = "ENTITY",
    .least = 1,
    .most = 1,
    .summary = "List an entity's current rows",
    .examples = "rows customer --where \"city = 'Oslo'\"\n"
                "rows customer --as-of 2024-01-31\n"
                "rows sales --all --format csv > sales.csv",
    .flags = rows_flags,
    .lists = true,
    .run = run_rows,
};

static bool run_history(Call *call, GError **error)
{
    if (!call_open(call, DB_READ, error)) {
        return false;
    }
    const Model *model = call->warehouse->model;
    const Entity *entity = model_entity(model, call->args[0], error);
    g_autoptr(Batch) key =
        entity ? member_key_parse(model, entity, &call->args[1], error) : nullptr;
    g_autoptr(Listing) listing =
        key ? listing_history(call->warehouse, entity->name, batch_row(key, 0), error) : nullptr;
    return listing && print_listing(call, listing, "no member has that key", error);
}

const Command history_command = {
    .name = "history",
    .arguments = "ENTITY KEY...",
    .least = 2,
    .most = ANY_NUMBER,
    .summary = "List one member's versions",
    .details = "Give each part of the key as an argument; '' is NULL.",
    .examples = "history customer 1042\n"
                "history price EUR 'Gift box'",
    .lists = true,
    .run = run_history,
};

static bool run_runs(Call *call, GError **error)
{
    if (!call_open(call, DB_READ, error)) {
        return false;
    }
    g_autoptr(Listing) listing = listing_runs(call->warehouse, call->args[0]);
    return print_listing(call, listing, call->count ? "no run has loaded that entity" : nullptr,
                         error);
}

const Command runs_command = {
    .name = "runs",
    .arguments = "[ENTITY]",
    .most = 1,
    .summary = "List the mapping history",
    .examples = "runs\n"
                "runs customer --format json",
    .lists = true,
    .run = run_runs,
};

typedef struct {
    Rejects *rejects;
    Output *output;
    GString *object;
} RejectPrinter;

static bool print_reject(void *context, const Value *stored, GError **error)
{
    RejectPrinter *printer = context;
    Reject reject = rejects_decode(printer->rejects, stored);
    GString *object = g_string_assign(printer->object, "{");
    for (size_t i = 0; i < reject.count; i++) {
        g_string_append(object, i ? "," : "");
        json_append_text(object, reject.names[i], strlen(reject.names[i]));
        g_string_append_c(object, ':');
        json_append_text(object, reject.fields[i].text, reject.fields[i].length);
    }
    g_string_append_c(object, '}');
    const Value row[] = {value_integer(reject.id), value_integer(reject.run_no),
                         value_integer(reject.line), reject.reason,
                         value_bytes(VALUE_BLOB, object->str, object->len)};
    return output_row(printer->output, row, error);
}

static bool run_rejects(Call *call, GError **error)
{
    static const DbColumn columns[] = {
        {"id", {.kind = VALUE_INTEGER}},   {"run_no", {.kind = VALUE_INTEGER}},
        {"line", {.kind = VALUE_INTEGER}}, {"reason", {.kind = VALUE_TEXT}},
        {"row", {.kind = VALUE_BLOB}},
    };
    static const DbTable shape = {nullptr, columns, G_N_ELEMENTS(columns)};
    if (!call_open(call, DB_READ, error)) {
        return false;
    }
    Warehouse *warehouse = call->warehouse;
    g_autoptr(Listing) listing = listing_rejects(warehouse, call->args[0], error);
    g_autoptr(Rejects) rejects = listing ? rejects_new(warehouse, call->args[0], error) : nullptr;
    g_autoptr(Output) output = output_new(stdout, &shape, &call->output);
    g_autoptr(GString) object = g_string_new(nullptr);
    RejectPrinter printer = {rejects, output, object};
    return rejects &&
           listing_stream(listing, warehouse->db, (DbSink){print_reject, &printer}, error) &&
           output_finish(output, error);
}

const Command rejects_command = {
    .name = "rejects",
    .arguments = "ENTITY",
    .least = 1,
    .most = 1,
    .summary = "List open rejects, each with its reason",
    .examples = "rejects customer\n"
                "rejects customer --format json",
    .lists = true,
    .run = run_rejects,
};
