/* Two writers and a reader take random turns, with a cache so small that pages reach the log early,
 * and often twice. */
#include "db/sql.h"
#include "tests/support/connections.h"

constexpr int TURNS = 60;
constexpr int ROWS = 6000;

static const char *total(Db *db)
{
    return connections_query(db, "SELECT sum(n), sum(length(pad)) FROM t");
}

static const char *total_of(int64_t sum)
{
    return folder_keep(sql_format("%d|%d", sum, (int64_t)ROWS * 900));
}

/* Returns what it added to the sum. */
static int64_t change_rows(Db *db, GRand *random)
{
    int64_t added = 0;
    for (int i = g_rand_int_range(random, 1, 4); i > 0; i--) {
        int64_t step = g_rand_boolean(random) ? 1 : g_rand_int_range(random, 2, 500);
        assert_ok(sql_run(db, &test_error, "UPDATE t SET n = n + 1 WHERE id %% %d = 0", step));
        added += db_changes(db);
    }
    return added;
}

static void test_only_commits_reach_the_files(void **)
{
    Db *writers[] = {connections_open_target("w.db", DB_CREATE),
                     connections_open_target("w.db", DB_WRITE)};
    connections_script(writers[0], "PRAGMA journal_mode = WAL");
    assert_ok(sql_run(writers[0], &test_error,
                      "CREATE TABLE t AS WITH RECURSIVE ids (id) AS (SELECT 1 UNION ALL SELECT "
                      "id + 1 FROM ids LIMIT %d) SELECT id, 0 n, hex(randomblob(450)) pad FROM ids",
                      (int64_t)ROWS));
    Db *reader = connections_open_target("w.db", DB_READ);
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    int64_t sum = 0, sum_read = 0;
    for (int turn = 0; turn < TURNS; turn++) {
        Db *db = writers[g_rand_boolean(random)];
        connections_script(db, "PRAGMA cache_size = 20");
        assert_ok(db_begin(db, &test_error));
        int64_t added = change_rows(db, random);
        assert_string_equal(total(db), total_of(sum + added));
        sum += db_finish(db, g_rand_int_range(random, 0, 3), nullptr) ? added : 0;

        /* While the reader holds an older state, checkpoints stop short. */
        if (turn % 8 == 0) {
            assert_ok(db_begin_read(reader, &test_error));
        }
        sum_read = turn % 8 > 0 && turn % 8 < 4 ? sum_read : sum;
        assert_string_equal(total(reader), total_of(sum_read));
        if (turn % 8 == 3) {
            db_rollback(reader);
        }
    }
    assert_rows(reader, "SELECT * FROM pragma_integrity_check", "ok");
}

int main(void)
{
    const struct CMUnitTest tests[] = {connections_test(test_only_commits_reach_the_files)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
