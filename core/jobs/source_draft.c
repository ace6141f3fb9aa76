#include "core/jobs/source_draft.h"

#include "core/input/draft.h"
#include "core/input/parse.h"
#include "core/jobs/folder.h"
#include "core/jobs/source.h"
#include "core/jobs/source_view.h"

/* Enough to confirm what a table declares. Where it leaves something open, every row is read. */
constexpr int ROWS_TO_CONFIRM = 10000;

typedef struct {
    Warehouse *warehouse;
    const Source *source;
    Doc *entities, *jobs;
} Drafting;

static bool is_free(const Drafting *drafting, const char *name)
{
    const Model *model = drafting->warehouse->model;
    g_autofree char *job = g_strconcat("load_", name, nullptr);
    return !model_entity(model, name, nullptr) && !doc_get(drafting->entities, name) &&
           !model_job(model, job, nullptr) && !model_flow(model, job, nullptr);
}

static char *free_name(const Drafting *drafting, const char *wish)
{
    g_autofree char *stem = field_name_normal(wish);
    char *name = g_strdup(*stem ? stem : "data");
    for (int number = 2; !is_free(drafting, name); number++) {
        g_free(name);
        name = g_strdup_printf("%s_%d", *stem ? stem : "data", number);
    }
    return name;
}

/* Takes over `entity`. `setting` says what the job reads. */
static void add(const Drafting *drafting, const char *name, Doc *entity, const char *setting,
                const char *value)
{
    g_autofree char *job_name = g_strconcat("load_", name, nullptr);
    doc_set(drafting->entities, name, entity);
    Doc *job = doc_set(drafting->jobs, job_name, doc_map());
    doc_set(job, "entity", doc_text(name));
    doc_set(job, "source", doc_text(drafting->source->name));
    doc_set(job, setting, doc_text(value));
}

/* `customers_2024-01-31.csv` stands for `customers_*.csv`. */
static char *pattern_for(const char *name)
{
    g_autofree char *quoted = folder_quote(name);
    if (parse_file_time(name, nullptr) == INSTANT_NONE) {
        return g_steal_pointer(&quoted);
    }
    g_autoptr(GRegex) date =
        g_regex_new("\\d{4}-?\\d\\d-?\\d\\d([_ T:-]?\\d)*", G_REGEX_RAW, 0, nullptr);
    return g_regex_replace_literal(date, quoted, -1, 0, "*", 0, nullptr);
}

static bool draft_from_file(const Drafting *drafting, const char *file, GError **error)
{
    g_autofree char *pattern = pattern_for(file);
    for (size_t i = 0; i < doc_count(drafting->jobs); i++) {
        if (strcmp(doc_get_text(doc_item(drafting->jobs, i), "files"), pattern) == 0) {
            return true;
        }
    }
    g_autofree char *path = g_build_filename(drafting->source->location, file, nullptr);
    g_autoptr(Doc) model = draft_file(path, nullptr, error);
    if (model) {
        const Doc *entity = doc_item(doc_get(model, "entities"), 0);
        g_autofree char *name = free_name(drafting, entity->key);
        add(drafting, name, doc_copy(entity), "files", pattern);
    }
    return model != nullptr;
}

static bool draft_from_table(const Drafting *drafting, const char *table, GError **error)
{
    g_autoptr(SourceView) view =
        source_view_open(drafting->warehouse, drafting->source, table, nullptr, error);
    g_auto(GStrv) key = view ? db_primary_key(view->db, table, error) : nullptr;
    if (!key) {
        return false;
    }
    g_autofree Type *types = g_new(Type, view->declared.width);
    bool is_declared = key[0] && !view->is_loose;
    for (size_t i = 0; i < view->declared.width; i++) {
        types[i] = view->declared.columns[i].type;
        is_declared &= types[i].kind != VALUE_NULL;
    }
    g_autoptr(Input) rows =
        source_view_input(view, is_declared ? ROWS_TO_CONFIRM : ALL_ROWS, error);
    g_autofree char *name = free_name(drafting, table);
    DraftHints hints = {types, (const char *const *)key};
    Doc *entity = rows ? draft_entity(rows, name, &hints, error) : nullptr;
    if (entity) {
        add(drafting, name, entity, "table", table);
    }
    return entity != nullptr;
}

Doc *source_draft(Warehouse *warehouse, const Source *source, const char *const *names,
                  GError **error)
{
    g_autoptr(Doc) model = doc_map();
    Drafting drafting = {warehouse, source, .entities = doc_set(model, "entities", doc_map())};
    drafting.jobs = doc_set(model, "jobs", doc_map());
    for (; *names; names++) {
        if (!(source->kind == SOURCE_FILES ? draft_from_file : draft_from_table)(&drafting, *names,
                                                                                 error)) {
            return nullptr;
        }
    }
    return g_steal_pointer(&model);
}

Doc *source_draft_matching(Warehouse *warehouse, const Source *source, const char *mask,
                           GError **error)
{
    g_auto(GStrv) names = source_names(warehouse, source, error);
    if (!names) {
        return nullptr;
    }
    g_autofree char *pattern =
        g_strdelimit(g_strdelimit(g_utf8_casefold(mask, -1), "%", '*'), "_", '?');
    g_autoptr(GPtrArray) matching = g_ptr_array_new();
    for (GStrv name = names; *name; name++) {
        g_autofree char *folded =
            g_utf8_validate(*name, -1, nullptr) ? g_utf8_casefold(*name, -1) : nullptr;
        if (folded && g_pattern_match_simple(pattern, folded)) {
            g_ptr_array_add(matching, *name);
        }
    }
    if (matching->len == 0) {
        error_set(error, ERROR_FAILED, "no %s of the source %s matches '%s': `%%` matches them all",
                  source->kind == SOURCE_FILES ? "file" : "table", source->name, mask);
        return nullptr;
    }
    g_ptr_array_add(matching, nullptr);
    return source_draft(warehouse, source, (const char *const *)matching->pdata, error);
}
