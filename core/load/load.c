#include "core/load/load.h"

#include "core/load/guards.h"
#include "core/load/recycle.h"
#include "core/store/apply.h"

#include <inttypes.h>

typedef struct {
    const LoadRequest *request;
    Run *run;
    Model *model; /* as it was when the run began */
    const Job *job;
    int64_t source_id;
    GArray *inputs; /* of LoadPart */
} Load;

static bool find_job_and_source(Load *load, GError **error)
{
    const LoadRequest *request = load->request;
    const Source *source = nullptr;
    if (request->run.job) {
        load->job = model_job(load->model, request->run.job, error);
        source = load->job ? load->job->source : nullptr;
    } else if (request->source) {
        source = model_source(load->model, request->source, error);
    }
    load->source_id = source ? source->id : 1;
    return source || !(request->run.job || request->source);
}

static void free_names(void *names)
{
    g_strfreev(names);
}

static GPtrArray *wanted_fields(const Load *load, const Entity *entity)
{
    if (entity) {
        return binding_wanted_fields(entity, load->job ? load->job->map : nullptr);
    }
    GPtrArray *wanted = g_ptr_array_new_with_free_func(free_names);
    for (const char *const *name = load->request->key; *name; name++) {
        g_ptr_array_add(wanted, g_strdupv((char *[]){(char *)*name, nullptr}));
    }
    return wanted;
}

static Part part_for(const Load *load, const LoadPart *given, const Entity *entity, GError **error)
{
    const LoadRequest *request = load->request;
    return (Part){
        .input = given->input,
        .settings = entity_input_settings(entity, load->job, request->overrides, error),
        .job = load->job,
        .overrides = request->overrides,
        .as_of = request->as_of == INSTANT_NONE ? load->run->started : request->as_of,
        .source_id = load->source_id,
        .picks = given->picks,
    };
}

static bool add_new_columns(const Load *load, const LoadPart *given, GError **error)
{
    Warehouse *warehouse = load->run->warehouse;
    g_autoptr(Model) model = model_ref(warehouse->model);
    const Entity *entity = model_entity(model, load->request->run.entity, nullptr);
    Part part = part_for(load, given, entity, error);
    g_autoptr(InputSettings) settings = part.settings;
    BindingOptions options = part_binding_options(&part, model, entity, load->run->started);
    g_autoptr(Binding) binding = settings ? binding_new(&options, given->input, error) : nullptr;
    if (!binding || !binding_extra_fields(binding)[0]) {
        return binding != nullptr;
    }
    const char *const *fields = binding_extra_fields(binding);
    g_autofree char *names = g_strjoinv(", ", (GStrv)fields);
    run_note(load->run, "new columns: %s", names);
    /* Raising the revision first makes runs that add columns to other entities take turns. */
    int64_t revision = 0;
    return control_next(warehouse->db, "model", &revision, error) &&
           warehouse_refresh(warehouse, error) &&
           apply_new_columns(warehouse, entity->name, fields, load->run->run_no, error);
}

/* Such as an empty file of JSON Lines. */
static bool is_void(const GArray *inputs)
{
    return inputs->len == 0 || input_width(g_array_index(inputs, LoadPart, 0).input) == 0;
}

/* Opens the inputs, and gives the entity the columns that they call for. */
static bool open_inputs(Load *load, GError **error)
{
    const LoadRequest *request = load->request;
    Warehouse *warehouse = load->run->warehouse;
    const Entity *entity =
        model_entity(load->model, request->run.entity, request->key ? nullptr : error);
    if (!entity && !request->key) {
        return false;
    }
    g_autoptr(InputSettings) settings =
        entity_input_settings(entity, load->job, request->overrides, error);
    g_autoptr(GPtrArray) wanted = wanted_fields(load, entity);
    InputOptions options = {wanted, settings, db_spill_folder(warehouse->db)};
    if (!settings || !request->open(request->context, &options, load->inputs, error)) {
        return false;
    }
    if (is_void(load->inputs)) {
        return entity ||
               FAIL(error, "the input has no fields from which to create %s", request->run.entity);
    }
    for (size_t i = 0; i < load->inputs->len; i++) {
        const LoadPart *given = &g_array_index(load->inputs, LoadPart, i);
        if (!entity) {
            return apply_first_load(warehouse, request->run.entity, input_header(given->input),
                                    request->key, request->overrides, error);
        }
        if (settings->new_columns == NEW_COLUMNS_ADD && !given->picks &&
            !add_new_columns(load, given, error)) {
            return false;
        }
    }
    return true;
}

