#include "db/cancel.h"
#include "db/driver.h"
#include "db/sql.h"

constexpr int LOCK_POLL_MICROSECONDS = 20000;

#define TAKE_TURN(db) \
    [[maybe_unused]] g_autoptr(GMutexLocker) turn = g_mutex_locker_new(&(db)->turn)

bool db_is_url(const char *target)
{
    return g_str_has_prefix(target, "postgresql://") || g_str_has_prefix(target, "postgres://");
}

bool db_check_path(const char *path, GError **error)
{
    bool is_address = strstr(path, "://") || strcasestr(path, "password=") ||
                      (strcasestr(path, "postgres") == path && strchr(path, ':'));
    return !is_address ||
           FAIL(error, "a database is a file, or a URL that starts with postgresql://");
}

Db *db_open(const char *target, DbMode mode, GError **error)
{
    if (db_is_url(target)) {
        return db_open_postgres(target, mode, error);
    }
    return db_check_path(target, error) ? sqlite_open(target, mode, error) : nullptr;
}

void db_close(Db *db)
{
    if (db) {
        db->driver->close(db);
        g_mutex_clear(&db->turn);
        g_free(db->label);
        g_free(db->spill_folder);
        g_free(db);
    }
}

const char *db_label(const Db *db)
{
    return db->label;
}

const char *db_spill_folder(const Db *db)
{
    return db->spill_folder;
}

void db_interrupt(Db *db)
{
    db->driver->interrupt(db);
}

bool db_stream(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
               GError **error)
{
    TAKE_TURN(db);
    return db->driver->query(db, sql, args, shape, sink, error);
}

bool db_run(Db *db, const char *sql, DbArgs args, GError **error)
{
    return db_stream(db, sql, args, nullptr, (DbSink){}, error);
}

bool db_script(Db *db, const char *sql, GError **error)
{
    TAKE_TURN(db);
    return db->driver->script(db, sql, error);
}

int64_t db_changes(const Db *db)
{
    return db->changes;
}

static bool add_to_batch(void *batch, const Value *row, [[maybe_unused]] GError **error)
{
    batch_add(batch, row);
    return true;
}

DbSink db_sink_batch(Batch *batch)
{
    return (DbSink){add_to_batch, batch};
}

Batch *db_select(Db *db, const char *kinds, const char *sql, DbArgs args, GError **error)
{
    static const char letters[] = {
        [VALUE_NULL] = '?', [VALUE_INTEGER] = 'i',   [VALUE_BOOLEAN] = 'b',
        [VALUE_DATE] = 'd', [VALUE_TIMESTAMP] = 't', [VALUE_REAL] = 'r',
        [VALUE_TEXT] = 's', [VALUE_DECIMAL] = '?',   [VALUE_BLOB] = 'x',
    };
    size_t width = strlen(kinds);
    g_autofree DbColumn *columns = g_new0(DbColumn, width);
    for (size_t i = 0; i < width; i++) {
        const char *letter = memchr(letters, kinds[i], sizeof letters);
        g_assert(letter);
        columns[i].type.kind = (ValueKind)(letter - letters);
    }
    g_autoptr(Batch) rows = batch_new(width);
    DbTable shape = {.columns = columns, .width = width};
    return db_stream(db, sql, args, &shape, db_sink_batch(rows), error) ? g_steal_pointer(&rows)
                                                                        : nullptr;
}

bool db_integer(Db *db, const char *sql, DbArgs args, int64_t *result, GError **error)
{
    g_autoptr(Batch) rows = db_select(db, "i", sql, args, error);
    *result = rows && rows->count ? rows->values[0].integer : 0;
    return rows != nullptr;
}

bool db_describe(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error)
{
    TAKE_TURN(db);
    return db->driver->describe(db, sql, arena, shape, error);
}

bool db_begin(Db *db, GError **error)
{
    TAKE_TURN(db);
    return db->driver->begin(db, true, error);
}

bool db_begin_read(Db *db, GError **error)
{
    TAKE_TURN(db);
    return db->driver->begin(db, false, error);
}

bool db_commit(Db *db, GError **error)
{
    TAKE_TURN(db);
    return db->driver->commit(db, error);
}

void db_doubt_commit(GError **error)
{
    if (error) {
        (*error)->code = ERROR_IN_DOUBT;
        g_prefix_error(error, "the change was stored whole or not at all, and `runs` says which: ");
    }
}

void db_rollback(Db *db)
{
    TAKE_TURN(db);
    db->driver->rollback(db);
}

bool db_finish(Db *db, bool ok, GError **error)
{
    if (ok && db_commit(db, error)) {
        return true;
    }
    db_rollback(db);
    return false;
}

bool db_scan(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error)
{
    TAKE_TURN(db);
    return db->driver->scan(db, table, where, sink, error);
}

bool db_fetch(Db *db, const DbTable *table, const char *where, const DbTable *by, const Batch *keys,
              DbSink sink, GError **error)
{
    TAKE_TURN(db);
    return keys->count == 0 || db->driver->fetch(db, table, where, by, keys, sink, error);
}

bool db_insert(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    TAKE_TURN(db);
    return rows->count == 0 || db->driver->insert(db, table, rows, error);
}

void db_prepare_rows(const Db *db, const DbTable *table, Batch *rows)
{
    if (db->driver->prepare_rows && rows->count) {
        db->driver->prepare_rows(table, rows);
    }
}

bool db_update(Db *db, const DbTable *table, const Batch *rows, GError **error)
{
    TAKE_TURN(db);
    return rows->count == 0 || db->driver->update(db, table, rows, error);
}

