#include "core/load/pipeline.h"

#include "core/input/tape.h"
#include "core/load/changes.h"
#include "core/store/schema.h"

static void part_clear(void *data)
{
    Part *part = data;
    g_clear_pointer(&part->recall, input_cursor_free);
    g_clear_pointer(&part->binding, binding_free);
    g_clear_pointer(&part->settings, input_settings_free);
}

static void free_sweeps(void *sweeps)
{
    sweeps_free(sweeps);
}

Pipeline *pipeline_new(Run *run)
{
    Db *db = run->warehouse->db;
    const Entity *entity = run->layout->entity;
    Pipeline *pipeline = g_new(Pipeline, 1);
    *pipeline = (Pipeline){
        .run = run,
        .parts = g_array_new(FALSE, FALSE, sizeof(Part)),
        .db = db,
        .layout = run->layout,
        .rows = sorter_new(db_spill_folder(db)),
        .stored = sorter_new(db_spill_folder(db)),
        .sweeps = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, free_sweeps),
        .sweep.at = INSTANT_NONE,
    };
    g_array_set_clear_func(pipeline->parts, part_clear);
    pipeline->behaviours = behaviours_of(entity, run->layout->additions, &pipeline->arena);
    pipeline->carried.items = ARENA_NEW(&pipeline->arena, size_t, entity->column_count);
    for (size_t i = 0; i < entity->column_count; i++) {
        if (!entity->columns[i].is_key && !entity->columns[i].previous_of) {
            pipeline->carried.items[pipeline->carried.count++] = i;
        }
    }
    return pipeline;
}

void pipeline_free(Pipeline *pipeline)
{
    if (!pipeline) {
        return;
    }
    changes_free(pipeline->changes);
    g_array_unref(pipeline->parts);
    references_free(pipeline->references);
    erasures_free(pipeline->erasures);
    lookups_free(pipeline->lookups);
    rolls_free(pipeline->rolls);
    roll_call_free(pipeline->call);
    sorter_free(pipeline->rows);
    sorter_free(pipeline->stored);
    g_hash_table_unref(pipeline->sweeps);
    sweeps_free(pipeline->sweeps_after);
    g_clear_pointer(&pipeline->retries, g_hash_table_unref);
    g_free(pipeline->tally.first_reject);
    arena_clear(&pipeline->arena);
    g_free(pipeline);
}

const Sweeps *pipeline_sweeps(Pipeline *pipeline, int64_t source_id, GError **error)
{
    Sweeps *sweeps = g_hash_table_lookup(pipeline->sweeps, &source_id);
    if (!sweeps) {
        sweeps = sweeps_read(pipeline->db, pipeline->layout->entity_id, source_id, error);
        g_hash_table_insert(pipeline->sweeps, g_memdup2(&source_id, sizeof source_id), sweeps);
    }
    return sweeps;
}

BindingOptions part_binding_options(const Part *part, const Model *model, const Entity *entity,
                                    Instant now)
{
    const Job *job = part->job;
    return (BindingOptions){
        .model = model,
        .entity = entity,
        .settings = part->settings,
        .map = job ? job->map : nullptr,
        .slice_column = job ? job->slice.column : nullptr,
        .keys_only = part->picks,
        .is_picked = job && job->keys && !part->picks,
        .now = now,
        .later_columns = part->later_columns,
    };
}

static bool bind_part(Pipeline *pipeline, Part *part, GError **error)
{
    const Layout *layout = pipeline->layout;
    BindingOptions options =
        part_binding_options(part, layout->model, layout->entity,
                             pipeline->retries ? part->as_of : pipeline->run->started);
    options.references = references_test(pipeline->references);
    part->binding = binding_new(&options, part->input, error);
    const Sweeps *sweeps =
        part->binding ? pipeline_sweeps(pipeline, part->source_id, error) : nullptr;
    if (!sweeps) {
        return false;
    }
    const bool *missing = binding_missing_columns(part->binding);
    part->missing = memchr(missing, true, layout->entity->column_count) ? missing : nullptr;
    part->dated_after = sweeps_previous_snapshot(sweeps, part->as_of);
    pipeline->has_picks |= part->picks;
    return true;
}

/* Whether the rows name more than half of the stored members. */
static bool names_most_members(const Pipeline *pipeline, bool *most, GError **error)
{
    g_autoptr(SorterCursor) rows = sorter_cursor(pipeline->rows);
    g_autoptr(SorterCursor) stored = sorter_cursor(pipeline->stored);
    g_autoptr(GString) member = g_string_new(nullptr);
    Record row = {}, old = {};
    int64_t balance = 0;
    bool ok = sorter_next(rows, &row, error);
    while (ok && (ok = sorter_next(stored, &old, error)) && old.key) {
        if (record_take_key(member, &old)) {
            while (ok && row.key && record_compare(&row, &old) < 0) {
                ok = sorter_next(rows, &row, error);
            }
            balance += row.key && record_compare(&row, &old) == 0 ? 1 : -1;
        }
    }
    *most = balance > 0;
    return ok;
}

/* A full extract loaded as changes would pin every member; as a sweep it pins those it leaves out.
 */
