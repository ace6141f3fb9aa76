/* A walk reads places from the index alone, then fetches the rows at those places. For the current
 * rows, or those of a date, a place is a member's last version that starts in time, so closed
 * versions cost an index entry each, and their rows are never read. */
#include "core/browse/page.h"

#include "core/browse/rows_by.h"
#include "core/browse/scan.h"
#include "db/sql.h"

constexpr int MOST_PLACES_WALKED = 50000;
constexpr int LONGEST_STEP = 1000;

typedef struct {
    const Browse *browse;
    size_t width; /* of the order's columns, those that tell the rows of the scope apart */
    bool backwards;
    bool nulls_ahead; /* in this direction, as this database sorts */
    bool gave_up;
} Walk;

/* SQL, and the values of its parameters. */
typedef struct {
    GString *sql;
    GArray *values;
} Condition;

static void add_test(Condition *condition, const DbColumn *column, const char *comparison,
                     const Value *value)
{
    sql_append(condition->sql, " AND %N %s", column->name, comparison);
    if (value && value->kind == VALUE_DECIMAL) {
        /* A literal reads as the column's own type, also where that is a decimal kept as text. */
        g_autoptr(GString) text = g_string_new(nullptr);
        value_append(text, value, column->type.scale);
        sql_append(condition->sql, " %Q", text->str);
    } else if (value) {
        g_array_append_vals(condition->values, value, 1);
        sql_append(condition->sql, " $%d", (int64_t)condition->values->len);
    }
}

static void add_order(const Walk *walk, GString *sql, const char *direction)
{
    for (size_t i = 0; i < walk->width; i++) {
        sql_append(sql, "%s%N%s", i ? ", " : "", walk->browse->order.columns[i].name, direction);
    }
}

/* Fills `places` up to `most` with those that equal `from` in the columns before `depth`, and pass
 * `comparison` (or nullptr) with `value` (or nullptr) in the next. */
static bool read_places(const Walk *walk, const Value *from, size_t depth, const char *comparison,
                        const Value *value, Batch *places, size_t most, GError **error)
{
    const Browse *browse = walk->browse;
    const DbTable *order = &browse->order;
    if (places->count >= most) {
        return true;
    }
    g_autoptr(GString) sql = g_string_new("SELECT ");
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(Value));
    Condition condition = {sql, values};
    bool is_grouped = walk->width < order->width;
    add_order(walk, sql, "");
    if (is_grouped) {
        sql_append(sql, ", max(%N)", order->columns[walk->width].name);
    }
    sql_append(sql, " FROM %N WHERE 1 = 1", order->name);
    for (size_t i = 0; i < depth; i++) {
        bool is_null = from[i].kind == VALUE_NULL;
        add_test(&condition, &order->columns[i], is_null ? "IS NULL" : "=",
                 is_null ? nullptr : &from[i]);
    }
    if (comparison) {
        add_test(&condition, &order->columns[depth], comparison, value);
    }
    if (is_grouped && browse->query->scope == ROWS_AS_OF) {
        add_test(&condition, &order->columns[walk->width],
                 "<=", (Value[]){value_timestamp(browse->query->as_of)});
    }
    if (is_grouped) {
        g_string_append(sql, " GROUP BY ");
        add_order(walk, sql, "");
    }
    g_string_append(sql, " ORDER BY ");
    add_order(walk, sql, walk->backwards ? " DESC" : "");
    sql_append(sql, " LIMIT %d", (int64_t)(most - places->count));
    return db_stream(browse->db, sql->str, (DbArgs){(Value *)(void *)values->data, values->len},
                     order, db_sink_batch(places), error);
}

/* The next places after `from` (nullptr: the edge). Comparing whole tuples would lose those with a
 * NULL, so there is a query for each length of the start that a place shares with `from`. */
static bool read_next_places(const Walk *walk, const Value *from, Batch *places, size_t most,
                             GError **error)
{
    if (!from) {
        return read_places(walk, nullptr, 0, nullptr, nullptr, places, most, error);
    }
    bool ok = true;
    for (size_t depth = walk->width; ok && depth-- > 0;) {
        if (from[depth].kind == VALUE_NULL) {
            ok = walk->nulls_ahead ||
                 read_places(walk, from, depth, "IS NOT NULL", nullptr, places, most, error);
            continue;
        }
        ok = read_places(walk, from, depth, walk->backwards ? "<" : ">", &from[depth], places, most,
                         error) &&
             (!walk->nulls_ahead ||
              read_places(walk, from, depth, "IS NULL", nullptr, places, most, error));
    }
    return ok;
}