bool db_delete(Db *db, const DbTable *table, const Batch *ids, GError **error)
{
    TAKE_TURN(db);
    return ids->count == 0 || db->driver->remove(db, table, ids, error);
}

bool db_preserve(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                 const char *stamp, int64_t stamp_value, GError **error)
{
    TAKE_TURN(db);
    return ids->count == 0 || db->driver->preserve(db, table, ids, copy, stamp, stamp_value, error);
}

char *db_type_name(const Db *db, Type type)
{
    return db->driver->type_name(type);
}

bool db_create_table(Db *db, const DbTable *table, bool has_id, GError **error)
{
    g_autoptr(GString) sql = g_string_new(nullptr);
    sql_append(sql, "CREATE TABLE %N (", table->name);
    for (size_t i = 0; i < table->width; i++) {
        g_autofree char *type = db_type_name(db, table->columns[i].type);
        sql_append(sql, "%s%N %s%s", i ? ", " : "", table->columns[i].name, type,
                   has_id && i == 0 ? " PRIMARY KEY" : "");
    }
    g_string_append_c(sql, ')');
    return db_run(db, sql->str, DB_NO_ARGS, error);
}

bool db_retype_column(Db *db, const char *table, const DbColumn *column, Type from, GError **error)
{
    TAKE_TURN(db);
    return db->driver->retype(db, table, column, from, error);
}

bool db_is_cluster(const Db *db)
{
    return db->is_cluster;
}

bool db_distribute(Db *db, const char *table, const char *column, GError **error)
{
    TAKE_TURN(db);
    return !db->is_cluster || db->driver->distribute(db, table, column, error);
}

/* A cluster's nodes keep their indexes up side by side. */
static bool sheds_indexes(const Db *db)
{
    return db->driver->shed_indexes && !db->is_cluster;
}

void db_shed_indexes(Db *db, const char *table)
{
    TAKE_TURN(db);
    if (sheds_indexes(db)) {
        db->driver->shed_indexes(db, table);
    }
}

bool db_restore_key(Db *db, const DbTable *table, const char *index, bool *was_shed, GError **error)
{
    TAKE_TURN(db);
    *was_shed = false;
    return !sheds_indexes(db) || db->driver->restore_key(db, table, index, was_shed, error);
}

bool db_reindexes_unseen(const Db *db)
{
    return db->driver->reindexes_unseen;
}

bool db_extend_view(Db *db, const char *name, const char *query, GError **error)
{
    bool replaces = db->driver->replaces_views;
    return (replaces || sql_run(db, error, "DROP VIEW IF EXISTS %N", name)) &&
           sql_run(db, error, "CREATE %sVIEW %N AS %s", replaces ? "OR REPLACE " : "", name, query);
}

static GStrv select_names(Db *db, const char *sql, DbArgs args, GError **error)
{
    g_autoptr(Batch) rows = db_select(db, "s", sql, args, error);
    if (!rows) {
        return nullptr;
    }
    GStrv names = g_new0(char *, rows->count + 1);
    for (size_t i = 0; i < rows->count; i++) {
        names[i] = g_strdup(rows->values[i].text);
    }
    return names;
}

GStrv db_tables(Db *db, GError **error)
{
    return select_names(db, db->driver->tables_sql, DB_NO_ARGS, error);
}

GStrv db_primary_key(Db *db, const char *table, GError **error)
{
    return select_names(db, db->driver->primary_key_sql, DB_ARGS(value_text(table)), error);
}

bool db_can_watch(const Db *db)
{
    return db->driver->watch && !db->is_cluster;
}

bool db_watch(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
              GError **error)
{
    TAKE_TURN(db);
    return db->driver->watch(db, table, name, sql, was_watched, error);
}

bool db_hold_watched(Db *db, const char *table, GError **error)
{
    TAKE_TURN(db);
    return !db->driver->hold_watched || db->driver->hold_watched(db, table, error);
}

bool db_unwatch(Db *db, const char *name, GError **error)
{
    TAKE_TURN(db);
    return !db->driver->unwatch || db->driver->unwatch(db, name, error);
}

void db_leave_files(Db *db)
{
    TAKE_TURN(db);
    if (db->driver->leave_files) {
        db->driver->leave_files(db);
    }
}

bool db_scrub(Db *db, GError **error)
{
    TAKE_TURN(db);
    return db->driver->scrub(db, error);
}

bool db_backup(Db *db, const char *path, GError **error)
{
    return db->driver->backup(db, path, error);
}

bool db_lock(Db *db, const DbLock *locks, size_t count, bool wait, GError **error)
{
    TAKE_TURN(db);
    while (cancel_check(error)) {
        GError *refusal = nullptr;
        if (db->driver->lock(db, locks, count, wait, &refusal)) {
            return true;
        }
        if (!wait || !error_is(refusal, ERROR_BUSY)) {
            g_propagate_error(error, refusal);
            break;
        }
        g_error_free(refusal);
        g_usleep(LOCK_POLL_MICROSECONDS);
    }
    return false;
}

void db_unlock(Db *db)
{
    TAKE_TURN(db);
    db->driver->unlock(db);
}

void db_progress_publish(Db *db, const DbProgress *progress)
{
    db->driver->progress_publish(db, progress);
}

bool db_progress_read(Db *db, int64_t run_no, DbProgress *progress)
{
    return db->driver->progress_read(db, run_no, progress);
}

bool db_cancel_run(Db *db, int64_t run_no, GError **error)
{
    return db->driver->cancel_run(db, run_no, error);
}
