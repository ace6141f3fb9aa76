#include "tui/cli/run_summary.h"

#include "tui/cli/say.h"

#include <inttypes.h>

static GString *counts_line(const char *input, const RunResult *result)
{
    const RunCounts *counts = &result->counts;
    GString *line = g_string_new("dry run");
    if (result->run_no) {
        g_string_printf(line, "run %" PRId64, result->run_no);
    }
    g_string_append_printf(line,
                           ", %s: %" PRId64 " read, %" PRId64 " inserted, %" PRId64
                           " closed, %" PRId64 " updated",
                           input, counts->read, counts->inserted, counts->closed, counts->updated);
    if (counts->rejected) {
        g_string_append_printf(line, ", %" PRId64 " rejected", counts->rejected);
    }
    if (result->rekeyed) {
        g_string_append_printf(line, "; %" PRId64 " fact%s re-keyed", result->rekeyed,
                               plural(result->rekeyed));
    }
    return line;
}

char *run_summary_line(const char *input, const RunResult *result)
{
    if (result->status != RUN_DONE) {
        bool names_input = strstr(result->message, input) != nullptr;
        return g_strdup_printf("run %" PRId64 " %s%s%s: %s", result->run_no,
                               run_status_name(result->status), names_input ? "" : ", ",
                               names_input ? "" : input, result->message);
    }
    GString *line = counts_line(input, result);
    if (result->message) {
        g_string_append_printf(line, "; %s", result->message);
    }
    return g_string_free(line, FALSE);
}

static void say_failure(const char *input, const RunResult *result, const GError *error)
{
    g_autoptr(GString) line = g_string_new(nullptr);
    if (result->run_no) {
        g_string_printf(line, "run %" PRId64 "%s: ", result->run_no,
                        error_is(error, ERROR_IN_DOUBT) ? "" : " changed nothing");
    }
    if (!strstr(error->message, input)) {
        g_string_append_printf(line, "%s: ", input);
    }
    say_message("%s%s", line->str, error->message);
}

void run_summary_say(Call *call, const char *entity, const char *input, const RunResult *result,
                     const GError *error)
{
    if (error) {
        say_failure(input, result, error);
        call_record(call, STATUS_FAILED);
        return;
    }
    g_autoptr(GString) counts = counts_line(input, result);
    say_result("%s", counts->str);
    g_auto(GStrv) notes = g_strsplit(result->message ? result->message : "", "\n", -1);
    for (size_t i = 0; notes[i]; i++) {
        say_message("note: %s: %s", input, notes[i]);
    }
    if (result->counts.rejected) {
        call_record(call, STATUS_REJECTS);
        if (result->run_no) {
            say_message("`starkeep rejects %s` lists the rejected rows, and why", entity);
        }
    }
}
