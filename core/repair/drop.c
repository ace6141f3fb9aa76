#include "core/repair/drop.h"

#include "core/jobs/ledger.h"
#include "core/load/rebuild.h"
#include "core/model/names.h"
#include "core/model/settings.h"
#include "core/store/revision.h"
#include "core/store/schema.h"
#include "db/sql.h"

static const struct {
    const char *word, *section;
    Referent referent;
} kinds[] = {
    [DROP_ENTITY] = {"entity", "entities", REFERS_TO_ENTITY},
    [DROP_COLUMN] = {"column", "entities", REFERS_TO_COLUMN},
    [DROP_JOB] = {"job", "jobs", REFERS_TO_JOB},
    [DROP_FLOW] = {"flow", "flows", REFERS_TO_NOTHING},
    [DROP_SOURCE] = {"source", "sources", REFERS_TO_SOURCE},
};

typedef struct {
    DropKind kind;
    const char *name;
    bool dry_run;
    Dropped *dropped;
} Request;

/* What a request names. */
typedef struct {
    DropKind kind;
    const Doc *definition; /* of the entity, job, flow or source */
    const Entity *entity;
    const char *column; /* a declared one, or a look-up */
    bool is_lookup;
} Target;

void dropped_clear(Dropped *dropped)
{
    g_clear_pointer(&dropped->what, g_free);
}

static bool find_column(const Model *model, const char *name, Target *target, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(name, ".", 2);
    if (g_strv_length(parts) != 2) {
        return FAIL(error, "name a column as ENTITY.COLUMN, not as '%s'", name);
    }
    target->kind = DROP_COLUMN;
    const Entity *entity = target->entity = model_entity(model, parts[0], error);
    if (!entity) {
        return false;
    }
    if (entity->kind == ENTITY_CALENDAR) {
        return FAIL(error, "%s is a calendar, whose columns are fixed", entity->name);
    }
    target->definition = doc_get(doc_get(model->doc, "entities"), entity->name);
    int lookup = entity_lookup_index(entity, parts[1]);
    if (lookup >= 0) {
        target->column = entity->lookups[lookup].name;
        target->is_lookup = true;
        return true;
    }
    const Column *column = entity_column(entity, parts[1], error);
    target->column = column ? column->name : nullptr;
    return column &&
           (!column->is_key ||
            FAIL(error, "%s is part of the key, so it can only go with its entity", name));
}

static bool find_definition(const Model *model, DropKind wanted, const char *name, Target *target,
                            GError **error)
{
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (DropKind kind = DROP_ENTITY; kind < G_N_ELEMENTS(kinds); kind++) {
        const Doc *section = doc_get(model->doc, kinds[kind].section);
        if (kind == DROP_COLUMN || (wanted != DROP_ANY && kind != wanted)) {
            continue;
        }
        const Doc *definition = doc_get(section, name);
        if (definition && target->definition) {
            return FAIL(error, "several things are called %s: write %s:%s or %s:%s", name,
                        kinds[target->kind].word, name, kinds[kind].word, name);
        }
        if (definition) {
            *target = (Target){.kind = kind, .definition = definition};
        }
        for (size_t i = 0; i < doc_count(section); i++) {
            g_ptr_array_add(known, doc_item(section, i)->key);
        }
    }
    if (!target->definition) {
        g_autofree char *advice = name_advice(name, known);
        return FAIL(error, "there is no %s '%s' to drop: %s",
                    wanted == DROP_ANY ? "entity, job, flow or source" : kinds[wanted].word, name,
                    advice);
    }
    target->entity = target->kind == DROP_ENTITY ? model_entity(model, name, nullptr) : nullptr;
    return true;
}

