#include "tests/faults/trial.h"

#include "core/check/check.h"
#include "core/load/recycle.h"
#include "core/repair/drop.h"
#include "core/repair/erase.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "db/sql.h"
#include "tests/support/contents.h"

#define CUSTOMER(columns)                                                                    \
    "entities:\n  customer: {kind: dimension, key: id, input: {new_columns: add}, columns: " \
    "{id: integer, phone: {on_change: overwrite}, " columns "}}\n"
#define SALES(lookups)                                                                            \
    "  sales: {kind: fact, key: n, columns: {n: integer, id: integer, at: timestamp}, lookups: {" \
    "customer_key: {entity: customer, by: id, at: at}" lookups "}}\n"

constexpr int MEMBERS = 30;
constexpr int NEWEST_CUSTOMER_RUN = 2;

static const char *target, *states[2];
static void (*running_test)(const Operation *operation);
static Warehouse *witness; /* a second connection to the fixture; only PostgreSQL's is kept */
static int faults;

/* Each day has other members, cities and phones, and one row that is rejected. With a `note`, there
 * is a new field that holds it. */
static const char *customers(int day, const char *note)
{
    GString *csv = g_string_new(note ? "id,city,phone,rank,note\n" : "id,city,phone,rank\n");
    for (int id = day; id < MEMBERS + day; id++) {
        g_string_append_printf(csv, "%d,%0200d,%d,%s%s%s\n", id, id % 3 ? id : day,
                               id % 5 ? id : day, id == 2 * day ? "high" : "1", note ? "," : "",
                               note ? note : "");
    }
    return folder_keep(g_string_free(csv, FALSE));
}

static const char *sales(int first)
{
    GString *csv = g_string_new("n,id,at\n");
    for (int n = first; n < first + 2 * MEMBERS; n++) {
        g_string_append_printf(csv, "%d,%d,2024-01-%02d\n", n, n % (MEMBERS + 20), 1 + n % 13);
    }
    return folder_keep(g_string_free(csv, FALSE));
}

/* It is long enough for the buffer of SQLite's log to be written out and read again. */
static bool load_late_snapshot(GError **error)
{
    g_autofree char *note = g_strnfill(8000, 'n');
    bool ok = fixture_load("customer", customers(5, note), 5, nullptr, error);
    assert_true(!ok || fixture_result()->rekeyed > 0);
    return ok;
}

static bool load_facts(GError **error)
{
    return fixture_load("sales", sales(MEMBERS), 21, nullptr, error);
}

static bool undo(GError **error)
{
    g_autoptr(GArray) undone = undo_run(fixture, NEWEST_CUSTOMER_RUN, false, error);
    return undone != nullptr;
}

static bool recycle(GError **error)
{
    g_autoptr(Doc) edits = doc_map();
    doc_set(edits, "rank", doc_text("9"));
    g_auto(RunResult) result = {};
    return recycle_rejects(fixture, &(RecycleRequest){.entity = "customer", .edits = edits},
                           &result, error);
}

static bool apply(GError **error)
{
    return fixture_apply(
        CUSTOMER("town: {renamed_from: city}, rank: 'decimal(22,2)', was: {previous_of: town}")
            SALES(", member: {entity: customer, by: id, durable: true}") "  store: {kind: "
                                                                         "dimension, key: id, "
                                                                         "columns: {id: text}}",
        error);
}

static bool reset(GError **error)
{
    int64_t removed = 0;
    return reset_entity(fixture, "customer", &removed, error);
}

static bool erase(GError **error)
{
    int64_t removed = 0;
    return erase_member(fixture, "customer", (const char *[]){"18", nullptr}, &removed, error);
}

static bool drop_column(GError **error)
{
    g_auto(Dropped) dropped = {};
    return drop_definition(fixture, DROP_ANY, "customer.city", &dropped, error);
}

static const Operation operations[] = {
    {"load", load_late_snapshot, false},
    {"load of facts", load_facts, false},
    {"undo", undo, false},
    {"recycle", recycle, false},
    {"apply", apply, false},
    {"reset", reset, false},
    {"erase", erase, true},
    {"drop", drop_column, false},
};

/* What a load draws at random, such as a roll's seed, must be the same at each attempt. */
static void fix_chance(void)
{
    g_random_set_seed(test_seed());
}

void trial_prepare(void)
{
    static int serial;
    fix_chance();
    g_clear_pointer(&witness, warehouse_close);
    g_clear_pointer(&fixture, warehouse_close);
    target = target_new(folder_keep(g_strdup_printf("%d.db", ++serial)));
    fixture = warehouse_open(target, DB_CREATE, &test_error);
    assert_ok(fixture &&
              fixture_apply(CUSTOMER("city: text, rank: integer") SALES(""), &test_error) &&
              fixture_load("customer", customers(1, nullptr), 1, nullptr, &test_error) &&
              fixture_load("customer", customers(9, nullptr), 9, nullptr, &test_error) &&
              fixture_load("sales", sales(1), 20, nullptr, &test_error));
    fix_chance();
}

