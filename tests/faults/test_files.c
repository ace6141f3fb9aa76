/* The files beside a warehouse, and commands that can't write theirs. */
#include "db/cancel.h"
#include "db/db.h"
#include "tests/support/program.h"

#include <unistd.h>

static void load_once(void)
{
    program_output(
        "mkdir w; (echo id,v; seq -f %%g,first 20000) >a.csv; sed s/first/next/ a.csv >b.csv;"
        " starkeep --db w/w.db load d a.csv --key id");
}

static void assert_one_line(const char *prefix, const char *arguments, const char *words)
{
    Outcome outcome = program_shell(
        folder_keep(g_strconcat(prefix, " starkeep --db w/w.db ", arguments, nullptr)));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, words);
    assert_string_equal(strchr(outcome.err, '\n'), "\n");
}

static void assert_unchanged(void)
{
    assert_contains(program_run(0, "--db w/w.db check").out, "d: 20000 rows, 0 faults");
    assert_string_equal(program_output("ls -A w"), "w.db\nw.db-lock\n");
}

static void test_a_full_disk_is_one_line(void **)
{
    static const char full[] = "ulimit -f 400;";
    load_once();
    assert_one_line(full, "load d b.csv", "free space");
    assert_one_line(full, "reset d --yes", "free space");
    assert_one_line(full, "backup w/copy.db", "free space");
    assert_one_line("ulimit -f 400; (echo id; seq 2000000) |", "load e - --key id", "work file in");
    assert_unchanged();
}

static void test_a_read_only_folder_is_one_line(void **)
{
    /* Root writes anywhere, unless it gives that right up. */
    const char *bound = geteuid() ? "" : "setpriv --bounding-set -dac_override";
    load_once();
    program_output("chmod 500 w");
    assert_one_line(bound, "load d b.csv", "folder");
    assert_one_line(bound, "--db w/new.db load d b.csv --key id", "folder");
    program_output("chmod 700 w; chmod 400 w/w.db");
    assert_one_line(bound, "load d b.csv", "permissions");
    program_output("chmod 600 w/w.db");
    assert_unchanged();
}

/* The load has spilled, and waits for more on a pipe that stays open. */
static void test_side_files_are_private_and_end_with_the_run(void **)
{
    load_once();
    const char *modes = program_output(
        "umask 0; chmod 600 w/w.db; mkfifo pipe; exec 3<>pipe;"
        " starkeep --db w/w.db load d - <pipe 3>&- & load=$!; (echo id,v; seq 2000000) >&3;"
        " find -L /proc/$load/fd -type f -links 0 -printf 'spill %%m\\n';"
        " find w -type f -printf '%%f %%m\\n' | LC_ALL=C sort; kill -9 $load; wait");
    assert_string_equal(modes, "spill 600\nw.db 600\nw.db-lock 600\nw.db-shm 600\nw.db-wal 600\n");
    assert_unchanged();
    assert_string_equal(
        program_output("umask 0; starkeep --db w/w.db backup copy.db >&2; stat -c %%a copy.db"),
        "600\n");
}

static void test_a_cancelled_backup_leaves_no_file(void **)
{
    load_once();
    g_autoptr(Db) db = db_open("w/w.db", DB_READ, &test_error);
    cancel_request();
    assert_fails(db_backup(db, "w/copy.db", &test_error), "cancelled");
    cancel_reset();
    g_clear_pointer(&db, db_close);
    assert_unchanged();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_a_full_disk_is_one_line),
        folder_test(test_a_read_only_folder_is_one_line),
        folder_test(test_side_files_are_private_and_end_with_the_run),
        folder_test(test_a_cancelled_backup_leaves_no_file),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
