/* The rows wait in a scratch database, under their member's hash. Rows of other members may come
 * along, since a load ignores those. */
#include "core/jobs/picked_rows.h"

#include "core/input/tape.h"
#include "core/input/text.h"
#include "core/jobs/source_view.h"
#include "db/sql.h"

/* For more members than this, reading the whole view is as quick as naming them. */
enum { MOST_NAMED = 100000, MOST_NAME_BYTES = 8 << 20, BATCH_BYTES = 4 << 20 };

enum { KEPT_MEMBER, KEPT_LINE, KEPT_FIELDS, KEPT_WIDTH };

static const DbColumn kept_columns[] = {
    {"member", {.kind = VALUE_INTEGER}},
    {"line", {.kind = VALUE_INTEGER}},
    {"fields", {.kind = VALUE_BLOB}},
};
static const DbTable kept_table = {"kept", kept_columns, KEPT_WIDTH};

struct PickedRows {
    const JobReader *reader;
    KeyReader *pick_keys, *row_keys;
    GHashTable *members;   /* their hashes; NULL once there are too many */
    GPtrArray *spellings;  /* for each part of the key, the set of texts that the key view has */
    size_t spelling_bytes; /* of all of them */

    SourceView *view;
    Db *scratch;
    Batch *batch;
    GString *packed;
    int64_t kept;
};

PickedRows *picked_rows_new(const JobReader *reader, KeyReader *keys)
{
    PickedRows *picked = g_new(PickedRows, 1);
    *picked = (PickedRows){.reader = reader,
                           .pick_keys = keys,
                           .members = g_hash_table_new(NULL, NULL),
                           .spellings =
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
                           .batch = batch_new(KEPT_WIDTH),
                           .packed = g_string_new(NULL)};
    for (size_t i = 0; i < keys->entity->key_count; i++) {
        g_ptr_array_add(picked->spellings,
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL));
    }
    return picked;
}

void picked_rows_free(PickedRows *picked)
{
    if (picked) {
        g_clear_pointer(&picked->members, g_hash_table_unref);
        g_ptr_array_unref(picked->spellings);
        key_reader_free(picked->row_keys);
        source_view_free(picked->view);
        db_close(picked->scratch);
        batch_free(picked->batch);
        g_string_free(picked->packed, TRUE);
        g_free(picked);
    }
}

static int key_field(const KeyReader *keys, size_t part)
{
    return binding_column_field(keys->binding, keys->entity->key[part]);
}

static void add_spelling(PickedRows *picked, size_t part, char *text)
{
    size_t length = strlen(text);
    picked->spelling_bytes += g_hash_table_add(picked->spellings->pdata[part], text) ? length : 0;
}

void picked_rows_expect(PickedRows *picked, const RawRow *row, const RowKey *key)
{
    if (!picked->members || !key->key) {
        return;
    }
    g_hash_table_add(picked->members, GSIZE_TO_POINTER(key->hash));
    for (size_t part = 0; part < picked->spellings->len; part++) {
        int field = key_field(picked->pick_keys, part);
        if (field >= 0) {
            add_spelling(picked, part,
                         g_strndup(row->fields[field].text, row->fields[field].length));
        }
        const Value *value = &key->key[part];
        add_spelling(picked, part, value->kind == VALUE_NULL ? g_strdup("") : value_to_text(value));
    }
    if (g_hash_table_size(picked->members) > MOST_NAMED ||
        picked->spelling_bytes > MOST_NAME_BYTES) {
        g_clear_pointer(&picked->members, g_hash_table_unref);
    }
}

static bool is_plain_number(const char *text)
{
    char *end = NULL;
    g_ascii_strtod(text, &end);
    return *text && !*end && text[strspn(text, "-.0123456789")] == '\0';
}

/* A loose column may hold a key as text or as a number, and no value as NULL or as empty text. */
static void append_condition(GString *sql, const SourceView *view, const DbColumn *column,
                             GHashTable *spellings)
{
    sql_append(sql, "(%N IN (NULL", column->name);
    GHashTableIter each;
    g_hash_table_iter_init(&each, spellings);
    for (void *text; g_hash_table_iter_next(&each, &text, NULL);) {
        if (*(char *)text || view->is_loose || column->type.kind == VALUE_TEXT) {
            sql_append(sql, ", %Q", text);
        }
        if (view->is_loose && is_plain_number(text)) {
            sql_append(sql, ", %s", text);
        }
    }
    sql_append(sql, g_hash_table_contains(spellings, "") ? ") OR %N IS NULL)" : "))", column->name);
}

