/* Members lie in the spool in the order of their hashes, and a directory has the start of each
 * bucket. A member is a MemberHead, its key, and its Starts in order. */
#include "core/lookup/member_index.h"

#include "core/input/parse.h"
#include "core/load/record.h"
#include "core/load/sorter.h"
#include "core/pages.h"
#include "core/spool.h"
#include "db/cancel.h"
#include "db/sql.h"

#include <stdlib.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

constexpr int ROWS_SCANNED_PER_FETCH = 12;
constexpr int MEMBERS_PER_BUCKET = 2;
constexpr int MOST_BUCKET_BITS = 22;
constexpr size_t SOUGHT_AT_ONCE = 32;

typedef struct {
    uint32_t key_length, start_count;
} MemberHead;

typedef struct {
    Instant from;
    int64_t key;
} Start;

struct MemberIndex {
    Spool *spool;
    unsigned bucket_bits;
    uint64_t *directory; /* one more than the buckets */
};

typedef struct {
    SorterLane *lane;
    size_t member_width;
} Reading;

bool member_index_prefers_fetching(const Layout *dimension, int64_t members)
{
    return members * ROWS_SCANNED_PER_FETCH < dimension->versions;
}

static uint32_t hash_of(const char *key, size_t length)
{
    return (uint32_t)XXH3_64bits(key, length);
}

static size_t directory_bytes(const MemberIndex *index)
{
    return (((size_t)1 << index->bucket_bits) + 1) * sizeof *index->directory;
}

static size_t bucket_of(const MemberIndex *index, uint32_t hash)
{
    return hash >> (32 - index->bucket_bits);
}

/* The row is the member, the version's start and its key. The record's key is the hash and the
 * member. */
static bool add_version(void *context, const Value *row, GError **error)
{
    const Reading *reading = context;
    size_t width = reading->member_width;
    char *record = sorter_reserve(
        reading->lane, sizeof(uint32_t) + record_room(row, width) + sizeof(Start), error);
    if (!record) {
        return false;
    }
    char *key = record + sizeof(uint32_t), *body = record_pack(key, row, width);
    uint32_t hash = GUINT32_TO_BE(hash_of(key, (size_t)(body - key)));
    memcpy(record, &hash, sizeof hash);
    Start start = {row[width].integer, row[width + 1].integer};
    sorter_commit(reading->lane, body, mempcpy(body, &start, sizeof start));
    return true;
}

static bool sort_versions(Db *db, const MemberIndexOptions *options, Sorter *sorter, GError **error)
{
    const Layout *layout = options->dimension;
    const DbColumn *all = layout->stores[STORE_VERSIONS].table.columns;
    g_autofree DbColumn *columns = g_new(DbColumn, layout->key.width + 3);
    DbTable member = {layout->entity->name, columns, layout->key.width};
    memcpy(columns, layout->key.columns, member.width * sizeof *columns);
    if (!options->any_source) {
        columns[member.width++] = all[layout->system[SYSTEM_SOURCE_ID]];
    }
    DbTable table = {member.name, columns, member.width + 2};
    columns[member.width] = all[layout->system[SYSTEM_VALID_FROM]];
    columns[member.width + 1] = all[options->durable ? layout->system[SYSTEM_DURABLE_KEY] : 0];

    Reading reading = {sorter_lane(sorter, options->memory), member.width};
    DbSink sink = {add_version, &reading};
    g_autofree char *real = sql_format("%N + 0 > 0", all[0].name);
    return (options->only ? db_fetch(db, &table, real, &member, options->only, sink, error)
                          : db_scan(db, &table, real, sink, error)) &&
           sorter_finish(reading.lane, error);
}

static int compare_starts(const void *a, const void *b)
{
    return COMPARE(((const Start *)a)->from, ((const Start *)b)->from);
}

static bool write_member(MemberIndex *index, const GString *record_key, GArray *starts,
                         size_t *bucket, GError **error)
{
    uint32_t hash = 0;
    memcpy(&hash, record_key->str, sizeof hash);
    for (; *bucket <= bucket_of(index, GUINT32_FROM_BE(hash)); ++*bucket) {
        index->directory[*bucket] = spool_size(index->spool);
    }
    if (starts->len > 1) {
        g_array_sort(starts, compare_starts);
    }
    MemberHead head = {(uint32_t)(record_key->len - sizeof hash), starts->len};
    return spool_append(index->spool, &head, sizeof head, error) &&
           spool_append(index->spool, record_key->str + sizeof hash, head.key_length, error) &&
           spool_append(index->spool, starts->data, starts->len * sizeof(Start), error);
}

static bool write_members(MemberIndex *index, const Sorter *sorter, GError **error)
{
    g_autoptr(SorterCursor) cursor = sorter_cursor(sorter);
    g_autoptr(GString) key = g_string_new(nullptr);
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(Start));
    size_t bucket = 0;
    Record record;
    bool ok = sorter_next(cursor, &record, error);
    while (ok && record.key) {
        record_take_key(key, &record);
        Record member = {key->str, .key_length = record.key_length};
        g_array_set_size(starts, 0);
        while (ok && record.key && record_compare(&record, &member) == 0) {
            g_array_append_vals(starts, record.body, 1);
            ok = sorter_next(cursor, &record, error);
        }
        ok = ok && write_member(index, key, starts, &bucket, error) && cancel_check(error);
    }
    for (; bucket <= (size_t)1 << index->bucket_bits; bucket++) {
        index->directory[bucket] = spool_size(index->spool);
    }
    return ok;
}

