/* A radix sort on eight bytes of the key at a time, taken from behind what all keys share. */
#include "core/load/key_sort.h"

#include <glib.h>
#include <stdlib.h>

constexpr int FEW_ENTRIES = 48;
constexpr int DIGIT_BYTES = sizeof(uint64_t);
constexpr int DEEPEST_LEVEL = 16;

static inline const char *key_of(const SortEntry *entry)
{
    return entry->record + sizeof(RecordHead);
}

/* The key's bytes from `depth` on, padded with zeros. */
static inline uint64_t digits_at(const SortEntry *entry, size_t depth)
{
    size_t length = record_head(entry->record).key_length;
    if (length <= depth) {
        return 0;
    }
    uint64_t digits = 0;
    memcpy(&digits, key_of(entry) + depth, sizeof digits);
    digits = GUINT64_FROM_BE(digits);
    return length - depth >= DIGIT_BYTES ? digits : digits & ~(UINT64_MAX >> 8 * (length - depth));
}

static int compare_keys(const void *left, const void *right)
{
    size_t a = record_head(((const SortEntry *)left)->record).key_length;
    size_t b = record_head(((const SortEntry *)right)->record).key_length;
    int order = memcmp(key_of(left), key_of(right), MIN(a, b));
    return order ? order : (a > b) - (a < b);
}

/* Fills in the digits from the first byte at which keys differ, and returns that place; SIZE_MAX if
 * there is none. */
static size_t load_digits(SortEntry *entries, size_t count, size_t depth)
{
    for (;;) {
        uint64_t differing = 0;
        size_t longest = 0;
        for (size_t i = 0; i < count; i++) {
            entries[i].digits = digits_at(&entries[i], depth);
            differing |= entries[i].digits ^ entries[0].digits;
            longest = MAX(longest, record_head(entries[i].record).key_length);
        }
        size_t shared = differing ? (size_t)__builtin_clzll(differing) / 8 : DIGIT_BYTES;
        if (shared == 0 || longest <= depth + DIGIT_BYTES) {
            return differing ? depth : SIZE_MAX;
        }
        depth += shared;
    }
}

static void insertion_sort(SortEntry *entries, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        SortEntry moving = entries[i];
        size_t place = i;
        for (; place > 0 && entries[place - 1].digits > moving.digits; place--) {
            entries[place] = entries[place - 1];
        }
        entries[place] = moving;
    }
}

/* Most significant byte first, so that the buckets soon fit the cache, and sorted ones are left. */
static void radix_sort(SortEntry *entries, size_t count, SortEntry *scratch)
{
    if (count <= FEW_ENTRIES) {
        insertion_sort(entries, count);
        return;
    }
    uint64_t differing = 0;
    bool sorted = true;
    for (size_t i = 1; i < count; i++) {
        differing |= entries[i].digits ^ entries[0].digits;
        sorted &= entries[i - 1].digits <= entries[i].digits;
    }
    if (sorted) {
        return;
    }
    int shift = MAX(56 - __builtin_clzll(differing), 0);
    uint32_t ends[256] = {};
    for (size_t i = 0; i < count; i++) {
        ends[entries[i].digits >> shift & 0xff]++;
    }
    for (uint32_t bucket = 0, start = 0; bucket < 256; bucket++) {
        start += ends[bucket];
        ends[bucket] = start - ends[bucket];
    }
    for (size_t i = 0; i < count; i++) {
        scratch[ends[entries[i].digits >> shift & 0xff]++] = entries[i];
    }
    memcpy(entries, scratch, count * sizeof *entries);
    for (uint32_t bucket = 0, start = 0; bucket < 256; start = ends[bucket++]) {
        if (ends[bucket] - start > 1) {
            radix_sort(entries + start, ends[bucket] - start, scratch);
        }
    }
}

static void sort_from(SortEntry *entries, size_t count, SortEntry *scratch, size_t depth, int level)
{
    depth = level < DEEPEST_LEVEL ? load_digits(entries, count, depth) : SIZE_MAX;
    if (depth == SIZE_MAX) {
        /* Keys that are equal but for zeros at their ends, or that keep forking. */
        for (size_t i = 1; i < count; i++) {
            if (compare_keys(&entries[i - 1], &entries[i]) > 0) {
                qsort(entries, count, sizeof *entries, compare_keys);
                break;
            }
        }
        return;
    }
    radix_sort(entries, count, scratch);
    for (size_t start = 0, end = 1; start < count; start = end++) {
        while (end < count && entries[end].digits == entries[start].digits) {
            end++;
        }
        if (end - start > 1) {
            sort_from(entries + start, end - start, scratch, depth + DIGIT_BYTES, level + 1);
        }
    }
}

void key_sort(SortEntry *entries, size_t count, SortEntry *scratch)
{
    sort_from(entries, count, scratch, 0, 0);
}
