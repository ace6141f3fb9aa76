/* The Nth call of the driver fails, or Ctrl-C comes just before it, for every N. The connection
 * stays open throughout, as the console's and the agent's do. */
#include "db/cancel.h"
#include "db/driver.h"
#include "tests/faults/trial.h"

static const DbDriver *real;
static int calls_left; /* the fault comes when this reaches 0 */
static bool cancels;

/* The failure is a real one, so that PostgreSQL gives the transaction up, as it would. */
static bool passes(Db *db, GError **error)
{
    if (--calls_left != 0) {
        return true;
    }
    if (cancels) {
        cancel_request();
        return true;
    }
    return real->query(db, "SELECT * FROM injected_fault", DB_NO_ARGS, nullptr, (DbSink){}, error);
}

static bool query(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
                  GError **error)
{
    return passes(db, error) && real->query(db, sql, args, shape, sink, error);
}

static bool script(Db *db, const char *sql, GError **error)
{
    return passes(db, error) && real->script(db, sql, error);
}

static bool describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error)
{
    return passes(db, error) && real->describe(db, sql, arena, shape, error);
}

static bool begin(Db *db, bool writes, GError **error)
{
    return passes(db, error) && real->begin(db, writes, error);
}

static bool commit(Db *db, GError **error)
{
    return passes(db, error) && real->commit(db, error);
}

static bool scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error)
{
    return passes(db, error) && real->scan(db, table, where, sink, error);
}

static bool fetch(Db *db, const DbTable *table, const char *where, const DbTable *by,
                  const Batch *keys, DbSink sink, GError **error)
{
    return passes(db, error) && real->fetch(db, table, where, by, keys, sink, error);
}

static bool insert(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    return passes(db, error) && real->insert(db, table, rows, error);
}

static bool update(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    return passes(db, error) && real->update(db, table, rows, error);
}

static bool remove_rows(Db *db, const DbTable *table, const Batch *ids, GError **error)
{
    return passes(db, error) && real->remove(db, table, ids, error);
}

static bool preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                     const char *stamp, int64_t stamp_value, GError **error)
{
    return passes(db, error) && real->preserve(db, table, ids, copy, stamp, stamp_value, error);
}

static bool retype(Db *db, const char *table, const DbColumn *column, Type from, GError **error)
{
    return passes(db, error) && real->retype(db, table, column, from, error);
}

static bool lock(Db *db, const DbLock *locks, size_t count, bool may_wait, GError **error)
{
    return passes(db, error) && real->lock(db, locks, count, may_wait, error);
}

/* False once the operation makes fewer calls than that. */
static bool attempt(const Operation *operation, int call, GError **error)
{
    Db *db = fixture->db;
    real = db->driver;
    DbDriver faulty = *real;
    faulty.query = query;
    faulty.script = script;
    faulty.describe = describe;
    faulty.begin = begin;
    faulty.commit = commit;
    faulty.scan = scan;
    faulty.fetch = fetch;
    faulty.insert = insert;
    faulty.update = update;
    faulty.remove = remove_rows;
    faulty.preserve = preserve;
    faulty.retype = retype;
    faulty.lock = lock;

    calls_left = call;
    db->driver = &faulty;
    bool ok = operation->perform(error);
    db->driver = real;
    cancel_reset();
    assert_true(ok == !*error);
    assert_int_equal(fixture->lock_depth, 0);
    return calls_left <= 0;
}

static void try_every_call(const Operation *operation)
{
    for (int call = 1;; call++) {
        g_autoptr(GError) error = nullptr;
        bool injected = attempt(operation, call, &error);
        const char *ending = trial_judge(operation, error);
        if (!injected) {
            assert_null(error);
            return;
        }
        trial_count_fault();
        if (error && cancels) {
            assert_true(error_is(error, ERROR_CANCELLED));
        } else if (error) {
            assert_contains(error->message, "injected_fault");
        }
        if (*ending) {
            assert_string_equal(ending, cancels ? "cancelled" : "failed");
        }
    }
}

int main(void)
{
    int failed = trial_run_each("failed statements", try_every_call);
    cancels = true;
    return failed + trial_run_each("cancellations", try_every_call);
}
