#include "core/lookup/lookups.h"

#include "core/lookup/day_range.h"
#include "core/lookup/finder.h"
#include "core/zone.h"
#include "db/sql.h"

/* Shared between a fact's look-ups. Building an index takes as much again for a while. */
constexpr int INDEX_MEMORY = 80 << 20;

typedef struct {
    const Lookup *lookup;
    size_t place;
    Finder *finder; /* nullptr for a calendar */
    bool shares_finder;
    DayRange days;
    GArray *newest; /* of Instant, by stretch; INSTANT_NONE where no row was filled */
} Resolver;

struct Lookups {
    Db *db;
    const Layout *fact;
    Resolver *resolvers;
    size_t count;
};

static bool open_target(Lookups *lookups, Resolver *resolver, int64_t rows, GError **error)
{
    const Lookup *lookup = resolver->lookup;
    if (lookup->target->kind == ENTITY_CALENDAR) {
        return day_range_read(lookups->db, lookup->target, &resolver->days, error);
    }
    size_t dimensions = 0;
    for (const Resolver *other = lookups->resolvers; other < lookups->resolvers + lookups->count;
         other++) {
        dimensions += other->lookup->target->kind != ENTITY_CALENDAR;
        if (other->finder && other->lookup->target == lookup->target &&
            other->lookup->durable == lookup->durable) {
            resolver->finder = other->finder;
            resolver->shares_finder = true;
            return true;
        }
    }
    MemberIndexOptions options = {.durable = lookup->durable,
                                  .memory = INDEX_MEMORY / MAX(dimensions, 1)};
    resolver->finder =
        finder_new(lookups->db, lookups->fact->model, lookup->target, options, rows, error);
    return resolver->finder != nullptr;
}

static Lookups *open_lookups(Db *db, const Layout *fact, size_t first, size_t count, int64_t rows,
                             GError **error)
{
    g_autoptr(Lookups) lookups = g_new(Lookups, 1);
    *lookups = (Lookups){db, fact, g_new(Resolver, count), count};
    for (size_t i = 0; i < count; i++) {
        lookups->resolvers[i] = (Resolver){.lookup = &fact->entity->lookups[first + i],
                                           .place = layout_lookup_place(fact, first + i),
                                           .newest = g_array_new(FALSE, FALSE, sizeof(Instant))};
    }
    for (size_t i = 0; i < count; i++) {
        if (!open_target(lookups, &lookups->resolvers[i], rows, error)) {
            return nullptr;
        }
    }
    return g_steal_pointer(&lookups);
}

Lookups *lookups_new(Db *db, const Layout *fact, int64_t rows, GError **error)
{
    return open_lookups(db, fact, 0, fact->entity->lookup_count, rows, error);
}

Lookups *lookups_new_one(Db *db, const Layout *fact, size_t lookup, int64_t rows, GError **error)
{
    return open_lookups(db, fact, lookup, 1, rows, error);
}

void lookups_free(Lookups *lookups)
{
    if (!lookups) {
        return;
    }
    for (size_t i = 0; i < lookups->count; i++) {
        if (!lookups->resolvers[i].shares_finder) {
            finder_free(lookups->resolvers[i].finder);
        }
        g_array_unref(lookups->resolvers[i].newest);
    }
    g_free(lookups->resolvers);
    g_free(lookups);
}

static Instant time_of(const Layout *fact, const Lookup *lookup, const Value *row)
{
    Value at = lookup->at ? row[layout_column_place((size_t)(lookup->at - fact->entity->columns))]
                          : VALUE_NONE;
    if (at.kind == VALUE_DATE) {
        return zone_to_utc(fact->model->zone, at.integer);
    }
    return at.kind == VALUE_TIMESTAMP ? at.integer : row[fact->system[SYSTEM_VALID_FROM]].integer;
}

