#include "core/load/guards.h"

#include <inttypes.h>

/* A share says little about a handful of rows. */
constexpr int ALWAYS_ALLOWED = 10;

static bool exceeds(int64_t count, int64_t total, Share limit)
{
    return count > ALWAYS_ALLOWED &&
           (limit.percent ? 100.0 * (double)count > limit.amount * (double)total
                          : (double)count > limit.amount);
}

static const Part *main_part(const Pipeline *pipeline)
{
    const Part *part = pipeline_part(pipeline, 0);
    return part->picks ? pipeline_part(pipeline, pipeline->parts->len - 1) : part;
}

bool guards_check_time(const Pipeline *pipeline, GError **error)
{
    const Part *part = main_part(pipeline);
    char time[INSTANT_TEXT_SIZE];
    instant_format(part->as_of, time);
    return !pipeline->is_snapshot || part->as_of <= pipeline->run->started + INSTANT_DAY ||
           FAIL(error,
                "%s: the snapshot's time, %s UTC, is more than a day ahead: correct it with "
                "--as-of, or load it with --force",
                input_label(part->input), time);
}

static char *quote_first_reject(const Tally *tally)
{
    return tally->first_reject ? g_strdup_printf(RUN_QUOTATION "on line %" PRId64 ": %s",
                                                 tally->first_reject_line, tally->first_reject)
                               : g_strdup("");
}

bool guards_check_rejects(const Pipeline *pipeline, const Tally *tally, GError **error)
{
    const Part *part = main_part(pipeline);
    int64_t rows = tally->read - tally->filtered;
    g_autofree char *example = quote_first_reject(tally);
    return !exceeds(tally->guarded_rejects, rows, part->settings->max_rejects) ||
           FAIL(error,
                "%s: %" PRId64 " of %" PRId64 " rows are rejected, more than max_rejects "
                "allows: mend the input or the model, or load it with --force%s",
                input_label(part->input), tally->guarded_rejects, rows, example);
}

bool guards_check_rows(const Pipeline *pipeline, GError **error)
{
    const Tally *tally = &pipeline->tally;
    const Part *part = main_part(pipeline);
    const char *label = input_label(part->input);
    g_autofree char *example = quote_first_reject(tally);
    if (!guards_check_rejects(pipeline, tally, error)) {
        return false;
    }
    if (pipeline->is_snapshot && tally->usable == 0) {
        return FAIL(error,
                    "%s: the snapshot has no usable row (%" PRId64 " read, %" PRId64
                    " filtered out, %" PRId64 " rejected): check the extract, or load it with "
                    "--force%s",
                    label, tally->read, tally->filtered, tally->guarded_rejects, example);
    }
    if ((pipeline->is_snapshot || pipeline->has_picks) &&
        exceeds(tally->lost, tally->present, part->settings->max_deletes)) {
        return FAIL(error,
                    "%s: it would close %" PRId64 " of %" PRId64 " members, more than max_deletes "
                    "allows: check that the extract is whole, or load it with --force",
                    label, tally->lost, tally->present);
    }
    return true;
}
