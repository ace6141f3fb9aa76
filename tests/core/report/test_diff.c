#include "core/report/diff.h"

#include "core/repair/reset.h"
#include "core/report/listing.h"
#include "tests/support/fixture.h"

constexpr int RUNS = 25;

static void define_entity(void)
{
    assert_ok(fixture_apply("entities: {d: {kind: dimension, key: [id], columns:"
                            " {id: integer, n: integer, p: {type: text, on_change: overwrite}}}}",
                            &test_error));
}

static Batch *table_now(void)
{
    g_autoptr(Listing) all = listing_rows(fixture, "d", &(RowsFilter){.scope = ROWS_ALL}, nullptr);
    assert_ok(all);
    Batch *rows = batch_new(all->table.width);
    assert_ok(listing_stream(all, fixture->db, db_sink_batch(rows), &test_error));
    return rows;
}

static const Value *row_with_id(const Batch *rows, int64_t id)
{
    for (size_t i = 0; i < rows->count; i++) {
        if (batch_row(rows, i)->integer == id) {
            return batch_row(rows, i);
        }
    }
    return nullptr;
}

static bool rows_equal(const Value *a, const Value *b, size_t width)
{
    for (size_t i = 0; a && b && i < width; i++) {
        if (!value_equal(&a[i], &b[i])) {
            return false;
        }
    }
    return !a == !b;
}

typedef struct {
    Batch **states; /* the table before and after the run; nullptr: not compared */
    int64_t counts[DIFF_REMOVED + 1];
    int64_t total, most;
} Tally;

static bool tally_row(void *context, const DiffRow *row, [[maybe_unused]] GError **error)
{
    Tally *tally = context;
    if (tally->states) {
        int64_t id = (row->before ? row->before : row->after)->integer;
        size_t width = tally->states[0]->width;
        assert_true(rows_equal(row->before, row_with_id(tally->states[0], id), width));
        assert_true(rows_equal(row->after, row_with_id(tally->states[1], id), width));
    }
    tally->counts[row->change]++;
    return ++tally->total != tally->most;
}

static Tally tally_run(int64_t run_no, Batch **states, int64_t most)
{
    Tally tally = {.states = states, .most = most};
    g_autoptr(Diff) diff = diff_open(fixture, run_no, &test_error);
    assert_ok(diff);
    assert_ok(diff_stream(diff, tally_row, &tally, &test_error));
    assert_int_equal(tally.total, most ? most : diff->count);
    return tally;
}

static void test_every_diff_is_the_difference_between_two_states(void **)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    Batch *states[RUNS + 1];
    RunCounts counts[RUNS];
    define_entity();
    states[0] = table_now();
    for (int run = 0; run < RUNS; run++) {
        g_autoptr(GString) csv = g_string_new("id,n,p\n0,0,x\n");
        for (int id = 1; id < 7; id++) {
            int luck = g_rand_int_range(random, 0, 8);
            if (luck > 1) {
                g_string_append_printf(csv, "%d,%d,%d\n", id, luck % 2, luck % 3);
            }
        }
        assert_ok(
            fixture_load("d", csv->str, g_rand_int_range(random, 1, 9), nullptr, &test_error));
        counts[run] = fixture_result()->counts;
        states[run + 1] = table_now();
    }
    for (int run = 0; run < RUNS; run++) {
        Tally tally = tally_run(run + 1, &states[run], 0);
        assert_int_equal(tally.counts[DIFF_INSERTED], counts[run].inserted);
        assert_int_equal(tally.counts[DIFF_CLOSED], counts[run].closed);
        assert_int_equal(tally.counts[DIFF_UPDATED] + tally.counts[DIFF_REMOVED],
                         counts[run].updated);
        batch_free(states[run]);
    }
    batch_free(states[RUNS]);
}

static void test_a_large_diff_is_whole_and_can_be_cut_short(void **)
{
    constexpr int MEMBERS = 26000;
    define_entity();
    for (int day = 1; day <= 2; day++) {
        g_autoptr(GString) csv = g_string_new("id,n,p\n");
        for (int id = 0; id < MEMBERS; id++) {
            g_string_append_printf(csv, "%d,%d,x\n", id, day);
        }
        assert_ok(fixture_load("d", csv->str, day, nullptr, &test_error));
    }
    Tally tally = tally_run(2, nullptr, 0);
    assert_int_equal(tally.counts[DIFF_CLOSED], MEMBERS);
    assert_int_equal(tally.counts[DIFF_INSERTED], MEMBERS);
    tally_run(2, nullptr, 10);
}

static void test_a_run_without_data_says_why(void **)
{
    int64_t removed;
    define_entity();
    assert_ok(fixture_load("d", "id,n,p\n1,1,x\n", 1, nullptr, &test_error));
    assert_fails(fixture_load("d", "id\n1\n", 2, nullptr, &test_error), "");
    assert_ok(reset_entity(fixture, "d", &removed, &test_error));
    assert_fails(diff_open(fixture, 1, &test_error), "aren't kept");
    assert_fails(diff_open(fixture, 2, &test_error), "failed");
    assert_fails(diff_open(fixture, 99, &test_error), "no run 99");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_every_diff_is_the_difference_between_two_states),
        fixture_test(test_a_large_diff_is_whole_and_can_be_cut_short),
        fixture_test(test_a_run_without_data_says_why),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
