/* A table or a query of a database source, read as rows of text fields. */
#pragma once

#include "core/jobs/reader.h"

typedef struct {
    Db *db;
    bool borrows; /* `db` isn't its own to close */
    char *sql;
    char *label;        /* the source and what is read, for messages */
    GStrv header;       /* the columns' names */
    DbTable declared;   /* and their types, as far as the database states them */
    bool is_loose;      /* as in SQLite, a column may hold any kind of value */
    bool is_warehouse;  /* its values fit their declared types */
    bool marks_utc;     /* its timestamps are in UTC, although times without a zone aren't */
    char *spill_folder; /* the warehouse's */
    Arena arena;
} SourceView;

/* A connection that can only read. */
Db *source_view_connect(const Warehouse *warehouse, const Source *source, GError **error);

/* How messages name a table, or with nullptr a query. */
char *source_view_label(const Source *source, const char *table);

/* One of `table` and `query` is nullptr. Fails unless the query only reads. */
SourceView *source_view_open(const Warehouse *warehouse, const Source *source, const char *table,
                             const char *query, GError **error);
/* A job's loading view, or its key view. */
SourceView *source_view_open_job(const JobReader *reader, bool keys, GError **error);
/* The loading view on the connection of the key view, which outlives it. */
SourceView *source_view_open_loading(const JobReader *reader, const SourceView *keys,
                                     GError **error);
void source_view_free(SourceView *view);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(SourceView, source_view_free)

/* `narrowing` (or nullptr) is a WHERE or LIMIT clause that only saves time: where the database
 * doesn't accept it, all rows are read. */
bool source_view_read(SourceView *view, const char *narrowing, RowSink sink, GError **error);
/* The first `most` rows. */
Input *source_view_input(SourceView *view, int64_t most, GError **error);

/* The narrowing to the rows whose `field` may hold a time from `from` until `to`, or no time that
 * can be read; nullptr where there is none. With `is_zoned`, times without a zone aren't in UTC.
 *
 * In a loose view it also leaves out text that starts like an earlier date but is unreadable. */
char *source_view_narrow_to_times(const SourceView *view, int field, Instant from, Instant to,
                                  bool is_zoned);
