/* Live runs. A run's own connection is busy and uncommitted, so a second one speaks for it: its
 * application name, which every session can read, holds the progress, and it listens for the
 * notification that cancels the run. Both end with the process. */
#include "db/cancel.h"
#include "db/postgres/postgres.h"
#include "db/sql.h"

#include <inttypes.h>

#define CANCEL_CHANNEL "starkeep_cancel"
#define RUN_SESSIONS                                                                               \
    " FROM pg_stat_activity WHERE datname = current_database() AND starts_with(application_name, " \
    "$1)"

constexpr int LISTEN_MICROSECONDS = 100000;
constexpr int PER_MILLE = 1000;

typedef struct Beacon {
    GMutex turn; /* guards all that follows */
    Db *db;
    char *run; /* the tag of the run being published, or nullptr */
    GThread *listener;
    GCond closing;
    bool is_closed;
} Beacon;

#define TAKE_TURN(beacon) \
    [[maybe_unused]] g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&(beacon)->turn)

Beacon *beacon_new(void)
{
    Beacon *beacon = g_new0(Beacon, 1);
    g_mutex_init(&beacon->turn);
    g_cond_init(&beacon->closing);
    return beacon;
}

void beacon_free(Beacon *beacon)
{
    if (beacon->listener) {
        g_mutex_lock(&beacon->turn);
        beacon->is_closed = true;
        g_cond_signal(&beacon->closing);
        g_mutex_unlock(&beacon->turn);
        g_thread_join(beacon->listener);
    }
    db_close(beacon->db);
    g_free(beacon->run);
    g_cond_clear(&beacon->closing);
    g_mutex_clear(&beacon->turn);
    g_free(beacon);
}

/* Followed by the thousandths done, the rows and the phase, it is the application name. */
static char *run_tag(const Postgres *postgres, int64_t run_no)
{
    return sql_format("starkeep %d/%d ", postgres->schema_id, run_no);
}

static bool beacon_connect(Postgres *postgres, GError **error)
{
    Beacon *beacon = postgres->beacon;
    if (!beacon->db) {
        beacon->db = db_open_postgres(postgres->conninfo, DB_READ, error);
    }
    return beacon->db != nullptr;
}

static void *listen_for_cancel(void *context)
{
    Beacon *beacon = context;
    TAKE_TURN(beacon);
    while (!beacon->is_closed) {
        PGconn *handle = postgres_of(beacon->db)->handle;
        if (beacon->run) {
            PQconsumeInput(handle);
        }
        for (PGnotify *note; (note = PQnotifies(handle)); PQfreemem(note)) {
            if (g_strcmp0(note->extra, beacon->run) == 0) {
                cancel_request();
            }
        }
        g_cond_wait_until(&beacon->closing, &beacon->turn,
                          g_get_monotonic_time() + LISTEN_MICROSECONDS);
    }
    return nullptr;
}

void postgres_progress_publish(Db *db, const DbProgress *progress)
{
    Postgres *postgres = postgres_of(db);
    Beacon *beacon = postgres->beacon;
    TAKE_TURN(beacon);
    /* A server that has no connection to spare is asked once a run. */
    bool was_refused = beacon->run && !beacon->db;
    g_free(beacon->run);
    beacon->run = run_tag(postgres, progress->run_no);
    if (was_refused || !beacon_connect(postgres, nullptr)) {
        return;
    }
    g_autofree char *name =
        sql_format("%s%d %d %s", beacon->run, (int64_t)(progress->fraction * PER_MILLE + 0.5),
                   progress->rows, progress->phase);
    g_autofree char *sql = sql_format("LISTEN " CANCEL_CHANNEL "; SET application_name = %Q", name);
    postgres_exec(postgres_of(beacon->db), sql, nullptr);
    if (!beacon->listener) {
        beacon->listener = g_thread_try_new("beacon", listen_for_cancel, beacon, nullptr);
    }
}

void postgres_progress_withdraw(Postgres *postgres)
{
    Beacon *beacon = postgres->beacon;
    TAKE_TURN(beacon);
    if (beacon->run && beacon->db) {
        postgres_exec_fully(postgres_of(beacon->db), "UNLISTEN *; RESET application_name", nullptr);
    }
    g_clear_pointer(&beacon->run, g_free);
}

bool postgres_progress_read(Db *db, int64_t run_no, DbProgress *progress)
{
    Postgres *postgres = postgres_of(db);
    TAKE_TURN(postgres->beacon);
    *progress = (DbProgress){.run_no = run_no};
    g_autofree char *tag = run_tag(postgres, run_no);
    g_autoptr(Batch) names =
        beacon_connect(postgres, nullptr)
            ? db_select(postgres->beacon->db, "s", "SELECT application_name" RUN_SESSIONS,
                        DB_ARGS(value_text(tag)), nullptr)
            : nullptr;
    if (!names || names->count == 0) {
        return false;
    }
    char *rest = nullptr;
    progress->fraction = g_ascii_strtod(names->values[0].text + strlen(tag), &rest) / PER_MILLE;
    progress->rows = g_ascii_strtoll(rest, &rest, 10);
    g_strlcpy(progress->phase, rest + (*rest == ' '), sizeof progress->phase);
    return true;
}

bool postgres_cancel_run(Db *db, int64_t run_no, GError **error)
{
    Postgres *postgres = postgres_of(db);
    TAKE_TURN(postgres->beacon);
    if (!beacon_connect(postgres, error)) {
        return false;
    }
    g_autofree char *tag = run_tag(postgres, run_no);
    g_autoptr(Batch) runs =
        db_select(postgres->beacon->db, "bs",
                  "SELECT pg_has_role(usesysid, 'USAGE') OR "
                  "pg_has_role('pg_signal_backend', 'USAGE'), usename" RUN_SESSIONS,
                  DB_ARGS(value_text(tag)), error);
    return runs && (runs->count || FAIL(error, "run %" PRId64 " isn't running", run_no)) &&
           (runs->values[0].integer ||
            FAIL(error, "cannot cancel run %" PRId64 ": connect as its role, %s", run_no,
                 runs->values[1].text)) &&
           db_run(postgres->beacon->db, "SELECT pg_notify('" CANCEL_CHANNEL "', $1)",
                  DB_ARGS(value_text(tag)), error);
}
