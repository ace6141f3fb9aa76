/* At the Nth write or sync, for every N, SQLite's disk fails, fills up or loses power. */
#include "db/sql.h"
#include "db/sqlite/sqlite.h"
#include "tests/faults/disk.h"
#include "tests/faults/trial.h"

#include <unistd.h>

static int steps_left; /* the fault comes when this reaches 0 */

static DiskAnswer fail_once(void)
{
    return --steps_left == 0 ? DISK_FAILS : DISK_WORKS;
}

static DiskAnswer stay_full(void)
{
    return --steps_left <= 0 ? DISK_IS_FULL : DISK_WORKS;
}

static void open_fixture(void)
{
    fixture = warehouse_open(trial_target(), DB_WRITE, &test_error);
    /* So small a cache makes SQLite write in the middle of statements, as it does in a large load.
     */
    assert_ok(fixture && sql_run(fixture->db, &test_error, "PRAGMA cache_size = 8"));
    /* The larger operations end with a checkpoint, and the others leave it to the close. */
    sqlite_of(fixture->db)->frames_before_checkpoint = 30;
}

static void try_every_step(const Operation *operation, DiskAnswer (*fault)(void))
{
    for (int step = 1; step == 1 || steps_left <= 0; step++) {
        g_autoptr(GError) error = nullptr;
        g_clear_pointer(&fixture, warehouse_close);
        open_fixture();
        steps_left = step;
        disk_on_step(fault);
        operation->perform(&error);
        /* Closing moves the log into the database. */
        g_clear_pointer(&fixture, warehouse_close);
        disk_on_step(nullptr);
        trial_judge(operation, error);
        if (error) {
            assert_true(steps_left <= 0);
            assert_contains(error->message, "space");
        }
        if (steps_left <= 0) {
            trial_count_fault();
        }
    }
}

static void fail_every_step(const Operation *operation)
{
    try_every_step(operation, fail_once);
}

static void fill_up_at_every_step(const Operation *operation)
{
    try_every_step(operation, stay_full);
}

static GRand *chance;
static int cuts;

static const char *remains_name(int cut)
{
    return folder_keep(g_strdup_printf("cut-%d.db", cut));
}

/* The operation goes on, so that one pass yields what every cut would leave. */
static DiskAnswer cut_power(void)
{
    /* Of the sectors that aren't synced, none survives; and then half, or nearly all. */
    disk_write_remains(remains_name(cuts++), 0, chance);
    disk_write_remains(remains_name(cuts++), g_rand_boolean(chance) ? 0.5 : 0.99, chance);
    return DISK_WORKS;
}

static DiskAnswer lie(void)
{
    return DISK_LIES;
}

/* Returns the number of the first cut after the operation had reported success. */
static int perform_with_cuts(const Operation *operation, DiskAnswer (*step)(void))
{
    g_clear_pointer(&fixture, warehouse_close);
    disk_follow(trial_target());
    open_fixture();
    cuts = 0;
    disk_on_step(step);
    assert_ok(operation->perform(&test_error));
    int reported = cuts;
    cut_power();
    g_clear_pointer(&fixture, warehouse_close);
    cut_power();
    disk_on_step(nullptr);
    disk_follow(nullptr);
    return reported;
}

static void cut_power_at_every_step(const Operation *operation)
{
    int reported = perform_with_cuts(operation, cut_power);
    for (int cut = 0; cut < cuts; cut++) {
        assert_true(trial_inspect(remains_name(cut)) == STATE_AFTER || cut < reported);
        unlink(remains_name(cut));
        trial_count_fault();
    }
    /* The simulation has teeth: without syncs, what was reported as done is lost. */
    trial_prepare();
    assert_int_equal(trial_inspect(remains_name(perform_with_cuts(operation, lie))), STATE_BEFORE);
}

int main(void)
{
    if (target_is_postgres()) {
        return 0;
    }
    disk_install();
    g_autoptr(GRand) seeded = g_rand_new_with_seed(test_seed());
    chance = seeded;
    return trial_run_each("failed writes and syncs", fail_every_step) +
           trial_run_each("full disks", fill_up_at_every_step) +
           trial_run_each("power cuts", cut_power_at_every_step);
}
