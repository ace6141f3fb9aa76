#include "core/load/erasures.h"

#include "core/zone.h"

#include <inttypes.h>
#include <xxhash.h>

struct Erasures {
    const Layout *layout;
    Batch *rows;
    GHashTable *digests;
};

/* Stored. It hashes the key as text, so that it stays the same when a key column is widened. */
void erasures_digest(const Layout *layout, const Value *key,
                     char digest[static ERASURE_DIGEST_SIZE])
{
    g_autoptr(GString) text = g_string_sized_new(64);
    for (size_t i = 0; i < layout->key.width; i++) {
        Value part = key[i];
        if (part.kind == VALUE_DATE) {
            bool is_high = part.integer == layout->model->high_date;
            part = value_timestamp(is_high ? part.integer
                                           : zone_to_utc(layout->model->zone, part.integer));
        }
        value_append(text, &part, 0);
        g_string_append_c(text, '\0');
    }
    XXH128_hash_t hash = XXH3_128bits(text->str, text->len);
    g_snprintf(digest, ERASURE_DIGEST_SIZE, "%016" PRIx64 "%016" PRIx64, hash.high64, hash.low64);
}

Erasures *erasures_read(Db *db, const Layout *layout, GError **error)
{
    Batch *rows = db_select(db, "s", "SELECT digest FROM sk_erased WHERE entity_id = $1",
                            DB_ARGS(value_integer(layout->entity_id)), error);
    if (!rows) {
        return nullptr;
    }
    Erasures *erasures = g_new(Erasures, 1);
    *erasures = (Erasures){layout, rows, g_hash_table_new(g_str_hash, g_str_equal)};
    for (size_t i = 0; i < rows->count; i++) {
        g_hash_table_add(erasures->digests, (void *)rows->values[i].text);
    }
    return erasures;
}

void erasures_free(Erasures *erasures)
{
    if (erasures) {
        g_hash_table_unref(erasures->digests);
        batch_free(erasures->rows);
        g_free(erasures);
    }
}

bool erasures_cover(const Erasures *erasures, const Value *key)
{
    if (erasures->rows->count == 0) {
        return false;
    }
    char digest[ERASURE_DIGEST_SIZE];
    erasures_digest(erasures->layout, key, digest);
    return g_hash_table_contains(erasures->digests, digest);
}

bool erasures_add(Db *db, const Layout *layout, const Value *key, GError **error)
{
    char digest[ERASURE_DIGEST_SIZE];
    erasures_digest(layout, key, digest);
    return db_run(db, "INSERT INTO sk_erased VALUES ($1, $2) ON CONFLICT DO NOTHING",
                  DB_ARGS(value_integer(layout->entity_id), value_text(digest)), error);
}
