/* Holds each stored row against its columns' types and rules. Rows are read in pages, because a
 * `references` rule needs the connection. */
#include "core/check/inspection.h"

#include "core/check/suspects.h"
#include "core/input/parse.h"
#include "core/lookup/references.h"
#include "db/sql.h"

constexpr int PAGE_ROWS = 1024;
constexpr int PAGE_BYTES = 16 << 20;

typedef struct {
    Inspection *inspection;
    References *references;
    Rules *strict;   /* of the columns that every input must have */
    Rules **lenient; /* for each other column that has rules: those, for where it has a value */
    Batch *page;
    bool page_is_cut;
    Value *key;
    Arena arena;
} Scan;

static void scan_clear(Scan *scan)
{
    for (size_t i = 0; i < scan->inspection->layout->entity->column_count; i++) {
        g_clear_pointer(&scan->lenient[i], rules_free);
    }
    g_free(scan->lenient);
    g_clear_pointer(&scan->strict, rules_free);
    g_clear_pointer(&scan->references, references_free);
    batch_free(scan->page);
    g_free(scan->key);
    arena_clear(&scan->arena);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scan, scan_clear)

static bool may_lack_value(const Layout *layout, size_t index)
{
    const Column *column = &layout->entity->columns[index];
    return column->optional || column->previous_of || layout->additions[index].number > 0;
}

static bool has_value_rules(const Column *column)
{
    return column->one_of || column->check || column->references;
}

static bool scan_prepare_rules(Scan *scan, GError **error)
{
    const Layout *layout = scan->inspection->layout;
    const Entity *entity = layout->entity;
    scan->references = references_new(scan->inspection->warehouse, entity, layout->versions, error);
    if (!scan->references) {
        return false;
    }
    ReferenceTest test = references_test(scan->references);
    bool *lenient = ARENA_NEW(&scan->arena, bool, entity->column_count);
    for (size_t i = 0; i < entity->column_count; i++) {
        lenient[i] = may_lack_value(layout, i);
        if (lenient[i] && has_value_rules(&entity->columns[i])) {
            bool *others = ARENA_NEW(&scan->arena, bool, entity->column_count);
            for (size_t other = 0; other < entity->column_count; other++) {
                others[other] = other != i;
            }
            scan->lenient[i] = rules_new(layout->model, entity, others, test, error);
            if (!scan->lenient[i]) {
                return false;
            }
        }
    }
    scan->strict = rules_new(layout->model, entity, lenient, test, error);
    return scan->strict != nullptr;
}

static const Value *scan_key(Scan *scan, const Value *row)
{
    const Entity *entity = scan->inspection->layout->entity;
    for (size_t i = 0; i < entity->key_count; i++) {
        scan->key[i] = row[layout_column_place(entity->key[i])];
    }
    return scan->key;
}

static bool value_fits(const Value *value, Type type, Arena *arena)
{
    if (value->kind != type.kind) {
        return value->kind == VALUE_NULL;
    }
    if (type.size == 0 || (type.kind == VALUE_TEXT && value->length <= type.size)) {
        return true;
    }
    Value parsed;
    Field field = {value->text, value->length, .native = true};
    return !parse_value(&field, type, &(ParseOptions){}, arena, &parsed);
}

static bool scan_types_fit(Scan *scan, const Value *row, Arena *scratch)
{
    const DbTable *table = &scan->inspection->layout->stores[STORE_VERSIONS].table;
    bool all_fit = true;
    for (size_t i = 0; i < table->width; i++) {
        if (!value_fits(&row[i], table->columns[i].type, scratch)) {
            g_autofree char *text = value_to_text(&row[i]);
            g_autofree char *valid = g_utf8_make_valid(text, -1);
            g_autofree char *start = g_utf8_substring(valid, 0, MIN(g_utf8_strlen(valid, -1), 60));
            g_autofree char *type = type_to_text(table->columns[i].type);
            inspection_fault(scan->inspection, scan_key(scan, row), row[0].integer,
                             "%s: '%s' doesn't fit the type %s", table->columns[i].name, start,
                             type);
            all_fit = false;
        }
    }
    return all_fit;
}

static bool scan_test(Scan *scan, Rules *rules, const Value *row, GError **error)
{
    Breach breach = {};
    if (!rules_test(rules, &row[layout_column_place(0)], &breach, error)) {
        return false;
    }
    if (breach.reason) {
        inspection_fault(scan->inspection, scan_key(scan, row), row[0].integer,
                         "it breaks a rule: %s", breach.reason);
    }
    return true;
}