static char *narrow_to_members(const PickedRows *picked)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    for (size_t part = 0; picked->members && part < picked->spellings->len; part++) {
        int field = key_field(picked->row_keys, part);
        if (field >= 0) {
            g_string_append(sql, sql->len ? " AND " : "WHERE ");
            append_condition(sql, picked->view, &picked->view->declared.columns[field],
                             picked->spellings->pdata[part]);
        }
    }
    return sql->len ? g_strdup(sql->str) : NULL;
}

static bool flush(PickedRows *picked, GError **error)
{
    bool ok = db_insert(picked->scratch, &kept_table, picked->batch, error);
    batch_clear(picked->batch);
    return ok;
}

static bool keep_row(void *context, const RawRow *row, GError **error)
{
    PickedRows *picked = context;
    RowKey key;
    if (!key_reader_read(picked->row_keys, row, &key, error)) {
        return false;
    }
    if (!key.key ||
        (picked->members && !g_hash_table_contains(picked->members, GSIZE_TO_POINTER(key.hash)))) {
        return true;
    }
    fields_pack(g_string_truncate(picked->packed, 0), row->fields, row->count);
    batch_add(picked->batch,
              (Value[]){value_integer((int64_t)key.hash), value_integer(row->line),
                        value_bytes(VALUE_BLOB, picked->packed->str, picked->packed->len)});
    picked->kept++;
    return batch_bytes(picked->batch) < BATCH_BYTES || flush(picked, error);
}

static bool keep_rows(PickedRows *picked, GError **error)
{
    if (picked->members && g_hash_table_size(picked->members) == 0) {
        return true;
    }
    RowSink sink = {keep_row, picked};
    g_autofree char *narrowing = narrow_to_members(picked);
    if (!source_view_read(picked->view, narrowing, sink, error)) {
        return false;
    }
    /* Finding nobody ends them all, so rule out that the two views only spell keys differently. */
    return picked->kept || !narrowing || source_view_read(picked->view, NULL, sink, error);
}

static bool read_loading_view(PickedRows *picked, GError **error)
{
    SourceView *view = picked->view = source_view_open_job(picked->reader, false, error);
    picked->row_keys = view ? key_reader_new(picked->reader, view->label,
                                             (const char *const *)view->header, false, error)
                            : NULL;
    Db *db = picked->scratch = picked->row_keys ? db_open(DB_SCRATCH, DB_CREATE, error) : NULL;
    return db && db_begin(db, error) && db_create_table(db, &kept_table, false, error) &&
           keep_rows(picked, error) && flush(picked, error) &&
           db_run(db, "CREATE INDEX by_member ON kept (member)", DB_NO_ARGS, error) &&
           db_commit(db, error);
}

typedef struct {
    PickedRows *picked;
    GHashTable *seen;
    Batch *members;
    Tape *tape;
    Arena arena;
} Gathering;

static bool note_member(void *context, const RawRow *row, GError **error)
{
    Gathering *gathering = context;
    RowKey key;
    if (!key_reader_read(gathering->picked->pick_keys, row, &key, error)) {
        return false;
    }
    if (key.key && key.time != INSTANT_NONE &&
        g_hash_table_add(gathering->seen, GSIZE_TO_POINTER(key.hash))) {
        batch_add(gathering->members, (Value[]){value_integer((int64_t)key.hash)});
    }
    return true;
}

static bool gather_row(void *context, const Value *row, GError **error)
{
    Gathering *gathering = context;
    size_t count = 0;
    arena_reset(&gathering->arena);
    const Field *fields =
        fields_unpack(row[KEPT_FIELDS].text, row[KEPT_FIELDS].length, &gathering->arena, &count);
    return tape_add(gathering->tape, fields, count, row[KEPT_LINE].integer, error);
}

Input *picked_rows_for(PickedRows *picked, Input *picks, GError **error)
{
    if (!picked->view && !read_loading_view(picked, error)) {
        return NULL;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(Batch) members = batch_new(1);
    g_autoptr(Tape) tape = tape_new(picked->view->spill_folder);
    Gathering gathering = {.picked = picked, .seen = seen, .members = members, .tape = tape};
    bool ok = rows_walk(picks, ALL_ROWS, (RowSink){note_member, &gathering}, error) &&
              db_fetch(picked->scratch, &kept_table, NULL, &(DbTable){NULL, kept_columns, 1},
                       members, (DbSink){gather_row, &gathering}, error);
    arena_clear(&gathering.arena);
    return ok ? tape_finish(g_steal_pointer(&tape), picked->view->label,
                            (const char *const *)picked->view->header)
              : NULL;
}
