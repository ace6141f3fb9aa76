/* Sorting an index of records in memory, by the bytes of their keys. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* A record is this head, its key and its body. Eight bytes past a key's end may be read. */
typedef struct {
    uint32_t key_length, body_length;
} RecordHead;

typedef struct {
    uint64_t digits; /* key_sort's own: the part of the key that it is sorting on */
    const char *record;
} SortEntry;

static inline RecordHead record_head(const char *record)
{
    RecordHead head;
    memcpy(&head, record, sizeof head);
    return head;
}

/* `scratch` has room for `count` entries. */
void key_sort(SortEntry *entries, size_t count, SortEntry *scratch);
