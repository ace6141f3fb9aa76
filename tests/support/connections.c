#include "tests/support/connections.h"

static const char *target;
static GSList *connections;

int connections_teardown(void **state)
{
    g_clear_slist(&connections, (GDestroyNotify)db_close);
    target = nullptr;
    return target_teardown(state);
}

const char *connections_target(void)
{
    target = target ? target : target_new("test.db");
    return target;
}

Db *connections_open_target(const char *other, DbMode mode)
{
    Db *db = db_open(other, mode, &test_error);
    assert_ok(db);
    connections = g_slist_prepend(connections, db);
    return db;
}

Db *connections_open(DbMode mode)
{
    return connections_open_target(connections_target(), mode);
}

const char *connections_text(const Batch *rows)
{
    GString *text = g_string_new(nullptr);
    for (size_t i = 0; i < rows->count * rows->width; i++) {
        g_string_append(text, i == 0 ? "" : i % rows->width ? "|" : " ");
        g_string_append(text, rows->values[i].kind == VALUE_NULL ? "~" : "");
        value_append(text, &rows->values[i], 0);
    }
    return folder_keep(g_string_free(text, FALSE));
}

const char *connections_query(Db *db, const char *sql)
{
    g_auto(Arena) arena = {};
    DbTable shape = {};
    assert_ok(db_describe(db, sql, &arena, &shape, &test_error));
    g_autofree char *kinds = g_strnfill(shape.width, '?');
    g_autoptr(Batch) rows = db_select(db, kinds, sql, DB_NO_ARGS, &test_error);
    assert_ok(rows);
    return connections_text(rows);
}

void connections_script(Db *db, const char *sql)
{
    assert_ok(db_script(db, sql, &test_error));
}
