#include "tests/support/target.h"

#include "db/cancel.h"
#include "db/sql.h"

#define SERVER_VARIABLE "STARKEEP_TEST_POSTGRES"

typedef struct {
    const char *server, *name;
} Schema;

static GArray *schemas;

static const char *server_in(const char *variable)
{
    const char *server = g_getenv(variable);
    return server && *server ? server : nullptr;
}

bool target_is_postgres(void)
{
    return server_in(SERVER_VARIABLE) != nullptr;
}

const char *target_new_on(const char *variable)
{
    const char *server = server_in(variable);
    if (!server) {
        print_message("skipped: $%s names no server\n", variable);
        skip();
        return nullptr;
    }
    /* Not from the shared generator, which a test may have seeded. */
    g_autoptr(GRand) random = g_rand_new();
    Schema schema = {server, folder_keep(g_strdup_printf("starkeep_test_%08x%08x",
                                                         g_rand_int(random), g_rand_int(random)))};
    g_autoptr(Db) db = db_open(server, DB_WRITE, &test_error);
    assert_ok(db && sql_run(db, &test_error, "CREATE SCHEMA %N", schema.name));
    schemas = schemas ? schemas : g_array_new(FALSE, FALSE, sizeof(Schema));
    g_array_append_val(schemas, schema);
    return folder_keep(g_strconcat(server, strchr(server, '?') ? "&" : "?",
                                   "options=-csearch_path%3D", schema.name, nullptr));
}

const char *target_new(const char *file)
{
    return target_is_postgres() ? target_new_on(SERVER_VARIABLE) : file;
}

void target_need_sqlite(void)
{
    if (target_is_postgres()) {
        skip();
    }
}

/* A test that failed may have left a transaction open, which must not hang the others. */
static bool drop_schema(const Schema *schema)
{
    g_autoptr(Db) db = db_open(schema->server, DB_WRITE, nullptr);
    return db && sql_run(db, nullptr, "SET lock_timeout = '5s'") &&
           sql_run(db, nullptr, "DROP SCHEMA %N CASCADE", schema->name);
}

int target_teardown(void **state)
{
    cancel_reset();
    bool ok = true;
    for (guint i = 0; schemas && i < schemas->len; i++) {
        ok = drop_schema(&g_array_index(schemas, Schema, i)) && ok;
    }
    g_clear_pointer(&schemas, g_array_unref);
    return folder_teardown(state) || !ok ? -1 : 0;
}
