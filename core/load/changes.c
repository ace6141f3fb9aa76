#include "core/load/changes.h"

#include "core/load/writer.h"

/* Beyond this many, naming them to the database costs more than it saves. */
constexpr int MOST_NAMED_MEMBERS = 20000;

struct Changes {
    Run *run;
    Layout *layout;
    const Behaviours *behaviours;
    Writer *writer;
    Value *row;

    TargetChange target;
    GArray *stale;
    Batch *arrivals;
};

static bool fill_lookups(void *lookups, Batch *rows, GError **error)
{
    return lookups_fill(lookups, rows, error);
}

Changes *changes_new(Run *run, const Behaviours *behaviours, Lookups *lookups, bool undoable)
{
    Layout *layout = run->layout;
    Changes *changes = g_new(Changes, 1);
    *changes = (Changes){
        .run = run,
        .layout = layout,
        .behaviours = behaviours,
        .writer = writer_new(run->request->dry_run ? nullptr : run->warehouse->db, layout,
                             undoable ? run->run_no : 0,
                             (WriterHook){lookups ? fill_lookups : nullptr, lookups}),
        .row = g_new0(Value, layout->stores[STORE_VERSIONS].table.width + REJECT_WIDTH),
        .target.since = INSTANT_NEVER,
        .stale = g_array_new(FALSE, FALSE, sizeof(int64_t)),
        .arrivals = batch_new(layout->key.width),
    };
    return changes;
}

void changes_free(Changes *changes)
{
    if (changes) {
        writer_free(changes->writer);
        g_free(changes->row);
        g_array_unref(changes->stale);
        batch_free(changes->arrivals);
        g_free(changes);
    }
}

static const Value *version_row(Changes *changes, const Version *version, int64_t id,
                                int64_t durable_key, Value source_id)
{
    const Layout *layout = changes->layout;
    const size_t *place = layout->system;
    bool open = version->to == INSTANT_NEVER;
    Value *row = changes->row;
    /* A fact has no durable key, and its place is then the id's. */
    row[place[SYSTEM_DURABLE_KEY]] = value_integer(durable_key);
    row[0] = value_integer(id);
    memcpy(row + layout_column_place(0), version->values,
           layout->entity->column_count * sizeof *row);
    for (size_t i = 0; i < layout->entity->lookup_count; i++) {
        row[layout_lookup_place(layout, i)] = VALUE_NONE;
    }
    row[place[SYSTEM_SOURCE_ID]] = source_id;
    row[place[SYSTEM_VALID_FROM]] = value_timestamp(version->from);
    row[place[SYSTEM_VALID_TO]] = value_timestamp(open ? layout->model->high_date : version->to);
    row[place[SYSTEM_IS_CURRENT]] = value_text(open ? "Y" : "N");
    row[place[SYSTEM_RUN_NO]] = value_integer(changes->run->run_no);
    row[place[SYSTEM_UPDATED_AT]] = value_timestamp(changes->run->started);
    return row;
}

static bool is_open(const Version *version)
{
    return version && version->to == INSTANT_NEVER;
}

static void write_versions(Changes *changes, Value source_id, const Timeline *stored,
                           const Edits *edits)
{
    Layout *layout = changes->layout;
    RunCounts *counts = &changes->run->result->counts;
    int64_t durable_key =
        stored->version_count ? stored->versions[0].durable_key : ++layout->last_durable;
    for (size_t i = 0; i < edits->version_count; i++) {
        const Version *before = edits->versions[i].before, *after = edits->versions[i].after;
        layout->members += is_open(after) - is_open(before);
        layout->versions += !before - !after;
        if (before && after) {
            ++*(is_open(before) && !is_open(after) ? &counts->closed : &counts->updated);
            writer_update(changes->writer, STORE_VERSIONS,
                          version_row(changes, after, before->id, durable_key, source_id));
        } else if (after) {
            counts->inserted++;
            int64_t id = ++layout->stores[STORE_VERSIONS].last_id;
            writer_insert(changes->writer, STORE_VERSIONS,
                          version_row(changes, after, id, durable_key, source_id));
        } else if (before) {
            counts->updated++;
            writer_delete(changes->writer, STORE_VERSIONS, before->id);
        }
    }
}

