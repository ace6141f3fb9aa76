#include "tests/support/fixture.h"

#include "core/store/apply.h"
#include "db/sql.h"

Warehouse *fixture;
static const char *target;
static RunResult newest_result;

const char *fixture_target(void)
{
    return target;
}

int fixture_setup(void **state)
{
    if (folder_setup(state)) {
        return -1;
    }
    target = target_new("warehouse.db");
    fixture = warehouse_open(target, DB_CREATE, &test_error);
    assert_ok(fixture);
    return 0;
}

int fixture_teardown(void **state)
{
    instant_set_clock(nullptr);
    run_result_clear(&newest_result);
    g_clear_pointer(&fixture, warehouse_close);
    return target_teardown(state);
}

bool fixture_apply(const char *yaml, GError **error)
{
    g_autoptr(Doc) doc = doc_parse(yaml, strlen(yaml), "model.yml", error);
    return doc && apply_model(fixture, doc, &(ApplyOptions){.label = "model.yml"}, nullptr, error);
}

static void keep_result(void *failure, [[maybe_unused]] const char *input, const RunResult *result,
                        const GError *error)
{
    newest_result = *result;
    newest_result.message = g_strdup(result->message);
    *(GError **)failure = error ? g_error_copy(error) : nullptr;
}

bool fixture_load(const char *entity, const char *csv, int day, const char *flags, GError **error)
{
    GError *failure = nullptr;
    g_autoptr(Doc) overrides = doc_map();
    g_auto(GStrv) key = nullptr;
    FilesRequest request = {
        .entity = entity,
        .paths = (const char *[]){csv ? folder_write("input.csv", csv) : nullptr, nullptr},
        .overrides = overrides,
        .as_of = day ? fixture_day(day) : INSTANT_NONE,
        .finished = keep_result,
        .context = &failure,
    };
    g_auto(GStrv) words = g_strsplit(flags ? flags : "", ";", -1);
    for (char **word = words; *word; word++) {
        if (strcmp(*word, "force") == 0) {
            request.force = true;
        } else if (strcmp(*word, "dry_run") == 0) {
            request.dry_run = true;
        } else if (g_str_has_prefix(*word, "key=")) {
            key = g_strsplit(strchr(*word, '=') + 1, ",", -1);
            request.key = (const char *const *)key;
        } else if (g_str_has_prefix(*word, "source=")) {
            request.source = strchr(*word, '=') + 1;
        } else {
            assert_ok(input_settings_assign(overrides, *word, &test_error));
        }
    }
    run_result_clear(&newest_result);
    bool ok = load_files(fixture, &request, error);
    if (failure) {
        g_propagate_error(error, failure);
    }
    return ok && !failure;
}

const RunResult *fixture_result(void)
{
    return &newest_result;
}

static void append_value(GString *text, const Value *value)
{
    g_autofree char *spelled = value_to_text(value);
    if (!spelled) {
        g_string_append_c(text, '~');
    } else if (strcmp(spelled, "9999-12-31 00:00:00") == 0) {
        g_string_append(text, "open");
    } else if (g_pattern_match_simple("2024-01-?? 00:00:00", spelled)) {
        g_string_append_printf(text, "%d", (spelled[8] - '0') * 10 + spelled[9] - '0');
    } else {
        g_string_append(text, spelled);
    }
}

const char *fixture_query(const char *sql)
{
    g_auto(Arena) arena = {};
    DbTable shape = {};
    assert_ok(db_describe(fixture->db, sql, &arena, &shape, &test_error));
    g_autoptr(Batch) rows = batch_new(shape.width);
    assert_ok(db_stream(fixture->db, sql, DB_NO_ARGS, &shape, db_sink_batch(rows), &test_error));
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < rows->count * rows->width; i++) {
        if (i) {
            g_string_append_c(text, i % rows->width ? '|' : ' ');
        }
        append_value(text, &rows->values[i]);
    }
    return folder_keep(g_string_free(text, FALSE));
}

const char *fixture_versions(const char *entity, const char *columns)
{
    g_autofree char *id = g_strconcat(entity, "_key", nullptr);
    g_autofree char *sql =
        sql_format("SELECT %s, valid_from, valid_to FROM %N WHERE %N > 0 ORDER BY 1, valid_from",
                   columns, entity, id);
    return fixture_query(sql);
}
