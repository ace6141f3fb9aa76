/* The rows wait in a spool, where each points to the one before it of the same member. Members go
 * by their hashes, so another's rows may come along; a load ignores those. */
#include "core/jobs/picked_rows.h"

#include "core/input/tape.h"
#include "core/input/text.h"
#include "core/load/load.h"
#include "core/spool.h"
#include "db/sql.h"

/* For more members than this, reading the whole view is as quick as naming them. */
constexpr int MOST_NAMED = 100000;
constexpr int MOST_NAME_BYTES = 8 << 20;
constexpr int SPOOL_MEMORY = 32 << 20;

/* Where a kept row lies; its length is 0 where there is none. */
typedef struct {
    uint64_t offset, length;
} KeptPlace;

/* The row's packed fields follow it. */
typedef struct {
    KeptPlace previous;
    int64_t line;
} KeptHead;

typedef struct {
    uint64_t hash;
    Instant newest; /* of its picks */
    KeptPlace last;
    int64_t gathering; /* the last one that took its rows */
} PickedMember;

struct PickedRows {
    const JobReader *reader;
    KeyReader *pick_keys, *row_keys;
    GHashTable *members; /* a set of PickedMembers, which live in `arena` */
    Arena arena;
    int64_t wanted;        /* picks */
    bool names_members;    /* they are few enough to be named in the query */
    GPtrArray *spellings;  /* for each part of the key, the set of texts that the key view has */
    size_t spelling_bytes; /* of all of them */

    char *label;
    GStrv header;
    bool adds_time; /* the rows have none, so each gets its member's newest pick as a last field */
    Spool *spool;
    GString *packed;
    int64_t gatherings;
};

PickedRows *picked_rows_new(const JobReader *reader, KeyReader *keys)
{
    PickedRows *picked = g_new(PickedRows, 1);
    *picked = (PickedRows){.reader = reader,
                           .pick_keys = keys,
                           .members = g_hash_table_new(g_int64_hash, g_int64_equal),
                           .names_members = true,
                           .spellings =
                               g_ptr_array_new_with_free_func((GDestroyNotify)g_hash_table_unref),
                           .spool = spool_new(job_reader_spill_folder(reader), SPOOL_MEMORY),
                           .packed = g_string_new(nullptr)};
    for (size_t i = 0; i < keys->entity->key_count; i++) {
        g_ptr_array_add(picked->spellings,
                        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr));
    }
    return picked;
}

