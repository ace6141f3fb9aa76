#include "tests/support/contents.h"

#include "db/sql.h"

typedef struct {
    const char *table;
    DbTable shape;
    GPtrArray *lines;
} Reading;

static bool add_row(void *context, const Value *row, [[maybe_unused]] GError **error)
{
    Reading *reading = context;
    GString *line = g_string_new(reading->table);
    for (size_t i = 0; i < reading->shape.width; i++) {
        g_string_append(line, row[i].kind == VALUE_NULL ? "|~" : "|");
        if (row[i].kind == VALUE_BLOB) {
            g_autofree char *spelled = g_base64_encode((const guchar *)row[i].text, row[i].length);
            g_string_append(line, spelled);
        } else {
            value_append(line, &row[i], 0);
        }
    }
    g_ptr_array_add(reading->lines, g_string_free(line, FALSE));
    return true;
}

static void add_table(Db *db, const char *table, GPtrArray *lines)
{
    g_auto(Arena) arena = {};
    g_autofree char *sql = sql_format("SELECT * FROM %N", table);
    Reading reading = {.table = table, .lines = lines};
    assert_ok(db_describe(db, sql, &arena, &reading.shape, &test_error));
    GString *heading = g_string_new(table);
    sql_append_columns(heading, &reading.shape, nullptr);
    g_ptr_array_add(lines, g_string_free(heading, FALSE));
    assert_ok(
        db_stream(db, sql, DB_NO_ARGS, &reading.shape, (DbSink){add_row, &reading}, &test_error));
}

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

char *contents_of(Db *db)
{
    g_auto(GStrv) tables = db_tables(db, &test_error);
    assert_ok(tables);
    g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    for (size_t i = 0; tables[i]; i++) {
        add_table(db, tables[i], lines);
    }
    g_ptr_array_sort(lines, compare_lines);
    return g_strjoinv("\n", (GStrv)lines->pdata);
}

void assert_same_contents(const char *contents, const char *wanted)
{
    size_t line = 0;
    for (size_t i = 0; contents[i] || wanted[i]; i++) {
        if (contents[i] != wanted[i]) {
            fail_msg("found:\n%.200s\nwanted:\n%.200s", contents + line, wanted + line);
        }
        line = contents[i] == '\n' ? i + 1 : line;
    }
}
