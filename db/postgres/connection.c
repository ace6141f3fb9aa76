/* Opening a PostgreSQL database, and its transactions. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

/* Only settings made inside a transaction reach a cluster's workers. */
#define WORKERS_SETTINGS                                                      \
    "SET LOCAL citus.propagate_set_commands = 'local'; SET LOCAL jit = off; " \
    "SET LOCAL random_page_cost = 1.1; "
/* Citus refuses some statements once a transaction has reached a node in more than one way. */
#define ONE_CONNECTION_A_NODE                                  \
    "SET LOCAL citus.multi_shard_modify_mode = 'sequential'; " \
    "SET LOCAL citus.enable_local_execution = off; "

static void interrupt(Db *db)
{
    atomic_store(&postgres_of(db)->interrupted, true);
}

static bool begin(Db *db, bool writes, GError **error)
{
    Postgres *postgres = postgres_of(db);
    if (postgres->transaction) {
        return FAIL(error, "cannot start a transaction within a transaction");
    }
    const char *on_cluster = writes ? ONE_CONNECTION_A_NODE WORKERS_SETTINGS : WORKERS_SETTINGS;
    g_autofree char *sql =
        g_strconcat(writes ? "BEGIN; " : "BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; ",
                    db->is_cluster ? on_cluster : "", writes ? "" : "SAVEPOINT reading", nullptr);
    if (!postgres_exec_fully(postgres, sql, error)) {
        return false;
    }
    postgres->transaction = writes ? TRANSACTION_WRITES : TRANSACTION_READS;
    return true;
}

static void forget_transaction(Postgres *postgres)
{
    postgres->transaction = TRANSACTION_NONE;
    g_hash_table_remove_all(postgres->growth);
    g_ptr_array_set_size(postgres->after_commit, 0);
}

static bool commit(Db *db, GError **error)
{
    Postgres *postgres = postgres_of(db);
    /* The server would take this COMMIT for a ROLLBACK, and report no error. */
    if (PQtransactionStatus(postgres->handle) == PQTRANS_INERROR) {
        return FAIL(error, "cannot commit, because a statement of the transaction has failed");
    }
    if (!postgres_analyze_grown(postgres, error) || !postgres_start(postgres, error)) {
        return false;
    }
    if (postgres_exec_fully(postgres, "COMMIT", error)) {
        for (guint i = 0; i < postgres->after_commit->len; i++) {
            postgres_exec_fully(postgres, postgres->after_commit->pdata[i], nullptr);
        }
        forget_transaction(postgres);
        return true;
    }
    if (PQstatus(postgres->handle) != CONNECTION_OK) {
        db_doubt_commit(error);
    }
    return false;
}

static void rollback(Db *db)
{
    Postgres *postgres = postgres_of(db);
    if (postgres->transaction) {
        postgres_end_copy(postgres, nullptr);
        postgres_exec_fully(postgres, "ROLLBACK", nullptr);
    }
    forget_transaction(postgres);
}

static bool retype(Db *db, const char *table, const DbColumn *column, Type from, GError **error)
{
    g_autofree char *old_type = postgres_type_name(from);
    g_autofree char *new_type = postgres_type_name(column->type);
    g_autofree char *sql =
        sql_format("ALTER TABLE %N ALTER COLUMN %N TYPE %s", table, column->name, new_type);
    return strcmp(old_type, new_type) == 0 || postgres_exec(postgres_of(db), sql, error);
}

static bool distribute(Db *db, const char *table, const char *column, GError **error)
{
    g_autofree char *sql =
        column ? sql_format("SELECT create_distributed_table(quote_ident(%Q), %Q)", table, column)
               : sql_format("SELECT create_reference_table(quote_ident(%Q))", table);
    return postgres_exec(postgres_of(db), sql, error);
}

static void close_connection(Db *db)
{
    Postgres *postgres = postgres_of(db);
    /* The server would let go only a moment after the next command has asked for the lock. */
    if (postgres->holds_locks) {
        rollback(db);
        postgres_unlock(db);
    }
    beacon_free(postgres->beacon);
    PQfinish(postgres->handle);
    g_hash_table_unref(postgres->growth);
    g_ptr_array_unref(postgres->after_commit);
    g_free(postgres->open_copy);
    g_free(postgres->cut_name);
    g_free(postgres->schema);
    g_free(postgres->conninfo);
}

static const DbDriver driver = {
    .close = close_connection,
    .interrupt = interrupt,
    .query = postgres_query,
    .script = postgres_script,
    .describe = postgres_describe,
    .begin = begin,
    .commit = commit,
    .rollback = rollback,
    .scan = postgres_scan,
    .fetch = postgres_fetch,
    .insert = postgres_insert,
    .update = postgres_update,
    .remove = postgres_remove,
    .preserve = postgres_preserve,
    .type_name = postgres_type_name,
    .retype = retype,
    .distribute = distribute,
    .shed_indexes = postgres_shed_indexes,
    .restore_key = postgres_restore_key,
    .watch = postgres_watch,
    .hold_watched = postgres_hold_watched,
    .scrub = postgres_scrub,
    .lock = postgres_lock,
    .unlock = postgres_unlock,
    .progress_publish = postgres_progress_publish,
    .progress_read = postgres_progress_read,
    .cancel_run = postgres_cancel_run,
    .tables_sql = "SELECT relname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace "
                  "WHERE nspname = ANY (current_schemas(false)) AND NOT relispartition "
                  "AND relkind IN ('r', 'p', 'v', 'm', 'f') GROUP BY 1 ORDER BY 1",
    .primary_key_sql = "SELECT attname FROM pg_constraint JOIN pg_attribute ON attrelid = conrelid "
                       "AND attnum = ANY (conkey) WHERE conrelid = to_regclass(quote_ident($1)) "
                       "AND contype = 'p' ORDER BY array_position(conkey, attnum)",
    /* Trying to compress digests takes ten times as long as storing them. */
    .tuning_sql = "ALTER TABLE sk_roll_parts ALTER entries SET STORAGE EXTERNAL",
    .shares_its_tables = true,
    .replaces_views = true,
};

Db *db_open_postgres(const char *conninfo, DbMode mode, GError **error)
{
    char *label = postgres_label(conninfo, error);
    if (!label) {
        return nullptr;
    }
    Postgres *postgres = g_new(Postgres, 1);
    *postgres = (Postgres){
        .db = {.driver = &driver, .label = label, .spill_folder = g_strdup(g_get_tmp_dir())},
        .mode = mode,
        .conninfo = g_strdup(conninfo),
        .growth = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .after_commit = g_ptr_array_new_with_free_func(g_free),
        .beacon = beacon_new(),
    };
    g_mutex_init(&postgres->db.turn);
    g_autoptr(Db) db = &postgres->db;
    return postgres_connect(postgres, error) ? g_steal_pointer(&db) : nullptr;
}
