#include "core/copy/copy.h"
#include "tui/cli/commands.h"
#include "tui/cli/say.h"

#include <inttypes.h>

static void say_what_is_left(Copy *copy)
{
    if (copy->left && copy->left->len) {
        g_ptr_array_add(copy->left, nullptr);
        g_autofree char *names = g_strjoinv(", ", (GStrv)copy->left->pdata);
        say_message("these tables and views aren't Starkeep's, and weren't copied: %s", names);
    }
}

static bool run_copy(Call *call, GError **error)
{
    g_auto(Copy) copy = {.progress = say_progress};
    if (call->read_only && db_is_url(call->args[0])) {
        return FAIL(error, "this command changes a database, which --read-only forbids");
    }
    if (!call_connect(call, DB_READ, error) ||
        !copy_warehouse(call->warehouse, call->args[0], &copy, error)) {
        return false;
    }
    say_result("Copied and verified %" PRId64 " rows in %" PRId64 " tables to %s.", copy.rows,
               copy.tables, copy.label);
    say_what_is_left(&copy);
    return true;
}

const Command copy_command = {
    .name = "copy",
    .arguments = "TARGET",
    .least = 1,
    .most = 1,
    .summary = "Move the whole warehouse to PostgreSQL, or back",
    .details = "TARGET is the URL of a database or schema without a warehouse, or a new file.\n"
               "Keys, history, rejects, undo data and the jobs' progress go along, and every\n"
               "row is read back and compared. The original stays as it is; stop its agents\n"
               "first, since what is loaded after the copy has begun stays behind.",
    .examples = "copy postgresql://etl@dbhost/warehouse\n"
                "--db postgresql://etl@dbhost/warehouse copy laptop.db",
    .run = run_copy,
};

static bool run_backup(Call *call, GError **error)
{
    g_auto(Copy) copy = {.progress = say_progress};
    if (!call_connect(call, DB_READ, error) ||
        !copy_backup(call->warehouse, call->args[0], &copy, error)) {
        return false;
    }
    say_result("Wrote %s.", call->args[0]);
    say_what_is_left(&copy);
    return true;
}

const Command backup_command = {
    .name = "backup",
    .arguments = "FILE",
    .least = 1,
    .most = 1,
    .summary = "Write a consistent copy, while loads run",
    .details = "The file must be new. The copy is a SQLite warehouse: open it with --db.",
    .examples = "backup before_upgrade.db",
    .run = run_backup,
};
