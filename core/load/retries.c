#include "core/load/retries.h"

#include "core/input/tape.h"
#include "db/sql.h"

#include <inttypes.h>
#include <stdlib.h>

/* An input that left rejects, and those of its rows that are tried again. */
typedef struct {
    int64_t run_no, part, source_id;
    Instant as_of;
    const Job *job;
    Doc *overrides;
    GStrv later_columns;
    GPtrArray *header;  /* ends in nullptr */
    size_t read_width;  /* the header's, before edits added fields */
    const char **edits; /* for each field, its new text or nullptr */
    Tape *tape;
    Input *input;
} Origin;

typedef struct {
    Pipeline *pipeline;
    const RecycleRequest *request;
    GPtrArray *origins;
    Arena arena;
} Gathering;

static void origin_free(void *data)
{
    Origin *origin = data;
    doc_free(origin->overrides);
    g_strfreev(origin->later_columns);
    g_ptr_array_unref(origin->header);
    g_free(origin->edits);
    tape_free(origin->tape);
    input_free(origin->input);
    g_free(origin);
}

GPtrArray *retries_new_origins(void)
{
    return g_ptr_array_new_with_free_func(origin_free);
}

static bool check_open(Db *db, const Layout *layout, const char *where, const int64_t *ids,
                       size_t count, GError **error)
{
    g_autofree char *sql = sql_format("SELECT \"#id\" FROM %N WHERE %s",
                                      layout->stores[STORE_REJECTS].table.name, where);
    g_autoptr(Batch) rows = db_select(db, "i", sql, DB_NO_ARGS, error);
    g_autoptr(GHashTable) open = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; rows && i < rows->count; i++) {
        g_hash_table_add(open, &batch_row(rows, i)->integer);
    }
    for (size_t i = 0; rows && i < count; i++) {
        if (!g_hash_table_contains(open, &ids[i])) {
            return FAIL(error, "%s has no open reject %" PRId64 ": `rejects %s` lists them",
                        layout->entity->name, ids[i], layout->entity->name);
        }
    }
    return rows != nullptr;
}

char *retries_condition(Db *db, const Layout *layout, const int64_t *ids, size_t count,
                        GError **error)
{
    if (layout->entity->kind == ENTITY_CALENDAR) {
        error_set(error, ERROR_FAILED, "%s is a calendar, and has no rejects",
                  layout->entity->name);
        return nullptr;
    }
    g_autoptr(GString) where = g_string_new("\"#status\" = 0");
    for (size_t i = 0; i < count; i++) {
        sql_append(where, "%s%d%s", i ? ", " : " AND \"#id\" IN (", ids[i],
                   i + 1 < count ? "" : ")");
    }
    bool ok = !count || check_open(db, layout, where->str, ids, count, error);
    return ok ? g_string_free(g_steal_pointer(&where), FALSE) : nullptr;
}

/* Adds the rows of the same histories, which load together or not at all. */
static char *with_histories(const Layout *layout, const char *named)
{
    const char *table = layout->stores[STORE_REJECTS].table.name;
    GString *where = g_string_new(nullptr);
    sql_append(where,
               "\"#status\" = 0 AND ((%s) OR EXISTS (SELECT 1 FROM (SELECT * FROM %N WHERE %s) n "
               "JOIN sk_inputs i ON i.run_no = n.\"#run\" AND i.part = n.\"#part\" "
               "WHERE i.feed = 'history' AND n.\"#source\" = %N.\"#source\" AND NOT (TRUE",
               named, table, named, table);
    for (size_t i = 0; i < layout->key.width; i++) {
        sql_append(where, " AND n.%N IS NULL", layout->key.columns[i].name);
    }
    g_string_append_c(where, ')');
    for (size_t i = 0; i < layout->key.width; i++) {
        const char *name = layout->key.columns[i].name;
        sql_append(where, " AND (n.%N = %N.%N OR n.%N IS NULL AND %N.%N IS NULL)", name, table,
                   name, name, table, name);
    }
    return g_string_free(g_string_append(where, "))"), FALSE);
}

static bool names_match(const char *a, const char *b)
{
    g_autofree char *left = field_name_normal(a), *right = field_name_normal(b);
    return strcmp(left, right) == 0;
}