static bool find_target(const Model *model, const Request *request, Target *target, GError **error)
{
    g_autofree char *folded = name_fold(request->name);
    const char *name = folded;
    DropKind kind = request->kind;
    for (DropKind other = DROP_ENTITY; kind == DROP_ANY && other < G_N_ELEMENTS(kinds); other++) {
        size_t length = strlen(kinds[other].word);
        if (g_str_has_prefix(name, kinds[other].word) && name[length] == ':') {
            kind = other;
            name += length + 1;
        }
    }
    return kind == DROP_COLUMN || (kind == DROP_ANY && strchr(name, '.'))
               ? find_column(model, name, target, error)
               : find_definition(model, kind, name, target, error);
}

typedef struct {
    Referent referent;
    const char *name;
    GString *users; /* the paths of the settings that refer to it */
} Search;

static bool holds_name(const Doc *value, const char *name)
{
    bool holds = g_strcmp0(value->text, name) == 0;
    for (size_t i = 0; !holds && i < doc_count(value); i++) {
        holds = g_strcmp0(doc_item(value, i)->text, name) == 0;
    }
    return holds;
}

static void find_users(const Search *search, SettingScope scope, const Doc *definition,
                       const char *path)
{
    size_t count;
    const Setting *settings = settings_of(scope, &count);
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        const Doc *value = setting_stated(definition, scope, setting->name);
        if (value && setting->refers_to == search->referent && holds_name(value, search->name)) {
            g_string_append_printf(search->users, "%s%s%s", search->users->len ? ", " : "", path,
                                   setting->name);
        }
        for (size_t i = 0; setting->kind == SETTING_DEFINITIONS && i < doc_count(value); i++) {
            const Doc *inner = doc_item(value, i);
            g_autofree char *longer =
                g_strconcat(path, setting->name, ".", inner->key, ".", nullptr);
            find_users(search, setting->inner, inner, longer);
        }
    }
}

/* Makes the model without the target, unless something refers to it. */
static Doc *model_without(const Model *model, const Target *target, const char *what,
                          GError **error)
{
    g_autoptr(Doc) whole = doc_copy(model->doc);
    g_autoptr(GString) users = g_string_new(nullptr);
    Doc *section = doc_get(whole, kinds[target->kind].section);
    Search search = {kinds[target->kind].referent, target->definition->key, users};
    if (target->column) {
        Doc *entity = doc_get(section, target->entity->name);
        g_autofree char *path = g_strconcat("entities.", entity->key, ".", nullptr);
        search.name = target->column;
        doc_remove(doc_get(entity, target->is_lookup ? "lookups" : "columns"), search.name);
        find_users(&search, SCOPE_ENTITY, entity, path);
    } else {
        doc_remove(section, search.name);
        if (search.referent != REFERS_TO_NOTHING) {
            find_users(&search, SCOPE_MODEL, whole, "");
        }
    }
    if (users->len) {
        error_set(error, ERROR_FAILED, "the %s is used by %s: change or drop that first", what,
                  users->str);
        return nullptr;
    }
    return g_steal_pointer(&whole);
}

static bool count_rows(Db *db, const Target *target, int64_t *rows, GError **error)
{
    const char *id = target->entity->system[SYSTEM_SURROGATE];
    g_autofree char *sql =
        sql_format("SELECT count(%N) FROM %N WHERE %N > 0", target->column ? target->column : id,
                   target->entity->name, id);
    bool has_table = false;
    return schema_has_table(db, target->entity, &has_table, error) &&
           (!has_table || db_integer(db, sql, DB_NO_ARGS, rows, error));
}

/* Deletes from each of Starkeep's shared tables that has its id. The runs' rows stay, since
 * they tell the mapping history what each run read. */
