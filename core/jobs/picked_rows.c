/* The rows wait in a scratch database, under their member's hash. Rows of other members may come
 * along, since a load ignores those. */
#include "core/jobs/picked_rows.h"

#include "core/input/tape.h"
#include "core/input/text.h"
#include "core/load/load.h"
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
    GHashTable *newest;    /* each member's newest slice time, by its hash */
    int64_t wanted;        /* picks */
    bool names_members;    /* they are few enough to be named in the query */
    GPtrArray *spellings;  /* for each part of the key, the set of texts that the key view has */
    size_t spelling_bytes; /* of all of them */

    char *label;
    GStrv header;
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
                           .newest = g_hash_table_new(NULL, NULL),
                           .names_members = true,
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
        g_hash_table_unref(picked->newest);
        g_ptr_array_unref(picked->spellings);
        key_reader_free(picked->row_keys);
        g_free(picked->label);
        g_strfreev(picked->header);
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
    picked->names_members &= g_hash_table_size(picked->spellings->pdata[part]) <= MOST_NAMED &&
                             picked->spelling_bytes <= MOST_NAME_BYTES;
}

G_STATIC_ASSERT(sizeof(void *) >= sizeof(Instant));

Instant picked_rows_newest(const PickedRows *picked, uint64_t member)
{
    void *time = NULL;
    return g_hash_table_lookup_extended(picked->newest, GSIZE_TO_POINTER(member), NULL, &time)
               ? (Instant)GPOINTER_TO_SIZE(time)
               : INSTANT_NONE;
}

void picked_rows_expect(PickedRows *picked, const RawRow *row, const RowKey *key, bool is_wanted)
{
    if (!key->key) {
        return;
    }
    Instant newest = MAX(key->time, picked_rows_newest(picked, key->hash));
    g_hash_table_insert(picked->newest, GSIZE_TO_POINTER(key->hash), GSIZE_TO_POINTER(newest));
    picked->wanted += is_wanted;
    if (!is_wanted || !picked->names_members) {
        return;
    }
    for (size_t part = 0; part < picked->spellings->len; part++) {
        int field = key_field(picked->pick_keys, part);
        if (field >= 0) {
            add_spelling(picked, part,
                         g_strndup(row->fields[field].text, row->fields[field].length));
        }
        const Value *value = &key->key[part];
        add_spelling(picked, part, value->kind == VALUE_NULL ? g_strdup("") : value_to_text(value));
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

static char *narrow_to_members(const PickedRows *picked, const SourceView *view)
{
    g_autoptr(GString) sql = g_string_new(NULL);
    for (size_t part = 0; picked->names_members && part < picked->spellings->len; part++) {
        int field = key_field(picked->row_keys, part);
        if (field >= 0) {
            g_string_append(sql, sql->len ? " AND " : "WHERE ");
            append_condition(sql, view, &view->declared.columns[field],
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
    if (!key.key || picked_rows_newest(picked, key.hash) == INSTANT_NONE) {
        return true;
    }
    fields_pack(g_string_truncate(picked->packed, 0), row->fields, row->count);
    batch_add(picked->batch,
              (Value[]){value_integer((int64_t)key.hash), value_integer(row->line),
                        value_bytes(VALUE_BLOB, picked->packed->str, picked->packed->len)});
    picked->kept++;
    return batch_bytes(picked->batch) < BATCH_BYTES || flush(picked, error);
}

static bool keep_rows(PickedRows *picked, SourceView *view, GError **error)
{
    if (!picked->wanted) {
        return true;
    }
    RowSink sink = {keep_row, picked};
    g_autofree char *narrowing = narrow_to_members(picked, view);
    if (!source_view_read(view, narrowing, sink, error)) {
        return false;
    }
    /* Finding nobody ends them all, so rule out that the two views only spell keys differently. */
    return picked->kept || !narrowing || source_view_read(view, NULL, sink, error);
}

bool picked_rows_read(PickedRows *picked, SourceView *loading, GError **error)
{
    picked->label = g_strdup(loading->label);
    picked->header = g_strdupv(loading->header);
    picked->row_keys = key_reader_new(picked->reader, picked->label,
                                      (const char *const *)picked->header, false, error);
    Db *db = picked->scratch = picked->row_keys ? db_open(DB_SCRATCH, DB_CREATE, error) : NULL;
    return db && db_begin(db, error) && db_create_table(db, &kept_table, false, error) &&
           keep_rows(picked, loading, error) && flush(picked, error) &&
           db_run(db, "CREATE INDEX by_member ON kept (member)", DB_NO_ARGS, error) &&
           db_commit(db, error);
}

typedef struct {
    PickedRows *picked;
    GHashTable *bare; /* the hashes of the picked members for which no row has been found */
    Batch *members;
    Tape *rows, *picks;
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
        g_hash_table_add(gathering->bare, GSIZE_TO_POINTER(key.hash))) {
        batch_add(gathering->members, (Value[]){value_integer((int64_t)key.hash)});
    }
    return true;
}

static bool gather_row(void *context, const Value *row, GError **error)
{
    Gathering *gathering = context;
    g_hash_table_remove(gathering->bare, GSIZE_TO_POINTER(row[KEPT_MEMBER].integer));
    size_t count = 0;
    arena_reset(&gathering->arena);
    const Field *fields =
        fields_unpack(row[KEPT_FIELDS].text, row[KEPT_FIELDS].length, &gathering->arena, &count);
    return tape_add(gathering->rows, fields, count, row[KEPT_LINE].integer, error);
}

static bool gather_pick(void *context, const RawRow *row, GError **error)
{
    const Gathering *gathering = context;
    RowKey key;
    if (!key_reader_read(gathering->picked->pick_keys, row, &key, error)) {
        return false;
    }
    bool is_early = key.key && key.time != INSTANT_NONE &&
                    g_hash_table_contains(gathering->bare, GSIZE_TO_POINTER(key.hash)) &&
                    key.time < picked_rows_newest(gathering->picked, key.hash);
    return is_early || rows_to_tape(gathering->picks, row, error);
}

bool picked_rows_add_parts(PickedRows *picked, Input *picks, GArray *parts, GError **error)
{
    const char *folder = job_reader_spill_folder(picked->reader);
    g_autoptr(GHashTable) bare = g_hash_table_new(NULL, NULL);
    g_autoptr(Batch) members = batch_new(1);
    g_autoptr(Tape) rows = tape_new(folder), kept_picks = tape_new(folder);
    Gathering gathering = {picked, bare, members, rows, .picks = kept_picks};
    bool ok = rows_walk(picks, ALL_ROWS, (RowSink){note_member, &gathering}, error) &&
              db_fetch(picked->scratch, &kept_table, NULL, &(DbTable){NULL, kept_columns, 1},
                       members, (DbSink){gather_row, &gathering}, error) &&
              rows_walk(picks, ALL_ROWS, (RowSink){gather_pick, &gathering}, error);
    arena_clear(&gathering.arena);
    if (ok) {
        const LoadPart both[] = {
            {.input = tape_finish(g_steal_pointer(&rows), picked->label,
                                  (const char *const *)picked->header)},
            {tape_finish(g_steal_pointer(&kept_picks), input_label(picks), input_header(picks)),
             .picks = true},
        };
        g_array_append_vals(parts, both, G_N_ELEMENTS(both));
    }
    return ok;
}