/* The field that an edit names: by its own name, or by the column that it feeds. */
static bool find_field(const Origin *origin, const Entity *entity, const char *name, size_t *field)
{
    const Column *column = entity_column(entity, name, nullptr);
    const char *mapped =
        column && origin->job ? doc_get_text(origin->job->map, column->name) : nullptr;
    for (*field = 0; *field < origin->header->len; ++*field) {
        const char *spelled = origin->header->pdata[*field];
        bool found = names_match(spelled, name) || (mapped && names_match(spelled, mapped));
        for (size_t i = 0; column && column->from && column->from[i]; i++) {
            found |= names_match(spelled, column->from[i]);
        }
        if (found) {
            return true;
        }
    }
    return false;
}

static bool place_edits(Origin *origin, const Entity *entity, const Doc *edits, GError **error)
{
    origin->edits = g_new0(const char *, origin->header->len + doc_count(edits));
    for (size_t i = 0; i < doc_count(edits); i++) {
        const Doc *edit = doc_item(edits, i);
        size_t field = 0;
        if (!find_field(origin, entity, edit->key, &field)) {
            if (!entity_column(entity, edit->key, nullptr)) {
                g_ptr_array_add(origin->header, nullptr);
                g_autofree char *names = g_strjoinv(", ", (GStrv)origin->header->pdata);
                return FAIL(error, "the row has no field '%s': it has %s", edit->key, names);
            }
            g_ptr_array_add(origin->header, g_strdup(edit->key));
        }
        origin->edits[field] = edit->text ? edit->text : "";
    }
    g_ptr_array_add(origin->header, nullptr);
    return true;
}

enum {
    INPUT_RUN,
    INPUT_PART,
    INPUT_SOURCE,
    INPUT_HEADER,
    INPUT_FEED,
    INPUT_AS_OF,
    INPUT_OVERRIDES,
    INPUT_JOB,
    INPUT_LATER_COLUMNS
};

static bool add_origin(Gathering *gathering, const Value *row, GError **error)
{
    const Layout *layout = gathering->pipeline->layout;
    const Value *overrides = &row[INPUT_OVERRIDES];
    Origin *origin = g_new(Origin, 1);
    *origin = (Origin){
        .run_no = row[INPUT_RUN].integer,
        .part = row[INPUT_PART].integer,
        .source_id = row[INPUT_SOURCE].integer,
        .as_of = row[INPUT_AS_OF].integer,
        .job =
            row[INPUT_JOB].text ? model_job(layout->model, row[INPUT_JOB].text, nullptr) : nullptr,
        .overrides = overrides->text ? doc_parse(overrides->text, overrides->length, "flags", error)
                                     : doc_map(),
        .later_columns = g_strsplit(row[INPUT_LATER_COLUMNS].text, " ", -1),
        .header = g_ptr_array_new_with_free_func(g_free),
        .tape = tape_new(db_spill_folder(gathering->pipeline->db)),
    };
    g_ptr_array_add(gathering->origins, origin);
    const Field *names = fields_unpack(row[INPUT_HEADER].text, row[INPUT_HEADER].length,
                                       &gathering->arena, &origin->read_width);
    for (size_t i = 0; i < origin->read_width; i++) {
        g_ptr_array_add(origin->header, g_strndup(names[i].text, names[i].length));
    }
    if (!origin->overrides) {
        return false;
    }
    doc_set(origin->overrides, "feed", doc_text(row[INPUT_FEED].text));
    return place_edits(origin, layout->entity, gathering->request->edits, error);
}

/* A key view's rejects are left out: on its own, a pick would say that its member has no rows. */
static bool read_origins(Gathering *gathering, const char *where, GError **error)
{
    g_autofree char *sql = sql_format(
        "SELECT i.run_no, i.part, x.\"#source\", i.header, i.feed, i.as_of, i.overrides, r.job, "
        "i.later_columns FROM (SELECT DISTINCT \"#run\", \"#part\", \"#source\" FROM %N WHERE %s) "
        "x "
        "JOIN sk_inputs i ON i.run_no = x.\"#run\" AND i.part = x.\"#part\" "
        "JOIN sk_runs r ON r.run_no = i.run_no WHERE i.picks = 0 ORDER BY 1, 2",
        gathering->pipeline->layout->stores[STORE_REJECTS].table.name, where);
    g_autoptr(Batch) rows = db_select(gathering->pipeline->db, "iiixstsss", sql, DB_NO_ARGS, error);
    bool ok = rows != nullptr;
    for (size_t i = 0; ok && i < rows->count; i++) {
        ok = add_origin(gathering, batch_row(rows, i), error);
    }
    return ok;
}

