#include "core/jobs/source_view.h"

#include "core/input/tape.h"
#include "core/input/text.h"
#include "db/cancel.h"
#include "db/sql.h"

static bool blame_source(const Source *source, GError *cause, GError **error)
{
    error_set(error, error_is(cause, ERROR_CANCELLED) ? ERROR_CANCELLED : ERROR_FAILED,
              "source %s: %s", source->name, cause->message);
    g_error_free(cause);
    return false;
}

Db *source_view_connect(const Warehouse *warehouse, const Source *source, GError **error)
{
    GError *cause = nullptr;
    Db *db = nullptr;
    switch (source->kind) {
    case SOURCE_FILES:
        error_set(&cause, ERROR_FAILED, "it holds files, not tables");
        break;
    case SOURCE_WAREHOUSE:
        db = db_open(warehouse->target, DB_READ, &cause);
        break;
    case SOURCE_SQLITE:
        db = db_open(source->location, DB_SOURCE, &cause);
        break;
    case SOURCE_POSTGRES:
        db = db_open_postgres(source->location, DB_SOURCE, &cause);
        break;
    }
    if (!db) {
        blame_source(source, cause, error);
    }
    return db;
}

/* Without what would keep it from standing in parentheses. */
static char *bare_query(const char *query)
{
    size_t length = strlen(query);
    while (length && (query[length - 1] == ';' || g_ascii_isspace(query[length - 1]))) {
        length--;
    }
    return g_strndup(query, length);
}

static char *table_query(const SourceView *view, const char *table)
{
    g_auto(GStrv) parts = g_strsplit(table, ".", 2);
    return !view->is_loose && g_strv_length(parts) == 2
               ? sql_format("SELECT * FROM %N.%N", parts[0], parts[1])
               : sql_format("SELECT * FROM %N", table);
}

char *source_view_label(const Source *source, const char *table)
{
    return g_strdup_printf("%s.%s", source->name, table ? table : "query");
}

static SourceView *open_on(const Warehouse *warehouse, const Source *source, Db *borrowed,
                           const char *table, const char *query, GError **error)
{
    g_autoptr(SourceView) view = g_new(SourceView, 1);
    *view = (SourceView){.db = borrowed ? borrowed : source_view_connect(warehouse, source, error),
                         .borrows = borrowed != nullptr,
                         .label = source_view_label(source, table),
                         .is_warehouse = source->kind == SOURCE_WAREHOUSE,
                         .spill_folder = g_strdup(db_spill_folder(warehouse->db))};
    if (!view->db) {
        return nullptr;
    }
    view->is_loose =
        source->kind == SOURCE_SQLITE || (view->is_warehouse && !db_is_url(warehouse->target));
    view->sql = table ? table_query(view, table) : bare_query(query);
    GError *cause = nullptr;
    if (!db_describe(view->db, view->sql, &view->arena, &view->declared, &cause)) {
        blame_source(source, cause, error);
        return nullptr;
    }
    view->header = g_new0(char *, view->declared.width + 1);
    for (size_t i = 0; i < view->declared.width; i++) {
        view->header[i] = g_utf8_make_valid(view->declared.columns[i].name, -1);
    }
    return g_steal_pointer(&view);
}

SourceView *source_view_open(const Warehouse *warehouse, const Source *source, const char *table,
                             const char *query, GError **error)
{
    return open_on(warehouse, source, nullptr, table, query, error);
}

static SourceView *open_for_job(const JobReader *reader, Db *borrowed, bool keys, GError **error)
{
    const Job *job = reader->job;
    SourceView *view = open_on(reader->warehouse, job->source, borrowed,
                               keys ? nullptr : job->table, keys ? job->keys : job->query, error);
    if (!view) {
        return nullptr;
    }
    view->marks_utc = view->is_warehouse && reader->zone && !reader->settings->timezone;
    if (keys) {
        g_free(view->label);
        view->label = g_strdup_printf("%s.keys", job->source->name);
    }
    return view;
}

SourceView *source_view_open_job(const JobReader *reader, bool keys, GError **error)
{
    const Job *job = reader->job;
    /* Only the run's own connection sees what its `before` has prepared. */
    bool borrows = job->source->kind == SOURCE_WAREHOUSE && job->before && !job->slice.column;
    return open_for_job(reader, borrows ? reader->warehouse->db : nullptr, keys, error);
}

SourceView *source_view_open_loading(const JobReader *reader, const SourceView *keys,
                                     GError **error)
{
    return open_for_job(reader, keys->db, false, error);
}

void source_view_free(SourceView *view)
{
    if (view) {
        db_close(view->borrows ? nullptr : view->db);
        g_free(view->sql);
        g_free(view->label);
        g_strfreev(view->header);
        g_free(view->spill_folder);
        arena_clear(&view->arena);
        g_free(view);
    }
}

typedef struct {
    const SourceView *view;
    RowSink sink;
    Field *fields;
    int64_t rows;
    GString *text;
    Arena arena;
} Speller;

