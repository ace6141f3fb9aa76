#include "core/lookup/member_index.h"
#include "tests/support/fixture.h"

#define STAR                                                                        \
    "entities:\n"                                                                   \
    "  d: {kind: dimension, key: [id], columns: {id: integer, v: text}}\n"          \
    "  f: {kind: fact, key: [no], columns: {no: integer, id: text, at: timestamp}," \
    "      lookups: {d_key: {entity: d, by: [id], at: at}}}\n"

constexpr int MANY = 30000;

static void load(const char *entity, const char *csv, int day, const char *flags)
{
    assert_ok(fixture_load(entity, csv, day, flags, &test_error));
}

static const char *many_members(const char *value)
{
    GString *csv = g_string_new("id,v\n");
    for (int i = 1; i <= MANY; i++) {
        g_string_append_printf(csv, "%d,%s\n", i, value);
    }
    return folder_keep(g_string_free(csv, FALSE));
}

static void test_a_dimension_that_outgrows_its_memory_gives_the_same_keys(void **)
{
    assert_ok(fixture_apply(STAR, &test_error));
    load("d", many_members("a"), 2, nullptr);
    load("d", many_members("b"), 5, nullptr);
    g_autoptr(Layout) layout = layout_read_named(fixture->db, fixture->model, "d", &test_error);
    MemberIndexOptions options = {.dimension = layout, .any_source = true, .memory = 64 << 10};
    g_autoptr(MemberIndex) index = member_index_read(fixture->db, &options, &test_error);
    assert_ok(index);
    g_autoptr(Batch) member = batch_new(1);
    batch_add(member, &VALUE_NONE);
    for (int id = 0; id <= MANY + 1; id++) {
        int day = 1 + id % 6;
        int64_t key = 0;
        member->values[0] = value_integer(id);
        assert_ok(
            member_index_find(index, member, &(Instant){fixture_day(day)}, &key, &test_error));
        assert_int_equal(key, id < 1 || id > MANY ? KEY_NOT_ARRIVED : id + (day < 5 ? 0 : MANY));
    }
}

/* More facts than one stretch holds, and more changed members than are named one by one. */
static void test_a_backdated_snapshot_rekeys_just_the_facts_after_it(void **)
{
    assert_ok(fixture_apply(STAR, &test_error));
    g_autoptr(GString) facts = g_string_new("no,id,at\n");
    for (int i = 0; i < MANY; i++) {
        g_string_append_printf(facts, "%d,%d,2024-01-%02d\n", i, i + 1, 1 + 10 * i / MANY);
    }
    load("f", facts->str, 20, nullptr);
    load("d", many_members("a"), 1, nullptr);
    assert_int_equal(fixture_result()->rekeyed, MANY);
    assert_ok(db_script(fixture->db, "DROP INDEX sk_2_waiting_0", &test_error));
    load("d", many_members("b"), 11, nullptr);
    assert_int_equal(fixture_result()->rekeyed, 0);
    load("d", many_members("c"), 8, nullptr);
    assert_int_equal(fixture_result()->rekeyed, MANY * 3 / 10);
    assert_query("SELECT d.v, min(f.at), max(f.at), max(f.run_no) FROM f "
                 "JOIN d ON d.d_key = f.d_key GROUP BY 1 ORDER BY 1",
                 "a|1|7|1 c|8|10|1");
}

static void test_composite_keys_other_sources_and_local_days(void **)
{
    assert_ok(fixture_apply(
        "settings: {timezone: Australia/Sydney}\n"
        "sources: {east: {files: e, id: 2}}\n"
        "entities:\n"
        "  days: {kind: calendar, start: 2024-01-01, end: 2024-01-02}\n"
        "  d: {kind: dimension, key: [a, b], columns: {a: text, b: text}}\n"
        "  f: {kind: fact, key: [no], columns: {no: integer, a: text, b: text, at: timestamp},"
        "      lookups: {own: {entity: d, by: [a, b]}, east: {entity: d, by: [a, b], source: east},"
        "                day_id: {entity: days, by: [at]}}}\n",
        &test_error));
    load("f", "no,a,b,at\n1,x,,2024-01-01 14:00Z\n2,***,***,2024-01-02 14:00Z\n3,,,\n", 1, nullptr);
    load("d", "a,b\nx,\n", 1, "source=east");
    load("days", nullptr, 0, nullptr);
    assert_query("SELECT own, east, day_id FROM f ORDER BY no", "-99|1|20240102 -99|-99|-99 0|0|0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_dimension_that_outgrows_its_memory_gives_the_same_keys),
        fixture_test(test_a_backdated_snapshot_rekeys_just_the_facts_after_it),
        fixture_test(test_composite_keys_other_sources_and_local_days),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
