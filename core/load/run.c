/* `running` is committed on its own, so that others see it. Everything else that a run stores is
 * committed together with `done`. A `running` row whose entity nobody has locked is a dead run. */
#include "core/load/run.h"

#include "core/model/names.h"
#include "core/repair/undo_data.h"
#include "core/store/schema.h"
#include "db/cancel.h"

constexpr Instant REPORT_INTERVAL = INSTANT_SECOND / 10;

void run_result_clear(RunResult *result)
{
    g_free(result->message);
    *result = (RunResult){};
}

void run_result_note(RunResult *result, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autofree char *earlier = result->message;
    result->message = earlier ? g_strconcat(earlier, "; ", note, nullptr) : g_strdup(note);
}

bool run_progress(Run *run, const char *phase, int64_t rows, double fraction, GError **error)
{
    Instant now = g_get_monotonic_time();
    if (now - run->reported >= REPORT_INTERVAL) {
        run->reported = now;
        DbProgress progress = {.run_no = run->run_no, .rows = rows, .fraction = fraction};
        g_strlcpy(progress.phase, phase, sizeof progress.phase);
        if (run->result->run_no) {
            db_progress_publish(run->warehouse->db, &progress);
        }
        if (run->request->progress) {
            run->request->progress(run->request->context, &progress);
        }
    }
    return cancel_check(error);
}

bool run_open_entity(Run *run, GError **error)
{
    Warehouse *warehouse = run->warehouse;
    run->layout = layout_read_named(warehouse->db, warehouse->model, run->request->entity, error);
    run->layout_before = run->layout ? g_memdup2(run->layout, sizeof *run->layout) : nullptr;
    return run->layout != nullptr;
}

bool run_is_first(const Run *run)
{
    return run->layout && run->layout_before->stores[STORE_VERSIONS].last_id == 0 &&
           !run->request->dry_run;
}

static char *mapping_name(const RunRequest *request, const char *entity)
{
    if (request->job) {
        return g_strdup(request->job);
    }
    bool from_file = g_str_has_prefix(request->from_repository, "EXTERNAL");
    g_autofree char *upper = g_utf8_strup(entity, -1);
    return g_strdup_printf("M_%c2W_%s", from_file ? 'F' : request->from_repository[0], upper);
}

static bool record_start(Run *run, GError **error)
{
    Db *db = run->warehouse->db;
    const RunRequest *request = run->request;
    const Entity *entity = model_entity(run->warehouse->model, request->entity, nullptr);
    g_autofree char *name = name_fold(request->entity);
    g_autofree char *mapping = mapping_name(request, name);
    g_autofree char *input = request->input ? g_utf8_make_valid(request->input, -1) : nullptr;
    g_autofree char *call = request->call ? doc_to_yaml(request->call) : nullptr;
    bool ok = db_begin(db, error) &&
              control_mapping_put(db, mapping, request->from_repository,
                                  entity ? entity->repository : "WAREHOUSE", error) &&
              control_run_begin(db, mapping, name, request->slice_start, request->slice_end,
                                &run->run_no, error) &&
              db_run(db,
                     "INSERT INTO sk_runs (run_no, entity_id, job, input, call) VALUES "
                     "($1, (SELECT entity_id FROM sk_entities WHERE name = $2), $3, $4, $5)",
                     DB_ARGS(value_integer(run->run_no), value_text(name), value_text(request->job),
                             value_text(input), value_text(call)),
                     error);
    if (ok) {
        db_progress_publish(db, &(DbProgress){.run_no = run->run_no, .phase = "starting"});
    }
    if (!db_finish(db, ok, error)) {
        return false;
    }
    run->result->run_no = run->run_no;
    return true;
}

