/* check: a row for each fault, then a line for each entity. */
#include "core/check/check.h"
#include "core/jobs/compare.h"
#include "tui/cli/commands.h"
#include "tui/cli/say.h"

#include <inttypes.h>

static gboolean with_source;

typedef struct {
    Output *output;
    GError *failure;    /* of the output */
    GArray *summaries;  /* of CheckSummary */
    GPtrArray *names;   /* of their entities, which may not outlive the check */
    GPtrArray *pending; /* a line for each job that has yet to catch up */
} CheckPrinter;

static void print_finding(void *context, const Finding *finding)
{
    CheckPrinter *printer = context;
    const Value row[] = {value_text(finding->entity->name), value_text(finding->key_text),
                         finding->surrogate ? value_integer(finding->surrogate) : VALUE_NONE,
                         value_text(finding->fault)};
    /* What concerns jobs is found after the entity has been summed up. */
    guint index = 0;
    if (g_ptr_array_find_with_equal_func(printer->names, finding->entity->name, g_str_equal,
                                         &index)) {
        g_array_index(printer->summaries, CheckSummary, index).faults++;
    }
    say_progress_end();
    if (!printer->failure) {
        output_row(printer->output, row, &printer->failure);
    }
}

static void keep_summary(void *context, const CheckSummary *summary)
{
    const CheckPrinter *printer = context;
    g_array_append_vals(printer->summaries, summary, 1);
    g_ptr_array_add(printer->names, g_strdup(summary->entity->name));
}

static void keep_pending(void *context, const Job *job, int64_t count, const char *unit)
{
    g_ptr_array_add(((CheckPrinter *)context)->pending,
                    g_strdup_printf("%s: %" PRId64 " %s%s pending, and not compared", job->name,
                                    count, unit, plural(count)));
}

static char *summary_line(const char *entity, const CheckSummary *summary)
{
    GString *line = g_string_new(nullptr);
    g_string_printf(line, "%s: %" PRId64 " row%s, %" PRId64 " fault%s", entity, summary->rows,
                    plural(summary->rows), summary->faults, plural(summary->faults));
    if (summary->not_arrived) {
        g_string_append_printf(line, "; %" PRId64 " at -99, waiting for a member",
                               summary->not_arrived);
    }
    if (summary->open_rejects) {
        g_string_append_printf(line, "; %" PRId64 " open reject%s", summary->open_rejects,
                               plural(summary->open_rejects));
    }
    return g_string_free(line, FALSE);
}

static bool show_progress(void *context, const Entity *entity, double fraction)
{
    say_progress(entity->name, fraction);
    return !((CheckPrinter *)context)->failure;
}

static bool check_loaded(Call *call, CheckPrinter *printer, GError **error)
{
    CheckRequest request = {call->args,    print_finding, keep_summary,
                            show_progress, printer,       keep_pending};
    bool ok = check_warehouse(call->warehouse, &request, error) &&
              jobs_check_overdue(call->warehouse, &request, error) &&
              (!with_source || jobs_check_sources(call->warehouse, &request, error));
    say_progress_end();
    if (printer->failure) {
        g_clear_error(error);
        g_propagate_error(error, g_steal_pointer(&printer->failure));
        return false;
    }
    return ok;
}

static bool run_check(Call *call, GError **error)
{
    static const DbColumn columns[] = {
        {"entity", {.kind = VALUE_TEXT}},
        {"key", {.kind = VALUE_TEXT}},
        {"row", {.kind = VALUE_INTEGER}},
        {"fault", {.kind = VALUE_TEXT}},
    };
    static const DbTable shape = {nullptr, columns, G_N_ELEMENTS(columns)};
    g_autoptr(Output) output = output_new(stdout, &shape, &call->output);
    g_autoptr(GArray) summaries = g_array_new(FALSE, FALSE, sizeof(CheckSummary));
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) pending = g_ptr_array_new_with_free_func(g_free);
    CheckPrinter printer = {
        .output = output, .summaries = summaries, .names = names, .pending = pending};
    if (!call_connect(call, DB_READ, error) || !check_loaded(call, &printer, error)) {
        return false;
    }
    bool is_table = call->output.format == OUTPUT_TABLE;
    bool has_faults = output_count(output) > 0;
    if ((has_faults || !is_table) && !output_finish(output, error)) {
        return false;
    }
    for (size_t i = 0; i < summaries->len; i++) {
        g_autofree char *line =
            summary_line(names->pdata[i], &g_array_index(summaries, CheckSummary, i));
        (is_table ? say_result : say_message)("%s", line);
    }
    for (size_t i = 0; i < pending->len; i++) {
        (is_table ? say_result : say_message)("%s", (const char *)pending->pdata[i]);
    }
    call_record(call, has_faults ? STATUS_FAILED : STATUS_DONE);
    return true;
}

const Command check_command = {
    .name = "check",
    .arguments = "[ENTITY...]",
    .most = ANY_NUMBER,
    .summary = "Validate what is loaded",
    .details = "It checks periods, is_current, durable keys, default rows, fact keys, types,\n"
               "rules and calendars' days, and exits 1 if it finds a fault. Facts at -99 and\n"
               "open rejects are counted, but aren't faults. An overdue job is a fault.",
    .examples = "check\n"
                "check --source\n"
                "check customer sales --format json",
    .flags = (const GOptionEntry[]){FLAG("source", NONE, &with_source, nullptr,
                                         "Also compare it with each job's source"),
                                    G_OPTION_ENTRY_NULL},
    .lists = true,
    .run = run_check,
};
