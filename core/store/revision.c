#include "core/store/revision.h"

#include "core/load/rebuild.h"
#include "core/model/names.h"
#include "core/model/verify.h"
#include "core/store/data_guard.h"
#include "core/store/schema.h"
#include "core/store/sharding.h"
#include "core/store/stored_model.h"
#include "db/control.h"
#include "db/sql.h"

typedef enum { STEP_NONE, STEP_CREATE, STEP_RECREATE, STEP_ALTER } StepKind;

/* What happens to one entity of the new model. */
typedef struct {
    StepKind kind;
    EntityChange *change; /* these two are nullptr for a new entity */
    Layout *old;          /* also nullptr where nothing happens */
    Holding holding;
} Step;

typedef struct {
    Db *db;
    const Revision *revision;
    Model *old, *new;
    DocCheck check;
    Step *steps;
    GHashTable *tables; /* the database's, in lower case; read when first needed */
} Plan;

static void plan_clear(Plan *plan)
{
    for (size_t i = 0; plan->steps && i < plan->new->entity_count; i++) {
        entity_change_free(plan->steps[i].change);
        g_clear_pointer(&plan->steps[i].old, layout_free);
    }
    g_free(plan->steps);
    g_clear_pointer(&plan->tables, g_hash_table_unref);
    model_unref(plan->old);
    model_unref(plan->new);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static const Doc *definition_at(const Model *model, const char *section, ptrdiff_t index)
{
    return doc_item(doc_get(model->doc, section), (size_t)index);
}

static bool plan_creation(Plan *plan, const Entity *entity, GError **error)
{
    if (!plan->tables) {
        g_auto(GStrv) names = db_tables(plan->db, error);
        if (!names) {
            return false;
        }
        plan->tables = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
        for (GStrv name = names; *name; name++) {
            g_hash_table_add(plan->tables, name_fold(*name));
        }
    }
    return schema_check_names(entity, plan->tables, error);
}

static bool plan_entity(Plan *plan, const Entity *entity, Step *step, GError **error)
{
    const Entity *old = model_entity(plan->old, entity->name, nullptr);
    if (!old) {
        step->kind = STEP_CREATE;
        return plan_creation(plan, entity, error);
    }
    EntityChange *change = step->change = entity_change_new(plan->old, old, plan->new, entity);
    g_autoptr(GError) harm = nullptr;
    bool safe = entity_change_is_safe(change, plan->revision->may_drop_columns, &harm) &&
                sharding_stays(plan->db, old, entity, &harm);
    bool alters = !safe || entity_change_alters_tables(change);
    if (!alters && entity->kind != ENTITY_CALENDAR) {
        return true;
    }
    step->old = layout_read(plan->db, plan->old, old, error);
    if (!step->old || !schema_holding(plan->db, step->old, &step->holding, error)) {
        return false;
    }
    if (!safe && step->holding == HOLDS_NOTHING) {
        step->kind = STEP_RECREATE;
        return true;
    }
    /* When every row was rejected, the remedy is often another type. */
    if (!safe && step->holding == HOLDS_PINS_OR_REJECTS) {
        g_clear_error(&harm);
        entity_change_replace_unsafe_columns(change);
        safe = entity_change_is_safe(change, true, &harm) &&
               sharding_stays(plan->db, old, entity, &harm);
    }
    step->kind = alters ? STEP_ALTER : STEP_NONE;
    return (safe && data_guard_entity(plan->db, step->old, change, &harm)) ||
           FAIL(error, "it is loaded, so %s", harm ? harm->message : "");
}

static bool plan_all(Plan *plan, GError **error)
{
    plan->steps = g_new0(Step, plan->new->entity_count);
    for (size_t i = 0; i < plan->new->entity_count; i++) {
        if (!plan_entity(plan, &plan->new->entities[i], &plan->steps[i], error)) {
            return DOC_BLAME(&plan->check, definition_at(plan->new, "entities", (ptrdiff_t)i));
        }
    }
    for (size_t i = 0; i < plan->old->job_count; i++) {
        const Job *job = &plan->old->jobs[i];
        const Source *source =
            job->source ? model_source(plan->new, job->source->name, nullptr) : nullptr;
        if (source && !data_guard_source_id(plan->db, job, source->id, error)) {
            return DOC_BLAME(&plan->check,
                             definition_at(plan->new, "sources", source - plan->new->sources));
        }
    }
    return true;
}

/* New definitions come after the old ones, which keep their order. */
static void describe_section(const Plan *plan, const char *section, const char *what,
                             GPtrArray *lines)
{
    const Doc *old = doc_get(plan->old->doc, section), *new = doc_get(plan->new->doc, section);
    bool is_entity = strcmp(section, "entities") == 0;
    for (size_t i = 0; i < doc_count(new); i++) {
        const Doc *definition = doc_item(new, i);
        guint told = lines->len;
        if (i >= doc_count(old)) {
            const char *kind = is_entity ? doc_get_text(definition, "kind") : what;
            g_ptr_array_add(lines, g_strdup_printf("add %s %s", kind, definition->key));
            continue;
        }
        if (is_entity) {
            entity_change_describe(plan->steps[i].change, lines);
        }
        g_autoptr(Doc) stored = stored_model_form(definition);
        if (lines->len == told && !doc_equal(stored, doc_item(old, i))) {
            g_ptr_array_add(lines, g_strdup_printf("change %s %s", what, definition->key));
        }
    }
}

static void describe(const Plan *plan, GPtrArray *lines)
{
    describe_section(plan, "settings", "setting", lines);
    describe_section(plan, "sources", "source", lines);
    describe_section(plan, "entities", "entity", lines);
    describe_section(plan, "jobs", "job", lines);
    describe_section(plan, "flows", "flow", lines);
}

static bool create_entity(const Plan *plan, const Entity *entity, const Layout *old, GError **error)
{
    Db *db = plan->db;
    int64_t id = old ? old->entity_id : 0;
    bool ok = old ? schema_drop(db, old, error) &&
                        sql_run(db, error, "DELETE FROM sk_additions WHERE entity_id = %d", id) &&
                        sql_run(db, error, "DELETE FROM sk_stretches WHERE entity_id = %d", id)
                  : control_next(db, "entity", &id, error) &&
                        db_run(db, "INSERT INTO sk_entities (entity_id, name) VALUES ($1, $2)",
                               DB_ARGS(value_integer(id), value_text(entity->name)), error);
    g_autoptr(Layout) layout = ok ? layout_read(db, plan->new, entity, error) : nullptr;
    return layout && schema_create(db, layout, error);
}

/* Makes sk_additions follow the columns that are renamed or dropped. */
static bool follow_additions(Db *db, const Step *step, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < step->change->old->column_count; i++) {
        const Column *successor = step->change->successors[i];
        int64_t id = step->old->entity_id, number = (int64_t)step->old->additions[i].number;
        if (number && !successor) {
            ok = sql_run(db, error,
                         "DELETE FROM sk_additions WHERE entity_id = %d AND addition = %d", id,
                         number);
        } else if (number && strcmp(successor->name, step->change->old->columns[i].name) != 0) {
            ok = sql_run(db, error,
                         "UPDATE sk_additions SET name = %Q WHERE entity_id = %d AND addition = %d",
                         successor->name, id, number);
        }
    }
    return ok;
}

