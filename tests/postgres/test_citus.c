/* On the Citus coordinator that $STARKEEP_TEST_CITUS names, which has at least two workers. */
#include "core/check/check.h"
#include "core/copy/copy.h"
#include "core/lookup/pushdown.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "db/sql.h"
#include "tests/support/fixture.h"

#define DIMENSIONS                                                                        \
    "entities:\n"                                                                         \
    "  days: {kind: calendar, start: 2024-01-01, end: 2024-01-09}\n"                      \
    "  d: {kind: dimension, key: [id], columns: {id: text, v: text}}\n"                   \
    "  pair: {kind: dimension, key: [id, n], columns: {id: text, n: integer, v: text}}\n" \
    "  big: {kind: dimension, key: [id], distribute: true, columns: {id: text, v: text}}\n"
#define FACT(more_lookups)                                                                       \
    "  f: {kind: fact, key: [no], columns: {no: integer, id: text, n: integer, at: timestamp,\n" \
    "          tag: {type: text(2), one_of: [a, b]}, owner: {type: text, references: d}},\n"     \
    "      lookups: {d_key: {entity: d, by: [id], at: at}, day: {entity: days, by: [at]},\n"     \
    "          d_durable: {entity: d, by: [id], durable: true}, d_by_number: {entity: d, by: "   \
    "[n]},\n"                                                                                    \
    "          pair_key: {entity: pair, by: [id, n], at: at},\n"                                 \
    "          big_key: {entity: big, by: [id], at: at}" more_lookups "}}\n"
#define FACTS "no,id,n,at,tag,owner\n"
#define ALL_KEYS                                                                            \
    "SELECT no, d_key, day, d_durable, d_by_number, pair_key, big_key FROM f ORDER BY no, " \
    "valid_from"

static void use(const char *target)
{
    warehouse_close(fixture);
    fixture = warehouse_open(target, DB_CREATE, &test_error);
    assert_ok(fixture);
}

static void use_cluster(void)
{
    use(target_new_on("STARKEEP_TEST_CITUS"));
    assert_true(db_is_cluster(fixture->db));
}

static void load(const char *entity, const char *csv, int day)
{
    assert_ok(fixture_load(entity, csv, day, "feed=changes", &test_error));
}

static void load_star(void)
{
    assert_ok(fixture_apply(DIMENSIONS FACT(""), &test_error));
    assert_ok(fixture_load("days", nullptr, 0, nullptr, &test_error));
    load("d", "id,v\nA,a\nB,b\n", 1);
    load("f", FACTS "1,A,,2024-01-02,a,A\n2,B,,2024-01-20,b,\n3,Z,,,,\n4,,,,,\n5,A,,,,\n", 2);
    load("f", FACTS "1,A,,2024-01-06,a,A\n5,B,,,,\n", 7);
}

static void keep_finding(void *text, const Finding *finding)
{
    g_string_append_printf(text, "%s: %s\n", finding->key_text, finding->fault);
}

static void keep_summary(void *text, const CheckSummary *summary)
{
    sql_append(text, "%d rows, %d waiting", summary->rows, summary->not_arrived);
}

static const char *check_facts(void)
{
    GString *text = g_string_new(nullptr);
    CheckRequest request = {(const char *[]){"f", nullptr}, keep_finding, keep_summary,
                            .context = text};
    assert_ok(check_warehouse(fixture, &request, &test_error));
    return folder_keep(g_string_free(text, FALSE));
}

static void facts_are_spread_and_dimensions_are_everywhere(void **)
{
    use_cluster();
    load_star();
    assert_query("SELECT table_name::text, distribution_column FROM public.citus_tables "
                 "WHERE table_name::text ~ '^[a-z]+$' ORDER BY 1",
                 "big|id d|<none> days|<none> f|no pair|<none>");
    assert_query(
        "SELECT count(*), count(DISTINCT colocation_id) FROM public.citus_tables, sk_entities "
        "WHERE name = 'f' AND table_name::text ~ ('^(f$|sk_' || entity_id || '_)')",
        "6|1");
    assert_query("SELECT count(DISTINCT (nodename, nodeport)) > 1 FROM pg_dist_shard_placement "
                 "JOIN pg_dist_shard USING (shardid) WHERE logicalrelid = 'f'::regclass",
                 "true");
}

