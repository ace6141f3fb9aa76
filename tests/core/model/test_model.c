#include "core/model/verify.h"
#include "tests/support/program.h"

#define DIMENSION(columns, more) \
    "entities: {d: {kind: dimension, key: id, columns: {id: text, " columns "}, " more "}}\n"
#define STAR(lookup)                                         \
    "entities:\n"                                            \
    "  d: {kind: dimension, key: id, columns: {id: text}}\n" \
    "  t: {kind: calendar, start: 2024-01-01, years: 1}\n"   \
    "  f: {kind: fact, key: n, columns: {n: integer, id: text}, lookups: {" lookup "}}\n"
#define SOURCES "sources: {a: {files: /a, id: 1}, b: {files: /b, id: 2}, c: {sqlite: /c}}\n"
#define JOBS(jobs) SOURCES STAR("k: {entity: d, by: id}") "jobs: {" jobs "}\n"

static Model *build(const char *yaml)
{
    g_autoptr(Doc) doc = doc_parse(yaml, strlen(yaml), "m.yml", &test_error);
    g_autoptr(Model) model = doc ? model_new(doc, "m.yml", &test_error) : nullptr;
    return model && model_verify(model, "m.yml", &test_error) ? g_steal_pointer(&model) : nullptr;
}

static void test_the_manuals_example(void **)
{
    const char *manual = program_project_file("docs/model.md");
    g_auto(GStrv) parts = g_strsplit(manual, "```", 3);
    g_autoptr(Model) model = build(parts[1] + strlen("yaml"));
    assert_ok(model);
    const Entity *orders = model_entity(model, "Orders", nullptr);
    assert_string_equal(orders->system[SYSTEM_SURROGATE], "orders_key");
    assert_null(orders->system[SYSTEM_DURABLE_KEY]);
    assert_string_equal(orders->lookups[0].target->name, "shop");
    assert_string_equal(orders->lookups[0].at->name, "placed_at");
    assert_int_equal(orders->lookups[0].source_id, 1);
    const Job *job = model_job(model, "load_orders", nullptr);
    assert_int_equal(job->slice.start, instant_of_date((CivilDate){2023, 1, 1}) - INSTANT_HOUR);
    assert_true(job->enabled && job->retries == 3 && job->slice.lookback.unit == UNIT_HOURS);
    assert_string_equal(model_flow(model, "nightly", nullptr)->jobs[1], "load_orders");
    assert_int_equal(model_source(model, "warehouse", nullptr)->kind, SOURCE_WAREHOUSE);
    assert_fails(model_entity(model, "order", &test_error), "did you mean 'orders'?");
    assert_fails(model_entity(model, "zzz", &test_error), "choose from day, orders, shop");
}

static void test_names_fold_in_any_script(void **)
{
    g_autoptr(Model) model = build("entities: {ГОРОД: {kind: Dimension, key: [SELECT], versioning: "
                                   "no, columns: {Select: text, नाम: , 2024: integer}}}");
    assert_ok(model);
    const Entity *entity = model_entity(model, "Город", nullptr);
    assert_string_equal(entity->name, "город");
    assert_true(entity_column(entity, "select", nullptr)->is_key);
    assert_int_equal(entity_column(entity, "नाम", nullptr)->on_change, ON_CHANGE_OVERWRITE);
}

static void test_years_from_a_leap_day(void **)
{
    g_autoptr(Model) model = build("entities: {t: {kind: calendar, start: 2024-02-29, years: 1}}");
    assert_ok(model);
    assert_int_equal(model->entities[0].calendar.end, instant_of_date((CivilDate){2025, 2, 28}));
}

typedef struct {
    const char *yaml, *words;
} Mistake;

static void assert_refused(const Mistake *mistakes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        assert_fails(build(mistakes[i].yaml), mistakes[i].words);
    }
}