static bool record_additions(const Plan *plan, const Step *step, GError **error)
{
    const Entity *entity = step->change->new;
    int64_t run_no = plan->revision->run_no, number = step->old->last_addition;
    bool ok = true;
    for (size_t i = 0; ok && (step->holding != HOLDS_NOTHING || run_no) && i < entity->column_count;
         i++) {
        if (!step->change->origins[i] && !entity->columns[i].previous_of) {
            number++;
            ok = db_run(plan->db,
                        "INSERT INTO sk_additions (entity_id, addition, name, last_key, run_no) "
                        "VALUES ($1, $2, $3, $4, $5)",
                        DB_ARGS(value_integer(step->old->entity_id), value_integer(number),
                                value_text(entity->columns[i].name),
                                value_integer(step->old->stores[STORE_VERSIONS].last_id),
                                run_no ? value_integer(run_no) : VALUE_NONE),
                        error);
        }
    }
    return ok && sql_run(plan->db, error,
                         "UPDATE sk_entities SET last_addition = %d WHERE entity_id = %d", number,
                         step->old->entity_id);
}

/* Rejects keep the header that they were read with, so recycling must know what changed since. */
static bool note_later_columns(Db *db, const Step *step, GError **error)
{
    const Entity *entity = step->change->new;
    g_autoptr(GString) pairs = g_string_new(nullptr);
    for (size_t i = 0; i < entity->column_count; i++) {
        const char *former = step->change->origins[i] ? step->change->origins[i]->name : "";
        if (strcmp(former, entity->columns[i].name) != 0) {
            g_string_append_printf(pairs, "%s %s ", former, entity->columns[i].name);
        }
    }
    return pairs->len == 0 ||
           sql_run(db, error,
                   "UPDATE sk_inputs SET later_columns = later_columns || %Q WHERE entity_id = %d",
                   pairs->str, step->old->entity_id);
}