static void note_fields(Run *run, const Part *part)
{
    const Entity *entity = run->layout->entity;
    g_autoptr(GString) missing = g_string_new(nullptr);
    for (size_t i = 0; part->missing && i < entity->column_count; i++) {
        if (part->missing[i]) {
            g_string_append_printf(missing, "%s%s", missing->len ? ", " : "",
                                   entity->columns[i].name);
        }
    }
    if (missing->len) {
        run_note(run, "missing, so left as they were: %s", missing->str);
    }
    if (part->settings->effective_end && part->settings->feed != FEED_HISTORY) {
        run_note(run, "effective_end is ignored, as it needs `feed: history`");
    }
    g_autofree char *extra = g_strjoinv(", ", (GStrv)binding_extra_fields(part->binding));
    if (*extra) {
        run_note(run, "ignored fields: %s", extra);
    }
}

static void note_outcome(Run *run, const Pipeline *pipeline)
{
    const Tally *tally = &pipeline->tally;
    for (size_t i = 0; i < pipeline->parts->len; i++) {
        if (!pipeline_part(pipeline, i)->picks) {
            note_fields(run, pipeline_part(pipeline, i));
        }
    }
    if (tally->filtered) {
        run_note(run, "filtered out: %" PRId64, tally->filtered);
    }
    if (tally->erased) {
        run_note(run, "rows of erased members dropped: %" PRId64, tally->erased);
    }
    if (pipeline->is_snapshot && tally->unreadable_keys) {
        run_note(run, "a key can't be read, so the snapshot closes nobody");
    }
    if (tally->first_reject) {
        run_note(run, "rows rejected: %" PRId64 RUN_QUOTATION "on line %" PRId64 ": %s",
                 run->result->counts.rejected, tally->first_reject_line, tally->first_reject);
    }
}

static bool add_parts(const Load *load, Pipeline *pipeline, GError **error)
{
    for (size_t i = 0; i < load->inputs->len; i++) {
        Part part = part_for(load, &g_array_index(load->inputs, LoadPart, i),
                             pipeline->layout->entity, error);
        if (!part.settings) {
            return false;
        }
        g_array_append_val(pipeline->parts, part);
        if (part.as_of >= pipeline->layout->model->high_date) {
            return FAIL(error, "%s: its as-of time isn't before the high date: give --as-of",
                        input_label(part.input));
        }
    }
    pipeline->is_snapshot =
        pipeline->parts->len == 1 && pipeline_part(pipeline, 0)->settings->feed == FEED_SNAPSHOT;
    pipeline->is_guarded = !load->request->force;
    pipeline->rereads = load->request->rereads;
    pipeline->changed = load->request->changed;
    pipeline->context = load->request->context;
    return true;
}

static bool load_inputs(const Load *load, GError **error)
{
    const LoadRequest *request = load->request;
    g_autoptr(Pipeline) pipeline = pipeline_new(load->run);
    if (!add_parts(load, pipeline, error) ||
        !(request->force || guards_check_time(pipeline, error)) ||
        !pipeline_load(pipeline, error) ||
        !(request->force || guards_check_rows(pipeline, error))) {
        return false;
    }
    note_outcome(load->run, pipeline);
    return pipeline_complete(pipeline, error);
}

static void load_part_clear(void *part)
{
    input_free(((LoadPart *)part)->input);
}

static bool work(Run *run, void *context, GError **error)
{
    const LoadRequest *request = context;
    g_autoptr(Model) model = model_ref(run->warehouse->model);
    g_autoptr(GArray) inputs = g_array_new(FALSE, FALSE, sizeof(LoadPart));
    g_array_set_clear_func(inputs, load_part_clear);
    Load load = {.request = request, .run = run, .model = model, .inputs = inputs};
    if (!find_job_and_source(&load, error) || !open_inputs(&load, error) ||
        !run_open_entity(run, error)) {
        return false;
    }
    return is_void(inputs) ||
           (load_inputs(&load, error) && (!request->loaded || request->run.dry_run ||
                                          request->loaded(request->context, run, inputs, error)));
}

bool load_run(Warehouse *warehouse, const LoadRequest *request, RunResult *result, GError **error)
{
    if (!run_perform(warehouse, &request->run, work, (void *)request, result, error)) {
        return false;
    }
    if (!request->run.dry_run) {
        recycle_after_run(warehouse, request, result);
    }
    return true;
}
