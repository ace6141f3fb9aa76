/* The whole engine against the brute-force model: loads, rejects, recycling, undo and look-ups. */
#include "core/check/check.h"
#include "core/load/recycle.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "tests/support/fixture.h"
#include "tests/support/oracle.h"

constexpr int ROUNDS = 12;
constexpr int STEPS = 25;
constexpr int FACTS = 60;

#define MODEL(settings)                                                                 \
    "entities:\n  " ORACLE_ENTITY settings "}\n"                                        \
    "  f: {kind: fact, key: [no], columns: {no: integer, id: integer, at: timestamp},"  \
    "      lookups: {as_of: {entity: d, by: [id], at: at}, own: {entity: d, by: [id]}," \
    "                durable: {entity: d, by: [id], durable: true}}}\n"

/* What a look-up promises, as plain SQL. */
#define FRESH_KEY(column, time)                                                                  \
    "CASE WHEN f.id IS NULL THEN 0 ELSE coalesce("                                               \
    "(SELECT " column " FROM d WHERE d.id = f.id AND d.d_key > 0 AND d.valid_from <= " time      \
    " ORDER BY d.valid_from DESC LIMIT 1), "                                                     \
    "(SELECT " column " FROM d WHERE d.id = f.id AND d.d_key > 0 ORDER BY d.valid_from LIMIT 1)" \
    ", -99) END"

/* What undoing a run must bring back. */
typedef struct {
    int64_t run_no;
    const char *rows;
    Oracle oracle;
} Before;

typedef struct {
    GRand *random;
    int today; /* no input is later; until the last day, most are the next day's snapshot */
    Oracle oracle;
    GArray *dimension_runs, *fact_runs; /* of Before */
} Game;

static const char *all_rows(const char *entity)
{
    return fixture_query(*entity == 'd' ? "SELECT * FROM d ORDER BY 1"
                                        : "SELECT f_key, no, id, at, valid_from, valid_to, run_no, "
                                          "updated_at FROM f ORDER BY 1");
}

static const char *rejects_table(void)
{
    g_autoptr(Layout) layout = layout_read_named(fixture->db, fixture->model, "d", &test_error);
    assert_ok(layout);
    return folder_keep(g_strdup(layout->stores[STORE_REJECTS].table.name));
}

static Batch *open_rejects(void)
{
    g_autofree char *sql = g_strdup_printf(
        "SELECT \"#id\", id, \"#at\" FROM %s WHERE \"#status\" = 0 ORDER BY 1", rejects_table());
    Batch *rejects = db_select(fixture->db, "iit", sql, DB_NO_ARGS, &test_error);
    assert_ok(rejects);
    return rejects;
}

static int day_of(const Value *time)
{
    return (int)((time->integer - fixture_day(0)) / INSTANT_DAY);
}

static void load_dimension(Game *game)
{
    Before before = {.rows = all_rows("d"), .oracle = game->oracle};
    OracleInput input;
    if (game->today < ORACLE_DAYS && g_rand_int_range(game->random, 0, 3)) {
        oracle_next_snapshot(game->random, &game->oracle, ++game->today, &input);
    } else {
        oracle_random_input(game->random, game->today, &input);
    }
    g_autofree char *csv = oracle_csv(&input);
    assert_ok(fixture_load("d", csv, input.day, oracle_flags(&input), &test_error));
    oracle_add(&game->oracle, &input);
    before.run_no = fixture_result()->run_no;
    g_array_append_val(game->dimension_runs, before);
}

static void recycle_one(Game *game)
{
    static const char *const fields[ORACLE_COLUMNS] = {"a", "b", "o", "l", "k"};
    g_autoptr(Batch) rejects = open_rejects();
    if (rejects->count == 0) {
        return;
    }
    const Value *reject = batch_row(rejects, g_rand_int(game->random) % rejects->count);
    Before before = {.rows = all_rows("d"), .oracle = game->oracle};
    OracleInput input = {.kind = INPUT_CHANGES};
    Saying *row = &input.rows[reject[1].integer][day_of(&reject[2])];
    *row = oracle_random_row(game->random);
    g_autoptr(Doc) edits = doc_map();
    for (size_t i = 0; i < ORACLE_COLUMNS; i++) {
        doc_set(edits, fields[i], doc_text((const char *[]){"", "1", "2"}[row->values[i]]));
    }
    g_auto(RunResult) result = {};
    RecycleRequest request = {"d", &reject[0].integer, 1, .edits = edits};
    assert_ok(recycle_rejects(fixture, &request, &result, &test_error));
    oracle_add(&game->oracle, &input);
    before.run_no = result.run_no;
    g_array_append_val(game->dimension_runs, before);
}

