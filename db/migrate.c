#include "db/migrate.h"

#include "db/driver.h"

#include <inttypes.h>

static const char format_1[] = {
#embed "migrations/001.sql" suffix(, 0)
};

/* A released step never changes: a new format is a new file at the end. */
static const char *const steps[] = {format_1};

int64_t migrate_newest_format(void)
{
    return G_N_ELEMENTS(steps);
}

bool migrate_read_format(Db *db, int64_t *format, GError **error)
{
    *format = 0;
    g_auto(GStrv) tables = db_tables(db, error);
    if (!tables) {
        return false;
    }
    if (!g_strv_contains((const char *const *)tables, "sk_format")) {
        return !tables[0] || db->driver->shares_its_tables ||
               FAIL(error,
                    "%s isn't a Starkeep warehouse, and was left untouched: name another file",
                    db_label(db));
    }
    return db_integer(db, "SELECT version FROM sk_format", DB_NO_ARGS, format, error) &&
           (*format <= migrate_newest_format() ||
            FAIL(error,
                 "%s has format %" PRId64 ", newer than this program's %" PRId64
                 ", and was left untouched: upgrade Starkeep",
                 db_label(db), *format, migrate_newest_format()));
}

static bool run_step(Db *db, const char *step, GError **error)
{
    static const ValueKind kinds[] = {VALUE_INTEGER, VALUE_TIMESTAMP, VALUE_BLOB};
    g_autoptr(GString) sql = g_string_new(step);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *type = type_to_text(TYPE_OF(kinds[i]));
        g_autofree char *placeholder = g_strdup_printf("{%s}", type);
        g_autofree char *name = db_type_name(db, TYPE_OF(kinds[i]));
        g_string_replace(sql, placeholder, name, 0);
    }
    return db_script(db, sql->str, error);
}

bool migrate_to_newest(Db *db, GError **error)
{
    int64_t format = 0;
    if (!migrate_read_format(db, &format, error) ||
        (format == 0 && db->driver->initialize && !db->driver->initialize(db, error)) ||
        !db_begin(db, error)) {
        return false;
    }
    bool ok = true;
    for (; ok && format < migrate_newest_format(); format++) {
        ok =
            run_step(db, steps[format], error) && db_run(db, "UPDATE sk_format SET version = $1",
                                                         DB_ARGS(value_integer(format + 1)), error);
    }
    const char *tuning = db->driver->tuning_sql;
    return db_finish(db, ok && (!tuning || db_script(db, tuning, error)), error);
}
