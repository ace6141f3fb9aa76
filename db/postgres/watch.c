/* Noticing changes to a table, whichever program makes them: a trigger runs the watcher's SQL once
 * a statement, with the rights of the one function's owner, who alone may attach it. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

/* With a table's number, this is the lock that holds its changes back. */
#define WATCH_LOCKS "1936417126"

static const char create_function[] =
    "CREATE FUNCTION sk_watch() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER "
    "SET search_path = pg_catalog, pg_temp AS $$ BEGIN "
    "PERFORM pg_advisory_xact_lock_shared(" WATCH_LOCKS ", TG_RELID::int); "
    "PERFORM set_config('search_path', format('%I, pg_temp', TG_TABLE_SCHEMA), true); "
    "EXECUTE TG_ARGV[0]; RETURN NULL; END $$; "
    "REVOKE ALL ON FUNCTION sk_watch FROM PUBLIC; ";

/* A role that may not make the trigger, or would have to wait for it, goes without. */
bool postgres_watch(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
                    GError **error)
{
    Postgres *postgres = postgres_of(db);
    g_autofree char *count =
        sql_format("SELECT count(*) FROM pg_trigger WHERE tgrelid = to_regclass(quote_ident(%Q)) "
                   "AND tgname = %Q AND tgenabled = 'A'",
                   table, name);
    int64_t triggers = 0, has_function = 0;
    if (!postgres_integer(postgres, count, &triggers, error)) {
        return false;
    }
    *was_watched = triggers > 0;
    if (*was_watched) {
        return true;
    }
    g_autofree char *trigger = sql_format(
        "CREATE TRIGGER %s BEFORE INSERT OR UPDATE OR DELETE OR TRUNCATE ON %N EXECUTE FUNCTION "
        "sk_watch(%Q); ALTER TABLE %N ENABLE ALWAYS TRIGGER %s",
        name, table, sql, table, name);
    if (!postgres_integer(postgres, "SELECT to_regprocedure('sk_watch()') IS NOT NULL",
                          &has_function, error)) {
        return false;
    }
    g_autofree char *create = g_strconcat(has_function ? "" : create_function, trigger, nullptr);
    return postgres_attempt(postgres, create, error);
}

bool postgres_hold_watched(Db *db, const char *table, GError **error)
{
    Postgres *postgres = postgres_of(db);
    g_autofree char *sql = sql_format("SELECT pg_advisory_xact_lock(" WATCH_LOCKS
                                      ", to_regclass(quote_ident(%Q))::oid::int)",
                                      table);
    return postgres->transaction != TRANSACTION_WRITES || postgres_exec(postgres, sql, error);
}
