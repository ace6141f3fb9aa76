#include "core/browse/run_log.h"

#include "core/report/listing.h"
#include "core/zone.h"
#include "db/sql.h"

#include <inttypes.h>

enum { LOG_OWN = RUNS_WIDTH, LOG_JOB, LOG_INPUT, LOG_CALL, LOG_WIDTH };

static RunStatus status_of(const char *name)
{
    RunStatus status = RUN_RUNNING;
    while (status < RUN_UNDONE && strcmp(run_status_name(status), name) != 0) {
        status++;
    }
    return status;
}

static LoggedRun decode(const Value *row)
{
    return (LoggedRun){
        .run_no = row[RUNS_RUN_NO].integer,
        .mapping = row[RUNS_MAPPING].text,
        .entity = row[RUNS_ENTITY].text,
        .job = row[LOG_JOB].text,
        .input = row[LOG_INPUT].text,
        .message = row[RUNS_MESSAGE].text,
        .status = status_of(row[RUNS_STATUS].text),
        .start = value_instant(&row[RUNS_START]),
        .end = value_instant(&row[RUNS_END]),
        .slice_start = value_instant(&row[RUNS_SLICE_START]),
        .slice_end = value_instant(&row[RUNS_SLICE_END]),
        .counts = {row[RUNS_READ].integer, row[RUNS_REJECTED].integer, row[RUNS_INSERTED].integer,
                   row[RUNS_CLOSED].integer, row[RUNS_UPDATED].integer},
        .is_own = row[LOG_OWN].kind != VALUE_NULL,
        .call = row[LOG_CALL].text,
    };
}

static const char SELECT_RUNS[] =
    "SELECT h.run_no, mapping_library, start_tsp, end_tsp, status, h.entity, h.slice_start,"
    " h.slice_end, rows_read, rows_rejected, rows_inserted, rows_closed, rows_updated, message,"
    " r.run_no, r.job, r.input, r.call"
    " FROM mapping_histories h LEFT JOIN sk_runs r ON r.run_no = h.run_no";

/* Without an excerpt, it has all the runs that `where` picks. */
static RunLog *read_log(Db *db, const char *where, Excerpt *excerpt, GError **error)
{
    DbColumn columns[LOG_WIDTH];
    for (size_t i = 0; i < LOG_WIDTH; i++) {
        char kind = "isttssttiiiiisisss"[i];
        columns[i] = (DbColumn){"", TYPE_OF(kind == 'i'   ? VALUE_INTEGER
                                            : kind == 't' ? VALUE_TIMESTAMP
                                                          : VALUE_TEXT)};
    }
    DbTable table = {"mapping_histories", columns, LOG_WIDTH};
    g_autofree char *sql = sql_format("%s WHERE %s ORDER BY h.run_no DESC", SELECT_RUNS, where);
    g_autoptr(Batch) rows =
        excerpt ? excerpt_select(excerpt, db, sql, &table, error) : batch_new(LOG_WIDTH);
    if (!rows ||
        (!excerpt && !db_stream(db, sql, DB_NO_ARGS, &table, db_sink_batch(rows), error))) {
        return nullptr;
    }
    RunLog *log = g_new(RunLog, 1);
    *log = (RunLog){g_new(LoggedRun, rows->count), rows->count, nullptr};
    for (size_t i = 0; i < rows->count; i++) {
        log->runs[i] = decode(batch_row(rows, i));
    }
    log->rows = g_steal_pointer(&rows);
    return log;
}

void run_log_free(RunLog *log)
{
    if (log) {
        batch_free(log->rows);
        g_free(log->runs);
        g_free(log);
    }
}

RunLog *run_log_newest(Db *db, Excerpt *excerpt, GError **error)
{
    return read_log(db, "1 = 1", excerpt, error);
}

RunLog *run_log_one(Db *db, int64_t run_no, GError **error)
{
    g_autofree char *where = sql_format("h.run_no = %d", run_no);
    g_autoptr(RunLog) log = read_log(db, where, nullptr, error);
    bool ok = log && (log->count || FAIL(error, "there is no run %" PRId64, run_no));
    return ok ? g_steal_pointer(&log) : nullptr;
}

RunLog *run_log_last_loads(Db *db, GError **error)
{
    return read_log(db,
                    "h.run_no IN (SELECT max(own.run_no) FROM sk_runs own"
                    " JOIN sk_entities e ON e.entity_id = own.entity_id"
                    " JOIN mapping_histories done ON done.run_no = own.run_no"
                    " WHERE done.status = 'done' GROUP BY own.entity_id)",
                    nullptr, error);
}

RunLog *run_log_latest(Db *db, GError **error)
{
    return read_log(
        db, "h.run_no IN (SELECT max(run_no) FROM mapping_histories GROUP BY mapping_library)",
        nullptr, error);
}

RunLog *run_log_unmended(Db *db, GError **error)
{
    return read_log(db,
                    "status IN ('failed', 'interrupted') AND h.run_no IN (SELECT max(run_no)"
                    " FROM mapping_histories WHERE status NOT IN ('running', 'cancelled')"
                    " GROUP BY mapping_library)",
                    nullptr, error);
}

bool run_log_rows_per_day(Warehouse *warehouse, const Entity *entity, int64_t *rows, size_t days,
                          GError **error)
{
    GTimeZone *zone = warehouse->model->zone;
    Instant today = instant_midnight(zone_to_wall(zone, instant_now()));
    Instant first = today - (Instant)(days - 1) * INSTANT_DAY;
    g_autoptr(Batch) runs = db_select(
        warehouse->db, "ti",
        "SELECT CASE WHEN slice_end > slice_start THEN slice_start ELSE start_tsp END, rows_read"
        " FROM mapping_histories"
        " WHERE entity = $1 AND status = 'done' AND start_tsp >= $2",
        DB_ARGS(value_text(entity->name), value_timestamp(zone_to_utc(zone, first))), error);
    memset(rows, 0, days * sizeof *rows);
    for (size_t i = 0; runs && i < runs->count; i++) {
        const Value *run = batch_row(runs, i);
        Instant since = zone_to_wall(zone, run[0].integer) - first;
        size_t day = (size_t)(since / INSTANT_DAY);
        if (since >= 0 && day < days) {
            rows[day] += run[1].integer;
        }
    }
    return runs != nullptr;
}

Batch *run_log_mappings(Db *db, GError **error)
{
    return db_select(db, "sss",
                     "SELECT mapping_name, rep_from, rep_to FROM mapping_libraries ORDER BY 1",
                     DB_NO_ARGS, error);
}