static void the_workers_need_no_rows_from_elsewhere_to_look_up(void **)
{
    use_cluster();
    load_star();
    g_autoptr(Layout) layout = layout_read_named(fixture->db, fixture->model, "f", &test_error);
    g_autoptr(GString) pushed = g_string_new(nullptr);
    for (size_t i = 0; i < layout->entity->lookup_count; i++) {
        g_autofree char *key = pushdown_key(fixture->db, layout, i);
        const char *name = layout->entity->lookups[i].name;
        if (key) {
            g_autofree char *sql = sql_format("EXPLAIN UPDATE f SET %N = %s", name, key);
            g_autoptr(Batch) plan = db_select(fixture->db, "s", sql, DB_NO_ARGS, &test_error);
            assert_ok(plan);
            assert_contains(plan->values[1].text, "Task Count");
            sql_append(pushed, "%s ", name);
        }
    }
    assert_string_equal(pushed->str, "d_key day d_durable pair_key ");
}

static const char *random_csv(GRand *random, const char *entity)
{
    static const char *const ids[] = {"", "A", "B", "1", "***"}, *const numbers[] = {"", "1", "2"};
    bool is_fact = strcmp(entity, "f") == 0, is_pair = strcmp(entity, "pair") == 0;
    GString *csv = g_string_new(is_fact ? FACTS : is_pair ? "id,v,n\n" : "id,v\n");
    for (int i = 0; i < (is_fact ? 20 : 2); i++) {
        const char *id = ids[g_rand_int_range(random, !is_fact && !is_pair, G_N_ELEMENTS(ids))];
        const char *number = numbers[g_rand_int_range(random, 0, G_N_ELEMENTS(numbers))];
        int day = g_rand_int_range(random, 0, 12);
        if (is_fact) {
            g_string_append_printf(csv, day ? "%d,%s,%s,2024-01-%02d,,\n" : "%d,%s,%s,,,\n", i, id,
                                   number, day);
        } else {
            g_string_append_printf(csv, "%s,%d%s%s\n", id, day % 3, is_pair ? "," : "",
                                   is_pair ? number : "");
        }
    }
    return folder_keep(g_string_free(csv, FALSE));
}

/* The facts' keys, and how many have changed, after each of some random steps. */
static const char *random_story(void)
{
    static const char *const entities[] = {"f", "d", "pair", "d", "pair", "big"};
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    GString *story = g_string_new(nullptr);
    assert_ok(fixture_apply(DIMENSIONS FACT(""), &test_error));
    for (size_t step = 0; step < 5 * G_N_ELEMENTS(entities); step++) {
        const char *entity = entities[step % G_N_ELEMENTS(entities)];
        load(entity, random_csv(random, entity), g_rand_int_range(random, 1, 12));
        if (g_rand_int_range(random, 0, 4) == 0) {
            g_autoptr(GArray) undone =
                undo_run(fixture, fixture_result()->run_no, false, &test_error);
            assert_ok(undone);
        }
        sql_append(story, "%d: %s\n", fixture_result()->rekeyed, fixture_query(ALL_KEYS));
    }
    assert_ok(fixture_load("days", nullptr, 0, nullptr, &test_error));
    assert_ok(fixture_apply(DIMENSIONS FACT(", late: {entity: d, by: [id], at: at}"), &test_error));
    sql_append(story, "%s\n", fixture_query(ALL_KEYS));
    load("d", "id,v\nA,late\nB,late\n", 6);
    assert_query("SELECT count(*) FROM f WHERE late IS DISTINCT FROM d_key", "0");
    g_string_append(story, check_facts());
    return folder_keep(g_string_free(story, FALSE));
}

static void the_workers_give_the_keys_that_one_machine_gives(void **)
{
    use_cluster();
    const char *on_cluster = random_story();
    use("single.db");
    assert_string_equal(on_cluster, random_story());
}

static void the_workers_miss_no_fault(void **)
{
    static const struct {
        const char *damage, *finding;
    } cases[] = {
        {"d_key = 2 WHERE no = 1", "1: d_key is 2"},
        {"day = NULL WHERE no = 2", "2: day is NULL"},
        {"big_key = 1 WHERE no = 3", "3: big_key is 1"},
        {"valid_to = '2024-01-08' WHERE no = 5 AND is_current = 'N'", "5: its period overlaps"},
        {"valid_to = valid_from, is_current = 'N' WHERE no = 4", "4: its period is empty"},
        {"is_current = 'N' WHERE no = 3", "3: is_current should be Y"},
        {"tag = 'c' WHERE no = 2", "not in one_of"},
        {"owner = 'nobody' WHERE no = 4", "nobody"},
        {"at = 'infinity' WHERE no = 4", "'infinity' doesn't fit"},
    };
    use_cluster();
    load_star();
    assert_string_equal(check_facts(), "7 rows, 6 waiting");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        assert_null(strstr(check_facts(), cases[i].finding));
        assert_ok(sql_run(fixture->db, &test_error, "UPDATE f SET %s", cases[i].damage));
        assert_contains(check_facts(), cases[i].finding);
    }
}

