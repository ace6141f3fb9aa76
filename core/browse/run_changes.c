#include "core/browse/run_changes.h"

typedef struct {
    const Diff *diff;
    Excerpt *excerpt;
    RunChanges *changes;
} Gathering;

static RunChange *change_at(const RunChanges *changes, guint index)
{
    return &g_array_index(changes->list, RunChange, index);
}

/* The states of a change lie side by side; point_at_states finds them once they no longer move. */
static bool gather(void *context, const DiffRow *row, [[maybe_unused]] GError **error)
{
    Gathering *gathering = context;
    Excerpt *excerpt = gathering->excerpt;
    RunChanges *changes = gathering->changes;
    RunChange change = {.row = *row};
    if (excerpt_admits(excerpt, run_change_version(&change) + layout_column_place(0),
                       gathering->diff->layout->entity->column_count)) {
        if (row->before) {
            batch_add(changes->states, row->before);
        }
        if (row->after) {
            batch_add(changes->states, row->after);
        }
        g_array_append_val(changes->list, change);
    }
    return excerpt->pattern || changes->list->len < excerpt->limit;
}

static void point_at_states(RunChanges *changes)
{
    size_t next = 0;
    for (guint i = 0; i < changes->list->len; i++) {
        DiffRow *row = &change_at(changes, i)->row;
        row->before = row->change == DIFF_INSERTED ? nullptr : batch_row(changes->states, next++);
        row->after = row->change == DIFF_REMOVED ? nullptr : batch_row(changes->states, next++);
    }
}

/* The member, and the start of the version. */
static void start_of(const Layout *layout, const Value *row, Value *out)
{
    const Entity *entity = layout->entity;
    for (size_t i = 0; i < entity->key_count; i++) {
        *out++ = row[layout_column_place(entity->key[i])];
    }
    *out++ = row[layout->system[SYSTEM_SOURCE_ID]];
    *out = row[layout->system[SYSTEM_VALID_FROM]];
}

static bool follows(const Layout *layout, const Value *row, const Value *earlier)
{
    const Entity *entity = layout->entity;
    const size_t *system = layout->system;
    for (size_t i = 0; i < entity->key_count; i++) {
        size_t place = layout_column_place(entity->key[i]);
        if (!value_equal(&row[place], &earlier[place])) {
            return false;
        }
    }
    return value_equal(&row[system[SYSTEM_SOURCE_ID]], &earlier[system[SYSTEM_SOURCE_ID]]) &&
           value_equal(&row[system[SYSTEM_VALID_FROM]], &earlier[system[SYSTEM_VALID_TO]]);
}

static bool fetch_ending_at(const Diff *diff, const Batch *ends, Batch *found, GError **error)
{
    const Layout *layout = diff->layout;
    g_autofree DbColumn *columns = g_new(DbColumn, ends->width);
    memcpy(columns, layout->key.columns, layout->key.width * sizeof *columns);
    columns[ends->width - 2] = diff->table->columns[layout->system[SYSTEM_SOURCE_ID]];
    columns[ends->width - 1] = diff->table->columns[layout->system[SYSTEM_VALID_TO]];
    return !ends->count || db_fetch(diff->db, diff->table, nullptr,
                                    &(DbTable){diff->table->name, columns, ends->width}, ends,
                                    db_sink_batch(found), error);
}

/* The change before shows the earlier version as this run left it. Where that is another member's,
 * as in a large diff, the table has it as it is now. */
static bool find_followed(const Diff *diff, RunChanges *changes, GError **error)
{
    const Layout *layout = diff->layout;
    g_autoptr(Batch) ends = batch_new(layout->key.width + 2);
    g_autofree Value *end = g_new(Value, ends->width);
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    bool has_closed_any = diff->count > diff->key_last - diff->key_after;
    for (guint i = 0; has_closed_any && i < changes->list->len; i++) {
        RunChange *change = change_at(changes, i);
        const Value *last = i ? change[-1].row.after : nullptr;
        if (change->row.change != DIFF_INSERTED) {
            continue;
        }
        if (last && follows(layout, change->row.after, last)) {
            change->followed = last;
        } else {
            start_of(layout, change->row.after, end);
            batch_add(ends, end);
            g_ptr_array_add(open, change);
        }
    }
    Batch *found = changes->earlier;
    if (!fetch_ending_at(diff, ends, found, error)) {
        return false;
    }
    for (guint i = 0; i < open->len; i++) {
        RunChange *change = g_ptr_array_index(open, i);
        for (size_t r = 0; !change->followed && r < found->count; r++) {
            const Value *earlier = batch_row(found, r);
            change->followed = follows(layout, change->row.after, earlier) ? earlier : nullptr;
        }
    }
    return true;
}

RunChanges *run_changes_read(const Diff *diff, Excerpt *excerpt, GError **error)
{
    g_autoptr(RunChanges) changes = g_new(RunChanges, 1);
    *changes = (RunChanges){g_array_new(false, false, sizeof(RunChange)),
                            batch_new(diff->table->width), batch_new(diff->table->width)};
    excerpt->total = excerpt->pattern ? 0 : excerpt->skip;
    Gathering gathering = {diff, excerpt, changes};
    if (!diff_stream_from(diff, (int64_t)excerpt->total, gather, &gathering, error)) {
        return nullptr;
    }
    point_at_states(changes);
    if (!excerpt->pattern && changes->list->len == excerpt->limit) {
        excerpt->total = (size_t)diff->count;
    }
    bool ok = diff->layout->entity->kind == ENTITY_CALENDAR || find_followed(diff, changes, error);
    return ok ? g_steal_pointer(&changes) : nullptr;
}

void run_changes_free(RunChanges *changes)
{
    if (changes) {
        g_array_unref(changes->list);
        batch_free(changes->states);
        batch_free(changes->earlier);
        g_free(changes);
    }
}

const Value *run_change_earlier(const Diff *diff, const RunChange *change, size_t place)
{
    const Layout *layout = diff->layout;
    const Entity *entity = layout->entity;
    if (!change->followed) {
        bool is_implied =
            entity->system[SYSTEM_IS_CURRENT] && place == layout->system[SYSTEM_IS_CURRENT];
        return !is_implied && diff_column_changed(diff, &change->row, place) ? change->row.before
                                                                             : nullptr;
    }
    bool is_declared = place > 0 && place <= entity->column_count;
    return is_declared && !value_equal(&change->followed[place], &change->row.after[place])
               ? change->followed
               : nullptr;
}