static void note_stretch(Resolver *resolver, int64_t id, Instant time)
{
    size_t stretch = (size_t)(id / STRETCH_ROWS);
    while (resolver->newest->len <= stretch) {
        g_array_append_vals(resolver->newest, &(Instant){INSTANT_NONE}, 1);
    }
    Instant *newest = &g_array_index(resolver->newest, Instant, stretch);
    *newest = MAX(*newest, time);
}

static bool has_value(const Lookup *lookup, const Value *row)
{
    for (size_t i = 0; i < lookup->by_count; i++) {
        if (row[layout_column_place(lookup->by[i])].kind != VALUE_NULL) {
            return true;
        }
    }
    return false;
}

static void fill_days(const Layout *fact, const Resolver *resolver, Batch *rows)
{
    g_auto(Arena) arena = {};
    for (size_t i = 0; i < rows->count; i++) {
        Value *row = batch_row(rows, i);
        const Value *by = &row[layout_column_place(resolver->lookup->by[0])];
        row[resolver->place] = value_integer(
            by->kind == VALUE_NULL ? KEY_NO_VALUE
                                   : day_range_find(resolver->days, by, fact->model, &arena));
    }
}

static bool fill_members(const Layout *fact, Resolver *resolver, Batch *rows, GError **error)
{
    const Lookup *lookup = resolver->lookup;
    const Entity *target = lookup->target;
    g_auto(Arena) arena = {};
    Batch members = {.width = lookup->by_count + 1, .count = rows->count};
    members.values = ARENA_NEW(&arena, Value, members.width * members.count);
    Instant *times = ARENA_NEW(&arena, Instant, rows->count);
    int64_t *keys = ARENA_NEW(&arena, int64_t, rows->count);
    for (size_t i = 0; i < rows->count; i++) {
        const Value *row = batch_row(rows, i);
        Value *member = batch_row(&members, i);
        for (size_t part = 0; part < lookup->by_count; part++) {
            member[part] =
                value_as_key(&row[layout_column_place(lookup->by[part])],
                             target->columns[target->key[part]].type, fact->model, &arena);
        }
        member[lookup->by_count] = lookup->source_id ? value_integer(lookup->source_id)
                                                     : row[fact->system[SYSTEM_SOURCE_ID]];
        times[i] = time_of(fact, lookup, row);
        note_stretch(resolver, row[0].integer, times[i]);
    }
    if (!finder_find(resolver->finder, &members, times, keys, error)) {
        return false;
    }
    for (size_t i = 0; i < rows->count; i++) {
        Value *row = batch_row(rows, i);
        row[resolver->place] = value_integer(has_value(lookup, row) ? keys[i] : KEY_NO_VALUE);
    }
    return true;
}

bool lookups_fill(Lookups *lookups, Batch *rows, GError **error)
{
    for (size_t i = 0; rows->count && i < lookups->count; i++) {
        Resolver *resolver = &lookups->resolvers[i];
        if (!resolver->finder) {
            fill_days(lookups->fact, resolver, rows);
        } else if (!fill_members(lookups->fact, resolver, rows, error)) {
            return false;
        }
    }
    return true;
}

static bool save_stretches(const Lookups *lookups, const Resolver *resolver, GError **error)
{
    g_autoptr(GString) rows = g_string_new(nullptr);
    for (guint stretch = 0; stretch < resolver->newest->len; stretch++) {
        Value newest = value_timestamp(g_array_index(resolver->newest, Instant, stretch));
        g_autofree char *time = value_to_text(&newest);
        if (time) {
            sql_append(rows, "%s(%d, %Q, %d, %Q)", rows->len ? ", " : "", lookups->fact->entity_id,
                       resolver->lookup->name, (int64_t)stretch, time);
        }
    }
    return rows->len == 0 ||
           sql_run(lookups->db, error, "INSERT INTO sk_stretches VALUES %s " KEEP_NEWEST_OF_STRETCH,
                   rows->str);
}

bool lookups_save(Lookups *lookups, GError **error)
{
    bool ok = true;
    for (size_t i = 0; ok && i < lookups->count; i++) {
        ok = save_stretches(lookups, &lookups->resolvers[i], error);
    }
    return ok;
}
