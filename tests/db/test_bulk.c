/* Rows in bulk, on every driver. */
#include "db/sql.h"
#include "tests/support/connections.h"

#include <math.h>

static const DbColumn columns[] = {
    {"id", {.kind = VALUE_INTEGER}},   {"n", {.kind = VALUE_INTEGER}},
    {"flag", {.kind = VALUE_BOOLEAN}}, {"day", {.kind = VALUE_DATE}},
    {"at", {.kind = VALUE_TIMESTAMP}}, {"r", {.kind = VALUE_REAL}},
    {"t", {VALUE_TEXT, .size = 1}},    {"small", {VALUE_DECIMAL, 15, 6}},
    {"wide", {VALUE_DECIMAL, 60, 25}}, {"x", {.kind = VALUE_BLOB}},
};
constexpr int WIDTH = G_N_ELEMENTS(columns);
constexpr int ROW_COUNT = 3000;
static const DbTable table = {"all kinds", columns, WIDTH};

static void append_digits(GString *text, GRand *random, uint32_t most)
{
    for (int count = g_rand_int_range(random, 0, (int)most + 1); count > 0; count--) {
        int digit = g_rand_boolean(random) ? 0 : g_rand_int_range(random, 0, 10);
        g_string_append_c(text, (char)('0' + digit));
    }
}

static Value random_decimal(GRand *random, Type type)
{
    GString *text = g_string_new(g_rand_boolean(random) ? "-" : "");
    int first = g_rand_boolean(random) ? 0 : g_rand_int_range(random, 1, 10);
    g_string_append_c(text, (char)('0' + first));
    append_digits(text, random, first ? type.size - type.scale - 1 : 0);
    append_digits(g_string_append_c(text, '.'), random, type.scale);
    const char *kept = folder_keep(g_string_free(text, FALSE));
    return value_decimal_trimmed(kept, strlen(kept));
}

static Value random_value(GRand *random, Type type)
{
    static const char *const texts[] = {"", "N/A", " a\tb\r\n", "\\N", "'\"{,}", "Zoë 😀", "007"};
    static const int64_t extremes[] = {INT64_MIN, INT64_MAX, 0, -1};
    Instant day = g_rand_int_range(random, -719162, 2932897) * INSTANT_DAY;
    int pick = g_rand_int_range(random, 0, 1000);
    switch (pick % 9 ? type.kind : VALUE_NULL) {
    case VALUE_INTEGER:
        return value_integer(pick < 100 ? extremes[pick % 4] : day + pick);
    case VALUE_BOOLEAN:
        return value_number(type.kind, pick % 2);
    case VALUE_DATE:
        return value_number(type.kind, day);
    case VALUE_TIMESTAMP:
        return value_timestamp(day + (int64_t)(g_rand_double(random) * (double)INSTANT_DAY));
    case VALUE_REAL:
        return value_real(ldexp(g_rand_double(random) - 0.5, 2 * pick - 1000));
    case VALUE_TEXT:
        return value_text(texts[(size_t)pick % G_N_ELEMENTS(texts)]);
    case VALUE_DECIMAL:
        return random_decimal(random, type);
    case VALUE_BLOB:
        return value_bytes(VALUE_BLOB, "\0\xff\\x'\n", (size_t)pick % 7);
    default:
        return VALUE_NONE;
    }
}

static Batch *random_rows(uint32_t seed)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Batch *rows = batch_new(WIDTH);
    for (int64_t id = 0; id < ROW_COUNT; id++) {
        Value row[WIDTH] = {value_integer(id)};
        for (size_t i = 1; i < WIDTH; i++) {
            row[i] = random_value(random, columns[i].type);
        }
        batch_add(rows, row);
    }
    return rows;
}

