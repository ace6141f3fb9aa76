#include "core/store/stored_model.h"

#include "core/limits.h"
#include "core/model/settings.h"
#include "db/control.h"

#define LABEL "the stored model"

enum { ROW_SECTION, ROW_NAME, ROW_POSITION, ROW_DEFINITION };

static Batch *select_rows(Db *db, GError **error)
{
    return db_select(db, "ssis",
                     "SELECT section, name, position, definition FROM sk_model ORDER BY position",
                     DB_NO_ARGS, error);
}

static bool add_definition(Doc *doc, const Value *row, GError **error)
{
    g_autoptr(Doc) entry =
        doc_parse(row[ROW_DEFINITION].text, row[ROW_DEFINITION].length, LABEL, error);
    if (!entry) {
        return false;
    }
    Doc *section = doc_get(doc, row[ROW_SECTION].text);
    if (!section || entry->kind != DOC_MAP) {
        return FAIL(error, LABEL " is damaged at %s: restore a backup", row[ROW_NAME].text);
    }
    doc_forget_lines(entry);
    g_ptr_array_extend_and_steal(section->items, g_steal_pointer(&entry->items));
    return true;
}

Model *stored_model_read(Db *db, GError **error)
{
    g_autoptr(Batch) rows = select_rows(db, error);
    g_autoptr(Doc) doc = doc_map();
    size_t count;
    const Setting *sections = settings_of(SCOPE_MODEL, &count);
    for (size_t i = 0; i < count; i++) {
        doc_set(doc, sections[i].name, doc_map());
    }
    bool ok = rows != nullptr;
    for (size_t i = 0; ok && i < rows->count; i++) {
        ok = add_definition(doc, batch_row(rows, i), error);
    }
    for (size_t i = 0; i < count; i++) {
        if (!doc_count(doc_get(doc, sections[i].name))) {
            doc_remove(doc, sections[i].name);
        }
    }
    return ok ? model_new(doc, LABEL, error) : nullptr;
}

Doc *stored_model_form(const Doc *definition)
{
    Doc *form = doc_copy(definition);
    const Doc *columns = doc_get(form, "columns");
    for (size_t i = 0; i < doc_count(columns); i++) {
        doc_remove(doc_item(columns, i), "renamed_from");
    }
    return form;
}

/* `name: definition`. */
static char *definition_to_yaml(const Doc *definition)
{
    g_autoptr(Doc) entry = doc_map();
    doc_set(entry, definition->key, stored_model_form(definition));
    return doc_to_yaml(entry);
}

typedef struct {
    Db *db;
    GHashTable *left; /* the stored rows that no definition has claimed, by row_key */
    bool changed;
} Writing;

static char *row_key(const char *section, const char *name)
{
    return g_strconcat(section, ".", name, nullptr);
}

static bool write_definition(Writing *writing, const Doc *section, size_t position, GError **error)
{
    const Doc *definition = doc_item(section, position);
    g_autofree char *yaml = definition_to_yaml(definition);
    g_autofree char *key = row_key(section->key, definition->key);
    const Value *row = g_hash_table_lookup(writing->left, key);
    g_hash_table_remove(writing->left, key);
    if (row && row[ROW_POSITION].integer == (int64_t)position &&
        strcmp(row[ROW_DEFINITION].text, yaml) == 0) {
        return true;
    }
    if (strlen(yaml) > LIMIT_MODEL_BYTES) {
        return FAIL(error, "%s is over the limit of %d MiB for a model", key,
                    LIMIT_MODEL_BYTES >> 20);
    }
    writing->changed = true;
    return db_run(writing->db,
                  "INSERT INTO sk_model (section, name, position, definition, created_at) "
                  "VALUES ($1, $2, $3, $4, $5) ON CONFLICT (section, name) DO UPDATE "
                  "SET position = excluded.position, definition = excluded.definition",
                  DB_ARGS(value_text(section->key), value_text(definition->key),
                          value_integer((int64_t)position), value_text(yaml),
                          value_timestamp(instant_now())),
                  error);
}

bool stored_model_write(Db *db, const Model *model, GError **error)
{
    g_autoptr(Batch) rows = select_rows(db, error);
    if (!rows) {
        return false;
    }
    g_autoptr(GHashTable) left = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    for (size_t i = 0; i < rows->count; i++) {
        Value *row = batch_row(rows, i);
        g_hash_table_insert(left, row_key(row[ROW_SECTION].text, row[ROW_NAME].text), row);
    }
    Writing writing = {.db = db, .left = left};
    bool ok = true;
    for (size_t i = 0; i < doc_count(model->doc); i++) {
        const Doc *section = doc_item(model->doc, i);
        for (size_t j = 0; ok && j < doc_count(section); j++) {
            ok = write_definition(&writing, section, j, error);
        }
    }
    GHashTableIter gone;
    g_hash_table_iter_init(&gone, left);
    for (void *row; ok && g_hash_table_iter_next(&gone, nullptr, &row);) {
        writing.changed = true;
        ok = db_run(db, "DELETE FROM sk_model WHERE section = $1 AND name = $2",
                    (DbArgs){row, ROW_NAME + 1}, error);
    }
    return ok && (!writing.changed || control_next(db, "model", &(int64_t){}, error));
}
