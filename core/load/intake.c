#include "core/load/intake.h"

#include "core/load/guards.h"
#include "core/load/record.h"
#include "db/cancel.h"

#include <stdatomic.h>

constexpr int INTAKE_MEMORY = 192 << 20;
constexpr int MOST_THREADS = 6;
constexpr int ROWS_PER_THREAD = 10000;
constexpr int ROWS_BETWEEN_REPORTS = 4096;

/* A record's first byte is its IntakeKind and these, which say what follows the row's place. */
constexpr int KIND_MASK = 7;
constexpr int HAS_TIME = 8;
constexpr int HAS_END = 16;
constexpr int HAS_SEQUENCE = 32;
constexpr int MOST_HEAD_VALUES = 8;

typedef struct {
    Intake *intake;
    SorterLane *lane;
    Tally tally;
    Value *key;
    RollEntry asked;
    char *asked_body, *asked_end; /* of a record that awaits its answer; else nullptr */
    GError *error;
} Worker;

struct Intake {
    Pipeline *pipeline;
    Worker workers[MOST_THREADS]; /* the first is the caller's own */
    GThread *threads[MOST_THREADS];
    size_t worker_count;
    atomic_bool stop;
    atomic_int_fast64_t rows;
};

static IntakeKind kind_of(const Part *part, const Reading *reading)
{
    if (reading->verdict == ROW_REJECTED) {
        return reading->unsliced ? INTAKE_UNSLICED : INTAKE_REJECTED;
    }
    if (part->picks) {
        return INTAKE_PICKED;
    }
    return reading->verdict == ROW_DELETED ? INTAKE_DELETED : INTAKE_PRESENT;
}

static Instant time_of(const Part *part, const Reading *reading)
{
    if (reading->unsliced) {
        return INSTANT_NONE;
    }
    if (part->settings->feed == FEED_SNAPSHOT) {
        bool dated_back = reading->time > part->dated_after && reading->time <= part->as_of;
        return dated_back ? reading->time : part->as_of;
    }
    return binding_is_timed(part->binding) ? reading->time : part->as_of;
}

/* The answer is taken one row later, by when the roll's slot has come from memory. */
static void take_answer(Worker *worker)
{
    if (worker->asked_body && !roll_call_answer(worker->intake->pipeline->call, worker->asked)) {
        sorter_commit(worker->lane, worker->asked_body, worker->asked_end);
    }
    worker->asked_body = nullptr;
}

static bool add_row(Worker *worker, const Part *part, const RawRow *raw, const Reading *reading,
                    GError **error)
{
    const Pipeline *pipeline = worker->intake->pipeline;
    const Entity *entity = pipeline->layout->entity;
    IntakeKind kind = kind_of(part, reading);
    Instant time = time_of(part, reading);
    unsigned flags = kind;
    Value head[MOST_HEAD_VALUES];
    size_t count = 0;
    head[count++] = value_integer(part - pipeline_part(pipeline, 0));
    head[count++] = value_integer(raw->line);
    head[count++] = value_integer((int64_t)raw->place.offset);
    head[count++] = value_integer(raw->place.length);
    if (time != part->as_of) {
        flags |= HAS_TIME;
        head[count++] = value_integer(time);
    }
    if (kind == INTAKE_PRESENT && reading->end != INSTANT_NEVER) {
        flags |= HAS_END;
        head[count++] = value_integer(reading->end);
    }
    if (kind >= INTAKE_REJECTED) {
        head[count++] = value_text(reading->reason);
        head[count++] = value_integer(reading->field);
    }
    if (reading->sequence.kind != VALUE_NULL) {
        flags |= HAS_SEQUENCE;
        head[count++] = reading->sequence;
    }

    size_t room = record_room(head, count) + record_room(worker->key, entity->key_count + 1) +
                  (kind == INTAKE_PRESENT ? record_room(reading->values, entity->column_count) : 0);
    take_answer(worker);
    char *start = sorter_reserve(worker->lane, room, error);
    if (!start) {
        return false;
    }
    char *body = record_pack(start, worker->key, entity->key_count + 1);
    *body = (char)flags;
    char *values = record_pack(body + 1, head, count), *end = values;
    for (size_t i = 0; kind == INTAKE_PRESENT && i < pipeline->carried.count; i++) {
        end = record_put(end, &reading->values[pipeline->carried.items[i]]);
    }
    if (pipeline->call && kind == INTAKE_PRESENT && time == part->as_of) {
        RollRow row = {start, values, (size_t)(body - start), (size_t)(end - values)};
        worker->asked = roll_call_ask(pipeline->call, &row);
        worker->asked_body = body;
        worker->asked_end = end;
    } else {
        sorter_commit(worker->lane, body, end);
    }
    return true;
}

