/* What can't wait for the server's own upkeep: statistics after a bulk load, and erased rows. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

/* Fewer new rows than this can't mislead the planner by much. */
constexpr int LEAST_GROWTH = 1000;

typedef struct {
    int64_t added; /* since the statistics were taken */
    int64_t known; /* the rows that they count; 0 until that has been asked */
} Growth;

void postgres_note_growth(Postgres *postgres, const char *table, size_t rows)
{
    /* A coordinator doesn't know its tables' sizes, and would analyze them after every load. */
    if (postgres->db.is_cluster) {
        return;
    }
    Growth *growth = g_hash_table_lookup(postgres->growth, table);
    if (!growth) {
        growth = g_new0(Growth, 1);
        g_hash_table_insert(postgres->growth, g_strdup(table), growth);
    }
    growth->added += (int64_t)rows;
}

static bool has_outgrown(const Growth *growth)
{
    return growth->added >= LEAST_GROWTH + growth->known;
}

static bool analyze_if_grown(Postgres *postgres, const char *table, Growth *growth, GError **error)
{
    if (!has_outgrown(growth)) {
        return true;
    }
    g_autofree char *count = sql_format("SELECT greatest(reltuples, 1)::bigint FROM pg_class "
                                        "WHERE oid = to_regclass(quote_ident(%Q))",
                                        table);
    if (!postgres_integer(postgres, count, &growth->known, error)) {
        return false;
    }
    bool is_dropped = growth->known == 0;
    if (is_dropped || !has_outgrown(growth)) {
        return true;
    }
    *growth = (Growth){.known = growth->known + growth->added};
    g_autofree char *analyze = sql_format("ANALYZE (SKIP_LOCKED) %N", table);
    return postgres_exec(postgres, analyze, error);
}

bool postgres_analyze_grown(Postgres *postgres, GError **error)
{
    GHashTableIter each;
    g_hash_table_iter_init(&each, postgres->growth);
    bool ok = true;
    for (void *table = nullptr, *growth = nullptr;
         ok && g_hash_table_iter_next(&each, &table, &growth);) {
        ok = analyze_if_grown(postgres, table, growth, error);
    }
    return ok;
}

/* Statistics hold sampled values, so they are taken anew. VACUUM FULL would block readers. */
bool postgres_scrub(Db *db, GError **error)
{
    static const DbColumn column = {"tables", {.kind = VALUE_TEXT}};
    g_autoptr(Batch) tables = batch_new(1);
    if (!postgres_query(db,
                        "SELECT string_agg(quote_ident(tablename), ', ') FROM pg_tables "
                        "WHERE schemaname = current_schema AND pg_has_role(tableowner, 'USAGE')",
                        DB_NO_ARGS, &(DbTable){nullptr, &column, 1}, db_sink_batch(tables),
                        error)) {
        return false;
    }
    if (!tables->values[0].text) {
        return true;
    }
    g_autofree char *sql = sql_format("VACUUM (ANALYZE, INDEX_CLEANUP true, TRUNCATE false) %s",
                                      tables->values[0].text);
    return postgres_exec(postgres_of(db), sql, error);
}