static Field spell(Speller *speller, const Value *value, Type type)
{
    if (value->kind == VALUE_NULL) {
        return field_of("", 0);
    }
    GString *text = g_string_truncate(speller->text, 0);
    bool is_text = value->kind == VALUE_TEXT || value->kind == VALUE_BLOB;
    if (value->kind == VALUE_BLOB && !speller->view->is_loose) {
        /* As PostgreSQL spells it. In a loose view, bytes are as likely to be text. */
        is_text = false;
        g_string_append(text, "\\x");
        for (uint32_t i = 0; i < value->length; i++) {
            g_string_append_printf(text, "%02x", (unsigned char)value->text[i]);
        }
    } else if (!is_text) {
        value_append(text, value, type.scale);
        g_string_append(text,
                        value->kind == VALUE_TIMESTAMP && speller->view->marks_utc ? "Z" : "");
    } else if (text_valid_length(value->text, value->length) == value->length) {
        return field_of(value->text, value->length);
    } else {
        g_autofree char *valid = g_utf8_make_valid(value->text, value->length);
        g_string_append(text, valid);
    }
    return (Field){.text = arena_copy(&speller->arena, text->str, text->len),
                   .length = (uint32_t)text->len,
                   .native = !is_text,
                   .damaged = is_text};
}

static bool spell_row(void *context, const Value *values, GError **error)
{
    Speller *speller = context;
    const DbTable *declared = &speller->view->declared;
    arena_reset(&speller->arena);
    for (size_t i = 0; i < declared->width; i++) {
        speller->fields[i] = spell(speller, &values[i], declared->columns[i].type);
    }
    RawRow row = {.fields = speller->fields, .count = declared->width, .line = ++speller->rows};
    return cancel_check(error) && speller->sink.row(speller->sink.context, &row, error);
}

static char *narrowed_query(SourceView *view, const char *narrowing)
{
    if (narrowing) {
        g_autofree char *sql = sql_format("SELECT * FROM (\n%s\n) AS v %s", view->sql, narrowing);
        DbTable shape;
        if (db_describe(view->db, sql, &view->arena, &shape, nullptr)) {
            return g_steal_pointer(&sql);
        }
    }
    return g_strdup(view->sql);
}

bool source_view_read(SourceView *view, const char *narrowing, RowSink sink, GError **error)
{
    /* A source's values are taken as they are held: what a loose column declares says little, and
     * a timestamp with a zone keeps its offset. */
    g_autofree DbColumn *untyped = g_new0(DbColumn, view->declared.width);
    DbTable shape = view->declared;
    shape.columns = view->is_warehouse ? shape.columns : untyped;

    g_autofree char *sql = narrowed_query(view, narrowing);
    g_autofree Field *fields = g_new(Field, shape.width);
    g_autoptr(GString) text = g_string_new(nullptr);
    Speller speller = {.view = view, .sink = sink, .fields = fields, .text = text};
    bool ok = db_stream(view->db, sql, DB_NO_ARGS, &shape, (DbSink){spell_row, &speller}, error);
    arena_clear(&speller.arena);
    if (!ok) {
        g_prefix_error(error, "%s: ", view->label);
    }
    return ok;
}

typedef struct {
    Tape *tape;
    int64_t most;
} FirstRows;

static bool keep_first(void *context, const RawRow *row, GError **error)
{
    const FirstRows *first = context;
    return row->line > first->most || rows_to_tape(first->tape, row, error);
}

Input *source_view_input(SourceView *view, int64_t most, GError **error)
{
    g_autoptr(Tape) tape = tape_new(view->spill_folder);
    g_autofree char *limit = most == ALL_ROWS ? nullptr : sql_format("LIMIT %d", most);
    return source_view_read(view, limit, (RowSink){keep_first, &(FirstRows){tape, most}}, error)
               ? tape_finish(g_steal_pointer(&tape), view->label, (const char *const *)view->header)
               : nullptr;
}

/* Text sorts by its bytes, so two ranges hold the times that start with an earlier year or day, and
 * no time that is spelled day first: `20.01.2024` and `20 Jan 2024` lie between them. The hints
 * make SQLite take the column's index for the rest. The dashes keep the bounds from becoming
 * numbers. */
static char *narrow_text(const char *column, Instant from)
{
    char day[INSTANT_TEXT_SIZE];
    instant_format_date(from - 2 * INSTANT_DAY, day); /* any two offsets differ by less */
    if (!g_str_has_prefix(day, "20")) {
        return nullptr;
    }
    return sql_format("WHERE likelihood(%N IS NULL, 0.001) OR likelihood(%N < '1900-', 0.001) "
                      "OR (likelihood(%N >= '19:', 0.001) AND %N < '2000-') "
                      "OR likelihood(%N >= %Q, 0.001)",
                      column, column, column, column, column, day);
}

char *source_view_narrow_to_times(const SourceView *view, int field, Instant from, Instant to,
                                  bool is_zoned)
{
    const DbColumn *column = &view->declared.columns[field];
    if (view->is_loose) {
        return narrow_text(column->name, from);
    }
    if (column->type.kind != VALUE_TIMESTAMP && column->type.kind != VALUE_DATE) {
        return nullptr;
    }
    Instant margin = is_zoned || column->type.kind == VALUE_DATE ? INSTANT_DAY : 0;
    char lower[INSTANT_TEXT_SIZE], upper[INSTANT_TEXT_SIZE];
    instant_format(from - margin, lower);
    instant_format(to + margin, upper);
    /* A column without a zone ignores the offset. */
    return sql_format("WHERE %N IS NULL OR %N IN ('infinity', '-infinity') "
                      "OR %N BETWEEN '%s+00' AND '%s+00'",
                      column->name, column->name, column->name, lower, upper);
}
