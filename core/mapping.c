#include "core/mapping.h"

#include "db/control.h"

#include <inttypes.h>

typedef struct {
    const char *name, *from, *to, *failure;
    int64_t run_no;
} MappingCall;

static bool add(Warehouse *warehouse, void *context, GError **error)
{
    const MappingCall *call = context;
    g_autofree char *from = g_ascii_strup(call->from, -1);
    g_autofree char *to = g_ascii_strup(call->to, -1);
    return control_mapping_put(warehouse->db, call->name, from, to, error);
}

bool mapping_add(Warehouse *warehouse, const char *name, const char *from, const char *to,
                 GError **error)
{
    if (!*name) {
        return FAIL_AS(error, ERROR_USAGE, "a mapping needs a name");
    }
    return warehouse_change(warehouse, WAREHOUSE_MAPPINGS, add,
                            &(MappingCall){.name = name, .from = from, .to = to}, error);
}

static bool begin(Warehouse *warehouse, void *context, GError **error)
{
    MappingCall *call = context;
    return control_run_begin(warehouse->db, call->name, nullptr, INSTANT_NONE, INSTANT_NONE,
                             &call->run_no, error);
}

bool mapping_begin(Warehouse *warehouse, const char *name, int64_t *run_no, GError **error)
{
    MappingCall call = {.name = name};
    bool ok = warehouse_change(warehouse, WAREHOUSE_MAPPINGS, begin, &call, error);
    *run_no = call.run_no;
    return ok;
}

static bool end(Warehouse *warehouse, void *context, GError **error)
{
    const MappingCall *call = context;
    int64_t is_own;
    if (!db_integer(warehouse->db, "SELECT count(*) FROM sk_runs WHERE run_no = $1",
                    DB_ARGS(value_integer(call->run_no)), &is_own, error)) {
        return false;
    }
    if (is_own) {
        return FAIL(error, "run %" PRId64 " is Starkeep's own, not one of `mapping begin`",
                    call->run_no);
    }
    return control_run_end(warehouse->db, call->run_no, call->failure ? RUN_FAILED : RUN_DONE,
                           nullptr, call->failure, error);
}

bool mapping_end(Warehouse *warehouse, int64_t run_no, const char *failure, GError **error)
{
    return warehouse_change(warehouse, WAREHOUSE_MAPPINGS, end,
                            &(MappingCall){.run_no = run_no, .failure = failure}, error);
}
