#include "core/load/recycle.h"

#include "core/load/changes.h"
#include "core/load/retries.h"
#include "db/sql.h"

#include <inttypes.h>

typedef struct {
    const RecycleRequest *request;
    int64_t settled;
} Recycling;

static bool record_outcomes(Pipeline *pipeline, Recycling *recycling, GError **error)
{
    GHashTableIter retries;
    void *item = nullptr;
    bool ok = true;
    g_hash_table_iter_init(&retries, pipeline->retries);
    while (ok && g_hash_table_iter_next(&retries, nullptr, &item)) {
        const Retry *retry = item;
        recycling->settled += !retry->reason;
        /* The stored row stays as it was read, and so must the reason that goes with it. */
        if (!retry->reason || !retry->is_edited) {
            changes_update_reject(
                pipeline->changes, retry->id, retry->reason ? REJECT_OPEN : REJECT_SETTLED,
                value_text(retry->reason),
                retry->reason && retry->field >= 0 ? value_integer(retry->field) : VALUE_NONE);
        }
        ok = changes_step(pipeline->changes, error);
    }
    return ok;
}

static bool work(Run *run, void *context, GError **error)
{
    Recycling *recycling = context;
    if (!run_open_entity(run, error)) {
        return false;
    }
    g_autoptr(GPtrArray) origins = retries_new_origins();
    g_autoptr(Pipeline) pipeline = pipeline_new(run);
    if (!retries_add_parts(pipeline, recycling->request, origins, error)) {
        return false;
    }
    if (pipeline->parts->len == 0) {
        return FAIL(error, "these rejects are a key view's: mend the source and run the job again, "
                           "or discard them");
    }
    if (!pipeline_load(pipeline, error) || !record_outcomes(pipeline, recycling, error)) {
        return false;
    }
    if (pipeline->tally.first_reject) {
        run_note(run, "rows that fail again stay open" RUN_QUOTATION "reject %" PRId64 ": %s",
                 pipeline->tally.first_reject_line, pipeline->tally.first_reject);
    }
    return pipeline_complete(pipeline, error);
}

static bool perform(Warehouse *warehouse, Recycling *recycling, bool dry_run, RunResult *result,
                    GError **error)
{
    const RecycleRequest *request = recycling->request;
    RunRequest run = {.entity = request->entity,
                      .input = "rejects",
                      .from_repository = "VALIDATION",
                      .slice_start = INSTANT_NONE,
                      .slice_end = INSTANT_NONE,
                      .dry_run = dry_run,
                      .progress = request->progress,
                      .context = request->context};
    return run_perform(warehouse, &run, work, recycling, result, error);
}

/* Gives the table of rejects, and the SQL that picks those asked for. */
static bool find_rejects(Warehouse *warehouse, const RecycleRequest *request, char **table,
                         char **where, GError **error)
{
    g_autoptr(Layout) layout =
        layout_read_named(warehouse->db, warehouse->model, request->entity, error);
    *where = layout
                 ? retries_condition(warehouse->db, layout, request->ids, request->id_count, error)
                 : nullptr;
    *table = *where ? g_strdup(layout->stores[STORE_REJECTS].table.name) : nullptr;
    return *where != nullptr;
}

static bool any_is_open(Warehouse *warehouse, const RecycleRequest *request, int64_t *any,
                        GError **error)
{
    g_autofree char *table = nullptr, *where = nullptr;
    if (!find_rejects(warehouse, request, &table, &where, error)) {
        return false;
    }
    g_autofree char *sql = sql_format("SELECT \"#id\" FROM %N WHERE %s LIMIT 1", table, where);
    return db_integer(warehouse->db, sql, DB_NO_ARGS, any, error);
}

bool recycle_rejects(Warehouse *warehouse, const RecycleRequest *request, RunResult *result,
                     GError **error)
{
    *result = (RunResult){.status = RUN_FAILED};
    if (!warehouse_lock(warehouse, request->entity, error)) {
        return false;
    }
    int64_t any = 0;
    bool ok = any_is_open(warehouse, request, &any, error);
    if (ok && any) {
        ok = perform(warehouse, &(Recycling){.request = request}, false, result, error);
    } else if (ok) {
        result->status = RUN_DONE;
    }
    warehouse_unlock(warehouse);
    return ok;
}

static bool recycles_after(const Model *model, const Entity *entity, const LoadRequest *load)
{
    const Entity *loaded = model_entity(model, load->run.entity, nullptr);
    bool concerned = entity == loaded;
    for (size_t i = 0; loaded && i < entity->column_count; i++) {
        concerned |= g_strcmp0(entity->columns[i].references, loaded->name) == 0;
    }
    if (!concerned || entity->kind == ENTITY_CALENDAR) {
        return false;
    }
    const Job *job =
        entity == loaded && load->run.job ? model_job(model, load->run.job, nullptr) : nullptr;
    g_autoptr(InputSettings) settings =
        entity_input_settings(entity, job, entity == loaded ? load->overrides : nullptr, nullptr);
    return settings && settings->recycle;
}

bool recycle_follows_elsewhere(const Model *model, const Entity *loaded)
{
    const LoadRequest load = {.run.entity = loaded->name};
    for (size_t i = 0; i < model->entity_count; i++) {
        if (&model->entities[i] != loaded && recycles_after(model, &model->entities[i], &load)) {
            return true;
        }
    }
    return false;
}

/* A trial comes first, so that rejects that still fail don't add a run to every load. */
static bool recycle_if_useful(Warehouse *warehouse, const char *entity, RunResult *load,
                              GError **error)
{
    RecycleRequest request = {.entity = entity};
    Recycling trial = {.request = &request}, real = trial;
    g_auto(RunResult) tried = {}, result = {};
    int64_t any = 0;
    if (!any_is_open(warehouse, &request, &any, error) ||
        (any && !perform(warehouse, &trial, true, &tried, error)) ||
        (trial.settled && !perform(warehouse, &real, false, &result, error))) {
        return false;
    }
    if (real.settled) {
        run_result_note(load, "rejects of %s recycled in run %" PRId64 ": %" PRId64, entity,
                        result.run_no, real.settled);
    }
    return true;
}

void recycle_after_run(Warehouse *warehouse, const LoadRequest *request, RunResult *result)
{
    g_autoptr(Model) model = model_ref(warehouse->model);
    for (const Entity *entity = model->entities; entity < model->entities + model->entity_count;
         entity++) {
        g_autoptr(GError) error = nullptr;
        if (recycles_after(model, entity, request) &&
            !recycle_if_useful(warehouse, entity->name, result, &error)) {
            run_result_note(result, "the rejects of %s weren't recycled: %s", entity->name,
                            error->message);
        }
    }
}

static bool discard(Warehouse *warehouse, void *context, GError **error)
{
    Recycling *recycling = context;
    g_autofree char *table = nullptr, *where = nullptr;
    bool ok = find_rejects(warehouse, recycling->request, &table, &where, error) &&
              sql_run(warehouse->db, error, "UPDATE %N SET \"#status\" = %d WHERE %s", table,
                      (int64_t)REJECT_DISCARDED, where);
    recycling->settled = ok ? db_changes(warehouse->db) : 0;
    return ok;
}

bool discard_rejects(Warehouse *warehouse, const char *entity, const int64_t *ids, size_t id_count,
                     int64_t *discarded, GError **error)
{
    Recycling recycling = {.request = &(RecycleRequest){entity, ids, .id_count = id_count}};
    bool ok = warehouse_change(warehouse, entity, discard, &recycling, error);
    *discarded = recycling.settled;
    return ok;
}
