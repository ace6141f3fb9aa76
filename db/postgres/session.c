/* Connecting, and the settings that make every server behave alike. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

static const char spelling_settings[] =
    "SET DateStyle = 'ISO, YMD'; SET IntervalStyle = 'iso_8601'; SET TimeZone = 'UTC';"
    "SET extra_float_digits = 3; SET bytea_output = 'hex'; SET standard_conforming_strings = on;"
    "SET client_encoding = 'UTF8'; SET client_min_messages = notice;";

/* A run waits for its turn and reads its input inside a transaction, so time limits would end good
 * runs. Keep-alives free the locks of a host that has gone. Probes come in key order, so they cost
 * about what a scan's pages do, and a small sample tells the planner enough about them. */
static const char warehouse_settings[] =
    "SET statement_timeout = 0; SET lock_timeout = 0; SET idle_in_transaction_session_timeout = 0;"
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3;"
    "SET default_transaction_isolation = 'read committed'; SET jit = off;"
    "SET random_page_cost = 1.1; SET default_statistics_target = 10;";

/* Not every server has these. The second ends the statement of a process that was killed. */
static const char optional_settings[] =
    "SET idle_session_timeout = 0; SET client_connection_check_interval = 250";

bool postgres_configure(Postgres *postgres, GError **error)
{
    g_autoptr(GString) sql = g_string_new(spelling_settings);
    if (postgres->schema) {
        sql_append(sql, "%s SET search_path = %N;", warehouse_settings, postgres->schema);
    }
    if (postgres->mode == DB_SOURCE) {
        g_string_append(sql, "SET lock_timeout = '10s';"); /* a locked source holds no job up */
    }
    if (postgres->mode == DB_SOURCE || postgres->mode == DB_READ) {
        g_string_append(sql, "SET default_transaction_read_only = on");
    }
    return postgres_exec(postgres, sql->str, error);
}

/* A warehouse that had entities before Citus came stays on the coordinator, new entities included.
 */
static bool find_cluster(Postgres *postgres, GError **error)
{
    g_autofree char *sql = sql_format(
        "SELECT count(*) FROM pg_class WHERE relnamespace = %d AND relname ~ '^sk_[0-9]+_undo$' "
        "AND oid NOT IN (SELECT logicalrelid FROM pg_dist_partition)",
        postgres->schema_id);
    int64_t local_entities = 0;
    bool ok = postgres_integer(postgres, sql, &local_entities, error);
    postgres->db.is_cluster = local_entities == 0;
    return ok;
}

static bool find_schema(Postgres *postgres, GError **error)
{
    static const char sql[] =
        "SELECT nspname, oid::bigint, EXISTS (SELECT FROM pg_extension WHERE extname = 'citus') "
        "FROM pg_namespace WHERE nspname = current_schema";
    static const DbColumn columns[3] = {};
    g_autoptr(Batch) rows = batch_new(G_N_ELEMENTS(columns));
    if (!postgres_stream(postgres, sql, &(Parameters){}, &(DbTable){nullptr, columns, rows->width},
                         db_sink_batch(rows), error)) {
        return false;
    }
    if (rows->count == 0) {
        return FAIL(error,
                    "%s: the search path names no schema that this role may use; create the "
                    "schema, or grant USAGE on it",
                    postgres->db.label);
    }
    postgres->schema = g_strdup(rows->values[0].text);
    postgres->schema_id = rows->values[1].integer;
    return !rows->values[2].integer || find_cluster(postgres, error);
}

static bool prepare_warehouse(Postgres *postgres, GError **error)
{
    const char *encoding = PQparameterStatus(postgres->handle, "server_encoding");
    if (g_strcmp0(encoding, "UTF8") != 0) {
        return FAIL(error,
                    "%s has the encoding %s, but a warehouse needs UTF8: create a database with "
                    "`createdb --encoding UTF8 --template template0`",
                    postgres->db.label, encoding);
    }
    postgres_exec(postgres, optional_settings, nullptr);
    return postgres->schema || find_schema(postgres, error);
}

bool postgres_connect(Postgres *postgres, GError **error)
{
    /* The connection string overrides what stands before it. */
    const char *const keywords[] = {
        "fallback_application_name", "connect_timeout", "keepalives_idle", "keepalives_interval",
        "keepalives_count",          "dbname",          "client_encoding", nullptr};
    const char *timeout = g_getenv("PGCONNECT_TIMEOUT") ? nullptr : "15";
    const char *const values[] = {"starkeep",         timeout, "30",   "10", "3",
                                  postgres->conninfo, "UTF8",  nullptr};
    PQfinish(postgres->handle);
    postgres->handle = PQconnectdbParams(keywords, values, true);
    if (PQstatus(postgres->handle) != CONNECTION_OK) {
        g_autofree char *reason = postgres_one_line(PQerrorMessage(postgres->handle));
        return FAIL(error, "cannot connect to %s: %s%s", postgres->db.label, reason,
                    PQconnectionNeedsPassword(postgres->handle)
                        ? "; put the password in ~/.pgpass, a service file or $PGPASSWORD"
                        : "");
    }
    PQsetnonblocking(postgres->handle, true);
    PQsetNoticeReceiver(postgres->handle, postgres_take_notice, postgres);
    postgres->is_connecting = true;
    bool ok = (postgres->mode == DB_SOURCE || prepare_warehouse(postgres, error)) &&
              postgres_configure(postgres, error);
    postgres->is_connecting = false;
    if (!ok) {
        g_clear_pointer(&postgres->handle, PQfinish);
    }
    return ok;
}