static bool scan_rules(Scan *scan, const Value *row, GError **error)
{
    for (size_t i = 0; i < scan->inspection->layout->entity->column_count; i++) {
        if (scan->lenient[i] && row[layout_column_place(i)].kind != VALUE_NULL &&
            !scan_test(scan, scan->lenient[i], row, error)) {
            return false;
        }
    }
    return scan_test(scan, scan->strict, row, error);
}

static bool awaits_member(const Layout *layout, const Value *row)
{
    Value not_arrived = value_integer(KEY_NOT_ARRIVED);
    for (size_t i = 0; i < layout->entity->lookup_count; i++) {
        if (value_equal(&row[layout_lookup_place(layout, i)], &not_arrived)) {
            return true;
        }
    }
    return false;
}

static bool scan_page(Scan *scan, GError **error)
{
    Inspection *inspection = scan->inspection;
    g_auto(Arena) scratch = {};
    for (size_t i = 0; i < scan->page->count; i++) {
        const Value *row = batch_row(scan->page, i);
        inspection->summary.rows++;
        inspection->summary.not_arrived += awaits_member(inspection->layout, row);
        if ((scan_types_fit(scan, row, &scratch) && !scan_rules(scan, row, error)) ||
            !inspection_step(inspection, error)) {
            return false;
        }
    }
    return true;
}

static bool scan_hold(void *context, const Value *row, [[maybe_unused]] GError **error)
{
    Scan *scan = context;
    if (!scan->page_is_cut) {
        batch_add(scan->page, row);
        scan->page_is_cut = batch_bytes(scan->page) > PAGE_BYTES;
    }
    return true;
}

/* A page after a page reaches only as far as its ids could: else each shard would send a whole one.
 */
static bool scan_pages(Scan *scan, const char *where, GError **error)
{
    const DbTable *table = &scan->inspection->layout->stores[STORE_VERSIONS].table;
    const char *id = table->columns[0].name;
    g_autoptr(GString) sql = g_string_new("SELECT ");
    sql_append_columns(sql, table, nullptr);
    sql_append(sql, " FROM %N WHERE %N > $1 AND %N <= $2 AND (%s) ORDER BY 1 LIMIT $3", table->name,
               id, id, where ? where : "true");
    int64_t after = 0, until = INT64_MAX, limit = PAGE_ROWS;
    while (true) {
        batch_clear(scan->page);
        scan->page_is_cut = false;
        if (!db_stream(scan->inspection->warehouse->db, sql->str,
                       DB_ARGS(value_integer(after), value_integer(until), value_integer(limit)),
                       table, (DbSink){scan_hold, scan}, error) ||
            !scan_page(scan, error)) {
            return false;
        }
        size_t count = scan->page->count;
        if (count == 0 && until == INT64_MAX) {
            return true;
        }
        after = count ? batch_row(scan->page, count - 1)->integer : until;
        until = count && after < INT64_MAX - PAGE_ROWS ? after + PAGE_ROWS : INT64_MAX;
        limit = count ? MIN(PAGE_ROWS, (int64_t)count * 2) : limit;
    }
}

/* Where not every row has been read. */
static bool count_rows(Inspection *inspection, GError **error)
{
    const Entity *entity = inspection->layout->entity;
    g_autoptr(GString) sql = g_string_new("SELECT count(*), count(*) FILTER (WHERE false");
    for (size_t i = 0; i < entity->lookup_count; i++) {
        sql_append(sql, " OR %N = %d", entity->lookups[i].name, KEY_NOT_ARRIVED);
    }
    sql_append(sql, ") FROM %N WHERE %N > 0", entity->name, entity->system[SYSTEM_SURROGATE]);
    g_autoptr(Batch) counts =
        db_select(inspection->warehouse->db, "ii", sql->str, DB_NO_ARGS, error);
    if (counts) {
        inspection->summary.rows = counts->values[0].integer;
        inspection->summary.not_arrived = counts->values[1].integer;
    }
    return counts != nullptr;
}

bool inspect_values(Inspection *inspection, GError **error)
{
    const Layout *layout = inspection->layout;
    const DbTable *table = &layout->stores[STORE_VERSIONS].table;
    g_auto(Scan) scan = {.inspection = inspection,
                         .lenient = g_new0(Rules *, layout->entity->column_count),
                         .page = batch_new(table->width),
                         .key = g_new(Value, layout->entity->key_count)};
    if (!scan_prepare_rules(&scan, error)) {
        return false;
    }
    g_autofree char *suspects = suspects_by_values(inspection->warehouse->db, layout);
    return scan_pages(&scan, suspects, error) && (!suspects || count_rows(inspection, error));
}
