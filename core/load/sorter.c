/* Each lane fills one buffer with records and sorts an index of them. A full buffer is written to
 * the lane's spool in order, as a run. A cursor merges the runs and the buffers. */
#include "core/load/sorter.h"

#include "core/load/key_sort.h"
#include "core/load/record.h"
#include "core/pages.h"
#include "core/spool.h"
#include "db/cancel.h"

#include <stdatomic.h>

constexpr int SPILL_BUFFER = 1 << 20;
constexpr int READ_BUFFER = 128 << 10;
constexpr int PREFETCH_DISTANCE = 12;
constexpr int CLAIMS_PER_SORTER = 64;

struct Sorter {
    char *spill_folder;
    GPtrArray *lanes;
    GMutex mutex;
    atomic_size_t claimed, filling; /* bytes, and lanes that aren't finished */
};

/* Records grow from the start of the buffer, and their index down from its end. */
struct SorterLane {
    Sorter *sorter;
    char *buffer;
    size_t memory, size, claimed, used, count;
    int64_t total;
    Spool *spool;
    GArray *run_ends; /* of uint64_t */
};

typedef struct {
    Record head;
    const SorterLane *lane;
    const SortEntry *next, *end; /* a buffer's index */
    uint64_t offset, stop;       /* what is left of a run */
    char *bytes;
    size_t capacity, start, filled;
} Stream;

struct SorterCursor {
    Stream *streams;
    size_t stream_count;
    Stream **heap;
    size_t live;
    bool started;
};

static SortEntry *lane_index(const SorterLane *lane)
{
    return (SortEntry *)(void *)(lane->buffer + lane->size) - lane->count;
}

static void lane_map(SorterLane *lane, size_t size)
{
    pages_free(lane->buffer, lane->size);
    lane->size = (size + sizeof(SortEntry) - 1) / sizeof(SortEntry) * sizeof(SortEntry);
    lane->buffer = pages_new(lane->size);
}

static void lane_free(void *data)
{
    SorterLane *lane = data;
    pages_free(lane->buffer, lane->size);
    spool_free(lane->spool);
    g_array_unref(lane->run_ends);
    g_free(lane);
}

Sorter *sorter_new(const char *spill_folder)
{
    Sorter *sorter = g_new0(Sorter, 1);
    sorter->spill_folder = g_strdup(spill_folder);
    sorter->lanes = g_ptr_array_new_with_free_func(lane_free);
    g_mutex_init(&sorter->mutex);
    return sorter;
}

void sorter_free(Sorter *sorter)
{
    if (sorter) {
        g_ptr_array_unref(sorter->lanes);
        g_mutex_clear(&sorter->mutex);
        g_free(sorter->spill_folder);
        g_free(sorter);
    }
}

SorterLane *sorter_lane(Sorter *sorter, size_t memory)
{
    SorterLane *lane = g_new0(SorterLane, 1);
    lane->sorter = sorter;
    lane->run_ends = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    lane->memory = memory;
    sorter->filling++;
    lane_map(lane, memory);
    g_mutex_lock(&sorter->mutex);
    g_ptr_array_add(sorter->lanes, lane);
    g_mutex_unlock(&sorter->mutex);
    return lane;
}

static void lane_sort(SorterLane *lane)
{
    SortEntry *index = lane_index(lane);
    /* Back into the order of arrival, which is often the sorted one. */
    for (size_t i = 0; i < lane->count / 2; i++) {
        SortEntry entry = index[i];
        index[i] = index[lane->count - 1 - i];
        index[lane->count - 1 - i] = entry;
    }
    key_sort(index, lane->count, index - lane->count);
}

static inline void prefetch_ahead(const SortEntry *entry, const SortEntry *end)
{
    if (end - entry > PREFETCH_DISTANCE) {
        __builtin_prefetch(entry[PREFETCH_DISTANCE].record);
        __builtin_prefetch(entry[PREFETCH_DISTANCE].record + 64);
        __builtin_prefetch(entry[PREFETCH_DISTANCE].record + 128);
    }
}