static bool record_changes(const Run *run, GError **error)
{
    Db *db = run->warehouse->db;
    const Layout *after = run->layout, *before = run->layout_before;
    Instant reach = MIN(run->reach, after->model->high_date);
    return layout_save_counters(db, after, error) &&
           db_run(db,
                  "UPDATE sk_runs SET entity_id = $2, undoable = 1, key_after = $3, key_last = $4, "
                  "pin_after = $5, pin_last = $6, reject_after = $7, reject_last = $8, "
                  "members_added = $9, versions_added = $10, reach = $11 WHERE run_no = $1",
                  DB_ARGS(value_integer(run->run_no), value_integer(after->entity_id),
                          value_integer(before->stores[STORE_VERSIONS].last_id),
                          value_integer(after->stores[STORE_VERSIONS].last_id),
                          value_integer(before->stores[STORE_PINS].last_id),
                          value_integer(after->stores[STORE_PINS].last_id),
                          value_integer(before->stores[STORE_REJECTS].last_id),
                          value_integer(after->stores[STORE_REJECTS].last_id),
                          value_integer(after->members - before->members),
                          value_integer(after->versions - before->versions),
                          value_timestamp(reach)),
                  error);
}

static bool work_and_record(Run *run, RunWork work, void *context, GError **error)
{
    const RunRequest *request = run->request;
    Db *db = run->warehouse->db;
    RunResult *result = run->result;
    return (!request->before || request->before(request->context, run, error)) &&
           work(run, context, error) &&
           (!run->layout ||
            (record_changes(run, error) && undo_data_expire(db, run->layout, error))) &&
           (!request->after || request->after(request->context, run, error)) &&
           run_progress(run, "committing", 0, 1, error) &&
           control_run_end(db, run->run_no, RUN_DONE, &result->counts, result->message, error);
}

static void record_failure(Run *run, const GError *cause)
{
    RunResult *result = run->result;
    g_free(result->message);
    *result = (RunResult){
        .run_no = result->run_no,
        .status = error_is(cause, ERROR_CANCELLED) ? RUN_CANCELLED : RUN_FAILED,
        .counts.read = result->counts.read,
        .message = g_strdup(cause->message),
    };
    /* If even this can't be stored, the next writer finds the run interrupted. */
    if (result->run_no) {
        control_run_end(run->warehouse->db, result->run_no, result->status, &result->counts,
                        result->message, nullptr);
    }
    Db *db = run->warehouse->db;
    if (run_is_first(run) && db_begin(db, nullptr)) {
        db_finish(db, schema_restore_indexes(db, run->layout, nullptr), nullptr);
    }
}

static bool perform_locked(Run *run, RunWork work, void *context, GError **error)
{
    Warehouse *warehouse = run->warehouse;
    run->started = instant_now();
    if (run->request->dry_run) {
        bool ok = db_begin(warehouse->db, error) && work(run, context, error);
        warehouse_finish(warehouse, false, nullptr);
        return ok;
    }
    return record_start(run, error) && db_begin(warehouse->db, error) &&
           warehouse_finish(warehouse, work_and_record(run, work, context, error), error);
}

/* Where nothing may be written, a dry run needs no lock: it reads one state of the warehouse. */
static bool perform_reading(Run *run, RunWork work, void *context, GError **error)
{
    run->started = instant_now();
    if (!warehouse_begin_snapshot(run->warehouse, error)) {
        return false;
    }
    bool ok = work(run, context, error);
    warehouse_end_snapshot(run->warehouse);
    return ok;
}

bool run_perform(Warehouse *warehouse, const RunRequest *request, RunWork work, void *context,
                 RunResult *result, GError **error)
{
    *result = (RunResult){.status = RUN_DONE};
    Run run = {.warehouse = warehouse,
               .request = request,
               .result = result,
               .reach = INSTANT_NONE,
               .reported = g_get_monotonic_time()};
    GError *cause = nullptr;
    bool only_reads = request->dry_run && warehouse->mode == DB_READ;
    bool locked = !only_reads && warehouse_lock(warehouse, request->entity, &cause);
    bool ok = only_reads ? perform_reading(&run, work, context, &cause)
                         : locked && perform_locked(&run, work, context, &cause);
    if (!ok) {
        record_failure(&run, cause);
        g_propagate_error(error, cause);
    }
    if (locked) {
        warehouse_unlock(warehouse);
    }
    layout_free(run.layout);
    g_free(run.layout_before);
    return ok;
}
