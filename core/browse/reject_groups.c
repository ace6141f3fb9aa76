#include "core/browse/reject_groups.h"

#include "core/report/listing.h"
#include "core/store/layout.h"
#include "db/sql.h"

enum { SEEN_ID, SEEN_RUN, SEEN_REASON, SEEN_WIDTH };

typedef struct {
    GHashTable *by_kind;
    GPtrArray *groups;
    GString *kind;
} Grouping;

static void group_free(void *data)
{
    RejectGroup *group = data;
    g_free(group->reason);
    g_free(group->kind);
    g_array_unref(group->ids);
    g_free(group);
}

/* A reason without what is particular to its row: the quoted value, and numbers and times. */
static void spell_kind(GString *kind, const Value *reason)
{
    const char *end = reason->text + reason->length;
    g_string_truncate(kind, 0);
    for (const char *at = reason->text; at < end; at++) {
        if (*at == '"') {
            at = memrchr(at, '"', (size_t)(end - at));
            g_string_append(kind, "\"…\"");
        } else if (g_ascii_isdigit(*at) && at > reason->text && at[-1] == ' ' &&
                   !strchr(kind->str, '"')) {
            while (at + 1 < end && (g_ascii_isdigit(at[1]) || strchr("-:.", at[1]))) {
                at++;
            }
            g_string_append(kind, "…");
        } else {
            g_string_append_c(kind, *at);
        }
    }
}

static bool take_reject(void *context, const Value *row, [[maybe_unused]] GError **error)
{
    Grouping *grouping = context;
    spell_kind(grouping->kind, &row[SEEN_REASON]);
    RejectGroup *group = g_hash_table_lookup(grouping->by_kind, grouping->kind->str);
    if (!group) {
        group = g_new(RejectGroup, 1);
        *group = (RejectGroup){value_to_text(&row[SEEN_REASON]), g_strdup(grouping->kind->str),
                               g_array_new(false, false, sizeof(int64_t)), 0};
        g_ptr_array_add(grouping->groups, group);
        g_hash_table_insert(grouping->by_kind, group->kind, group);
    } else if (!value_equal(&row[SEEN_REASON], (Value[]){value_text(group->reason)}) &&
               strcmp(group->reason, group->kind) != 0) {
        g_free(group->reason);
        group->reason = g_strdup(group->kind);
    }
    g_array_append_vals(group->ids, &row[SEEN_ID].integer, 1);
    group->newest_run = MAX(group->newest_run, row[SEEN_RUN].integer);
    return true;
}

static int larger_first(const void *a, const void *b)
{
    guint first = (*(RejectGroup *const *)a)->ids->len;
    guint second = (*(RejectGroup *const *)b)->ids->len;
    return (first < second) - (first > second);
}

static GPtrArray *read_groups(Db *db, const Listing *listing, GError **error)
{
    const DbColumn *all = listing->table.columns;
    DbColumn columns[SEEN_WIDTH] = {all[REJECT_ID], all[REJECT_RUN], all[REJECT_REASON]};
    Listing narrow = *listing;
    narrow.table = (DbTable){listing->table.name, columns, SEEN_WIDTH};

    g_autoptr(GHashTable) by_kind = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GPtrArray) groups = g_ptr_array_new_with_free_func(group_free);
    g_autoptr(GString) kind = g_string_new(nullptr);
    Grouping grouping = {by_kind, groups, kind};
    if (!listing_stream(&narrow, db, (DbSink){take_reject, &grouping}, error)) {
        return nullptr;
    }
    g_ptr_array_sort(groups, larger_first);
    return g_steal_pointer(&groups);
}

GPtrArray *reject_groups_read(Warehouse *warehouse, const Entity *entity, GError **error)
{
    if (entity->kind == ENTITY_CALENDAR) {
        return g_ptr_array_new();
    }
    g_autoptr(Listing) listing = listing_rejects(warehouse, entity->name, error);
    return listing ? read_groups(warehouse->db, listing, error) : nullptr;
}

typedef struct {
    const char *kind;
    GString *own_kind;
    Excerpt *excerpt;
    Batch *rows;
} Sifting;

static bool take_of_kind(void *context, const Value *row, [[maybe_unused]] GError **error)
{
    Sifting *sifting = context;
    spell_kind(sifting->own_kind, &row[REJECT_REASON]);
    Value searched[] = {row[REJECT_ID], row[REJECT_LINE], row[REJECT_ROW]};
    if (strcmp(sifting->own_kind->str, sifting->kind) == 0 &&
        excerpt_admits(sifting->excerpt, searched, G_N_ELEMENTS(searched))) {
        batch_add(sifting->rows, row);
    }
    return true;
}

Batch *reject_groups_rows(Warehouse *warehouse, const char *entity, const char *kind,
                          Excerpt *excerpt, GError **error)
{
    g_autoptr(Listing) listing = listing_rejects(warehouse, entity, error);
    if (!listing) {
        return nullptr;
    }
    g_autoptr(GString) own_kind = g_string_new(nullptr);
    g_autoptr(Batch) rows = batch_new(listing->table.width);
    DbSink sink = {take_of_kind, &(Sifting){kind, own_kind, excerpt, rows}};
    return listing_stream(listing, warehouse->db, sink, error) ? g_steal_pointer(&rows) : nullptr;
}

Batch *reject_groups_one(Warehouse *warehouse, const char *entity, int64_t id, GError **error)
{
    g_autoptr(Listing) listing = listing_rejects(warehouse, entity, error);
    if (!listing) {
        return nullptr;
    }
    g_autofree char *where =
        sql_format("%s AND %N = %d", listing->where, listing->table.columns[REJECT_ID].name, id);
    g_autoptr(Batch) rows = batch_new(listing->table.width);
    bool ok = db_scan(warehouse->db, &listing->table, where, db_sink_batch(rows), error);
    return ok ? g_steal_pointer(&rows) : nullptr;
}