const char *trial_target(void)
{
    return target;
}

static const char *forget_failed_runs(Db *db)
{
    static const char failed[] = "FROM mapping_histories WHERE status NOT IN ('done', 'undone')";
    g_autofree char *sql = sql_format("SELECT status %s ORDER BY run_no DESC", failed);
    g_autoptr(Batch) rows = db_select(db, "s", sql, DB_NO_ARGS, &test_error);
    assert_ok(rows);
    if (rows->count == 0) {
        return "";
    }
    assert_string_not_equal(rows->values[0].text, "running");
    g_autofree char *script = sql_format(
        "DELETE FROM sk_runs WHERE run_no IN (SELECT run_no %s); DELETE %s;"
        "DELETE FROM mapping_libraries"
        " WHERE mapping_name NOT IN (SELECT mapping_library FROM mapping_histories);"
        "UPDATE sk_counters SET value = (SELECT max(run_no) FROM sk_runs) WHERE name = 'run'",
        failed, failed);
    assert_ok(db_script(db, script, &test_error));
    return folder_keep(g_strdup(rows->values[0].text));
}

static void refuse_finding([[maybe_unused]] void *context, const Finding *finding)
{
    fail_msg("check found in %s: %s", finding->entity->name, finding->fault);
}

static State inspect(Warehouse *warehouse, const char **ending)
{
    assert_ok(warehouse);
    assert_ok(check_warehouse(warehouse, &(CheckRequest){.found = refuse_finding}, &test_error));
    int64_t damage = 0;
    assert_ok(
        target_is_postgres() ||
        db_integer(warehouse->db,
                   "SELECT count(*) FROM pragma_integrity_check WHERE integrity_check <> 'ok'",
                   DB_NO_ARGS, &damage, &test_error));
    assert_int_equal(damage, 0);
    *ending = forget_failed_runs(warehouse->db);
    g_autofree char *contents = contents_of(warehouse->db);
    if (strcmp(contents, states[STATE_AFTER]) == 0) {
        return STATE_AFTER;
    }
    assert_same_contents(contents, states[STATE_BEFORE]);
    return STATE_BEFORE;
}

State trial_inspect(const char *path)
{
    g_autoptr(Warehouse) warehouse = warehouse_open(path, DB_WRITE, &test_error);
    return inspect(warehouse, &(const char *){nullptr});
}

const char *trial_judge(const Operation *operation, const GError *error)
{
    const char *ending = nullptr;
    witness = witness ? witness : warehouse_open(target, DB_WRITE, &test_error);
    State state = inspect(witness, &ending);
    if (!target_is_postgres()) {
        g_clear_pointer(&witness, warehouse_close);
    }
    if (!error && state == STATE_BEFORE) {
        fail_msg("it reported success, and nothing is stored");
    }
    if (error && state == STATE_AFTER && !error_is(error, ERROR_IN_DOUBT) &&
        !operation->tidies_afterwards) {
        fail_msg("it is stored, but reported: %s", error->message);
    }
    assert_true(!error || (*error->message && !strchr(error->message, '\n')));
    if (state == STATE_AFTER) {
        trial_prepare();
    }
    fix_chance();
    return ending;
}

void trial_count_fault(void)
{
    faults++;
}

static Instant stopped_clock(void)
{
    return fixture_day(31);
}

static void run_one(void **state)
{
    const Operation *operation = *state;
    instant_set_clock(stopped_clock);
    trial_prepare();
    states[STATE_BEFORE] = folder_keep(contents_of(fixture->db));
    assert_ok(operation->perform(&test_error));
    states[STATE_AFTER] = folder_keep(contents_of(fixture->db));
    assert_string_not_equal(states[STATE_BEFORE], states[STATE_AFTER]);
    trial_prepare();
    int earlier = faults;
    running_test(operation);
    assert_true(faults > earlier);
}

static int teardown(void **state)
{
    g_clear_pointer(&witness, warehouse_close);
    return fixture_teardown(state);
}

int trial_run_each(const char *title, void (*test)(const Operation *operation))
{
    struct CMUnitTest tests[G_N_ELEMENTS(operations)];
    for (size_t i = 0; i < G_N_ELEMENTS(operations); i++) {
        tests[i] = (struct CMUnitTest){operations[i].name, run_one, folder_setup, teardown,
                                       (void *)&operations[i]};
    }
    running_test = test;
    faults = 0;
    int failed = cmocka_run_group_tests_name(title, tests, nullptr, nullptr);
    print_message("counted: %d %s\n", faults, title);
    return failed;
}
