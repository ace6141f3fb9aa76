/* Undo, reset and erase. */
#include "core/repair/erase.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "tests/support/fixture.h"

#define STAR                                                               \
    "settings: {undo_days: 2}\n"                                           \
    "sources: {east: {files: e, id: 2}}\n"                                 \
    "entities:\n"                                                          \
    "  d: {kind: dimension, key: [id], columns: {id: text, v: text(6)}}\n" \
    "  f: {kind: fact, key: [no], columns: {no: integer, id: text},"       \
    "      lookups: {d_key: {entity: d, by: [id]}}}\n"

static int64_t load(const char *entity, const char *csv, int day, const char *flags)
{
    assert_ok(fixture_load(entity, csv, day, flags, &test_error));
    return fixture_result()->run_no;
}

static bool undo(int64_t run_no, bool and_later)
{
    g_autoptr(GArray) undone = undo_run(fixture, run_no, and_later, &test_error);
    return undone != nullptr;
}

static void test_an_older_run_takes_the_later_ones_along(void **)
{
    assert_ok(fixture_apply(STAR, &test_error));
    load("d", "id,v\nA,a\n", 1, nullptr);
    load("d", "id,v\nA,b\n", 2, nullptr);
    load("f", "no,id\n1,A\n", 3, nullptr);
    load("d", "id,v\nA,c\n", 3, nullptr);
    assert_fails(undo(2, false), "later runs (4)");
    assert_ok(undo(2, true));
    assert_query("SELECT status FROM mapping_histories ORDER BY run_no", "done undone done undone");
    assert_query("SELECT d_key, run_no FROM f", "1|3");
    assert_fails(undo(2, false), "is undone");
    load("d", "id,v\nA,d\n", 5, nullptr);
    assert_query("SELECT d_key FROM d_current", "4");
}

static void test_undo_takes_back_columns_and_rejects(void **)
{
    load("d", "id\nA\n", 1, "key=id");
    assert_ok(undo(load("d", "id,more\nA,x\n,x\n", 2, nullptr), false));
    assert_int_equal(model_entity(fixture->model, "d", nullptr)->column_count, 1);
    assert_query("SELECT count(*) FROM sk_1_rejects", "0");
    assert_query("SELECT id, run_no FROM d_current", "A|1");
}

static Instant three_days_on(void)
{
    return g_get_real_time() + 3 * INSTANT_DAY;
}

static void test_undo_data_expires(void **)
{
    assert_ok(fixture_apply(STAR, &test_error));
    load("d", "id,v\nA,a\n", 1, nullptr);
    load("d", "id,v\nA,b\n", 2, nullptr);
    instant_set_clock(three_days_on);
    assert_fails(undo(2, false), "older than undo_days");
    load("d", "id,v\nA,c\n", 3, nullptr);
    assert_query("SELECT v FROM sk_1_undo", "b");
    assert_ok(undo(3, false));
}

static void test_reset_sends_facts_back_to_waiting(void **)
{
    assert_ok(fixture_apply(STAR, &test_error));
    load("d", "id,v\nA,a\n", 9, nullptr);
    load("f", "no,id\n1,A\n2,\n", 9, nullptr);
    int64_t removed = 0;
    assert_ok(reset_entity(fixture, "d", &removed, &test_error));
    assert_int_equal(removed, 1);
    assert_query("SELECT d_key FROM f ORDER BY no", "-99 0");
    assert_fails(undo(1, false), "reset or drop");
    load("d", "id,v\nA,a\n", 1, "feed=changes");
    assert_string_equal(fixture_versions("d", "d_key"), "2|1|open");
    assert_query("SELECT d_key FROM f ORDER BY no", "2 0");
}

static void test_an_erased_member_never_comes_back(void **)
{
    assert_ok(fixture_apply(STAR, &test_error));
    load("d", "id,v\nA,secret\nB,b\n", 1, nullptr);
    load("d", "id,v\nA,secret\n", 1, "source=east");
    load("f", "no,id\n1,A\n", 2, nullptr);
    load("d", "id,v\nA,secrets\nB,b\n", 2, nullptr);
    int64_t newest = load("d", "id,v\nA,other\nB,b\n", 3, nullptr), removed = 0;
    assert_ok(erase_member(fixture, "d", (const char *[]){"A", nullptr}, &removed, &test_error));
    assert_int_equal(removed, 3);
    assert_query("SELECT d_key FROM f", "-99");
    assert_query("SELECT count(*) FROM sk_1_rejects", "0");
    assert_query("SELECT count(*) FROM mapping_histories WHERE message LIKE '%secret%'", "0");

    assert_ok(undo(newest, false));
    assert_string_equal(fixture_versions("d", "id"), "B|1|open");
    assert_ok(reset_entity(fixture, "d", &removed, &test_error));
    load("d", "id,v\nA,a\nB,b\n", 4, nullptr);
    assert_contains(fixture_result()->message, "erased members dropped: 1");
    assert_string_equal(fixture_versions("d", "id"), "B|4|open");
}

static void test_an_erased_key_keeps_its_spaces_and_outlasts_widening(void **)
{
#define KEYED(number, day)                                                                        \
    "settings: {timezone: Asia/Tokyo}\n"                                                          \
    "entities: {d: {kind: dimension, key: [id, n, day], columns: {id: {type: text, trim: false}," \
    " n: '" number "', day: " day "}}}"
    const char *csv = "id,n,day\n a,10,2024-01-01\na,10,2024-01-01\n";
    int64_t removed = 0;
    assert_ok(fixture_apply(KEYED("integer", "date"), &test_error));
    load("d", csv, 1, nullptr);
    assert_ok(erase_member(fixture, "d", (const char *[]){" a", "10", "2024-01-01", nullptr},
                           &removed, &test_error));
    assert_ok(fixture_apply(KEYED("decimal(21,2)", "timestamp"), &test_error));
    load("d", csv, 2, nullptr);
    assert_query("SELECT id FROM d WHERE d_key > 0", "a");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_an_older_run_takes_the_later_ones_along),
        fixture_test(test_undo_takes_back_columns_and_rejects),
        fixture_test(test_undo_data_expires),
        fixture_test(test_reset_sends_facts_back_to_waiting),
        fixture_test(test_an_erased_member_never_comes_back),
        fixture_test(test_an_erased_key_keeps_its_spaces_and_outlasts_widening),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
