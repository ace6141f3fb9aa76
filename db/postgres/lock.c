/* Locks are the session's advisory locks, numbered by a hash of the schema and the name. */
#include "db/postgres/postgres.h"
#include "db/sql.h"

#include <xxhash.h>

#define STATE_DEADLOCK "40P01"

static bool take(Postgres *postgres, const DbLock *lock, bool may_wait, GError **error)
{
    uint64_t hash = XXH64(lock->name, strlen(lock->name), (uint64_t)postgres->schema_id);
    g_autofree char *sql = sql_format(may_wait ? "SELECT 1 FROM pg_advisory_lock%s(%d)"
                                               : "SELECT pg_try_advisory_lock%s(%d)",
                                      lock->shared ? "_shared" : "", (int64_t)(hash >> 1));
    int64_t taken = 0;
    if (!postgres_integer(postgres, sql, &taken, error)) {
        if (strcmp(postgres->state, STATE_DEADLOCK) != 0) {
            return false;
        }
        g_clear_error(error);
    }
    return taken ||
           FAIL_AS(error, ERROR_BUSY, "%s is being changed by another process", postgres->db.label);
}

/* Waiting in the server's queue keeps a stream of loads from starving a change of the model. */
bool postgres_lock(Db *db, const DbLock *locks, size_t count, bool may_wait, GError **error)
{
    Postgres *postgres = postgres_of(db);
    bool ok = postgres_start(postgres, error);
    postgres->holds_locks = ok;
    for (size_t i = 0; ok && i < count; i++) {
        ok = take(postgres, &locks[i], may_wait, error);
    }
    if (!ok) {
        postgres_unlock(db);
    }
    return ok;
}

void postgres_unlock(Db *db)
{
    Postgres *postgres = postgres_of(db);
    postgres_progress_withdraw(postgres);
    if (postgres->holds_locks &&
        !postgres_exec_fully(postgres, "SELECT pg_advisory_unlock_all()", nullptr)) {
        g_clear_pointer(&postgres->handle, PQfinish);
    }
    postgres->holds_locks = false;
}