static int compare_with_origin(const void *row, const void *item)
{
    const Value *reject = row;
    const Origin *origin = *(Origin *const *)item;
    int order = COMPARE(reject[REJECT_RUN].integer, origin->run_no);
    return order ? order : COMPARE(reject[REJECT_PART].integer, origin->part);
}

static bool is_edited(const RecycleRequest *request, int64_t id)
{
    bool named = request->id_count == 0;
    for (size_t i = 0; i < request->id_count; i++) {
        named |= request->ids[i] == id;
    }
    return named && doc_count(request->edits) > 0;
}

static bool add_reject(void *context, const Value *row, GError **error)
{
    Gathering *gathering = context;
    Origin **found = bsearch(row, gathering->origins->pdata, gathering->origins->len, sizeof *found,
                             compare_with_origin);
    if (!found) {
        return true;
    }
    const Origin *origin = *found;
    Retry *retry = g_new(Retry, 1);
    *retry = (Retry){.id = row[REJECT_ID].integer,
                     .is_edited = is_edited(gathering->request, row[REJECT_ID].integer)};
    g_hash_table_insert(gathering->pipeline->retries, &retry->id, retry);

    arena_reset(&gathering->arena);
    size_t count = 0, width = origin->header->len - 1;
    const Field *read =
        fields_unpack(row[REJECT_ROW].text, row[REJECT_ROW].length, &gathering->arena, &count);
    /* Editing one row by its id also gives it the right number of fields. */
    bool reshaped =
        count == origin->read_width || (retry->is_edited && gathering->request->id_count);
    Field *fields = ARENA_NEW(&gathering->arena, Field, width);
    for (size_t i = 0; i < width; i++) {
        const char *edit = retry->is_edited ? origin->edits[i] : nullptr;
        fields[i] = i < MIN(count, origin->read_width) ? read[i] : (Field){.text = ""};
        fields[i] = edit ? (Field){edit, .length = (uint32_t)strlen(edit)} : fields[i];
    }
    return reshaped ? tape_add(origin->tape, fields, width, retry->id, error)
                    : tape_add(origin->tape, read, count, retry->id, error);
}

static bool add_part(Pipeline *pipeline, Origin *origin, GError **error)
{
    g_autofree char *label = g_strdup_printf("the rejects of run %" PRId64, origin->run_no);
    origin->input = tape_finish(g_steal_pointer(&origin->tape), label,
                                (const char *const *)origin->header->pdata);
    Part part = {
        .input = origin->input,
        .settings =
            entity_input_settings(pipeline->layout->entity, origin->job, origin->overrides, error),
        .job = origin->job,
        .as_of = origin->as_of,
        .source_id = origin->source_id,
        .later_columns = (const char *const *)origin->later_columns,
    };
    g_array_append_val(pipeline->parts, part);
    return part.settings != nullptr;
}

static void retry_free(void *retry)
{
    g_free(((Retry *)retry)->reason);
    g_free(retry);
}

bool retries_add_parts(Pipeline *pipeline, const RecycleRequest *request, GPtrArray *origins,
                       GError **error)
{
    const Layout *layout = pipeline->layout;
    pipeline->retries = g_hash_table_new_full(g_int64_hash, g_int64_equal, nullptr, retry_free);
    g_autofree char *named =
        retries_condition(pipeline->db, layout, request->ids, request->id_count, error);
    if (!named) {
        return false;
    }
    g_autofree char *where = request->id_count ? with_histories(layout, named) : g_strdup(named);
    Gathering gathering = {pipeline, request, .origins = origins};
    bool ok = read_origins(&gathering, where, error) &&
              (origins->len == 0 || db_scan(pipeline->db, &layout->stores[STORE_REJECTS].table,
                                            where, (DbSink){add_reject, &gathering}, error));
    arena_clear(&gathering.arena);
    for (guint i = 0; ok && i < origins->len; i++) {
        ok = add_part(pipeline, origins->pdata[i], error);
    }
    return ok;
}
