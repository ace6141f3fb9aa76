#include "db/control.h"

#include <inttypes.h>

const char *run_status_name(RunStatus status)
{
    static const char *const names[] = {
        [RUN_RUNNING] = "running",         [RUN_DONE] = "done",
        [RUN_FAILED] = "failed",           [RUN_CANCELLED] = "cancelled",
        [RUN_INTERRUPTED] = "interrupted", [RUN_UNDONE] = "undone",
    };
    return names[status];
}

bool control_next(Db *db, const char *counter, int64_t *value, GError **error)
{
    return db_integer(db,
                      "UPDATE sk_counters SET value = value + 1 WHERE name = $1 RETURNING value",
                      DB_ARGS(value_text(counter)), value, error);
}

bool control_counter(Db *db, const char *counter, int64_t *value, GError **error)
{
    return db_integer(db, "SELECT value FROM sk_counters WHERE name = $1",
                      DB_ARGS(value_text(counter)), value, error);
}

static bool check_repository(Db *db, const char *name, GError **error)
{
    g_autoptr(Batch) rows =
        db_select(db, "s", "SELECT name FROM repositories ORDER BY 1", DB_NO_ARGS, error);
    if (!rows) {
        return false;
    }
    g_autoptr(GString) known = g_string_new(nullptr);
    for (size_t i = 0; i < rows->count; i++) {
        if (strcmp(rows->values[i].text, name) == 0) {
            return true;
        }
        g_string_append_printf(known, "%s%s", i ? ", " : "", rows->values[i].text);
    }
    return FAIL(error, "there is no repository '%s': use one of %s", name, known->str);
}

bool control_mapping_put(Db *db, const char *name, const char *from, const char *to, GError **error)
{
    return check_repository(db, from, error) && check_repository(db, to, error) &&
           db_run(db,
                  "INSERT INTO mapping_libraries VALUES ($1, $2, $3) ON CONFLICT (mapping_name) "
                  "DO UPDATE SET rep_from = $2, rep_to = $3 "
                  "WHERE mapping_libraries.rep_from <> $2 OR mapping_libraries.rep_to <> $3",
                  DB_ARGS(value_text(name), value_text(from), value_text(to)), error);
}

bool control_run_begin(Db *db, const char *mapping, const char *entity, Instant slice_start,
                       Instant slice_end, int64_t *run_no, GError **error)
{
    int64_t known = 0;
    return db_integer(db, "SELECT count(*) FROM mapping_libraries WHERE mapping_name = $1",
                      DB_ARGS(value_text(mapping)), &known, error) &&
           (known || FAIL(error, "there is no mapping '%s': add it with `mapping add`", mapping)) &&
           control_next(db, "run", run_no, error) &&
           db_run(db,
                  "INSERT INTO mapping_histories "
                  "(run_no, mapping_library, start_tsp, status, entity, slice_start, slice_end) "
                  "VALUES ($1, $2, $3, 'running', $4, $5, $6)",
                  DB_ARGS(value_integer(*run_no), value_text(mapping),
                          value_timestamp(instant_now()), value_text(entity),
                          value_timestamp(slice_start), value_timestamp(slice_end)),
                  error);
}

bool control_run_end(Db *db, int64_t run_no, RunStatus status, const RunCounts *counts,
                     const char *message, GError **error)
{
    RunCounts given = counts ? *counts : (RunCounts){};
    g_autofree char *text = message ? g_utf8_make_valid(message, -1) : nullptr;
    return db_run(db,
                  "UPDATE mapping_histories SET status = $2, message = $3, "
                  "end_tsp = CASE WHEN start_tsp > $4 THEN start_tsp ELSE $4 END, rows_read = $5, "
                  "rows_rejected = $6, rows_inserted = $7, rows_closed = $8, rows_updated = $9 "
                  "WHERE run_no = $1 AND status = 'running'",
                  DB_ARGS(value_integer(run_no), value_text(run_status_name(status)),
                          value_text(text), value_timestamp(instant_now()),
                          value_integer(given.read), value_integer(given.rejected),
                          value_integer(given.inserted), value_integer(given.closed),
                          value_integer(given.updated)),
                  error) &&
           (db_changes(db) == 1 || FAIL(error, "run %" PRId64 " isn't running", run_no));
}