static bool change_facts_and_members(Warehouse *warehouse, [[maybe_unused]] void *context,
                                     GError **error)
{
    return db_script(warehouse->db,
                     "UPDATE f SET tag = 'b'; UPDATE d SET v = 'z'; ANALYZE d;"
                     "UPDATE f SET n = 1 FROM d WHERE d.d_key = f.d_key",
                     error) &&
           FAIL(error, "that is enough");
}

static void a_change_that_fails_leaves_every_node_as_it_was(void **)
{
    use_cluster();
    load_star();
    const char *everything = "SELECT * FROM f JOIN d USING (d_key) ORDER BY f_key";
    const char *before = fixture_query(everything);
    assert_fails(warehouse_change(fixture, "d", change_facts_and_members, nullptr, &test_error),
                 "enough");
    assert_query(everything, before);
}

static bool apply_fact(const char *columns, GError **error)
{
    return fixture_apply(
        folder_keep(sql_format("settings: {timezone: Europe/Berlin}\nentities: {g: "
                               "{kind: fact, key: [a, b], columns: {%s}}}",
                               columns)),
        error);
}

static void columns_widen_but_the_spreading_one_stays(void **)
{
    use_cluster();
    assert_ok(apply_fact("a: date, b: {type: integer, required: true}", &test_error));
    load("g", "a,b\n2024-07-01,1\n,2\n", 1);
    assert_fails(apply_fact("a: date, b: integer", &test_error), "spreads its rows by b");
    assert_fails(apply_fact("a: date, b: {type: 'decimal(20,1)', required: true}", &test_error),
                 "`reset g`");
    assert_ok(apply_fact("a: timestamp, b: {type: integer, required: true}", &test_error));
    assert_query("SELECT a FROM g ORDER BY b", "2024-06-30 22:00:00 ~");
    assert_ok(reset_entity(fixture, "g", &(int64_t){}, &test_error));
    assert_ok(apply_fact("a: timestamp, b: integer", &test_error));
    load("g", "a,b\n2024-07-01,\n", 1);
    assert_ok(check_warehouse(fixture, &(CheckRequest){}, &test_error));
}

static void a_warehouse_from_before_the_cluster_stays_in_one_place(void **)
{
    const char *target = target_new_on("STARKEEP_TEST_CITUS");
    const char *spread = "FROM pg_dist_partition WHERE pg_table_is_visible(logicalrelid)";
    use(target);
    assert_ok(fixture_apply(DIMENSIONS, &test_error));
    assert_ok(
        sql_run(fixture->db, &test_error, "SELECT undistribute_table(logicalrelid) %s", spread));
    use(target);
    load_star();
    load("d", "id,v\nZ,late\n", 1);
    assert_query("SELECT d_key FROM f WHERE no = 3", "3");
    assert_query(folder_keep(sql_format("SELECT count(*) %s", spread)), "0");
}

static void a_file_moves_to_the_cluster_and_back(void **)
{
    const char *cluster = target_new_on("STARKEEP_TEST_CITUS");
    use("single.db");
    load_star();
    const char *keys = fixture_query(ALL_KEYS);
    g_auto(Copy) there = {}, back = {};
    assert_ok(copy_warehouse(fixture, cluster, &there, &test_error));
    use(cluster);
    assert_query(
        "SELECT distribution_column FROM public.citus_tables WHERE table_name = 'f'::regclass",
        "no");
    assert_ok(copy_backup(fixture, "back.db", &back, &test_error));
    use("back.db");
    assert_query(ALL_KEYS, keys);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(facts_are_spread_and_dimensions_are_everywhere),
        fixture_test(the_workers_need_no_rows_from_elsewhere_to_look_up),
        fixture_test(the_workers_give_the_keys_that_one_machine_gives),
        fixture_test(the_workers_miss_no_fault),
        fixture_test(a_change_that_fails_leaves_every_node_as_it_was),
        fixture_test(columns_widen_but_the_spreading_one_stays),
        fixture_test(a_warehouse_from_before_the_cluster_stays_in_one_place),
        fixture_test(a_file_moves_to_the_cluster_and_back),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
