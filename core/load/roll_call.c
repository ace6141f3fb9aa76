/* An open-addressed hash table. A digest has 87 bits and a random seed, so with ten million members
 * a changed row passes for an unchanged one less than once in 10^19 times. */
#include "core/load/roll_call.h"

#include "core/pages.h"

#include <stdatomic.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

constexpr int ID_SHIFT = 25;
constexpr int ANSWERED = 1 << 24;
constexpr int CHECK_MASK = ANSWERED - 1;
constexpr int LOOK_AHEAD = 16;

typedef struct {
    uint64_t digest; /* 0: free */
    _Atomic uint64_t rest;
} Slot;

struct RollCall {
    uint64_t seed;
    Slot *slots;
    size_t capacity, room;
    int64_t last_id;
    uint8_t *ids; /* a bit for each version: first whether it was added, then whether it answered */
    GArray *unanswered;
    int64_t answered;
};

static RollEntry digest_of(uint64_t seed, const RollRow *row)
{
    XXH128_hash_t key = XXH3_128bits_withSeed(row->key, row->key_length, seed);
    XXH128_hash_t values = XXH3_128bits_withSeed(row->values, row->values_length, ~seed);
    return (RollEntry){(key.high64 + values.high64) | (ROLL_UNSETTLED + 1),
                       (key.low64 + values.low64) & CHECK_MASK};
}

RollEntry roll_mark(int64_t version_id, uint64_t mark)
{
    return (RollEntry){GUINT64_TO_LE(mark), GUINT64_TO_LE((uint64_t)version_id << ID_SHIFT)};
}

RollEntry roll_entry(uint64_t seed, int64_t version_id, const RollRow *row)
{
    RollEntry digest = digest_of(seed, row), entry = roll_mark(version_id, digest.digest);
    entry.rest |= GUINT64_TO_LE(digest.rest);
    return entry;
}

static size_t id_bytes(const RollCall *call)
{
    return (size_t)call->last_id / 8 + 1;
}

RollCall *roll_call_new(uint64_t seed, int64_t members, int64_t last_version_id)
{
    RollCall *call = g_new(RollCall, 1);
    *call = (RollCall){.seed = seed,
                       .capacity = (size_t)(members + members / 3 + 1),
                       .room = (size_t)members,
                       .last_id = last_version_id,
                       .unanswered = g_array_new(FALSE, FALSE, sizeof(int64_t))};
    call->slots = pages_new(call->capacity * sizeof(Slot));
    call->ids = g_malloc0(id_bytes(call));
    return call;
}

void roll_call_free(RollCall *call)
{
    if (call) {
        pages_free(call->slots, call->capacity * sizeof(Slot));
        g_array_unref(call->unanswered);
        g_free(call->ids);
        g_free(call);
    }
}

static Slot *home_of(const RollCall *call, uint64_t digest)
{
    return &call->slots[(digest >> 32) * call->capacity >> 32];
}

static Slot *next_slot(const RollCall *call, Slot *slot)
{
    return slot + 1 == call->slots + call->capacity ? call->slots : slot + 1;
}

static RollEntry stored_entry(const char *entries, size_t index)
{
    RollEntry entry;
    memcpy(&entry, entries + index * sizeof entry, sizeof entry);
    return (RollEntry){GUINT64_FROM_LE(entry.digest), GUINT64_FROM_LE(entry.rest)};
}

static void set_bit(RollCall *call, int64_t id)
{
    call->ids[id / 8] |= (uint8_t)(1U << id % 8);
}

bool roll_call_has_answered(const RollCall *call, int64_t version_id)
{
    return version_id <= call->last_id && call->ids[version_id / 8] >> version_id % 8 & 1;
}

static bool add_entry(RollCall *call, RollEntry entry)
{
    int64_t id = (int64_t)(entry.rest >> ID_SHIFT);
    if (id > call->last_id || roll_call_has_answered(call, id)) {
        return id <= call->last_id;
    }
    set_bit(call, id);
    if (entry.digest == ROLL_UNSETTLED) {
        g_array_append_val(call->unanswered, id);
    } else if (entry.digest != ROLL_CLOSED) {
        if (call->room-- == 0) {
            return false;
        }
        Slot *slot = home_of(call, entry.digest);
        while (slot->digest) {
            slot = next_slot(call, slot);
        }
        slot->digest = entry.digest;
        atomic_init(&slot->rest, entry.rest);
    }
    return true;
}

bool roll_call_add(RollCall *call, const char *entries, size_t count)
{
    for (size_t i = count; i-- > 0;) {
        if (i >= LOOK_AHEAD) {
            __builtin_prefetch(home_of(call, stored_entry(entries, i - LOOK_AHEAD).digest));
        }
        if (!add_entry(call, stored_entry(entries, i))) {
            return false;
        }
    }
    return true;
}

RollEntry roll_call_ask(const RollCall *call, const RollRow *row)
{
    RollEntry asked = digest_of(call->seed, row);
    __builtin_prefetch(home_of(call, asked.digest), 1);
    return asked;
}

bool roll_call_answer(RollCall *call, RollEntry asked)
{
    for (Slot *slot = home_of(call, asked.digest); slot->digest; slot = next_slot(call, slot)) {
        uint64_t rest = atomic_load_explicit(&slot->rest, memory_order_relaxed);
        if (slot->digest == asked.digest && (rest & CHECK_MASK) == asked.rest) {
            atomic_store_explicit(&slot->rest, rest | ANSWERED, memory_order_relaxed);
            return true;
        }
    }
    return false;
}

GArray *roll_call_end(RollCall *call)
{
    memset(call->ids, 0, id_bytes(call));
    for (const Slot *slot = call->slots; slot < call->slots + call->capacity; slot++) {
        uint64_t rest = atomic_load_explicit(&slot->rest, memory_order_relaxed);
        int64_t id = (int64_t)(rest >> ID_SHIFT);
        /* A free slot stands for row 0, and needs no branch of its own. */
        if (!slot->digest | !!(rest & ANSWERED)) {
            set_bit(call, id);
            call->answered += id > 0;
        } else {
            g_array_append_val(call->unanswered, id);
        }
    }
    pages_free(g_steal_pointer(&call->slots), call->capacity * sizeof(Slot));
    return call->unanswered;
}

int64_t roll_call_answered(const RollCall *call)
{
    return call->answered;
}
