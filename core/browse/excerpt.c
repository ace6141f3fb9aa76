#include "core/browse/excerpt.h"

#include "core/browse/match.h"
#include "db/sql.h"

typedef struct {
    Excerpt *excerpt;
    Batch *rows;
} Sifting;

static bool has_text(const char *pattern, const Value *row, size_t width)
{
    for (size_t i = 0; i < width; i++) {
        g_autofree char *spelled = value_has_bytes(&row[i]) ? nullptr : value_to_text(&row[i]);
        Value text = value_has_bytes(&row[i]) ? row[i] : value_text(spelled);
        if (text.length && match_found(pattern, text.text, text.length)) {
            return true;
        }
    }
    return false;
}

bool excerpt_admits(Excerpt *excerpt, const Value *row, size_t width)
{
    if (excerpt->pattern && !has_text(excerpt->pattern, row, width)) {
        return false;
    }
    size_t index = excerpt->total++;
    return index >= excerpt->skip && index - excerpt->skip < excerpt->limit;
}

static bool sift(void *context, const Value *row, [[maybe_unused]] GError **error)
{
    Sifting *sifting = context;
    if (excerpt_admits(sifting->excerpt, row, sifting->rows->width)) {
        batch_add(sifting->rows, row);
    }
    return true;
}

Batch *excerpt_select(Excerpt *excerpt, Db *db, const char *sql, const DbTable *table,
                      GError **error)
{
    g_autoptr(Batch) rows = batch_new(table->width);
    if (excerpt->pattern) {
        DbSink sink = {sift, &(Sifting){excerpt, rows}};
        return db_stream(db, sql, DB_NO_ARGS, table, sink, error) ? g_steal_pointer(&rows)
                                                                  : nullptr;
    }
    g_autofree char *count = sql_format("SELECT count(*) FROM %N", table->name);
    g_autofree char *part =
        sql_format("%s LIMIT %d OFFSET %d", sql, (int64_t)excerpt->limit, (int64_t)excerpt->skip);
    int64_t total = 0;
    bool ok = db_integer(db, count, DB_NO_ARGS, &total, error) &&
              db_stream(db, part, DB_NO_ARGS, table, db_sink_batch(rows), error);
    excerpt->total = (size_t)total;
    return ok ? g_steal_pointer(&rows) : nullptr;
}