static void load_facts(Game *game)
{
    GRand *random = game->random;
    Before before = {.rows = all_rows("f")};
    g_autoptr(GString) csv = g_string_new("no,id,at\n");
    for (int no = g_rand_int_range(random, 0, FACTS); no < FACTS;
         no += g_rand_int_range(random, 1, 4)) {
        int member = g_rand_int_range(random, -1, ORACLE_MEMBERS + 1);
        int day = g_rand_int_range(random, 0, ORACLE_DAYS + 2);
        g_string_append_printf(csv, member < 0 ? "%d," : "%d,%d", no, member);
        g_string_append_printf(csv, day ? ",2024-01-%02d\n" : ",\n", day);
    }
    assert_ok(fixture_load("f", csv->str, g_rand_int_range(random, 1, ORACLE_DAYS + 1), nullptr,
                           &test_error));
    before.run_no = fixture_result()->run_no;
    g_array_append_val(game->fact_runs, before);
}

/* Undoes the newest run, or the newest two. */
static void undo_some(Game *game, const char *entity, GArray *runs)
{
    if (runs->len == 0) {
        return;
    }
    guint kept = runs->len - (runs->len > 1 && g_rand_boolean(game->random) ? 2 : 1);
    const Before *before = &g_array_index(runs, Before, kept);
    g_autoptr(GArray) undone = undo_run(fixture, before->run_no, true, &test_error);
    assert_ok(undone);
    assert_string_equal(all_rows(entity), before->rows);
    if (runs == game->dimension_runs) {
        game->oracle = before->oracle;
    }
    g_array_set_size(runs, kept);
}

static void fail_on_finding([[maybe_unused]] void *context, const Finding *finding)
{
    fail_msg("%s %s: %s", finding->entity->name, finding->key_text, finding->fault);
}

static void verify(const Game *game)
{
    assert_string_equal(fixture_versions("d", ORACLE_COLUMN_LIST),
                        folder_keep(oracle_versions(&game->oracle)));

    int counts[ORACLE_MEMBERS][ORACLE_DAYS + 1] = {};
    g_autoptr(Batch) rejects = open_rejects();
    for (size_t i = 0; i < rejects->count; i++) {
        const Value *reject = batch_row(rejects, i);
        counts[reject[1].integer][day_of(&reject[2])]++;
    }
    assert_memory_equal(counts, game->oracle.open_rejects, sizeof counts);

    assert_query(
        "SELECT count(*) FROM f WHERE as_of <> " FRESH_KEY("d_key", "coalesce(f.at, f.valid_from)"),
        "0");
    assert_query("SELECT count(*) FROM f WHERE own <> " FRESH_KEY("d_key", "f.valid_from"), "0");
    assert_query(
        "SELECT count(*) FROM f WHERE durable <> " FRESH_KEY("durable_key", "f.valid_from"), "0");
}

static void play_step(Game *game)
{
    int pick = g_rand_int_range(game->random, 0, 100);
    if (pick < 55) {
        load_dimension(game);
    } else if (pick < 65) {
        recycle_one(game);
    } else if (pick < 83) {
        load_facts(game);
    } else if (pick < 95) {
        undo_some(game, "d", game->dimension_runs);
    } else {
        undo_some(game, "f", game->fact_runs);
    }
}

static void play(const char *model, int start_of_time)
{
    assert_ok(fixture_apply(model, &test_error));
    g_autoptr(GRand) random = g_rand_new_with_seed(test_seed());
    for (int round = 0; round < ROUNDS; round++) {
        g_autoptr(GArray) dimension_runs = g_array_new(FALSE, FALSE, sizeof(Before));
        g_autoptr(GArray) fact_runs = g_array_new(FALSE, FALSE, sizeof(Before));
        Game game = {random,
                     round % 2 ? ORACLE_DAYS : 1,
                     {.start_of_time = start_of_time},
                     dimension_runs,
                     fact_runs};
        for (int step = 0; step < STEPS; step++) {
            play_step(&game);
            verify(&game);
        }
        assert_ok(check_warehouse(fixture, &(CheckRequest){.found = fail_on_finding}, &test_error));
        int64_t removed = 0;
        assert_ok(reset_entity(fixture, "d", &removed, &test_error));
        assert_query("SELECT count(*) FROM f WHERE as_of > 0 OR own > 0 OR durable > 0", "0");
        assert_ok(round % 2 || reset_entity(fixture, "f", &removed, &test_error));
    }
}

static void test_loads_repairs_and_look_ups_in_any_order(void **)
{
    play(MODEL(""), 0);
}

static void test_the_same_with_a_start_of_time(void **)
{
    play(MODEL(", first_valid_from: 2024-01-03"), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_loads_repairs_and_look_ups_in_any_order),
        fixture_test(test_the_same_with_a_start_of_time),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
