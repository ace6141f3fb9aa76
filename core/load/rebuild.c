#include "core/load/rebuild.h"

#include "core/load/pipeline.h"
#include "core/lookup/rekey.h"

/* A pipeline without parts, outside any run: rows that it changes bear the newest run's number. */
static bool derive_again(Run *run, GError **error)
{
    g_autoptr(Pipeline) pipeline = pipeline_new(run);
    run->layout->reshaped_after = run->run_no;
    return pipeline_load(pipeline, error) && pipeline_complete(pipeline, error);
}

bool rebuild_entity(Warehouse *warehouse, const char *entity, GError **error)
{
    RunResult result = {};
    Run run = {.warehouse = warehouse,
               .request = &(RunRequest){.entity = entity},
               .result = &result,
               .started = instant_now()};
    bool ok = control_counter(warehouse->db, "run", &run.run_no, error) &&
              run_open_entity(&run, error) && derive_again(&run, error) &&
              db_run(warehouse->db, "DELETE FROM sk_stretches WHERE entity_id = $1",
                     DB_ARGS(value_integer(run.layout->entity_id)), error) &&
              rekey_fact(warehouse, run.layout->entity, nullptr, &result.rekeyed, error);
    layout_free(run.layout);
    g_free(run.layout_before);
    return ok;
}
