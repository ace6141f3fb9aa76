#include "core/browse/scan.h"

#include "core/browse/match.h"
#include "core/browse/rows_by.h"
#include "core/load/record.h"
#include "core/load/sorter.h"
#include "db/sql.h"

constexpr int SORT_MEMORY = 96 << 20;
/* A scan is this many queries, so that it moves on also where nothing matches. */
constexpr int STRETCHES = 200;
constexpr int SHORTEST_STRETCH = 20000;
constexpr int FETCHED_AT_ONCE = 1000;
constexpr int RECORDS_PER_REPORT = 1 << 16;

constexpr double READING_SHARE = 0.85;

typedef struct Scan Scan;

struct Scan {
    const Browse *browse;
    /* A record is made of the first `packed` columns that are read; the others are searched. */
    GArray *columns;
    size_t packed;
    char *(*pack)(const Scan *scan, const Value *row, char *out, char **key_end);

    char *pattern;
    GString *spelled;
    Sorter *sorter;
    SorterLane *lane;
    SorterCursor *cursor;
    int64_t taken;
};

static void scan_clear(Scan *scan)
{
    g_clear_pointer(&scan->cursor, sorter_cursor_free);
    sorter_free(scan->sorter);
    g_array_unref(scan->columns);
    g_string_free(scan->spelled, true);
    g_free(scan->pattern);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, scan_clear)

static Scan scan_start(const Browse *browse)
{
    Sorter *sorter = sorter_new(db_spill_folder(browse->db));
    return (Scan){.browse = browse,
                  .columns = g_array_new(false, false, sizeof(DbColumn)),
                  .pattern = browse->query->text ? match_pattern(browse->query->text) : nullptr,
                  .spelled = g_string_new(nullptr),
                  .sorter = sorter,
                  .lane = sorter_lane(sorter, SORT_MEMORY)};
}

static void read_column(Scan *scan, size_t place)
{
    g_array_append_vals(scan->columns, &scan->browse->listing->table.columns[place], 1);
}

/* Run numbers, stamps and the like are left out: they would match far too much. */
static void read_searched_columns(Scan *scan)
{
    const Layout *layout = scan->browse->layout;
    const Entity *entity = layout->entity;
    bool is_calendar = entity->kind == ENTITY_CALENDAR;
    for (size_t i = !is_calendar; i <= entity->column_count + entity->lookup_count; i++) {
        read_column(scan, i);
    }
    if (!is_calendar && scan->browse->query->scope != ROWS_CURRENT) {
        read_column(scan, layout->system[SYSTEM_VALID_FROM]);
        read_column(scan, layout->system[SYSTEM_VALID_TO]);
    }
}

static bool has_text(Scan *scan, const Value *row)
{
    const Browse *browse = scan->browse;
    for (size_t i = scan->packed; i < scan->columns->len; i++) {
        Value text = row[i];
        if (text.kind != VALUE_TEXT) {
            g_string_truncate(scan->spelled, 0);
            browse->query->spell(scan->spelled, &row[i],
                                 g_array_index(scan->columns, DbColumn, i).type,
                                 browse->listing->zoned_by);
            text = value_bytes(VALUE_TEXT, scan->spelled->str, scan->spelled->len);
        }
        if (match_found(scan->pattern, text.text, text.length)) {
            return true;
        }
    }
    return false;
}

static bool take_row(void *context, const Value *row, GError **error)
{
    Scan *scan = context;
    if (scan->pattern && !has_text(scan, row)) {
        return true;
    }
    char *out = sorter_reserve(scan->lane, record_room(row, scan->packed), error);
    if (out) {
        char *key_end;
        char *end = scan->pack(scan, row, out, &key_end);
        sorter_commit(scan->lane, key_end, end);
    }
    return out != nullptr;
}

static bool report(const Browse *browse, double fraction, GError **error)
{
    return !browse->progress || browse->progress(browse->context, fraction, error);
}

static Batch *read_id_range(const Browse *browse, GError **error)
{
    const DbTable *table = &browse->listing->table;
    const char *id = table->columns[0].name;
    g_autofree char *sql = sql_format("SELECT (SELECT min(%N) FROM %N), (SELECT max(%N) FROM %N)",
                                      id, table->name, id, table->name);
    return db_select(browse->db, "ii", sql, DB_NO_ARGS, error);
}