/* Empties `got`. */
static void assert_same_rows(Batch *got, const Batch *wanted)
{
    assert_int_equal(got->count, wanted->count);
    for (size_t r = 0; r < got->count; r++) {
        const Value *row = batch_row(got, r), *original = batch_row(wanted, (size_t)row->integer);
        for (size_t i = 0; i < WIDTH; i++) {
            if (!value_equal(&row[i], &original[i])) {
                test_stop(__FILE__, __LINE__, "%s: %s came back as %s", columns[i].name,
                          value_to_text(&original[i]), value_to_text(&row[i]));
            }
        }
    }
    batch_clear(got);
}

static void assert_table_holds(Db *db, const Batch *rows)
{
    g_autoptr(Batch) got = batch_new(WIDTH);
    assert_ok(db_scan(db, &table, nullptr, db_sink_batch(got), &test_error));
    assert_same_rows(got, rows);
    assert_ok(db_stream(db, "SELECT * FROM \"all kinds\"", DB_NO_ARGS, &table, db_sink_batch(got),
                        &test_error));
    assert_same_rows(got, rows);
}

static Db *open_with_rows(const DbTable *shape, const Batch *rows)
{
    Db *db = connections_open(DB_CREATE);
    assert_ok(db_begin(db, &test_error));
    assert_ok(db_create_table(db, shape, true, &test_error));
    assert_ok(db_insert(db, shape, rows, &test_error));
    return db;
}

static void every_value_comes_back_as_it_went_in(void **)
{
    g_autoptr(Batch) rows = random_rows(test_seed());
    g_autoptr(Batch) others = random_rows(test_seed() + 1);
    Db *db = open_with_rows(&table, rows);
    assert_table_holds(db, rows);
    assert_ok(db_update(db, &table, others, &test_error));
    assert_table_holds(db, others);
    assert_ok(db_commit(db, &test_error));
}

/* Batches of like rows, whose ids go on from the table's last or leave a gap. */
static void constant_columns_and_ids_arrive_as_they_are(void **)
{
    constexpr size_t SAME_ROWS = 100;
    g_autoptr(Batch) rows = random_rows(test_seed());
    Batch some = {.width = WIDTH};
    Db *db = open_with_rows(&table, &some);
    some.count = SAME_ROWS;
    for (size_t batch = 0; batch < ROW_COUNT / SAME_ROWS; batch++) {
        some.values =
            batch_row(rows, (batch % 3 ? batch + 3 - 2 * (batch % 3) : batch) * SAME_ROWS);
        for (size_t i = 1; i < SAME_ROWS; i++) {
            memcpy(batch_row(&some, i) + 1, some.values + 1, (WIDTH - 1) * sizeof(Value));
        }
        assert_ok(db_insert(db, &table, &some, &test_error));
    }
    assert_table_holds(db, rows);
}

static void every_value_is_found_as_a_parameter(void **)
{
    g_autoptr(Batch) rows = random_rows(test_seed());
    Db *db = open_with_rows(&table, rows);
    for (size_t at = 0; at < (size_t)30 * WIDTH; at++) {
        const DbColumn *column = &columns[at % WIDTH];
        g_autofree char *sql = sql_format("SELECT count(*) FROM %N WHERE id = $1 AND %N = $2",
                                          table.name, column->name);
        const Value *value = &rows->values[at];
        int64_t count = 0;
        /* SQLite holds wide decimals as text with all their places, which a parameter lacks. */
        if (column->type.size <= 15) {
            assert_ok(db_integer(db, sql, DB_ARGS(rows->values[at - at % WIDTH], *value), &count,
                                 &test_error));
            assert_int_equal(count, value->kind != VALUE_NULL);
        }
    }
}

static const DbColumn pair_columns[] = {
    {"id", {.kind = VALUE_INTEGER}}, {"a", {.kind = VALUE_TEXT}}, {"b", {.kind = VALUE_INTEGER}}};
static const DbTable pairs = {"pairs", pair_columns, G_N_ELEMENTS(pair_columns)};

static Db *open_with_pairs(void)
{
    Db *db = open_with_rows(&pairs, &(Batch){});
    connections_script(db, "INSERT INTO pairs VALUES (1, 'x', 1), (2, 'x', NULL), (3, NULL, 1), "
                           "(4, NULL, NULL), (5, 'y', 2), (6, 'x', 2), (7, 'x', 1), (8, 'x', 1)");
    return db;
}

