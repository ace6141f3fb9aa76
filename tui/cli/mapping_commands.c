/* mapping add, begin and end. */
#include "core/mapping.h"
#include "tui/cli/commands.h"
#include "tui/cli/say.h"

#include <inttypes.h>

static char *failure;

static bool run_add(Call *call, GError **error)
{
    return call_open(call, DB_WRITE, error) &&
           mapping_add(call->warehouse, call->args[0], call->args[1], call->args[2], error);
}

const Command mapping_add_command = {
    .name = "mapping add",
    .arguments = "NAME FROM TO",
    .least = 3,
    .most = 3,
    .summary = "Name a mapping between two repositories",
    .details = "The repositories are the rows of the table `repositories`.",
    .examples = "mapping add M_S2V_ORDERS STAGING VALIDATION",
    .run = run_add,
};

static bool run_begin(Call *call, GError **error)
{
    int64_t run_no;
    if (!call_open(call, DB_WRITE, error) ||
        !mapping_begin(call->warehouse, call->args[0], &run_no, error)) {
        return false;
    }
    say_result("%" PRId64, run_no);
    return true;
}

const Command mapping_begin_command = {
    .name = "mapping begin",
    .arguments = "NAME",
    .least = 1,
    .most = 1,
    .summary = "Record a run's start, and print its number",
    .examples = "mapping begin M_S2V_ORDERS",
    .run = run_begin,
};

static bool run_end(Call *call, GError **error)
{
    int64_t run_no;
    return call_parse_number(call->args[0], "RUN_NO", &run_no, error) &&
           call_open(call, DB_WRITE, error) && mapping_end(call->warehouse, run_no, failure, error);
}

const Command mapping_end_command = {
    .name = "mapping end",
    .arguments = "RUN_NO",
    .least = 1,
    .most = 1,
    .summary = "Record that run's end, once",
    .examples = "mapping end 42\n"
                "mapping end 42 --failed 'the extract was empty'",
    .flags = (const GOptionEntry[]){FLAG("failed", STRING, &failure, "MESSAGE",
                                         "Record it as failed, and why"),
                                    G_OPTION_ENTRY_NULL},
    .run = run_end,
};
