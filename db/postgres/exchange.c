/* Talking to the server without blocking, so that any wait can be cancelled; and its errors. */
#include "db/cancel.h"
#include "db/postgres/postgres.h"

#include <poll.h>

constexpr int POLL_MILLISECONDS = 50;
/* Short statements finish after a cancel, so that a cancelled run can still be recorded. */
constexpr int GRACE_MICROSECONDS = 400000;
/* The server ignores a cancel that comes before it has begun the statement. */
constexpr int ASK_AGAIN_MICROSECONDS = 200000;

#define STATE_NAME_TOO_LONG "42622"
#define STATE_CANCELLED "57014"

char *postgres_one_line(const char *message)
{
    char *line = g_utf8_make_valid(message, -1), *end = line;
    for (const char *at = line; *at; at++) {
        if (!g_ascii_isspace(*at)) {
            *end++ = *at;
        } else if (end > line && end[-1] != ' ') {
            *end++ = ' ';
        }
    }
    *end = '\0';
    return g_strchomp(line);
}

void postgres_take_notice(void *context, const PGresult *notice)
{
    Postgres *postgres = context;
    if (!postgres->cut_name &&
        g_strcmp0(PQresultErrorField(notice, PG_DIAG_SQLSTATE), STATE_NAME_TOO_LONG) == 0) {
        postgres->cut_name = g_strdup(PQresultErrorField(notice, PG_DIAG_MESSAGE_PRIMARY));
    }
}

/* The notice quotes the whole name first. */
static bool refuse_cut_name(const Postgres *postgres, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(postgres->cut_name, "\"", 3);
    return FAIL(error,
                "the name '%s' is too long for PostgreSQL, which allows 63 bytes: choose a shorter "
                "one",
                parts[0] && parts[1] ? parts[1] : postgres->cut_name);
}