/* Adds `reach` rows or more, unless it comes to the edge. */
static bool walk_from(Walk *walk, const Value *from, size_t reach, Batch *rows, bool *at_edge,
                      GError **error)
{
    const Browse *browse = walk->browse;
    g_autoptr(Batch) last_places = nullptr;
    size_t walked = 0;
    *at_edge = false;
    while (rows->count < reach && !*at_edge && !walk->gave_up) {
        size_t step = CLAMP(walked, reach, MAX(reach, LONGEST_STEP));
        g_autoptr(Batch) places = batch_new(browse->order.width);
        if (!read_next_places(walk, from, places, step, error) ||
            !rows_by(browse, &browse->order, browse->order_places, places, rows, error)) {
            return false;
        }
        *at_edge = places->count < step;
        walked += step;
        walk->gave_up = walked > MOST_PLACES_WALKED;
        g_clear_pointer(&last_places, batch_free);
        last_places = g_steal_pointer(&places);
        from = *at_edge ? nullptr : batch_row(last_places, step - 1);
    }
    return true;
}

static bool read_anchor(const Browse *browse, int64_t id, Batch *place, GError **error)
{
    g_autofree char *where = sql_format("%N = %d", browse->listing->table.columns[0].name, id);
    return db_scan(browse->db, &browse->order, where, db_sink_batch(place), error);
}

static bool read_anchor_row(const Walk *walk, const Value *from, Batch *rows, GError **error)
{
    const Browse *browse = walk->browse;
    g_autoptr(Batch) place = batch_new(browse->order.width);
    return read_places(walk, from, walk->width, nullptr, nullptr, place, 1, error) &&
           rows_by(browse, &browse->order, browse->order_places, place, rows, error);
}

bool page_walk(const Browse *browse, Anchor anchor, size_t reach, Page *page, GError **error)
{
    size_t row_width = browse->listing->table.width;
    bool is_grouped =
        browse->query->scope != ROWS_ALL && browse->layout->entity->kind != ENTITY_CALENDAR;
    g_autoptr(Batch) place = batch_new(browse->order.width);
    int64_t nulls_last;
    if ((anchor.kind == ANCHOR_ROW && !read_anchor(browse, anchor.id, place, error)) ||
        !db_integer(browse->db,
                    "SELECT n FROM (SELECT 1 AS n UNION ALL SELECT NULL) two ORDER BY n",
                    DB_NO_ARGS, &nulls_last, error)) {
        return false;
    }
    const Value *from = place->count ? batch_row(place, 0) : nullptr;
    Walk back = {browse, browse->order.width - is_grouped, true, !nulls_last, false};
    Walk on = {browse, back.width, false, nulls_last, false};
    g_autoptr(Batch) before = batch_new(row_width);
    g_autoptr(Batch) after = batch_new(row_width);
    *page = (Page){.at_start = true, .at_end = true};
    if (((from || anchor.kind == ANCHOR_END) &&
         !walk_from(&back, from, reach, before, &page->at_start, error)) ||
        (from && !read_anchor_row(&on, from, after, error)) ||
        (anchor.kind != ANCHOR_END && !walk_from(&on, from, reach, after, &page->at_end, error))) {
        return false;
    }
    page->needs_scan = back.gave_up || on.gave_up;
    page->rows = batch_new(row_width);
    for (size_t i = before->count; i-- > 0;) {
        batch_add(page->rows, batch_row(before, i));
    }
    for (size_t i = 0; i < after->count; i++) {
        batch_add(page->rows, batch_row(after, i));
    }
    page->anchor_row = before->count - (before->count && !after->count);
    return true;
}

static size_t position_of(const GArray *picked, Anchor anchor)
{
    for (size_t i = 0; anchor.kind == ANCHOR_ROW && i < picked->len; i++) {
        if (g_array_index(picked, int64_t, i) == anchor.id) {
            return i;
        }
    }
    return anchor.kind == ANCHOR_END && picked->len ? picked->len - 1 : 0;
}

bool page_of_picked(const Browse *browse, const GArray *picked, Anchor anchor, size_t reach,
                    Page *page, GError **error)
{
    size_t position = position_of(picked, anchor);
    size_t first = position - MIN(position, reach);
    size_t end = MIN(position + reach + 1, picked->len);
    const int64_t *ids = end ? &g_array_index(picked, int64_t, first) : nullptr;
    *page = (Page){.rows = scan_fetch(browse, ids, end - first, error),
                   .at_start = first == 0,
                   .at_end = end == picked->len,
                   .anchor_row = position - first,
                   .position = first};
    return page->rows != nullptr;
}