static bool lane_spill(SorterLane *lane, GError **error)
{
    if (!lane->spool) {
        lane->spool = spool_new(lane->sorter->spill_folder, SPILL_BUFFER);
    }
    lane_sort(lane);
    const SortEntry *index = lane_index(lane);
    for (size_t i = 0; i < lane->count; i++) {
        prefetch_ahead(&index[i], index + lane->count);
        RecordHead head = record_head(index[i].record);
        size_t size = sizeof head + head.key_length + head.body_length;
        if (!spool_append(lane->spool, index[i].record, size, error)) {
            return false;
        }
    }
    uint64_t end = spool_size(lane->spool);
    g_array_append_val(lane->run_ends, end);
    lane->used = lane->count = 0;
    return cancel_check(error);
}

/* Sorting needs room for a second copy of the index. */
static size_t lane_need(const SorterLane *lane, size_t size)
{
    return lane->used + sizeof(RecordHead) + size + RECORD_SLACK +
           2 * (lane->count + 1) * sizeof(SortEntry);
}

/* A lane may grow into what the others leave. Once all is taken, one that has its share spills. */
static bool lane_claim(SorterLane *lane, size_t size, GError **error)
{
    Sorter *sorter = lane->sorter;
    size_t step = lane->memory / CLAIMS_PER_SORTER;
    bool is_full =
        lane_need(lane, size) > lane->size || (sorter->claimed + step > lane->memory &&
                                               2 * lane->claimed * sorter->filling >= lane->memory);
    if (is_full) {
        if (lane->count && !lane_spill(lane, error)) {
            return false;
        }
        lane_map(lane, MAX(lane->memory, lane_need(lane, size)));
    }
    size_t claimed = MIN(lane_need(lane, size) + step, lane->size);
    sorter->claimed += claimed - lane->claimed;
    lane->claimed = claimed;
    return true;
}

char *sorter_reserve(SorterLane *lane, size_t size, GError **error)
{
    return lane_need(lane, size) <= lane->claimed || lane_claim(lane, size, error)
               ? lane->buffer + lane->used + sizeof(RecordHead)
               : nullptr;
}

void sorter_commit(SorterLane *lane, const char *key_end, const char *body_end)
{
    char *record = lane->buffer + lane->used;
    RecordHead head = {(uint32_t)(key_end - record - (ptrdiff_t)sizeof head),
                       (uint32_t)(body_end - key_end)};
    memcpy(record, &head, sizeof head);
    lane->used = (size_t)(body_end - lane->buffer);
    lane->count++;
    lane->total++;
    lane_index(lane)->record = record;
}

bool sorter_finish(SorterLane *lane, GError **error)
{
    lane_sort(lane);
    lane->sorter->filling--;
    return cancel_check(error);
}

int64_t sorter_count(const Sorter *sorter)
{
    int64_t count = 0;
    for (guint i = 0; i < sorter->lanes->len; i++) {
        count += ((const SorterLane *)sorter->lanes->pdata[i])->total;
    }
    return count;
}

SorterCursor *sorter_cursor(const Sorter *sorter)
{
    GArray *streams = g_array_new(FALSE, FALSE, sizeof(Stream));
    for (guint i = 0; i < sorter->lanes->len; i++) {
        const SorterLane *lane = sorter->lanes->pdata[i];
        const SortEntry *index = lane_index(lane);
        g_array_append_vals(streams, &(Stream){.next = index, .end = index + lane->count}, 1);
        uint64_t start = 0;
        for (guint run = 0; run < lane->run_ends->len; run++) {
            uint64_t end = g_array_index(lane->run_ends, uint64_t, run);
            g_array_append_vals(streams, &(Stream){.lane = lane, .offset = start, .stop = end}, 1);
            start = end;
        }
    }
    SorterCursor *cursor = g_new0(SorterCursor, 1);
    cursor->stream_count = streams->len;
    cursor->streams = (Stream *)(void *)g_array_free(streams, FALSE);
    cursor->heap = g_new(Stream *, cursor->stream_count);
    return cursor;
}

