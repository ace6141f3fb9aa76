/* Filling the merge's two sides: the new rows, and what is stored of the members that they concern.
 */
#include "core/load/intake.h"
#include "core/load/record.h"
#include "core/load/stored.h"
#include "db/sql.h"

/* Fetching one member by its key costs about as much as scanning this many rows. */
constexpr int ROWS_SCANNED_PER_FETCH = 10;

static bool prefers_scanning(const Pipeline *pipeline, int64_t members)
{
    return members * ROWS_SCANNED_PER_FETCH >= pipeline->layout->versions;
}

static bool open_lookups(Pipeline *pipeline, int64_t rows, GError **error)
{
    if (pipeline->lookups || !pipeline->layout->entity->lookup_count ||
        pipeline->run->request->dry_run) {
        return true;
    }
    pipeline->lookups = lookups_new(pipeline->db, pipeline->layout, rows, error);
    return pipeline->lookups != nullptr;
}

static bool read_all_rows(Pipeline *pipeline, int64_t expected_rows, GError **error)
{
    bool rebuilds = pipeline->parts->len == 0;
    pipeline->scans =
        pipeline->is_snapshot || rebuilds || prefers_scanning(pipeline, expected_rows);
    Intake *intake = intake_start(pipeline, expected_rows);
    bool ok = (!pipeline->scans || stored_scan(pipeline, error)) &&
              open_lookups(pipeline, rebuilds ? pipeline->layout->versions : expected_rows, error);
    return intake_finish(intake, ok, error) && (pipeline->scans || stored_fetch(pipeline, error));
}

/* A snapshot concerns a member about which an earlier one was silent, even if it has no row for it.
 */
static bool name_silenced_members(Pipeline *pipeline, GError **error)
{
    const Layout *layout = pipeline->layout;
    const DbTable *pins = &layout->stores[STORE_PINS].table;
    IntakeNames names = intake_names(pipeline);
    g_autofree char *silent =
        sql_format("%N = %d AND %N = %d", pins->columns[PIN_KIND].name, (int64_t)SEEN_SILENT,
                   pins->columns[PIN_SOURCE].name, pipeline_part(pipeline, 0)->source_id);
    return db_scan(pipeline->db, &(DbTable){pins->name, layout->key.columns, layout->key.width},
                   silent, (DbSink){intake_name_member, &names}, error) &&
           sorter_finish(names.lane, error);
}

/* Whether a member for which one row answered has another, which may conflict with it. */
static bool find_second_row(const Pipeline *pipeline, bool *found, GError **error)
{
    g_autoptr(SorterCursor) rows = sorter_cursor(pipeline->rows);
    g_autoptr(SorterCursor) stored = sorter_cursor(pipeline->stored);
    Record row = {}, old = {};
    bool ok = sorter_next(rows, &row, error);
    while (ok && !*found && (ok = sorter_next(stored, &old, error)) && old.key) {
        StoredRow version;
        stored_unpack(pipeline, old.body, old.body_length, &version);
        if (version.store != STORE_VERSIONS ||
            !roll_call_has_answered(pipeline->call, version.version.id)) {
            continue;
        }
        for (int order = 0; ok && row.key && (order = record_compare(&row, &old)) <= 0;) {
            *found |= order == 0 && !intake_is_name(&row);
            ok = sorter_next(rows, &row, error);
        }
    }
    return ok;
}

static bool read_changed_rows(Pipeline *pipeline, int64_t expected_rows, GError **error)
{
    if (!intake_finish(intake_start(pipeline, expected_rows), true, error)) {
        return false;
    }
    GArray *unanswered = roll_call_end(pipeline->call);
    int64_t rows = sorter_count(pipeline->rows);
    pipeline->tally.usable = pipeline->tally.present = roll_call_answered(pipeline->call);
    if (!name_silenced_members(pipeline, error)) {
        return false;
    }
    pipeline->scans =
        prefers_scanning(pipeline, MAX(sorter_count(pipeline->rows), (int64_t)unanswered->len));
    return (pipeline->scans ? stored_scan(pipeline, error)
                            : stored_fetch(pipeline, error) &&
                                  stored_fetch_others(pipeline, unanswered, error)) &&
           open_lookups(pipeline, rows, error);
}

static void start_over(Pipeline *pipeline)
{
    g_clear_pointer(&pipeline->call, roll_call_free);
    sorter_free(pipeline->rows);
    sorter_free(pipeline->stored);
    pipeline->rows = sorter_new(db_spill_folder(pipeline->db));
    pipeline->stored = sorter_new(db_spill_folder(pipeline->db));
    pipeline->tally = (Tally){};
    input_rewind(pipeline_part(pipeline, 0)->input);
}

static bool open_roll_call(Pipeline *pipeline, GError **error)
{
    const Part *part = pipeline_part(pipeline, 0);
    const Sweeps *sweeps = pipeline_sweeps(pipeline, part->source_id, nullptr);
    bool may_call = !part->missing && sweeps_next(sweeps, part->as_of, false) == INSTANT_NEVER;
    return rolls_begin_snapshot(pipeline->rolls, part->source_id,
                                may_call ? part->as_of : INSTANT_NONE, &pipeline->call, error);
}

bool sides_read(Pipeline *pipeline, int64_t expected_rows, GError **error)
{
    bool may_write = pipeline->run->warehouse->mode != DB_READ;
    if (pipeline->is_snapshot && may_write && !open_roll_call(pipeline, error)) {
        return false;
    }
    if (pipeline->call) {
        bool has_second_row = false;
        if (!read_changed_rows(pipeline, expected_rows, error) ||
            !find_second_row(pipeline, &has_second_row, error)) {
            return false;
        }
        if (!has_second_row) {
            return true;
        }
        start_over(pipeline);
    }
    return read_all_rows(pipeline, expected_rows, error);
}