static void test_mistakes_in_entities(void **)
{
    static const Mistake mistakes[] = {
        {"\n" DIMENSION("a: {on_chnage: overwrite}", ""),
         "m.yml, line 2: entities.d.columns.a.on_chnage: unknown setting 'on_chnage': did you mean "
         "'on_change'?"},
        {"just text", "expected settings"},
        {"entities: [a]", "expected entries"},
        {"entities: {d: {key: id}}", "'kind' is missing"},
        {"entities: {d: {kind: fact, key: [], columns: {a: text}}}", "'key' is missing"},
        {"entities: {d: {kind: fact, key: [a, A], columns: {a: text}}}", "listed twice"},
        {"entities: {d: {kind: fact, key: b, columns: {a: text}}}", "no column 'b'"},
        {"entities: {d: {kind: fact, key: a, columns: {a: {optional: true}}}}", "a key column"},
        {DIMENSION("ID: text", ""), "given twice"},
        {DIMENSION("a b: text", ""), "can't be a name"},
        {DIMENSION("a: {type: [text]}", ""), "single value"},
        {DIMENSION("a: {expr: coalesce(b,c)}", ""), "put quotes around a value that has a comma"},
        {DIMENSION("a: {expr: 'b +'}", ""), "columns.a.expr: "},
        {DIMENSION("a: {expr: b, from: c}", ""), "not both"},
        {DIMENSION("a: {check: b > 0}", ""), "no column 'b'"},
        {DIMENSION("a: {type: integer, one_of: [1, x]}", ""), "columns.a: "},
        {DIMENSION("a: {format: '%Y'}", ""), "only a date"},
        {DIMENSION("a: {references: e}", ""), "no entity 'e'"},
        {DIMENSION("a: {previous_of: id}", ""), "makes no versions"},
        {DIMENSION("a: text, b: {type: text(2), previous_of: a}", ""), "make it text"},
        {DIMENSION("a: text, b: {previous_of: a, from: x}", ""), "Starkeep fills"},
        {DIMENSION("d_key: text", ""), "system_columns: {surrogate: "},
        {DIMENSION("", "system_columns: {run_no: valid_to}"), "two columns"},
        {DIMENSION("", "years: 3"), "a dimension has no setting 'years'"},
        {DIMENSION("", "input: {filter: 'a; b'}"), "input.filter: "},
        {DIMENSION("", "input: {feed: changes, effective_end: t}"), "only a history feed"},
        {"entities: {sk_x: {kind: calendar, start: 2024-01-01, years: 1}}", "system name"},
        {"entities: {stg_7: {kind: calendar, start: 2024-01-01, years: 1}}", "system name"},
        {"entities: {repositories: {kind: calendar, start: 2024-01-01, years: 1}}", "system name"},
        {STAR("") "  d_current: {kind: fact, key: a, columns: {a: text}}",
         "a view of the entity d"},
        {"entities: {t: {kind: calendar, start: 2024-01-01}}", "either years or end"},
        {"entities: {t: {kind: calendar, start: 2024-01-02, end: 2024-01-01}}", "before the start"},
        {"entities: {t: {kind: calendar, start: 9999-01-01, years: 2}}", "year 9999"},
        {STAR("k: {entity: d, by: [id, n]}"), "line 4: entities.f.lookups.k.by: give one column"},
        {STAR("k: {entity: f, by: n}"), "is a fact"},
        {STAR("k: {entity: d, by: id, at: n}"), "must be a date"},
        {STAR("k: {entity: d, by: id, source: x}"), "no source 'x'"},
        {STAR("k: {entity: t, by: id, durable: true}"), "no durable key"},
        {STAR("id: {entity: d, by: id}"), "declared already"},
        {STAR("run_no: {entity: d, by: id}"), "system column"},
        {"settings: {high_date: 1999-01-01}", "far in the future"},
    };
    assert_refused(mistakes, G_N_ELEMENTS(mistakes));
}

static void test_mistakes_in_jobs(void **)
{
    static const Mistake mistakes[] = {
        {"sources: {a: {files: x, sqlite: y}}", "exactly one"},
        {"sources: {a: {files: x, id: 0}}", "from 1"},
        {"sources: {warehouse: {files: x}}", "built in"},
        {JOBS("j: {entity: x, source: a, files: x}"), "no entity 'x'"},
        {JOBS("j: {entity: d, files: x}"), "'source' is missing"},
        {JOBS("j: {entity: d, source: a}"), "'files' is missing"},
        {JOBS("j: {entity: d, source: a, table: x}"), "holds files"},
        {JOBS("j: {entity: d, source: c, table: x, query: y}"), "either table or query"},
        {JOBS("j: {entity: d, source: c, table: x, keys: y}"), "add a slice"},
        {JOBS("j: {entity: d, source: c, table: x, slice: {column: c}}"), "'start' is missing"},
        {JOBS("j: {entity: d, source: a, files: x, map: {z: y}}"), "no column 'z'"},
        {JOBS("j: {entity: t, files: x}"), "generated"},
        {JOBS("j: {entity: t}") "flows: {n: [j, k]}", "no job 'k'"},
        {JOBS("j: {entity: t}") "flows: {j: [j]}", "a job has this name"},
        {JOBS("j: {entity: d, source: a, files: x}, k: {entity: d, source: c, table: x}"),
         "the sources a and c both feed d"},
        {JOBS("j: {entity: d, source: a, files: x}, k: {entity: d, source: a, files: y}"),
         "the jobs j and k both load snapshots"},
        {JOBS("j: {entity: d, source: a, files: x}, k: {entity: f, source: b, files: y}"),
         "set `source: a` on this look-up"},
    };
    assert_refused(mistakes, G_N_ELEMENTS(mistakes));
    g_autoptr(Model) fine =
        build(JOBS("j: {entity: d, source: a, files: x}, k: {entity: d, source: b, files: x}, "
                   "l: {entity: d, source: a, files: y, input: {effective: t}}, "
                   "m: {entity: f, source: b, files: y}"));
    assert_ok(fine);
}

static void test_the_limit_on_columns(void **)
{
    g_autoptr(GString) yaml = g_string_new("entities:\n d:\n  kind: fact\n  key: c0\n  columns:\n");
    for (int i = 0; i < 1000; i++) {
        g_string_append_printf(yaml, "   c%d: text\n", i);
    }
    g_autoptr(Model) widest = build(yaml->str);
    assert_ok(widest);
    assert_fails(build(g_string_append(yaml, "   more: text\n")->str), "limit of 1,000");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        folder_test(test_the_manuals_example),   folder_test(test_names_fold_in_any_script),
        folder_test(test_years_from_a_leap_day), folder_test(test_mistakes_in_entities),
        folder_test(test_mistakes_in_jobs),      folder_test(test_the_limit_on_columns),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