void sorter_cursor_free(SorterCursor *cursor)
{
    if (cursor) {
        for (size_t i = 0; i < cursor->stream_count; i++) {
            g_free(cursor->streams[i].bytes);
        }
        g_free(cursor->streams);
        g_free(cursor->heap);
        g_free(cursor);
    }
}

/* Makes the run's next `size` bytes stand at `bytes + start`. */
static bool stream_fill(Stream *stream, size_t size, GError **error)
{
    size_t held = stream->filled - stream->start;
    if (held >= size) {
        return true;
    }
    if (size > stream->capacity) {
        stream->capacity = MAX(size, (size_t)READ_BUFFER);
        stream->bytes = g_realloc(stream->bytes, stream->capacity + RECORD_SLACK);
    }
    memmove(stream->bytes, stream->bytes + stream->start, held);
    size_t length = MIN(stream->capacity - held, stream->stop - stream->offset);
    stream->start = 0;
    stream->filled = held + length;
    stream->offset += length;
    return spool_read(stream->lane->spool, stream->offset - length, stream->bytes + held, length,
                      error);
}

static inline bool stream_advance(Stream *stream, GError **error)
{
    const char *record = nullptr;
    if (stream->next != stream->end) {
        prefetch_ahead(stream->next, stream->end);
        record = stream->next++->record;
    } else if (stream->start < stream->filled || stream->offset < stream->stop) {
        if (!stream_fill(stream, sizeof(RecordHead), error)) {
            return false;
        }
        RecordHead head = record_head(stream->bytes + stream->start);
        size_t size = sizeof head + head.key_length + head.body_length;
        if (!stream_fill(stream, size, error)) {
            return false;
        }
        record = stream->bytes + stream->start;
        stream->start += size;
    } else {
        stream->head = (Record){};
        return true;
    }
    RecordHead head = record_head(record);
    const char *key = record + sizeof head;
    stream->head = (Record){key, key + head.key_length, head.key_length, head.body_length};
    return true;
}

static inline void sift_down(Stream **heap, size_t count, size_t place)
{
    Stream *moving = heap[place];
    for (size_t child = 2 * place + 1; child < count; child = 2 * place + 1) {
        child +=
            child + 1 < count && record_compare(&heap[child + 1]->head, &heap[child]->head) < 0;
        if (record_compare(&moving->head, &heap[child]->head) <= 0) {
            break;
        }
        heap[place] = heap[child];
        place = child;
    }
    heap[place] = moving;
}

static bool cursor_start(SorterCursor *cursor, GError **error)
{
    cursor->started = true;
    for (size_t i = 0; i < cursor->stream_count; i++) {
        if (!stream_advance(&cursor->streams[i], error)) {
            return false;
        }
        if (cursor->streams[i].head.key) {
            cursor->heap[cursor->live++] = &cursor->streams[i];
        }
    }
    for (size_t i = cursor->live / 2; i-- > 0;) {
        sift_down(cursor->heap, cursor->live, i);
    }
    return true;
}

bool sorter_next(SorterCursor *cursor, Record *record, GError **error)
{
    if (!cursor->started) {
        if (!cursor_start(cursor, error)) {
            return false;
        }
    } else if (cursor->live) {
        if (!stream_advance(cursor->heap[0], error)) {
            return false;
        }
        if (!cursor->heap[0]->head.key) {
            cursor->heap[0] = cursor->heap[--cursor->live];
        }
        sift_down(cursor->heap, cursor->live, 0);
    }
    *record = cursor->live ? cursor->heap[0]->head : (Record){};
    return true;
}
