/* A table has a text column for each field, then the row's line, and the hash by which `erase`
 * knows its member. */
#include "core/jobs/staging.h"

#include "core/load/erasures.h"
#include "db/sql.h"

constexpr int BATCH_BYTES = 4 << 20;
constexpr int MOST_NAME_BYTES = 63;

typedef struct {
    Db *db;
    const Layout *layout;
    KeyReader *keys;
    Erasures *erasures;
    DbTable table;
    size_t field_count;
    Batch *batch;
    Value *row;
} Stage;

/* A field whose name can't be a column's is called by its place, as in `sk_field_3`. */
static DbColumn *name_columns(const Input *input, GHashTable *names)
{
    size_t width = input_width(input);
    DbColumn *columns = g_new(DbColumn, width + 2);
    for (size_t i = 0; i < width; i++) {
        char *name = field_name_normal(input_header(input)[i]);
        if (!*name || strlen(name) > MOST_NAME_BYTES || g_str_has_prefix(name, "sk_") ||
            g_hash_table_contains(names, name) ||
            g_strv_contains(
                (const char *[]){"xmin", "xmax", "cmin", "cmax", "ctid", "tableoid", nullptr},
                name)) {
            g_free(name);
            name = g_strdup_printf("sk_field_%zu", i + 1);
        }
        g_hash_table_add(names, name);
        columns[i] = (DbColumn){name, TYPE_OF(VALUE_TEXT)};
    }
    columns[width] = (DbColumn){"sk_line", TYPE_OF(VALUE_INTEGER)};
    columns[width + 1] = (DbColumn){"sk_member", TYPE_OF(VALUE_TEXT)};
    return columns;
}

static bool flush(Stage *stage, GError **error)
{
    bool ok = db_insert(stage->db, &stage->table, stage->batch, error);
    batch_clear(stage->batch);
    return ok;
}

static bool stage_row(void *context, const RawRow *row, GError **error)
{
    Stage *stage = context;
    RowKey key;
    if (!key_reader_read(stage->keys, row, &key, error)) {
        return false;
    }
    if (key.key && erasures_cover(stage->erasures, key.key)) {
        return true;
    }
    for (size_t i = 0; i < stage->field_count; i++) {
        stage->row[i] = i < row->count && row->fields[i].length
                            ? value_bytes(VALUE_TEXT, row->fields[i].text, row->fields[i].length)
                            : VALUE_NONE;
    }
    char digest[ERASURE_DIGEST_SIZE];
    if (key.key) {
        erasures_digest(stage->layout, key.key, digest);
    }
    stage->row[stage->field_count] = value_integer(row->line);
    stage->row[stage->field_count + 1] = value_text(key.key ? digest : nullptr);
    batch_add(stage->batch, stage->row);
    return batch_bytes(stage->batch) < BATCH_BYTES || flush(stage, error);
}

bool staging_keep(const JobReader *reader, const Run *run, Input *input, GError **error)
{
    Db *db = reader->warehouse->db;
    g_autoptr(KeyReader) keys =
        key_reader_new(reader, input_label(input), input_header(input), false, error);
    g_autoptr(Erasures) erasures = keys ? erasures_read(db, run->layout, error) : nullptr;
    size_t width = input_width(input) + 2;
    g_autofree char *name = sql_format("stg_%d", run->run_no);
    g_autoptr(GHashTable) names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autofree DbColumn *columns = name_columns(input, names);
    g_autoptr(Batch) batch = batch_new(width);
    g_autofree Value *row = g_new(Value, width);
    Stage stage = {db, run->layout, keys, erasures, {name, columns, width}, width - 2, batch, row};
    return erasures && db_create_table(db, &stage.table, false, error) &&
           rows_walk(input, ALL_ROWS, (RowSink){stage_row, &stage}, error) &&
           flush(&stage, error) &&
           sql_run(db, error, "INSERT INTO sk_staging VALUES (%d, %Q, %Q)", run->run_no,
                   reader->job->name, reader->job->entity->name);
}

static Batch *select_older(Db *db, const char *job, Instant time, GError **error)
{
    return db_select(db, "i",
                     "SELECT s.run_no FROM sk_staging s JOIN mapping_histories h "
                     "ON h.run_no = s.run_no WHERE s.job = $1 AND h.start_tsp <= $2",
                     DB_ARGS(value_text(job), value_timestamp(time)), error);
}

static bool drop_tables(Db *db, const Batch *runs, GError **error)
{
    bool ok = runs != nullptr;
    for (size_t i = 0; ok && i < runs->count; i++) {
        int64_t run_no = runs->values[i].integer;
        ok = sql_run(db, error, "DROP TABLE IF EXISTS stg_%d", run_no) &&
             sql_run(db, error, "DELETE FROM sk_staging WHERE run_no = %d", run_no);
    }
    return ok;
}

static bool drop_expired(Warehouse *warehouse, void *runs, GError **error)
{
    return drop_tables(warehouse->db, runs, error);
}

bool staging_expire(Warehouse *warehouse, const Job *job, GError **error)
{
    Instant oldest = duration_add(job->keep_staging, -1, instant_now(), warehouse->model->zone);
    g_autoptr(Batch) runs = select_older(warehouse->db, job->name, oldest, error);
    return runs && (runs->count == 0 ||
                    warehouse_change(warehouse, job->entity->name, drop_expired, runs, error));
}

bool staging_forget_member(Warehouse *warehouse, const Entity *entity, const Value *key,
                           GError **error)
{
    Db *db = warehouse->db;
    g_autoptr(Layout) layout = layout_read_named(db, warehouse->model, entity->name, error);
    g_auto(GStrv) tables = layout ? db_tables(db, error) : nullptr;
    g_autoptr(Batch) names =
        tables ? db_select(db, "s", "SELECT 'stg_' || run_no FROM sk_staging WHERE entity = $1",
                           DB_ARGS(value_text(entity->name)), error)
               : nullptr;
    if (!names) {
        return false;
    }
    char digest[ERASURE_DIGEST_SIZE];
    erasures_digest(layout, key, digest);
    bool ok = true;
    for (const Value *name = names->values; ok && name < names->values + names->count; name++) {
        /* An operator may have dropped a table by hand. */
        ok = !g_strv_contains((const char *const *)tables, name->text) ||
             sql_run(db, error, "DELETE FROM %N WHERE sk_member = %Q", name->text, digest);
    }
    return ok;
}

bool staging_forget_job(Db *db, const char *job, GError **error)
{
    g_autoptr(Batch) runs = db_select(db, "i", "SELECT run_no FROM sk_staging WHERE job = $1",
                                      DB_ARGS(value_text(job)), error);
    return drop_tables(db, runs, error);
}
