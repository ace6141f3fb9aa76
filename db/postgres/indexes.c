/* Filling a table without its indexes. Dropping an index and declaring a primary key lock readers
 * out until the commit, so each gets a moment's transaction of its own, and gives way to them. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

/* Rows that were written in order are sorted in one pass, if they fit in memory. */
#define SORTING_MEMORY                                         \
    "SELECT set_config(name, '256MB', true) FROM pg_settings " \
    "WHERE name = 'maintenance_work_mem' AND source = 'default'; "

/* The statements that drop them, and whether this transaction already keeps readers out. */
static Batch *plan_shedding(Db *db, const char *table)
{
    static const char sql[] =
        "SELECT string_agg(CASE WHEN indisprimary "
        "THEN format('ALTER TABLE %s DROP CONSTRAINT %I', indrelid::regclass, relname) "
        "ELSE format('DROP INDEX %I', relname) END, '; '), "
        "EXISTS (SELECT FROM pg_locks WHERE relation = to_regclass(quote_ident($1)) "
        "AND pid = pg_backend_pid() AND mode = 'AccessExclusiveLock') "
        "FROM pg_index JOIN pg_class ON oid = indexrelid "
        "WHERE indrelid = to_regclass(quote_ident($1)) "
        "AND (indisprimary OR indisunique AND starts_with(relname, 'sk_'))";
    static const DbColumn columns[2] = {};
    g_autoptr(Batch) plan = batch_new(G_N_ELEMENTS(columns));
    return postgres_query(db, sql, DB_ARGS(value_text(table)),
                          &(DbTable){nullptr, columns, plan->width}, db_sink_batch(plan), nullptr)
               ? g_steal_pointer(&plan)
               : nullptr;
}

void postgres_shed_indexes(Db *db, const char *table)
{
    Postgres *postgres = postgres_of(db);
    g_autoptr(Batch) plan = plan_shedding(db, table);
    const char *drops = plan ? plan->values[0].text : nullptr;
    if (drops && plan->values[1].integer) {
        postgres_attempt(postgres, drops, nullptr);
    } else if (drops) {
        g_autofree char *sql = g_strconcat(GIVING_WAY, drops, nullptr);
        g_autoptr(Db) other = db_open_postgres(postgres->conninfo, DB_WRITE, nullptr);
        if (other) {
            postgres_exec(postgres_of(other), sql, nullptr);
        }
    }
}

bool postgres_restore_key(Db *db, const DbTable *table, const char *index, bool *was_shed,
                          GError **error)
{
    Postgres *postgres = postgres_of(db);
    g_autofree char *count = sql_format("SELECT count(*) FROM pg_index WHERE indisunique AND "
                                        "indrelid = to_regclass(quote_ident(%Q)) AND indkey[0] = 1",
                                        table->name);
    int64_t keys = 0;
    if (!postgres_integer(postgres, count, &keys, error)) {
        return false;
    }
    *was_shed = keys == 0;
    if (keys) {
        return true;
    }
    g_ptr_array_add(
        postgres->after_commit,
        sql_format(GIVING_WAY "ALTER TABLE %N ADD PRIMARY KEY USING INDEX %N", table->name, index));
    g_autofree char *create = sql_format(SORTING_MEMORY "CREATE UNIQUE INDEX %N ON %N (%N)", index,
                                         table->name, table->columns[0].name);
    return postgres_exec(postgres, create, error);
}