static bool mark_id(void *marks, const Value *row, [[maybe_unused]] GError **error)
{
    ((char *)marks)[row->integer - 1]++;
    return true;
}

static void fetching_takes_null_for_a_value(void **)
{
    Value x = value_text("x"), y = value_text("y"), one = value_integer(1), two = value_integer(2);
    Value keys[] = {x, one, VALUE_NONE, VALUE_NONE, x, VALUE_NONE, y, two, y, one};
    char marks[] = "00000000";
    assert_ok(db_fetch(
        open_with_pairs(), &pairs, "id < 8 OR id > 9", &(DbTable){nullptr, pair_columns + 1, 2},
        &(Batch){.width = 2, .count = 5, .values = keys}, (DbSink){mark_id, marks}, &test_error));
    assert_string_equal(marks, "11011010");
}

static void rows_are_preserved_and_deleted_by_id(void **)
{
    Db *db = open_with_pairs();
    connections_script(db, "CREATE TABLE old (\"#run\" BIGINT, b BIGINT, a TEXT, id BIGINT)");
    Value values[] = {value_integer(2), value_text("ignored"), value_integer(5), VALUE_NONE};
    Batch ids = {.width = 2, .count = 2, .values = values};
    assert_ok(db_preserve(db, &pairs, &ids, "old", "#run", 9, &test_error));
    assert_ok(db_delete(db, &pairs, &ids, &test_error));
    assert_rows(db, "SELECT * FROM old ORDER BY id", "9|~|x|2 9|2|y|5");
    assert_rows(db, "SELECT id FROM pairs ORDER BY id", "1 3 4 6 7 8");
    assert_ok(db_commit(db, &test_error));
    assert_ok(db_scrub(db, &test_error));
}

static void a_failed_insert_leaves_nothing(void **)
{
    Db *db = open_with_pairs();
    assert_ok(db_commit(db, &test_error));
    assert_ok(db_begin(db, &test_error));
    Value values[] = {value_integer(20), value_integer(1)};
    assert_fails(db_insert(db, &(DbTable){"pairs", pair_columns, 1},
                           &(Batch){.width = 1, .count = 2, .values = values}, &test_error),
                 "pairs");
    db_rollback(db);
    assert_rows(db, "SELECT count(*) FROM pairs", "8");
}

static void widening_keeps_the_values(void **)
{
    const DbColumn narrow[] = {columns[0], columns[1], columns[3]};
    const DbColumn wide[] = {
        columns[0], {"n", {VALUE_DECIMAL, 22, 2}}, {"day", TYPE_OF(VALUE_TIMESTAMP)}};
    Value row[] = {value_integer(1), value_integer(INT64_MAX), value_number(VALUE_DATE, 0)};
    Db *db =
        open_with_rows(&(DbTable){"t", narrow, 3}, &(Batch){.width = 3, .count = 1, .values = row});
    for (size_t i = 1; i < 3; i++) {
        assert_ok(db_retype_column(db, "t", &wide[i], narrow[i].type, &test_error));
    }
    g_autoptr(Batch) got = batch_new(3);
    assert_ok(db_scan(db, &(DbTable){"t", wide, 3}, nullptr, db_sink_batch(got), &test_error));
    assert_string_equal(connections_text(got), "1|9223372036854775807|1970-01-01 00:00:00");
    assert_int_equal(got->values[1].kind, VALUE_DECIMAL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        connections_test(every_value_comes_back_as_it_went_in),
        connections_test(constant_columns_and_ids_arrive_as_they_are),
        connections_test(every_value_is_found_as_a_parameter),
        connections_test(fetching_takes_null_for_a_value),
        connections_test(rows_are_preserved_and_deleted_by_id),
        connections_test(a_failed_insert_leaves_nothing),
        connections_test(widening_keeps_the_values),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