IntakeNames intake_names(const Pipeline *pipeline)
{
    return (IntakeNames){pipeline, sorter_lane(pipeline->rows, INTAKE_MEMORY)};
}

bool intake_name_member(void *context, const Value *key, GError **error)
{
    const IntakeNames *names = context;
    size_t width = names->pipeline->layout->key.width;
    Value source = value_integer(pipeline_part(names->pipeline, 0)->source_id);
    char *start =
        sorter_reserve(names->lane, record_room(key, width) + record_room(&source, 1), error);
    if (start) {
        char *body = record_put(record_pack(start, key, width), &source);
        *body = INTAKE_NAME;
        sorter_commit(names->lane, body, body + 1);
    }
    return start != nullptr;
}

void intake_unpack(const Pipeline *pipeline, const char *body, size_t length, IntakeRow *row)
{
    unsigned flags = (unsigned char)*body;
    const char *next = body + 1;
    row->kind = (IntakeKind)(flags & KIND_MASK);
    row->part = pipeline_part(pipeline, (size_t)record_take_number(&next));
    row->line = record_take_number(&next);
    row->place.offset = (uint64_t)record_take_number(&next);
    row->place.length = (uint32_t)record_take_number(&next);
    row->time = flags & HAS_TIME ? record_take_number(&next) : row->part->as_of;
    row->end = flags & HAS_END ? record_take_number(&next) : INSTANT_NEVER;
    row->sequence = VALUE_NONE;
    row->reason = nullptr;
    row->field = -1;
    row->is_held = row->is_outranked = false;
    if (row->kind >= INTAKE_REJECTED) {
        Value reason;
        next = record_get(next, &reason);
        row->reason = reason.text;
        row->field = (int)record_take_number(&next);
    }
    if (flags & HAS_SEQUENCE) {
        next = record_get(next, &row->sequence);
    }
    row->packed = next;
    row->packed_length = length - (size_t)(next - body);
}

static bool take_row(Worker *worker, const Part *part, const RawRow *raw, const Reading *reading,
                     GError **error)
{
    const Pipeline *pipeline = worker->intake->pipeline;
    const Entity *entity = pipeline->layout->entity;
    if (reading->verdict == ROW_FILTERED) {
        worker->tally.filtered++;
        return true;
    }
    for (size_t i = 0; i < entity->key_count; i++) {
        worker->key[i] = reading->key == KEY_READ ? reading->values[entity->key[i]] : VALUE_NONE;
    }
    worker->key[entity->key_count] = value_integer(part->source_id);
    if (erasures_cover(pipeline->erasures, worker->key)) {
        worker->tally.erased += !part->picks;
        return true;
    }
    worker->tally.unreadable_keys += reading->key == KEY_UNREADABLE;
    if (kind_of(part, reading) == INTAKE_REJECTED) {
        worker->tally.guarded_rejects++;
        tally_note_reject(&worker->tally, raw->line, reading->reason);
    }
    return add_row(worker, part, raw, reading, error);
}

