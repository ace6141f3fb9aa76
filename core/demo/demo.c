/* Two counters mark a warehouse as the demo: the day on which its story ends, set before anything
 * else, and a flag that is set last. Loading twice changes nothing, so a build that was cut short
 * is completed by doing it all again for the same day. */
#include "core/demo/demo.h"

#include "core/demo/sample.h"
#include "core/jobs/runner.h"
#include "core/store/apply.h"

#include <errno.h>

constexpr int PENDING_DAYS = 18;

static const char model_text[] = {
#embed "model.yml" suffix(, 0)
};

typedef struct {
    Instant today; /* 0 in a warehouse that is still empty */
    bool is_built;
} DemoState;

static char *demo_home(void)
{
    return g_build_filename(g_get_user_data_dir(), "starkeep", "demo", nullptr);
}

char *demo_default_target(GError **error)
{
    g_autofree char *home = demo_home();
    if (g_mkdir_with_parents(home, 0700) != 0) {
        error_set(error, ERROR_FAILED, "can't create %s: %s; give the demo a place with --db", home,
                  g_strerror(errno));
        return nullptr;
    }
    return g_build_filename(home, "demo.db", nullptr);
}

static bool read_state(Warehouse *warehouse, DemoState *state, GError **error)
{
    g_autoptr(Batch) rows =
        db_select(warehouse->db, "iii",
                  "SELECT (SELECT value FROM sk_counters WHERE name = 'demo_day'),"
                  " (SELECT value FROM sk_counters WHERE name = 'demo_built'),"
                  " (SELECT count(*) FROM sk_model) + (SELECT count(*) FROM mapping_libraries)",
                  DB_NO_ARGS, error);
    if (!rows) {
        return false;
    }
    const Value *row = batch_row(rows, 0);
    *state = (DemoState){row[0].integer, row[1].integer != 0};
    return state->today || !row[2].integer ||
           FAIL(error,
                "%s is a warehouse of its own, and the demo leaves it alone; name a new place "
                "with --db, or none",
                db_label(warehouse->db));
}

/* Looks without the right to write, so that another warehouse stays as it is. */
static bool peek_state(const char *target, DemoState *state, GError **error)
{
    g_autoptr(GError) cause = nullptr;
    g_autoptr(Warehouse) warehouse = warehouse_open(target, DB_READ, &cause);
    if (warehouse) {
        return read_state(warehouse, state, error);
    }
    if (error_is(cause, ERROR_MISSING)) {
        return true;
    }
    g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool set_mark(Db *db, const char *name, int64_t value, GError **error)
{
    return db_run(db, "INSERT INTO sk_counters (name, value) VALUES ($1, $2)",
                  DB_ARGS(value_text(name), value_integer(value)), error);
}

static void keep_failure(void *failure, [[maybe_unused]] const Job *job,
                         [[maybe_unused]] const char *input,
                         [[maybe_unused]] const RunResult *result, const GError *error)
{
    if (error && !*(GError **)failure) {
        *(GError **)failure = g_error_copy(error);
    }
}

static bool run_until(Warehouse *warehouse, const char *name, Instant until, GError **error)
{
    g_autoptr(GError) failure = nullptr;
    JobsRequest request = JOBS_REQUEST(.names = (const char *const[]){name, nullptr},
                                       .listener = {.finished = keep_failure, .context = &failure});
    request.until = until;
    return jobs_run(warehouse, &request, error) &&
           (!failure || FAIL(error, "%s", failure->message));
}

/* The files load as they arrived. The latest visits are left for the newcomer to load. */
static bool build(Warehouse *warehouse, const char *folder, Instant today, GError **error)
{
    g_autoptr(GArray) files = sample_write(folder, today, error);
    g_autoptr(Doc) model = files && sample_write_visits(folder, today, error)
                               ? doc_parse(model_text, sizeof model_text - 1, "demo", error)
                               : nullptr;
    ApplyOptions options = {.label = "demo", .folder = folder};
    bool ok = model && apply_model(warehouse, model, &options, nullptr, error) &&
              run_until(warehouse, "load_calendar", INSTANT_NONE, error);
    for (size_t i = 0; ok && i < files->len; i++) {
        const SampleFile *file = &g_array_index(files, SampleFile, i);
        g_autofree char *job = g_strconcat("load_", file->entity, nullptr);
        ok = run_until(warehouse, job, file->day + 1, error);
    }
    return ok && run_until(warehouse, "nightly", INSTANT_NONE, error) &&
           run_until(warehouse, "load_visits", today - PENDING_DAYS * INSTANT_DAY, error);
}

static char *input_folder(const char *target)
{
    if (g_uri_peek_scheme(target) && strstr(target, "://")) {
        g_autofree char *home = demo_home();
        return g_build_filename(home, "server-input", nullptr);
    }
    g_autofree char *path = g_canonicalize_filename(target, nullptr);
    return g_strconcat(path, "-input", nullptr);
}

static bool complete(Warehouse *warehouse, const char *target, GError **error)
{
    DemoState state;
    if (!read_state(warehouse, &state, error)) {
        return false;
    }
    Instant today = state.today ? state.today : instant_midnight(instant_now());
    g_autofree char *folder = input_folder(target);
    return state.is_built || ((state.today || set_mark(warehouse->db, "demo_day", today, error)) &&
                              build(warehouse, folder, today, error) &&
                              set_mark(warehouse->db, "demo_built", 1, error));
}

bool demo_prepare(const char *target, bool *built, GError **error)
{
    DemoState state = {};
    if (!peek_state(target, &state, error)) {
        return false;
    }
    *built = !state.is_built;
    if (state.is_built) {
        return true;
    }
    g_autoptr(Warehouse) warehouse = warehouse_open(target, DB_CREATE, error);
    if (!warehouse || !warehouse_lock(warehouse, nullptr, error)) {
        return false;
    }
    bool ok = complete(warehouse, target, error);
    warehouse_unlock(warehouse);
    return ok;
}