MemberIndex *member_index_read(Db *db, const MemberIndexOptions *options, GError **error)
{
    g_autoptr(Sorter) sorter = sorter_new(db_spill_folder(db));
    if (!sort_versions(db, options, sorter, error)) {
        return nullptr;
    }
    g_autoptr(MemberIndex) index = g_new(MemberIndex, 1);
    index->spool = spool_new(db_spill_folder(db), options->memory);
    index->bucket_bits = MIN(g_bit_storage((gulong)sorter_count(sorter) / MEMBERS_PER_BUCKET),
                             (unsigned)MOST_BUCKET_BITS);
    index->directory = pages_new(directory_bytes(index));
    return write_members(index, sorter, error) ? g_steal_pointer(&index) : nullptr;
}

void member_index_free(MemberIndex *index)
{
    if (index) {
        spool_free(index->spool);
        pages_free(index->directory, directory_bytes(index));
        g_free(index);
    }
}

static int64_t key_at(const char *starts, size_t count, Instant time)
{
    Start start;
    size_t low = 0;
    while (count - low > 1) {
        size_t middle = (low + count) / 2;
        memcpy(&start, starts + middle * sizeof start, sizeof start);
        *(start.from <= time ? &low : &count) = middle;
    }
    memcpy(&start, starts + low * sizeof start, sizeof start);
    return start.key;
}

/* A member that is sought, packed. */
typedef struct {
    const char *key;
    size_t length;
    const uint64_t *bucket;
} Sought;

static int64_t search_bucket(const char *bytes, size_t size, const Sought *sought, Instant time)
{
    for (const char *end = bytes + size; bytes < end;) {
        MemberHead head;
        memcpy(&head, bytes, sizeof head);
        const char *key = bytes + sizeof head, *starts = key + head.key_length;
        if (head.key_length == sought->length && memcmp(key, sought->key, sought->length) == 0) {
            return key_at(starts, head.start_count, time);
        }
        bytes = starts + head.start_count * sizeof(Start);
    }
    return KEY_NOT_ARRIVED;
}

/* Each step asks for the memory of all members before the next step reads it. */
static bool find_some(const MemberIndex *index, const Batch *members, const Instant *times,
                      int64_t *keys, Arena *arena, GError **error)
{
    Sought sought[SOUGHT_AT_ONCE];
    for (size_t i = 0; i < members->count; i++) {
        const Value *member = batch_row(members, i);
        char *key = arena_bytes(arena, record_room(member, members->width));
        size_t length = (size_t)(record_pack(key, member, members->width) - key);
        sought[i] =
            (Sought){key, length, &index->directory[bucket_of(index, hash_of(key, length))]};
        __builtin_prefetch(sought[i].bucket);
    }
    for (size_t i = 0; i < members->count; i++) {
        __builtin_prefetch(spool_peek(index->spool, sought[i].bucket[0]));
        __builtin_prefetch(spool_peek(index->spool, sought[i].bucket[1]));
    }
    for (size_t i = 0; i < members->count; i++) {
        uint64_t offset = sought[i].bucket[0];
        size_t size = sought[i].bucket[1] - offset;
        const char *bytes = spool_peek(index->spool, offset);
        char *read = bytes ? nullptr : arena_bytes(arena, size);
        if (read && !spool_read(index->spool, offset, read, size, error)) {
            return false;
        }
        keys[i] = search_bucket(read ? read : bytes, size, &sought[i], times[i]);
    }
    return true;
}

bool member_index_find(const MemberIndex *index, const Batch *members, const Instant *times,
                       int64_t *keys, GError **error)
{
    g_auto(Arena) arena = {};
    bool ok = true;
    for (size_t first = 0; ok && first < members->count; first += SOUGHT_AT_ONCE) {
        Batch some = {.width = members->width,
                      .count = MIN(members->count - first, SOUGHT_AT_ONCE),
                      .values = batch_row(members, first)};
        ok = find_some(index, &some, times + first, keys + first, &arena, error);
        arena_reset(&arena);
    }
    return ok;
}

Value value_as_key(const Value *value, Type type, const Model *model, Arena *arena)
{
    if (value->kind == type.kind || value->kind == VALUE_NULL) {
        return *value;
    }
    g_autofree char *text = value_to_text(value);
    size_t length = strlen(text);
    Field field = {arena_copy(arena, text, length), (uint32_t)length,
                   .native = value->kind != VALUE_TEXT};
    ParseOptions options = {.zone = value->kind == VALUE_TIMESTAMP ? nullptr : model->zone,
                            .high_date = model->high_date};
    Value converted;
    return length && !parse_value(&field, type, &options, arena, &converted) ? converted : *value;
}