static bool forget_rows(Db *db, int64_t entity_id, GError **error)
{
    g_auto(GStrv) tables = db_tables(db, error);
    bool ok = tables != nullptr;
    for (GStrv table = tables; ok && *table; table++) {
        if (!g_str_has_prefix(*table, "sk_") || g_ascii_isdigit((*table)[strlen("sk_")]) ||
            strcmp(*table, "sk_runs") == 0) {
            continue;
        }
        g_auto(Arena) arena = {};
        g_autofree char *select = sql_format("SELECT * FROM %N", *table);
        g_autofree char *delete =
            sql_format("DELETE FROM %N WHERE entity_id = %d", *table, entity_id);
        DbTable shape = {};
        ok = db_describe(db, select, &arena, &shape, error);
        for (size_t i = 0; ok && i < shape.width; i++) {
            ok = strcmp(shape.columns[i].name, "entity_id") != 0 ||
                 db_run(db, delete, DB_NO_ARGS, error);
        }
    }
    return ok;
}

static bool remove_entity(Db *db, const Layout *layout, GError **error)
{
    return schema_drop(db, layout, error) && forget_rows(db, layout->entity_id, error) &&
           sql_run(db, error,
                   "UPDATE sk_runs SET entity_id = NULL, undoable = 0 WHERE entity_id = %d",
                   layout->entity_id);
}

/* Versions are about to merge, after which no before-image fits them. */
static bool end_undo(Db *db, const Layout *layout, GError **error)
{
    bool ok = sql_run(db, error, "UPDATE sk_runs SET undoable = 0 WHERE entity_id = %d",
                      layout->entity_id);
    for (size_t i = 0; ok && i < STORE_COUNT; i++) {
        ok = sql_run(db, error, "DELETE FROM %N", layout->stores[i].undo);
    }
    return ok;
}

static bool carry_out(Warehouse *warehouse, Model *model, const Target *target, const Doc *whole,
                      GError **error)
{
    Db *db = warehouse->db;
    const Revision revision = {.may_drop_columns = true};
    if (!target->entity) {
        return revision_apply(warehouse, whole, &revision, error) &&
               (target->kind == DROP_SOURCE ||
                jobs_forget_job(warehouse, target->definition->key, error));
    }
    g_autoptr(Layout) layout = layout_read(db, model, target->entity, error);
    if (!layout || !target->column) {
        return layout && revision_apply(warehouse, whole, &revision, error) &&
               remove_entity(db, layout, error);
    }
    return end_undo(db, layout, error) && revision_apply(warehouse, whole, &revision, error) &&
           rebuild_entity(warehouse, target->entity->name, error);
}

static bool drop(Warehouse *warehouse, void *context, GError **error)
{
    const Request *request = context;
    g_autoptr(Model) model = model_ref(warehouse->model);
    Target target = {};
    if (!find_target(model, request, &target, error)) {
        return false;
    }
    Dropped *dropped = request->dropped;
    dropped->kind = target.kind;
    dropped->what =
        g_strconcat(kinds[target.kind].word, " ", target.definition->key, target.column ? "." : "",
                    target.column ? target.column : "", nullptr);
    g_autoptr(Doc) whole = model_without(model, &target, dropped->what, error);
    if (!whole) {
        return false;
    }
    /* This finds the other uses: in a job's `map`, and in SQL. */
    if (!revision_apply(warehouse, whole, &(Revision){.may_drop_columns = true, .dry_run = true},
                        error)) {
        g_prefix_error(error, "the %s is still needed; without it, ", dropped->what);
        return false;
    }
    return (!target.entity || count_rows(warehouse->db, &target, &dropped->rows, error)) &&
           (request->dry_run || carry_out(warehouse, model, &target, whole, error));
}

bool drop_plan(Warehouse *warehouse, DropKind kind, const char *name, Dropped *dropped,
               GError **error)
{
    *dropped = (Dropped){};
    return warehouse_refresh(warehouse, error) &&
           drop(warehouse, &(Request){kind, name, true, dropped}, error);
}

bool drop_definition(Warehouse *warehouse, DropKind kind, const char *name, Dropped *dropped,
                     GError **error)
{
    *dropped = (Dropped){};
    return warehouse_change(warehouse, nullptr, drop, &(Request){kind, name, false, dropped},
                            error);
}
