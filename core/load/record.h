/* Values packed into bytes. Equal values give equal bytes, no value's bytes start another's, and
 * the bytes of integers, times and text sort as the values do. */
#pragma once

#include "db/value.h"

/* Whole numbers take the tags from RECORD_NUMBER on, RECORD_NUMBER_TAGS for each kind. Within them,
 * the tag gives the sign and how many bytes follow. */
constexpr int RECORD_NUMBER = 16;
constexpr int RECORD_NUMBER_TAGS = 32;
constexpr int RECORD_POSITIVE = 16;

/* Packing and unpacking touch up to this many bytes past the end. */
constexpr int RECORD_SLACK = 8;

static inline size_t record_room(const Value *values, size_t count)
{
    size_t room = count * 9 + RECORD_SLACK;
    for (size_t i = 0; i < count; i++) {
        room += value_has_bytes(&values[i]) ? values[i].length : 0;
    }
    return room;
}

static inline char *record_put_number(char *out, ValueKind kind, int64_t number)
{
    uint64_t magnitude = (uint64_t)(number < 0 ? ~number : number);
    unsigned bytes = (unsigned)(71 - __builtin_clzll(magnitude | 1)) / 8;
    *out = (char)(RECORD_NUMBER + (kind - VALUE_INTEGER) * RECORD_NUMBER_TAGS +
                  (number < 0 ? RECORD_POSITIVE - bytes : RECORD_POSITIVE + bytes));
    uint64_t big_endian = GUINT64_TO_BE((uint64_t)number << (64 - 8 * bytes));
    memcpy(out + 1, &big_endian, sizeof big_endian);
    return out + 1 + bytes;
}

/* Returns the place after the value. */
static inline char *record_put(char *out, const Value *value)
{
    if (value->kind == VALUE_NULL) {
        *out = VALUE_NULL;
        return out + 1;
    }
    if (!value_has_bytes(value)) {
        return record_put_number(out, value->kind, value->integer);
    }
    *out++ = (char)value->kind;
    if (value->kind == VALUE_BLOB) {
        out = (char *)mempcpy(out, &value->length, sizeof value->length);
    }
    out = mempcpy(out, value->text, value->length);
    *out = '\0';
    return out + 1;
}

/* Returns the place after the value, whose text stays where it is and is terminated. */
static inline const char *record_get(const char *in, Value *value)
{
    unsigned tag = (unsigned char)*in++;
    if (tag >= RECORD_NUMBER) {
        int size = (int)((tag - RECORD_NUMBER) % RECORD_NUMBER_TAGS) - RECORD_POSITIVE;
        unsigned bytes = (unsigned)ABS(size);
        uint64_t bits = 0;
        memcpy(&bits, in, sizeof bits);
        bits = GUINT64_FROM_BE(bits);
        bits = size < 0 ? ~(~bits >> (64 - 8 * bytes)) : bits >> (64 - 8 * bytes);
        *value = value_number(
            (ValueKind)(VALUE_INTEGER + (tag - RECORD_NUMBER) / RECORD_NUMBER_TAGS), (int64_t)bits);
        return in + bytes;
    }
    if (tag == VALUE_NULL) {
        *value = VALUE_NONE;
        return in;
    }
    uint32_t length = 0;
    if (tag == VALUE_BLOB) {
        memcpy(&length, in, sizeof length);
        in += sizeof length;
    } else {
        length = (uint32_t)strlen(in);
    }
    *value = value_bytes((ValueKind)tag, in, length);
    return in + length + 1;
}

/* Reads a value that is known to be a whole number, and moves on. */
static inline int64_t record_take_number(const char **in)
{
    Value value;
    *in = record_get(*in, &value);
    return value.integer;
}

static inline char *record_pack(char *out, const Value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        out = record_put(out, &values[i]);
    }
    return out;
}

static inline const char *record_unpack(const char *in, Value *values, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        in = record_get(in, &values[i]);
    }
    return in;
}