static void write_pin(Changes *changes, const Value *key, const Pin *pin)
{
    size_t key_width = changes->layout->key.width;
    const ColumnList *held = &changes->behaviours->held;
    Value *row = changes->row;
    row[PIN_ID] = value_integer(++changes->layout->stores[STORE_PINS].last_id);
    row[PIN_SOURCE] = key[key_width];
    row[PIN_AT] = value_timestamp(pin->at);
    row[PIN_KIND] = value_integer(pin->seen);
    row[PIN_KNOWN] = value_text(pin->known);
    memcpy(row + PIN_WIDTH, key, key_width * sizeof *row);
    for (size_t i = 0; i < held->count; i++) {
        row[PIN_WIDTH + key_width + i] = pin->values ? pin->values[held->items[i]] : VALUE_NONE;
    }
    writer_insert(changes->writer, STORE_PINS, row);
}

/* A look-up depends only on which versions there are and where they start. */
static void note_for_lookups(Changes *changes, const Value *key, const Timeline *stored,
                             const Edits *edits)
{
    TargetChange *target = &changes->target;
    if (stored->version_count == 0) {
        target->has_arrivals = true;
        if (changes->arrivals->count <= MOST_NAMED_MEMBERS) {
            batch_add(changes->arrivals, key);
        }
        return;
    }
    Instant since = INSTANT_NEVER;
    size_t remaining = stored->version_count;
    for (size_t i = 0; i < edits->version_count; i++) {
        const Version *before = edits->versions[i].before, *after = edits->versions[i].after;
        if (!before != !after) {
            since = MIN(since, (before ? before : after)->from);
            remaining = after ? remaining + 1 : remaining - 1;
        }
    }
    if (since == INSTANT_NEVER) {
        return;
    }
    /* The first version also answers for all earlier times. */
    target->since = MIN(target->since, since <= stored->versions[0].from ? INSTANT_NONE : since);
    target->has_departures |= remaining == 0;
    for (size_t i = stored->version_count; i-- > 0 && changes->stale->len <= MOST_NAMED_MEMBERS;) {
        g_array_append_val(changes->stale, stored->versions[i].id);
        if (stored->versions[i].from < since) {
            break;
        }
    }
}

void changes_add_edits(Changes *changes, const Value *key, const Timeline *stored,
                       const Edits *edits)
{
    changes->run->result->has_news |= edits->version_count || edits->pin_count;
    if (edits->version_count) {
        write_versions(changes, key[changes->layout->key.width], stored, edits);
        note_for_lookups(changes, key, stored, edits);
    }
    for (size_t i = 0; i < edits->pin_count; i++) {
        if (edits->pins[i].after) {
            write_pin(changes, key, edits->pins[i].after);
        } else {
            writer_delete(changes->writer, STORE_PINS, edits->pins[i].before->id);
        }
    }
}

void changes_add_reject(Changes *changes, const Value *key, const Value *values)
{
    Value *row = changes->row;
    memcpy(row, values, REJECT_WIDTH * sizeof *row);
    memcpy(row + REJECT_WIDTH, key, changes->layout->key.width * sizeof *row);
    row[REJECT_ID] = value_integer(++changes->layout->stores[STORE_REJECTS].last_id);
    writer_insert(changes->writer, STORE_REJECTS, row);
    changes->run->result->has_news = true;
}

void changes_update_reject(Changes *changes, int64_t id, RejectStatus status, Value reason,
                           Value field)
{
    Value *row = changes->row;
    memset(row, 0, changes->layout->stores[STORE_REJECTS].table.width * sizeof *row);
    row[REJECT_ID] = value_integer(id);
    row[REJECT_STATUS] = value_integer(status);
    row[REJECT_REASON] = reason;
    row[REJECT_FIELD] = field;
    writer_update(changes->writer, STORE_REJECTS, row);
    changes->run->result->has_news |= status != REJECT_OPEN;
}

bool changes_step(Changes *changes, GError **error)
{
    return writer_step(changes->writer, error);
}

bool changes_finish(Changes *changes, GError **error)
{
    return writer_finish(changes->writer, error);
}

TargetChange changes_for_lookups(const Changes *changes)
{
    TargetChange target = changes->target;
    target.stale = changes->stale->len <= MOST_NAMED_MEMBERS ? changes->stale : nullptr;
    target.arrivals = changes->arrivals->count <= MOST_NAMED_MEMBERS ? changes->arrivals : nullptr;
    return target;
}
