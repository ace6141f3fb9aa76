#include "core/jobs/agent.h"

#include "core/jobs/pass.h"
#include "db/cancel.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

#define NAP (INSTANT_SECOND / 10)
#define ROUND (2 * INSTANT_SECOND)
#define HEARTBEAT (30 * INSTANT_SECOND)
#define SILENCE_OF_THE_DEAD (3 * HEARTBEAT)

typedef struct {
    Warehouse *warehouse;
    JobsRequest request;
    Instant started, seen;
    char *trouble;      /* the failure that was noted last */
    int64_t dismissals; /* as it first saw them; -1 before that */
} Agent;

/* SQLite has one writer, and no sign of life is worth waiting for it. */
static bool run_if_free(Db *db, const char *sql, DbArgs args)
{
    if (!db_lock(db, &(DbLock){"#agents", .shared = true}, 1, false, nullptr)) {
        return false;
    }
    bool ok = db_run(db, sql, args, nullptr);
    db_unlock(db);
    return ok;
}

static void show_life(Agent *agent)
{
    Instant now = instant_now();
    if ((agent->seen <= now - HEARTBEAT || agent->seen > now) &&
        run_if_free(agent->warehouse->db,
                    "INSERT INTO sk_agents VALUES ($1, $2, $3, $4) "
                    "ON CONFLICT (host, process) DO UPDATE SET started_at = $3, seen_at = $4",
                    DB_ARGS(value_text(g_get_host_name()), value_integer(getpid()),
                            value_timestamp(agent->started), value_timestamp(now)))) {
        agent->seen = now;
    }
}

/* The rows of agents that died go too. */
static void leave(const Agent *agent)
{
    run_if_free(agent->warehouse->db,
                "DELETE FROM sk_agents WHERE (host = $1 AND process = $2) OR seen_at < $3",
                DB_ARGS(value_text(g_get_host_name()), value_integer(getpid()),
                        value_timestamp(instant_now() - INSTANT_DAY)));
}

static bool is_dismissed(Agent *agent)
{
    int64_t count;
    if (!db_integer(agent->warehouse->db, "SELECT value FROM sk_counters WHERE name = 'dismissals'",
                    DB_NO_ARGS, &count, nullptr)) {
        return false;
    }
    agent->dismissals = agent->dismissals < 0 ? count : agent->dismissals;
    return count != agent->dismissals;
}

static bool count_dismissal(Warehouse *warehouse, [[maybe_unused]] void *context, GError **error)
{
    return db_run(warehouse->db,
                  "INSERT INTO sk_counters VALUES ('dismissals', 1) "
                  "ON CONFLICT (name) DO UPDATE SET value = sk_counters.value + 1",
                  DB_NO_ARGS, error);
}

bool agents_dismiss(Warehouse *warehouse, GError **error)
{
    return warehouse_change(warehouse, nullptr, count_dismissal, nullptr, error);
}

static void run_round(Agent *agent)
{
    g_autoptr(GError) error = nullptr;
    show_life(agent);
    if (jobs_run(agent->warehouse, &agent->request, &error)) {
        g_clear_pointer(&agent->trouble, g_free);
    } else if (!error_is(error, ERROR_CANCELLED) &&
               g_strcmp0(agent->trouble, error->message) != 0) {
        g_free(agent->trouble);
        agent->trouble = g_strdup(error->message);
        jobs_note(&agent->request, "agent", true, "%s; it keeps trying", error->message);
    }
}

void agent_run(Warehouse *warehouse, const JobsListener *listener)
{
    Agent agent = {.warehouse = warehouse,
                   .request = JOBS_REQUEST(.due = true, .repeats = true, .listener = *listener),
                   .started = instant_now(),
                   .seen = INSTANT_NONE,
                   .dismissals = -1};
    for (Instant next = 0;; g_usleep(NAP)) {
        /* A cancellation that came after its run had ended is for no other. */
        cancel_reset();
        if (listener->stopping(listener->context)) {
            break;
        }
        if (g_get_monotonic_time() >= next) {
            if (is_dismissed(&agent)) {
                jobs_note(&agent.request, "agent", false, "told to stop from the console");
                break;
            }
            run_round(&agent);
            next = g_get_monotonic_time() + ROUND;
        }
    }
    leave(&agent);
    g_free(agent.trouble);
}

bool agents_alive(Db *db, bool any_run_is_live, int *count, Instant *since, GError **error)
{
    g_autoptr(Batch) rows = db_select(
        db, "sitt", "SELECT host, process, started_at, seen_at FROM sk_agents ORDER BY 3 DESC",
        DB_NO_ARGS, error);
    *count = 0;
    *since = INSTANT_NONE;
    Instant oldest_sign = instant_now() - (any_run_is_live ? INSTANT_DAY : SILENCE_OF_THE_DEAD);
    for (size_t i = 0; rows && i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        bool is_gone = strcmp(row[0].text, g_get_host_name()) == 0 &&
                       kill((pid_t)row[1].integer, 0) != 0 && errno == ESRCH;
        if (!is_gone && row[3].integer >= oldest_sign) {
            ++*count;
            *since = row[2].integer;
        }
    }
    return rows != nullptr;
}
