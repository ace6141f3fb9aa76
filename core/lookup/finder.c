#include "core/lookup/finder.h"

#include "core/load/record.h"

struct Finder {
    Db *db;
    Layout *layout;
    MemberIndexOptions options;
    MemberIndex *all; /* nullptr where it fetches */
};

Finder *finder_new(Db *db, Model *model, const Entity *dimension, MemberIndexOptions options,
                   int64_t expected, GError **error)
{
    Finder *finder = g_new(Finder, 1);
    *finder = (Finder){db, layout_read(db, model, dimension, error), .options = options};
    finder->options.dimension = finder->layout;
    bool fetches = finder->layout && member_index_prefers_fetching(finder->layout, expected);
    if (finder->layout && !fetches) {
        finder->all = member_index_read(db, &finder->options, error);
    }
    if (fetches || finder->all) {
        return finder;
    }
    finder_free(finder);
    return nullptr;
}

void finder_free(Finder *finder)
{
    if (finder) {
        member_index_free(finder->all);
        layout_free(finder->layout);
        g_free(finder);
    }
}

static void free_bytes(void *bytes)
{
    g_bytes_unref(bytes);
}

/* Leaves out keys of another type than the dimension's, which no member has. */
static Batch *distinct_members(const Finder *finder, const Batch *members)
{
    const DbTable *key = &finder->layout->key;
    Batch *distinct = batch_new(members->width);
    g_autoptr(GHashTable) seen =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, free_bytes, nullptr);
    for (size_t i = 0; i < members->count; i++) {
        const Value *member = batch_row(members, i);
        bool fits = true;
        for (size_t part = 0; part < key->width; part++) {
            fits &= member[part].kind == VALUE_NULL ||
                    member[part].kind == key->columns[part].type.kind;
        }
        char *packed = g_malloc(record_room(member, members->width));
        size_t length = (size_t)(record_pack(packed, member, members->width) - packed);
        if (g_hash_table_add(seen, g_bytes_new_take(packed, length)) && fits) {
            batch_add(distinct, member);
        }
    }
    return distinct;
}

bool finder_find(const Finder *finder, const Batch *members, const Instant *times, int64_t *keys,
                 GError **error)
{
    if (finder->all) {
        return member_index_find(finder->all, members, times, keys, error);
    }
    g_autoptr(Batch) wanted = distinct_members(finder, members);
    MemberIndexOptions options = finder->options;
    options.only = wanted;
    g_autoptr(MemberIndex) some = member_index_read(finder->db, &options, error);
    return some && member_index_find(some, members, times, keys, error);
}
