#include "core/check/check.h"

#include "tests/support/fixture.h"

#define STAR(more_columns)                                                                         \
    "entities:\n"                                                                                  \
    "  days: {kind: calendar, start: 2024-01-01, end: 2024-01-09}\n"                               \
    "  zone: {kind: dimension, key: [code], columns: {code: text}}\n"                              \
    "  d: {kind: dimension, key: [id], columns: {id: text, name: {type: text(4), required: true}," \
    "      n: {type: integer, check: n > 0}, zone: {type: text, references: zone},"                \
    "      tier: {type: text, optional: true, required: true, one_of: [gold]}" more_columns "}}\n" \
    "  f: {kind: fact, key: [no], columns: {no: integer, id: text, at: timestamp},"                \
    "      lookups: {d_key: {entity: d, by: [id], at: at}}}\n"

typedef struct {
    GString *faults;
    CheckSummary last;
} Findings;

static void keep_finding(void *context, const Finding *finding)
{
    g_string_append_printf(((Findings *)context)->faults, "%s %s: %s\n", finding->entity->name,
                           finding->key ? finding->key_text : "-", finding->fault);
}

static void keep_summary(void *context, const CheckSummary *summary)
{
    ((Findings *)context)->last = *summary;
}

static const char *faults(CheckSummary *last)
{
    Findings findings = {.faults = g_string_new(nullptr)};
    CheckRequest request = {.found = keep_finding, .checked = keep_summary, .context = &findings};
    assert_ok(check_warehouse(fixture, &request, &test_error));
    *last = findings.last;
    return folder_keep(g_string_free(findings.faults, FALSE));
}

static void load_star(void)
{
    assert_ok(fixture_apply(STAR(""), &test_error));
    FilesRequest calendar = {
        .entity = "days", .paths = (const char *[]){nullptr}, .as_of = INSTANT_NONE};
    assert_ok(load_files(fixture, &calendar, &test_error));
    assert_ok(fixture_load("zone", "code\nN\n", 1, nullptr, &test_error));
    assert_ok(
        fixture_load("d", "id,name,n,zone\nA,a,1,N\nB,b,1,\nC,c,1,\n", 1, nullptr, &test_error));
    assert_ok(
        fixture_load("d", "id,name,n,zone\nA,a,2,N\nB,b,1,\nC,c,1,\n", 5, nullptr, &test_error));
    assert_ok(fixture_load("f", "no,id,at\n1,A,2024-01-02\n2,Z,2024-01-02\n3,A,never\n", 6, nullptr,
                           &test_error));
}

static void test_a_sound_star_has_only_counts(void **)
{
    CheckSummary fact;
    load_star();
    assert_ok(fixture_apply(STAR(", added: {type: text, required: true}"), &test_error));
    assert_string_equal(faults(&fact), "");
    assert_int_equal(fact.rows, 2);
    assert_int_equal(fact.not_arrived, 1);
    assert_int_equal(fact.open_rejects, 1);
}

/* The state is the damage, then each fault that it must bring. */
static void test_damage_is_named(void **state)
{
    const char *const *damage = *state;
    CheckSummary summary;
    load_star();
    assert_ok(db_script(fixture->db, damage[0], &test_error));
    const char *found = faults(&summary);
    g_auto(GStrv) lines = g_strsplit(found, "\n", -1);
    size_t count = 0;
    while (damage[++count]) {
        assert_contains(found, damage[count]);
    }
    assert_int_equal(g_strv_length(lines), count);
}

static bool refuse_to_go_on([[maybe_unused]] void *context, [[maybe_unused]] const Entity *entity,
                            [[maybe_unused]] double fraction)
{
    return false;
}

static void test_it_can_be_cancelled_and_refuses_unknown_names(void **)
{
    load_star();
    CheckRequest request = {.found = keep_finding, .progress = refuse_to_go_on};
    assert_fails(check_warehouse(fixture, &request, &test_error), "cancelled");
    request.entities = (const char *[]){"d", "nothing", nullptr};
    assert_fails(check_warehouse(fixture, &request, &test_error), "nothing");
}

#define damage_test(sql, ...)                                                        \
    {                                                                                \
        sql, test_damage_is_named, fixture_setup, fixture_teardown, (const char *[]) \
        {                                                                            \
            sql, __VA_ARGS__, nullptr                                                \
        }                                                                            \
    }

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_a_sound_star_has_only_counts),
        fixture_test(test_it_can_be_cancelled_and_refuses_unknown_names),
        damage_test("UPDATE d SET valid_to = '2024-01-07 00:00:00' WHERE d_key = 1",
                    "d A: its period overlaps that of row 1"),
        damage_test("UPDATE d SET valid_to = valid_from WHERE d_key = 1",
                    "d A: its period is empty"),
        damage_test("UPDATE d SET valid_to = '9999-12-31 00:00:00' WHERE d_key = 1",
                    "d A: two open versions", "d A: is_current should be Y"),
        damage_test("UPDATE f SET is_current = 'N' WHERE no = 2", "f 2: is_current should be Y"),
        damage_test("UPDATE d SET durable_key = 77 WHERE id = 'B'", "d B: its durable_key"),
        damage_test("UPDATE d SET durable_key = 2 WHERE d_key = 4", "d A: its durable_key is 2"),
        damage_test("UPDATE d SET durable_key = 3 WHERE id = 'B'", "d B: it shares",
                    "d C: it shares"),
        damage_test("DELETE FROM d WHERE d_key = 0", "d -: the default row 0 is missing"),
        damage_test("DELETE FROM days WHERE day_id IN (-99, 20240103, 20240104)",
                    "days -: the default row -99", "from 2024-01-03 to 2024-01-04"),
        damage_test("UPDATE f SET d_key = 4 WHERE no = 1",
                    "f 1: d_key is 4, but a fresh look-up in d gives 1"),
        damage_test("UPDATE d SET name = NULL WHERE id = 'B'", "d B: it breaks a rule"),
        damage_test("UPDATE d SET n = 0 WHERE id = 'B'", "d B: it breaks a rule"),
        damage_test("UPDATE d SET zone = 'S' WHERE id = 'B'", "d B: it breaks a rule"),
        damage_test("UPDATE d SET tier = 'tin' WHERE id = 'B'", "d B: it breaks a rule"),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