/* Reads and sorts; scan_next then gives the records. */
static bool scan_run(Scan *scan, GError **error)
{
    const Browse *browse = scan->browse;
    const DbTable *table = &browse->listing->table;
    scan->packed = scan->columns->len;
    if (scan->pattern) {
        read_searched_columns(scan);
    }
    DbTable shape = {table->name, (DbColumn *)(void *)scan->columns->data, scan->columns->len};
    g_autoptr(Batch) range = read_id_range(browse, error);
    if (!range) {
        return false;
    }
    int64_t first = range->values[0].integer;
    int64_t span = range->values[1].integer - first + 1;
    int64_t stretch = MAX(span / STRETCHES, SHORTEST_STRETCH);
    for (int64_t done = 0; done < span; done += stretch) {
        g_autofree char *where =
            sql_format("%N BETWEEN %d AND %d AND %s", table->columns[0].name, first + done,
                       first + done + stretch - 1, browse->listing->where);
        if (!report(browse, READING_SHARE * (double)done / (double)span, error) ||
            !db_scan(browse->db, &shape, where, (DbSink){take_row, scan}, error)) {
            return false;
        }
    }
    if (!sorter_finish(scan->lane, error)) {
        return false;
    }
    scan->cursor = sorter_cursor(scan->sorter);
    return true;
}

static bool scan_next(Scan *scan, Record *record, GError **error)
{
    if (++scan->taken % RECORDS_PER_REPORT == 0) {
        double share = (double)scan->taken / (double)sorter_count(scan->sorter);
        if (!report(scan->browse, READING_SHARE + (1 - READING_SHARE) * share, error)) {
            return false;
        }
    }
    return sorter_next(scan->cursor, record, error);
}

static void invert(char *from, const char *to)
{
    for (; from < to; from++) {
        *from = (char)~*from;
    }
}

/* Its sign, the number of its whole digits, and its digits; a negative number's are inverted. */
static char *put_decimal(char *out, const Value *value)
{
    bool negative = value->text[0] == '-';
    const char *digits = value->text + negative;
    size_t length = value->length - negative;
    const char *point = memchr(digits, '.', length);
    uint16_t whole = GUINT16_TO_BE(point ? (size_t)(point - digits) : length);
    *out++ = negative ? 1 : 2;
    char *end = mempcpy(mempcpy(out, &whole, sizeof whole), digits, length);
    *end++ = '\0';
    if (negative) {
        invert(out, end);
    }
    return end;
}

/* Bytes that sort as people expect of the value. */
static char *put_ordered(char *out, const Value *value)
{
    if (value->kind == VALUE_DECIMAL) {
        return put_decimal(out, value);
    }
    if (value->kind == VALUE_REAL) {
        int64_t bits = value->integer;
        return record_put_number(out, VALUE_REAL, bits < 0 ? bits ^ INT64_MAX : bits);
    }
    return record_put(out, value);
}

/* The row has the id, the column to sort by if there is one, and those of the natural order. */
static char *pack_for_order(const Scan *scan, const Value *row, char *out, char **key_end)
{
    const BrowseQuery *query = scan->browse->query;
    for (size_t i = 1; i < scan->packed; i++) {
        char *start = out;
        out = put_ordered(out, &row[i]);
        if (i == 1 && query->sort) {
            for (char *at = start; row[i].kind == VALUE_TEXT && at < out; at++) {
                *at = g_ascii_tolower(*at);
            }
            invert(start, query->descending ? out : start);
        }
    }
    *key_end = out;
    return record_put(out, &row[0]);
}

GArray *scan_pick(const Browse *browse, GError **error)
{
    g_auto(Scan) scan = scan_start(browse);
    scan.pack = pack_for_order;
    read_column(&scan, 0);
    if (browse->query->sort) {
        size_t place;
        if (!browse_find_column(browse, browse->query->sort, &place, error)) {
            return nullptr;
        }
        read_column(&scan, place);
    }
    g_array_append_vals(scan.columns, browse->order.columns, (guint)browse->order.width);
    if (!scan_run(&scan, error)) {
        return nullptr;
    }
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(int64_t));
    for (Record record; scan_next(&scan, &record, error);) {
        if (!record.key) {
            return g_steal_pointer(&ids);
        }
        Value id;
        record_get(record.body, &id);
        g_array_append_val(ids, id.integer);
    }
    return nullptr;
}

