#include "core/repair/drop.h"
#include "core/repair/reset.h"
#include "core/repair/undo.h"
#include "tests/support/fixture.h"

static const char model[] =
    "sources: {d: {files: .}}\n"
    "entities:\n"
    "  d: {kind: dimension, key: id, columns: {id: text, a: text, b: {check: b <> c}, c: text}}\n"
    "  f: {kind: fact, key: n, columns: {n: integer, id: text}, lookups: {k: {entity: d, by: "
    "id}}}\n"
    "jobs: {j: {entity: d, source: d, files: x, map: {b: bee}}}\n"
    "flows: {nightly: [j]}\n";

static bool drop(const char *name)
{
    g_auto(Dropped) dropped = {};
    return drop_definition(fixture, DROP_ANY, name, &dropped, &test_error);
}

static const char *table_names(void)
{
    g_auto(GStrv) tables = db_tables(fixture->db, &test_error);
    assert_ok(tables);
    return folder_keep(g_strjoinv(" ", tables));
}

static void set_up_star(void)
{
    assert_ok(fixture_apply(model, &test_error));
    assert_ok(fixture_load("d", "id,a,b,c\nA,1,x,y\nB,,x,y\n", 1, nullptr, &test_error));
    assert_ok(fixture_load("d", "id,a,b,c\nA,2,x,y\nB,,x,y\n", 2, nullptr, &test_error));
    assert_ok(fixture_load("f", "n,id\n1,A\n", 3, nullptr, &test_error));
}

static void test_what_is_used_stays(void **)
{
    set_up_star();
    assert_fails(drop("d"), "write entity:d or source:d");
    assert_fails(drop("entity:d"), "used by entities.f.lookups.k.entity, jobs.j.entity");
    assert_fails(drop("source:d"), "jobs.j.source");
    assert_fails(drop("j"), "flows.nightly.jobs");
    assert_fails(drop("d.id"), "part of the key");
    assert_fails(drop("f.id"), "entities.f.lookups.k.by");
    assert_fails(drop("d.b"), "jobs.j.map");
    assert_fails(drop("d.c"), "entities.d.columns.b");
    assert_fails(drop("nighty"), "did you mean 'nightly'?");
    assert_query("SELECT count(*) FROM d WHERE d_key > 0", "3");
}

static void test_a_column_goes_and_its_versions_merge(void **)
{
    set_up_star();
    g_auto(Dropped) planned = {};
    assert_ok(drop_plan(fixture, DROP_ANY, "D.A", &planned, &test_error));
    assert_string_equal(planned.what, "column d.a");
    assert_int_equal(planned.rows, 2);
    assert_query("SELECT k FROM f", "3");

    assert_ok(drop("d.a"));
    assert_string_equal(fixture_versions("d", "id, d_key"), "A|1|1|open B|2|1|open");
    assert_query("SELECT k FROM f", "1");
    assert_fails(undo_run(fixture, 2, false, &test_error), "");
}

static void test_a_look_up_goes_like_a_column(void **)
{
    set_up_star();
    assert_ok(drop("f.k"));
    assert_ok(drop("f.id"));
    assert_string_equal(fixture_versions("f", "n"), "1|3|open");
}

static void test_everything_goes_but_the_history(void **)
{
    const char *tables = table_names();
    set_up_star();
    static const char *const names[] = {"nightly", "j", "source:d", "f", "d"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_ok(drop(names[i]));
    }
    assert_string_equal(table_names(), tables);
    assert_int_equal(doc_count(fixture->model->doc), 0);
    assert_query("SELECT count(*) FROM sk_sweeps", "0");
    assert_query("SELECT entity FROM mapping_histories ORDER BY run_no", "d d f");

    assert_ok(fixture_apply(model, &test_error));
    assert_fails(undo_run(fixture, 2, false, &test_error), "");
}

static void drop_table_by_hand(const char *name)
{
    g_autofree char *script = g_strdup_printf(
        "DROP VIEW %s_current; DROP VIEW IF EXISTS %s_members; DROP TABLE %s", name, name, name);
    assert_ok(db_script(fixture->db, script, &test_error));
}

static void test_an_entity_that_lost_its_table_is_reset_or_dropped(void **)
{
    set_up_star();
    drop_table_by_hand("d");
    int64_t removed = 0;
    assert_ok(reset_entity(fixture, "d", &removed, &test_error));
    assert_query("SELECT k FROM f", "-99");
    assert_ok(fixture_load("d", "id,a,b,c\nA,1,x,y\n", 1, nullptr, &test_error));
    assert_query("SELECT k FROM f", "4");

    drop_table_by_hand("f");
    assert_ok(drop("f"));
    assert_null(model_entity(fixture->model, "f", nullptr));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(test_what_is_used_stays),
        fixture_test(test_a_column_goes_and_its_versions_merge),
        fixture_test(test_a_look_up_goes_like_a_column),
        fixture_test(test_everything_goes_but_the_history),
        fixture_test(test_an_entity_that_lost_its_table_is_reset_or_dropped),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