/* What is known of the look-ups' times may be wrong now; the rebuild finds it again. */
static bool forget_stretches(Db *db, const Step *step, GError **error)
{
    return !entity_change_alters_lookups(step->change) ||
           sql_run(db, error, "DELETE FROM sk_stretches WHERE entity_id = %d",
                   step->old->entity_id);
}

static bool alter_entity(const Plan *plan, const Step *step, GError **error)
{
    g_autoptr(Layout) layout = layout_read(plan->db, plan->new, step->change->new, error);
    return layout && schema_alter(plan->db, step->old, layout, step->change, error) &&
           follow_additions(plan->db, step, error) && record_additions(plan, step, error) &&
           note_later_columns(plan->db, step, error) && forget_stretches(plan->db, step, error);
}

static bool carry_out(const Plan *plan, Warehouse *warehouse, GError **error)
{
    for (size_t i = 0; i < plan->new->entity_count; i++) {
        const Step *step = &plan->steps[i];
        bool ok = step->kind == STEP_NONE ||
                  (step->kind == STEP_ALTER
                       ? alter_entity(plan, step, error)
                       : create_entity(plan, &plan->new->entities[i], step->old, error));
        if (!ok) {
            return DOC_BLAME(&plan->check, definition_at(plan->new, "entities", (ptrdiff_t)i));
        }
    }
    bool ok = stored_model_write(plan->db, plan->new, error) && warehouse_refresh(warehouse, error);
    for (size_t i = 0; ok && i < plan->new->entity_count; i++) {
        const Step *step = &plan->steps[i];
        if (step->kind == STEP_ALTER && step->holding == HOLDS_VERSIONS &&
            entity_change_needs_rebuild(step->change)) {
            ok = rebuild_entity(warehouse, plan->new->entities[i].name, error);
        }
    }
    return ok;
}

bool revision_apply(Warehouse *warehouse, const Doc *doc, const Revision *revision, GError **error)
{
    g_auto(Plan) plan = {.db = warehouse->db,
                         .revision = revision,
                         .old = model_ref(warehouse->model),
                         .new = revision_settle_defaults(warehouse, doc, revision->label, error)};
    if (!plan.new || !model_verify(plan.new, revision->label, error)) {
        return false;
    }
    plan.check = (DocCheck){plan.new->doc, revision->label, error};
    if (!plan_all(&plan, error) || (!revision->dry_run && !carry_out(&plan, warehouse, error))) {
        return false;
    }
    if (revision->changes) {
        describe(&plan, revision->changes);
    }
    return true;
}
