/* What a database must provide. db.h states each operation's contract; db.c makes calls take turns.
 */
#pragma once

#include "db/db.h"

typedef struct {
    void (*close)(Db *db);
    void (*interrupt)(Db *db);

    /* Without a shape, any rows are passed over. Sets `db->changes`. */
    bool (*query)(Db *db, const char *sql, DbArgs args, const DbTable *shape, DbSink sink,
                  GError **error);
    bool (*script)(Db *db, const char *sql, GError **error);
    bool (*describe)(Db *db, const char *sql, Arena *arena, DbTable *shape, GError **error);

    bool (*begin)(Db *db, bool writes, GError **error);
    bool (*commit)(Db *db, GError **error);
    void (*rollback)(Db *db);

    bool (*scan)(Db *db, const DbTable *table, const char *where, DbSink sink, GError **error);
    bool (*fetch)(Db *db, const DbTable *table, const char *where, const DbTable *by,
                  const Batch *keys, DbSink sink, GError **error);
    bool (*insert)(Db *db, const DbTable *table, const Batch *rows, GError **error);
    void (*prepare_rows)(const DbTable *table, Batch *rows); /* may be nullptr */
    bool (*update)(Db *db, const DbTable *table, const Batch *rows, GError **error);
    bool (*remove)(Db *db, const DbTable *table, const Batch *ids, GError **error);
    bool (*preserve)(Db *db, const DbTable *table, const Batch *ids, const char *copy,
                     const char *stamp, int64_t stamp_value, GError **error);

    char *(*type_name)(Type type);
    bool (*retype)(Db *db, const char *table, const DbColumn *column, Type from, GError **error);
    bool (*distribute)(Db *db, const char *table, const char *column, GError **error);
    /* Both or neither. */
    void (*shed_indexes)(Db *db, const char *table);
    bool (*restore_key)(Db *db, const DbTable *table, const char *index, bool *was_shed,
                        GError **error);
    /* These three may be nullptr. */
    bool (*watch)(Db *db, const char *table, const char *name, const char *sql, bool *was_watched,
                  GError **error);
    bool (*hold_watched)(Db *db, const char *table, GError **error);
    bool (*unwatch)(Db *db, const char *name, GError **error);
    /* Makes an empty database ready to become a warehouse. May be nullptr. */
    bool (*initialize)(Db *db, GError **error);
    void (*leave_files)(Db *db); /* may be nullptr */
    bool (*scrub)(Db *db, GError **error);
    bool (*backup)(Db *db, const char *path, GError **error);

    /* ERROR_BUSY, holding nothing, if one of them is taken. It need not wait, even if it may. */
    bool (*lock)(Db *db, const DbLock *locks, size_t count, bool may_wait, GError **error);
    void (*unlock)(Db *db);

    void (*progress_publish)(Db *db, const DbProgress *progress);
    bool (*progress_read)(Db *db, int64_t run_no, DbProgress *progress);
    bool (*cancel_run)(Db *db, int64_t run_no, GError **error);

    /* Queries for one column of names; the second takes the table as `$1`. */
    const char *tables_sql, *primary_key_sql;
    /* Follows the migrations. May be nullptr. */
    const char *tuning_sql;
    /* A warehouse may be created beside tables that are already there. */
    bool shares_its_tables;
    bool reindexes_unseen;
    bool replaces_views; /* it has CREATE OR REPLACE VIEW */
} DbDriver;

/* A driver's connection starts with this. */
struct Db {
    const DbDriver *driver;
    char *label, *spill_folder;
    int64_t changes;
    bool is_cluster;
    GMutex turn;
};

/* Turns the failure of a commit into ERROR_IN_DOUBT. */
void db_doubt_commit(GError **error);

Db *sqlite_open(const char *path, DbMode mode, GError **error);