void picked_rows_free(PickedRows *picked)
{
    if (picked) {
        g_hash_table_unref(picked->members);
        arena_clear(&picked->arena);
        g_ptr_array_unref(picked->spellings);
        key_reader_free(picked->row_keys);
        g_free(picked->label);
        g_strfreev(picked->header);
        spool_free(picked->spool);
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

static PickedMember *find_member(const PickedRows *picked, uint64_t hash)
{
    return g_hash_table_lookup(picked->members, &hash);
}

Instant picked_rows_newest(const PickedRows *picked, uint64_t hash)
{
    const PickedMember *member = find_member(picked, hash);
    return member ? member->newest : INSTANT_NONE;
}

void picked_rows_expect(PickedRows *picked, const RawRow *row, const RowKey *key, bool is_wanted)
{
    if (!key->key) {
        return;
    }
    PickedMember *member = find_member(picked, key->hash);
    if (!member) {
        member = ARENA_NEW(&picked->arena, PickedMember, 1);
        *member = (PickedMember){key->hash, .newest = key->time};
        g_hash_table_add(picked->members, member);
    }
    member->newest = MAX(member->newest, key->time);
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
    char *end = nullptr;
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
    for (void *text; g_hash_table_iter_next(&each, &text, nullptr);) {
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
    g_autoptr(GString) sql = g_string_new(nullptr);
    for (size_t part = 0; picked->names_members && part < picked->spellings->len; part++) {
        int field = key_field(picked->row_keys, part);
        if (field >= 0) {
            g_string_append(sql, sql->len ? " AND " : "WHERE ");
            append_condition(sql, view, &view->declared.columns[field],
                             picked->spellings->pdata[part]);
        }
    }
    return sql->len ? g_strdup(sql->str) : nullptr;
}

static bool keep_row(void *context, const RawRow *row, GError **error)
{
    PickedRows *picked = context;
    RowKey key;
    if (!key_reader_read(picked->row_keys, row, &key, error)) {
        return false;
    }
    PickedMember *member = key.key ? find_member(picked, key.hash) : nullptr;
    if (!member) {
        return true;
    }
    GString *packed = g_string_truncate(picked->packed, 0);
    g_string_append_len(packed, (const char *)&(KeptHead){member->last, row->line},
                        sizeof(KeptHead));
    fields_pack(packed, row->fields, row->count);
    member->last = (KeptPlace){spool_size(picked->spool), packed->len};
    return spool_append(picked->spool, packed->str, packed->len, error);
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
    return spool_size(picked->spool) || !narrowing || source_view_read(view, nullptr, sink, error);
}

static bool has_times(const PickedRows *picked, const SourceView *loading)
{
    g_autoptr(KeyReader) sliced = key_reader_new(
        picked->reader, loading->label, (const char *const *)loading->header, true, nullptr);
    return sliced || picked->reader->settings->effective;
}

bool picked_rows_read(PickedRows *picked, SourceView *loading, GError **error)
{
    picked->label = g_strdup(loading->label);
    picked->adds_time = !has_times(picked, loading);
    g_autoptr(GStrvBuilder) header = g_strv_builder_new();
    g_strv_builder_addv(header, (const char **)loading->header);
    if (picked->adds_time) {
        g_strv_builder_add(header, picked->reader->job->slice.column);
    }
    picked->header = g_strv_builder_end(header);
    picked->row_keys = key_reader_new(picked->reader, picked->label,
                                      (const char *const *)loading->header, false, error);
    return picked->row_keys && keep_rows(picked, loading, error);
}

typedef struct {
    PickedRows *picked;
    Tape *rows, *picks;
    Arena arena;
} Gathering;

static const Field *with_time(const Field *fields, size_t *count, Instant time, Arena *arena)
{
    char *text = arena_bytes(arena, INSTANT_TEXT_SIZE);
    size_t length = instant_format(time, text);
    text[length++] = 'Z';
    Field *longer = memcpy(ARENA_NEW(arena, Field, *count + 1), fields, *count * sizeof *fields);
    longer[(*count)++] = (Field){text, (uint32_t)length, .native = true};
    return longer;
}

static bool gather_rows(Gathering *gathering, const PickedMember *member, GError **error)
{
    bool ok = true;
    for (KeptPlace place = member->last; ok && place.length;) {
        arena_reset(&gathering->arena);
        KeptHead *head = arena_alloc(&gathering->arena, place.length);
        if (!spool_read(gathering->picked->spool, place.offset, head, place.length, error)) {
            return false;
        }
        size_t count = 0;
        const Field *fields = fields_unpack((const char *)(head + 1), place.length - sizeof *head,
                                            &gathering->arena, &count);
        if (gathering->picked->adds_time) {
            fields = with_time(fields, &count, member->newest, &gathering->arena);
        }
        ok = tape_add(gathering->rows, fields, count, head->line, error);
        place = head->previous;
    }
    return ok;
}

static bool gather_pick(void *context, const RawRow *row, GError **error)
{
    Gathering *gathering = context;
    PickedRows *picked = gathering->picked;
    RowKey key;
    if (!key_reader_read(picked->pick_keys, row, &key, error)) {
        return false;
    }
    PickedMember *member =
        key.key && key.time != INSTANT_NONE ? find_member(picked, key.hash) : nullptr;
    if (member && !member->last.length && key.time < member->newest) {
        return true;
    }
    if (member && member->gathering != picked->gatherings) {
        member->gathering = picked->gatherings;
        if (!gather_rows(gathering, member, error)) {
            return false;
        }
    }
    return rows_to_tape(gathering->picks, row, error);
}

bool picked_rows_add_parts(PickedRows *picked, Input *picks, GArray *parts, GError **error)
{
    const char *folder = job_reader_spill_folder(picked->reader);
    g_autoptr(Tape) rows = tape_new(folder), kept_picks = tape_new(folder);
    Gathering gathering = {picked, rows, .picks = kept_picks};
    picked->gatherings++;
    bool ok = rows_walk(picks, ALL_ROWS, (RowSink){gather_pick, &gathering}, error);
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