static bool plan_sweep(Pipeline *pipeline, GError **error)
{
    if (pipeline->parts->len != 1 || pipeline->retries ||
        !(pipeline->scans || pipeline->is_snapshot)) {
        return true;
    }
    const Part *part = pipeline_part(pipeline, 0);
    bool sweeps = pipeline->is_snapshot;
    if (part->settings->feed == FEED_CHANGES && !binding_is_timed(part->binding) &&
        2 * sorter_count(pipeline->rows) > pipeline->layout->members &&
        !names_most_members(pipeline, &sweeps, error)) {
        return false;
    }
    if (sweeps) {
        pipeline->sweep = (Sweep){
            .at = part->as_of,
            .is_snapshot = pipeline->is_snapshot,
            .closes = pipeline->is_snapshot && part->settings->deletes != DELETES_IGNORE &&
                      pipeline->tally.unreadable_keys == 0,
        };
        pipeline->sweeps_after = sweeps_copy(pipeline_sweeps(pipeline, part->source_id, nullptr));
        pipeline->run->result->has_news |= sweeps_add(pipeline->sweeps_after, pipeline->sweep);
    }
    return true;
}

static bool merge_and_write(Pipeline *pipeline, GError **error)
{
    Run *run = pipeline->run;
    pipeline->changes =
        changes_new(run, &pipeline->behaviours, pipeline->lookups, pipeline->parts->len > 0);
    return merge_members(pipeline, error) && changes_finish(pipeline->changes, error) &&
           (!run_is_first(run) ||
            (run_progress(run, "indexing", 0, INTAKE_SHARE + MERGE_SHARE, error) &&
             schema_restore_indexes(pipeline->db, pipeline->layout, error)));
}

bool pipeline_load(Pipeline *pipeline, GError **error)
{
    Run *run = pipeline->run;
    int64_t expected_rows = 0;
    for (size_t i = 0; i < pipeline->parts->len; i++) {
        expected_rows += input_estimated_rows(pipeline_part(pipeline, i)->input);
    }
    if (run_is_first(run)) {
        schema_shed_indexes(pipeline->db, pipeline->layout, expected_rows);
    }
    pipeline->references =
        references_new(run->warehouse, pipeline->layout->entity, expected_rows, error);
    pipeline->erasures =
        pipeline->references ? erasures_read(pipeline->db, pipeline->layout, error) : nullptr;
    pipeline->rolls = pipeline->erasures ? rolls_read(pipeline->db, pipeline->layout,
                                                      run->warehouse->revision, error)
                                         : nullptr;
    bool ok = pipeline->rolls != nullptr;
    for (size_t i = 0; ok && i < pipeline->parts->len; i++) {
        ok = bind_part(pipeline, pipeline_part(pipeline, i), error);
    }
    if (!ok || !sides_read(pipeline, expected_rows, error) || !plan_sweep(pipeline, error)) {
        return false;
    }
    ok = merge_and_write(pipeline, error);
    run->result->counts.read = pipeline->tally.read;
    g_clear_pointer(&pipeline->rows, sorter_free);
    g_clear_pointer(&pipeline->stored, sorter_free);
    for (size_t i = 0; ok && i < pipeline->parts->len; i++) {
        ok = input_check_unchanged(pipeline_part(pipeline, i)->input, error);
    }
    return ok;
}

static bool store_part(const Pipeline *pipeline, size_t index, GError **error)
{
    const Part *part = pipeline_part(pipeline, index);
    size_t width = input_width(part->input);
    g_autofree Field *names = g_new(Field, width);
    for (size_t i = 0; i < width; i++) {
        const char *name = input_header(part->input)[i];
        names[i] = (Field){name, .length = (uint32_t)strlen(name)};
    }
    g_autoptr(GString) header = g_string_new(nullptr);
    fields_pack(header, names, width);
    g_autofree char *overrides =
        doc_count(part->overrides) ? doc_to_yaml(part->overrides) : nullptr;
    return db_run(pipeline->db, "INSERT INTO sk_inputs VALUES ($1, $2, $3, $4, $5, $6, $7, $8, '')",
                  DB_ARGS(value_integer(pipeline->run->run_no), value_integer((int64_t)index),
                          value_integer(pipeline->layout->entity_id),
                          value_bytes(VALUE_BLOB, header->str, header->len),
                          value_text(feed_name(part->settings->feed)), value_timestamp(part->as_of),
                          value_text(overrides), value_integer(part->picks)),
                  error);
}

bool pipeline_complete(Pipeline *pipeline, GError **error)
{
    Run *run = pipeline->run;
    if (run->request->dry_run) {
        return true;
    }
    bool ok =
        changes_finish(pipeline->changes, error) && rolls_save(pipeline->rolls, error) &&
        (!pipeline->lookups || lookups_save(pipeline->lookups, error)) &&
        (pipeline->sweep.at == INSTANT_NONE ||
         sweeps_store(pipeline->db, pipeline->layout->entity_id,
                      pipeline_part(pipeline, 0)->source_id, run->run_no, pipeline->sweep, error));
    for (size_t i = 0; ok && i < pipeline->parts->len; i++) {
        ok = !pipeline_part(pipeline, i)->left_rejects || store_part(pipeline, i, error);
    }
    TargetChange change = changes_for_lookups(pipeline->changes);
    run->reach = change.has_arrivals || change.has_departures ? INSTANT_NONE : change.since;
    /* Re-keying chooses between fetching and scanning by the stored counts. */
    return ok && layout_save_counters(pipeline->db, pipeline->layout, error) &&
           run_progress(run, "re-keying", 0, INTAKE_SHARE + MERGE_SHARE, error) &&
           rekey_facts_of(run->warehouse, pipeline->layout->entity, &change, &run->result->rekeyed,
                          error);
}
