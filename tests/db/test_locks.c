/* Locks and live runs, on every driver. */
#include "db/cancel.h"
#include "tests/support/connections.h"

#include <signal.h>

static const DbLock lock = {.name = "customer"};

static bool is_busy(Db *db)
{
    g_autoptr(GError) error = nullptr;
    return !db_lock(db, &lock, 1, false, &error) && error_is(error, ERROR_BUSY);
}

static void a_lock_outlives_transactions_but_not_its_connection(void **)
{
    Db *other = connections_open(DB_CREATE);
    Db *holder = db_open(connections_target(), DB_WRITE, &test_error);
    assert_ok(holder && db_lock(holder, &lock, 1, false, &test_error));
    assert_ok(db_begin(holder, &test_error));
    db_rollback(holder);
    assert_true(is_busy(other));
    db_close(holder);
    assert_ok(db_lock(other, &lock, 1, false, &test_error));
}

static void *wait_for_lock(void *db)
{
    GError *error = nullptr;
    db_lock(db, &lock, 1, true, &error);
    return error;
}

static void a_wait_ends_with_the_lock_or_a_cancel(void **)
{
    Db *first = connections_open(DB_CREATE), *second = connections_open(DB_WRITE);
    assert_ok(db_lock(first, &lock, 1, true, &test_error));
    GThread *waiter = g_thread_new("waiter", wait_for_lock, second);
    db_unlock(first);
    assert_null(g_thread_join(waiter));
    assert_true(is_busy(first));

    waiter = g_thread_new("waiter", wait_for_lock, first);
    g_usleep(50000);
    cancel_request();
    g_autoptr(GError) error = g_thread_join(waiter);
    assert_true(error_is(error, ERROR_CANCELLED));
}

static void progress_shows_until_the_lock_goes(void **)
{
    Db *loader = connections_open(DB_CREATE), *watcher = connections_open(DB_READ);
    assert_ok(db_lock(loader, &lock, 1, false, &test_error) && db_begin(loader, &test_error));
    assert_ok(db_begin_read(watcher, &test_error));
    DbProgress seen;
    for (int64_t rows = 0; rows < 2; rows++) {
        db_progress_publish(loader, &(DbProgress){71, "re-keying facts", rows, 0.25});
        assert_true(db_progress_read(watcher, 71, &seen));
        assert_string_equal(seen.phase, "re-keying facts");
        assert_int_equal(seen.rows, rows);
        assert_true(seen.fraction == 0.25);
    }
    assert_false(db_progress_read(watcher, 7, &seen));
    db_rollback(loader);
    db_unlock(loader);
    assert_false(db_progress_read(watcher, 71, &seen));
}

static void take_signal([[maybe_unused]] int number)
{
    cancel_request();
}

static void a_run_is_cancelled_outside_any_statement(void **)
{
    sigaction(SIGINT, &(struct sigaction){.sa_handler = take_signal}, nullptr);
    Db *loader = connections_open(DB_CREATE), *watcher = connections_open(DB_READ);
    assert_ok(db_lock(loader, &lock, 1, false, &test_error) && db_begin(loader, &test_error));
    db_progress_publish(loader, &(DbProgress){.run_no = 3});
    assert_fails(db_cancel_run(watcher, 4, &test_error), "run 4 isn't running");
    assert_false(cancel_requested());
    assert_ok(db_cancel_run(watcher, 3, &test_error));
    assert_eventually(cancel_requested());
    signal(SIGINT, SIG_DFL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        connections_test(a_lock_outlives_transactions_but_not_its_connection),
        connections_test(a_wait_ends_with_the_lock_or_a_cancel),
        connections_test(progress_shows_until_the_lock_goes),
        connections_test(a_run_is_cancelled_outside_any_statement),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