static bool report(Worker *worker, const Part *part, GError **error)
{
    Intake *intake = worker->intake;
    int64_t rows = atomic_fetch_add(&intake->rows, ROWS_BETWEEN_REPORTS);
    return worker != intake->workers
               ? cancel_check(error)
               : run_progress(intake->pipeline->run, "reading", rows,
                              INTAKE_SHARE * input_fraction(part->input), error);
}

static bool read_part(Worker *worker, const Part *part, GError **error)
{
    g_autoptr(Converter) converter = converter_new(part->binding, error);
    g_autoptr(InputCursor) cursor = input_cursor_new(part->input);
    bool ok = converter != nullptr;
    int64_t count = 0;
    RawRow raw;
    Reading reading;
    while (ok && !atomic_load_explicit(&worker->intake->stop, memory_order_relaxed) &&
           input_cursor_next(cursor, &raw, error)) {
        ok = converter_read(converter, &raw, &reading, error) &&
             take_row(worker, part, &raw, &reading, error) &&
             (++count % ROWS_BETWEEN_REPORTS != 0 || report(worker, part, error));
    }
    worker->tally.read += part->picks ? 0 : count;
    return ok && !*error;
}

static void *work(void *data)
{
    Worker *worker = data;
    const Pipeline *pipeline = worker->intake->pipeline;
    g_autofree Value *key = g_new(Value, pipeline->layout->entity->key_count + 1);
    worker->key = key;
    bool ok = true;
    for (size_t i = 0; ok && i < pipeline->parts->len; i++) {
        ok = read_part(worker, pipeline_part(pipeline, i), &worker->error);
    }
    take_answer(worker);
    if (!ok || !sorter_finish(worker->lane, &worker->error)) {
        atomic_store(&worker->intake->stop, true);
    }
    return nullptr;
}

Intake *intake_start(Pipeline *pipeline, int64_t expected_rows)
{
    Intake *intake = g_new0(Intake, 1);
    intake->pipeline = pipeline;
    int64_t cores = MIN(g_get_num_processors(), MOST_THREADS);
    intake->worker_count = (size_t)MIN(cores, 1 + expected_rows / ROWS_PER_THREAD);
    for (size_t i = 0; i < intake->worker_count; i++) {
        intake->workers[i] =
            (Worker){.intake = intake, .lane = sorter_lane(pipeline->rows, INTAKE_MEMORY)};
    }
    for (size_t i = 1; i < intake->worker_count; i++) {
        intake->threads[i] = g_thread_new("intake", work, &intake->workers[i]);
    }
    return intake;
}

bool intake_finish(Intake *intake, bool ok, GError **error)
{
    if (ok) {
        work(&intake->workers[0]);
    } else {
        atomic_store(&intake->stop, true);
    }
    Pipeline *pipeline = intake->pipeline;
    Tally *tally = &pipeline->tally, early = {};
    for (size_t i = 0; i < intake->worker_count; i++) {
        Worker *worker = &intake->workers[i];
        if (intake->threads[i]) {
            g_thread_join(intake->threads[i]);
        }
        tally->read += worker->tally.read;
        tally->filtered += worker->tally.filtered;
        tally->erased += worker->tally.erased;
        tally->unreadable_keys += worker->tally.unreadable_keys;
        early.guarded_rejects += worker->tally.guarded_rejects;
        tally_note_reject(&early, worker->tally.first_reject_line, worker->tally.first_reject);
        g_free(worker->tally.first_reject);
        if (ok && worker->error) {
            g_propagate_error(error, g_steal_pointer(&worker->error));
            ok = false;
        }
        g_clear_error(&worker->error);
    }
    g_free(intake);
    pipeline->run->result->counts.read = early.read = tally->read;
    early.filtered = tally->filtered;
    /* Only the merge can tell which rows of a key view or a look-back count. */
    ok = ok && (!pipeline->is_guarded || pipeline->has_picks || pipeline->rereads ||
                guards_check_rejects(pipeline, &early, error));
    g_free(early.first_reject);
    return ok;
}