Batch *scan_fetch(const Browse *browse, const int64_t *ids, size_t count, GError **error)
{
    const DbTable *table = &browse->listing->table;
    g_autoptr(Batch) keys = batch_new(1);
    for (size_t i = 0; i < count; i++) {
        batch_add(keys, (Value[]){value_integer(ids[i])});
    }
    g_autoptr(Batch) rows = batch_new(table->width);
    bool ok = rows_by(browse, &(DbTable){table->name, table->columns, 1}, (size_t[]){0}, keys, rows,
                      error);
    return ok ? g_steal_pointer(&rows) : nullptr;
}

bool scan_each(const Browse *browse, DbSink sink, GError **error)
{
    g_autoptr(GArray) ids = scan_pick(browse, error);
    bool ok = ids != nullptr;
    for (size_t done = 0; ok && done < ids->len; done += FETCHED_AT_ONCE) {
        g_autoptr(Batch) rows = scan_fetch(browse, &g_array_index(ids, int64_t, done),
                                           MIN(ids->len - done, FETCHED_AT_ONCE), error);
        ok = rows && report(browse, (double)done / ids->len, error);
        for (size_t i = 0; ok && i < rows->count; i++) {
            ok = sink.row(sink.context, batch_row(rows, i), error);
        }
    }
    return ok;
}

static char *pack_for_count([[maybe_unused]] const Scan *scan, const Value *row, char *out,
                            char **key_end)
{
    return *key_end = record_put(out, row);
}

/* A value, as packed, and how often it occurs. */
typedef struct {
    GString *packed;
    int64_t count;
} Tally;

static void tally_clear(void *tally)
{
    g_string_free(((Tally *)tally)->packed, true);
}

static int more_frequent_first(const void *a, const void *b)
{
    int64_t difference = ((const Tally *)b)->count - ((const Tally *)a)->count;
    return (difference > 0) - (difference < 0);
}

static void keep_commonest(GArray *tallies, size_t most)
{
    g_array_sort(tallies, more_frequent_first);
    g_array_set_size(tallies, (guint)MIN(tallies->len, most));
}

static bool tally_values(Scan *scan, size_t most, GArray *tallies, int64_t *distinct,
                         GError **error)
{
    Tally *last = nullptr;
    for (Record record; scan_next(scan, &record, error);) {
        if (!record.key) {
            keep_commonest(tallies, most);
            return true;
        }
        if (!last || last->packed->len != record.key_length ||
            memcmp(last->packed->str, record.key, record.key_length) != 0) {
            if (tallies->len >= 4 * most) {
                keep_commonest(tallies, most);
            }
            Tally tally = {g_string_sized_new(record.key_length + RECORD_SLACK), 0};
            g_string_append_len(tally.packed, record.key, record.key_length);
            g_array_append_val(tallies, tally);
            last = &g_array_index(tallies, Tally, tallies->len - 1);
            ++*distinct;
        }
        last->count++;
    }
    return false;
}

bool scan_count_values(const Browse *browse, size_t place, size_t most, ValueCounts *counts,
                       GError **error)
{
    g_auto(Scan) scan = scan_start(browse);
    scan.pack = pack_for_count;
    read_column(&scan, place);
    g_autoptr(GArray) tallies = g_array_new(false, false, sizeof(Tally));
    g_array_set_clear_func(tallies, tally_clear);
    *counts = (ValueCounts){};
    if (!scan_run(&scan, error) || !tally_values(&scan, most, tallies, &counts->distinct, error)) {
        return false;
    }
    counts->rows = sorter_count(scan.sorter);
    counts->commonest = batch_new(2);
    for (guint i = 0; i < tallies->len; i++) {
        const Tally *tally = &g_array_index(tallies, Tally, i);
        Value row[] = {VALUE_NONE, value_integer(tally->count)};
        record_get(tally->packed->str, &row[0]);
        batch_add(counts->commonest, row);
    }
    return true;
}