static const char *remedy_for(const char *state)
{
    static const struct {
        const char *state, *remedy;
    } remedies[] = {
        {"25006", "this connection may only read"},
        {"40P01", "another program holds a lock on these tables; try again"},
        {"42501", "grant this role the right, or connect as the owner"},
        {"42701", "give the column another name in the model, with `from` for its field"},
        {"53100", "free some space on the server and try again"},
        {"54000",
         "PostgreSQL holds about 2,700 bytes in a key, and 8,000 in a row apart from text"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(remedies); i++) {
        if (strcmp(state, remedies[i].state) == 0) {
            return remedies[i].remedy;
        }
    }
    return nullptr;
}

static bool is_lost(const Postgres *postgres, const PGresult *result)
{
    const char *severity = PQresultErrorField(result, PG_DIAG_SEVERITY_NONLOCALIZED);
    return PQstatus(postgres->handle) != CONNECTION_OK || g_strcmp0(severity, "FATAL") == 0 ||
           g_strcmp0(severity, "PANIC") == 0;
}

bool postgres_fail(Postgres *postgres, const PGresult *result, GError **error)
{
    const char *state = PQresultErrorField(result, PG_DIAG_SQLSTATE);
    const char *primary = PQresultErrorField(result, PG_DIAG_MESSAGE_PRIMARY);
    const char *detail = PQresultErrorField(result, PG_DIAG_MESSAGE_DETAIL);
    g_strlcpy(postgres->state, state ? state : "", sizeof postgres->state);
    if (postgres->stop_asked && strcmp(postgres->state, STATE_CANCELLED) == 0) {
        return FAIL_AS(error, ERROR_CANCELLED, "cancelled");
    }
    if (postgres->cut_name) {
        return refuse_cut_name(postgres, error);
    }
    g_autofree char *message =
        postgres_one_line(primary ? primary : PQerrorMessage(postgres->handle));
    if (is_lost(postgres, result)) {
        return FAIL(error, "lost the connection to %s (%s); try again when the server is back",
                    postgres->db.label, message);
    }
    const char *remedy = remedy_for(postgres->state);
    if (remedy) {
        return FAIL(error, "%s: %s; %s", postgres->db.label, message, remedy);
    }
    g_autofree char *more = detail ? postgres_one_line(detail) : nullptr;
    return FAIL(error, "%s%s%s", message, more ? ": " : "", more ? more : "");
}

static bool poll_socket(const Postgres *postgres, short events, int milliseconds)
{
    struct pollfd socket = {.fd = PQsocket(postgres->handle), .events = events};
    return socket.fd >= 0 && poll(&socket, 1, milliseconds) > 0;
}

bool postgres_start(Postgres *postgres, GError **error)
{
    if (!postgres_end_copy(postgres, error)) {
        return false;
    }
    /* An idle connection learns only by reading that the server has closed it. */
    while (poll_socket(postgres, POLLIN, 0) && PQconsumeInput(postgres->handle)) {
    }
    if (PQstatus(postgres->handle) != CONNECTION_OK) {
        if (postgres->transaction || postgres->holds_locks || postgres->is_connecting) {
            return FAIL(error, "lost the connection to %s; try again when the server is back",
                        postgres->db.label);
        }
        if (!postgres_connect(postgres, error)) {
            return false;
        }
    }
    atomic_store(&postgres->interrupted, false);
    postgres->started = g_get_monotonic_time();
    postgres->stop_asked = 0;
    postgres->state[0] = '\0';
    g_clear_pointer(&postgres->cut_name, g_free);
    return true;
}

static void ask_to_stop(Postgres *postgres)
{
    PGcancel *cancel = PQgetCancel(postgres->handle);
    char ignored[256];
    PQcancel(cancel, ignored, sizeof ignored);
    PQfreeCancel(cancel);
    postgres->stop_asked = g_get_monotonic_time();
}

static bool should_stop(Postgres *postgres)
{
    return atomic_load_explicit(&postgres->interrupted, memory_order_relaxed) ||
           (cancel_requested() && g_get_monotonic_time() - postgres->started > GRACE_MICROSECONDS);
}

bool postgres_goes_on(Postgres *postgres, GError **error)
{
    return !should_stop(postgres) || FAIL_AS(error, ERROR_CANCELLED, "cancelled");
}

static void pass_cancel_on(Postgres *postgres)
{
    bool is_due = postgres->stop_asked
                      ? g_get_monotonic_time() - postgres->stop_asked > ASK_AGAIN_MICROSECONDS
                      : should_stop(postgres);
    if (is_due && !postgres->must_finish) {
        ask_to_stop(postgres);
    }
}

static bool await_events(Postgres *postgres, short events)
{
    pass_cancel_on(postgres);
    poll_socket(postgres, events, POLL_MILLISECONDS);
    return PQconsumeInput(postgres->handle);
}

bool postgres_await(Postgres *postgres)
{
    return await_events(postgres, POLLIN);
}

bool postgres_flush(Postgres *postgres)
{
    int pending;
    while ((pending = PQflush(postgres->handle)) > 0 && await_events(postgres, POLLIN | POLLOUT)) {
    }
    return pending == 0;
}

PGresult *postgres_next(Postgres *postgres)
{
    postgres_flush(postgres);
    while (PQisBusy(postgres->handle) && postgres_await(postgres)) {
    }
    return PQgetResult(postgres->handle);
}

bool postgres_expect(Postgres *postgres, const PGresult *result, ExecStatusType status,
                     GError **error)
{
    return PQresultStatus(result) == status || postgres_fail(postgres, result, error);
}

static void pass_over_copy(Postgres *postgres)
{
    int length;
    do {
        char *row = nullptr;
        length = PQgetCopyData(postgres->handle, &row, true);
        PQfreemem(row);
    } while (length > 0 || (length == 0 && postgres_await(postgres)));
}

/* Returns whether the connection can give a further result. */
static bool take_result(Postgres *postgres, PGresult *result, bool *ok, GError **error)
{
    switch (PQresultStatus(result)) {
    case PGRES_COPY_IN:
        PQputCopyEnd(postgres->handle, "no rows follow");
        break;
    case PGRES_COPY_OUT:
        pass_over_copy(postgres);
        break;
    case PGRES_FATAL_ERROR:
        *ok = *ok && postgres_fail(postgres, result, error);
        break;
    default:
        postgres->db.changes = g_ascii_strtoll(PQcmdTuples(result), nullptr, 10);
    }
    return PQstatus(postgres->handle) == CONNECTION_OK;
}

static bool read_results(Postgres *postgres, bool ok, GError **error)
{
    for (bool more = true; more;) {
        g_autoptr(PGresult) result = postgres_next(postgres);
        more = result && take_result(postgres, result, &ok, error);
    }
    return ok &&
           (PQstatus(postgres->handle) == CONNECTION_OK || postgres_fail(postgres, nullptr, error));
}

bool postgres_finish(Postgres *postgres, bool ok, GError **error)
{
    if (!ok && !postgres->state[0] && PQtransactionStatus(postgres->handle) == PQTRANS_ACTIVE) {
        ask_to_stop(postgres);
    }
    ok = read_results(postgres, ok, error) &&
         (!postgres->cut_name || refuse_cut_name(postgres, error));

    /* A query that fails doesn't end a reader's view. */
    if (postgres->transaction == TRANSACTION_READS &&
        PQtransactionStatus(postgres->handle) == PQTRANS_INERROR &&
        PQsendQuery(postgres->handle, "ROLLBACK TO reading")) {
        postgres->must_finish = true;
        read_results(postgres, false, nullptr);
        postgres->must_finish = false;
    }
    return ok;
}

bool postgres_exec(Postgres *postgres, const char *sql, GError **error)
{
    return postgres_start(postgres, error) &&
           (PQsendQuery(postgres->handle, sql) || postgres_fail(postgres, nullptr, error)) &&
           postgres_finish(postgres, true, error);
}

bool postgres_exec_fully(Postgres *postgres, const char *sql, GError **error)
{
    postgres->must_finish = true;
    bool ok = postgres_exec(postgres, sql, error);
    postgres->must_finish = false;
    return ok;
}

bool postgres_attempt(Postgres *postgres, const char *sql, GError **error)
{
    g_autofree char *attempt =
        g_strconcat(GIVING_WAY, sql, "; SET LOCAL lock_timeout = 0", nullptr);
    return postgres_exec(postgres, "SAVEPOINT attempt", error) &&
           (postgres_exec(postgres, attempt, nullptr) ||
            postgres_exec_fully(postgres, "ROLLBACK TO attempt", error)) &&
           postgres_exec_fully(postgres, "RELEASE attempt", error);
}
