#include "core/input/tape.h"

#include "core/input/decode.h"
#include "core/input/format.h"
#include "core/input/text.h"
#include "core/input/transcribe.h"
#include "db/room.h"

/* A packed field is its length and these flags, in groups of 7 bits, lowest first; then its text.
 */
constexpr int FLAG_NATIVE = 1;
constexpr int FLAG_DAMAGED = 2;
constexpr int FLAG_BITS = 2;
constexpr int MORE = 0x80;
constexpr int LONGEST_PREFIX = 5;

/* On a tape, this stands before each row's packed fields. */
typedef struct {
    int64_t line;
    uint64_t length;
} RowStart;

struct Tape {
    Spool *spool;
    GString *row;
    int64_t rows;
    const char *label;
    uint64_t source_size; /* of the file that it is made of, or 0 */
};

static void pack_field(GString *out, Field field)
{
    uint64_t prefix = (uint64_t)field.length << FLAG_BITS | (field.native ? FLAG_NATIVE : 0) |
                      (field.damaged ? FLAG_DAMAGED : 0);
    char *next = room_in(out, LONGEST_PREFIX + field.length);
    for (; prefix >= MORE; prefix >>= 7) {
        *next++ = (char)(prefix | MORE);
    }
    *next++ = (char)prefix;
    room_close(out, field.length ? mempcpy(next, field.text, field.length) : next);
}

static inline Field unpack_field(const char **at, const char *end)
{
    uint64_t prefix = 0;
    for (unsigned shift = 0; *at < end && shift < 7 * LONGEST_PREFIX; shift += 7) {
        uint8_t byte = (uint8_t)*(*at)++;
        prefix |= (uint64_t)(byte & ~MORE) << shift;
        if (byte < MORE) {
            break;
        }
    }
    Field field = {.text = *at,
                   .length = (uint32_t)MIN(prefix >> FLAG_BITS, (uint64_t)(end - *at)),
                   .native = prefix & FLAG_NATIVE,
                   .damaged = prefix & FLAG_DAMAGED};
    *at += field.length;
    return field;
}

void fields_pack(GString *out, const Field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        pack_field(out, fields[i]);
    }
}

Field *fields_unpack(const char *bytes, size_t length, Arena *arena, size_t *count)
{
    const char *end = bytes + length;
    *count = 0;
    for (const char *at = bytes; at < end; ++*count) {
        unpack_field(&at, end);
    }
    Field *fields = ARENA_NEW(arena, Field, *count);
    for (size_t i = 0; i < *count; i++) {
        fields[i] = unpack_field(&bytes, end);
    }
    return fields;
}

static RowStart row_start(const char *bytes)
{
    RowStart start;
    memcpy(&start, bytes, sizeof start);
    return start;
}

static int64_t tape_cut([[maybe_unused]] const Input *input, Block *block,
                        [[maybe_unused]] bool last)
{
    size_t whole = 0;
    while (block->length - whole >= sizeof(RowStart) &&
           block->length - whole - sizeof(RowStart) >= row_start(block->bytes + whole).length) {
        whole += sizeof(RowStart) + row_start(block->bytes + whole).length;
    }
    block->length = whole;
    return 0;
}

static bool tape_split([[maybe_unused]] const Input *input, Block *block, Field *fields,
                       RawRow *row, [[maybe_unused]] GError **error)
{
    RowStart start = row_start(block->bytes + block->at);
    const char *at = block->bytes + block->at + sizeof start;
    size_t count = 0;
    for (const char *end = at + start.length; at < end;) {
        fields[count++] = unpack_field(&at, end);
    }
    row->count = count;
    row->line = start.line;
    block->at += sizeof start + start.length;
    return true;
}

static const Format tape_format = {.cut = tape_cut, .split = tape_split};

Tape *tape_new(const char *spill_folder)
{
    Tape *tape = g_new(Tape, 1);
    *tape = (Tape){.spool = decode_spool_new(spill_folder),
                   .row = g_string_new(nullptr),
                   .label = "the input"};
    return tape;
}

Tape *tape_new_for(const Content *content)
{
    Tape *tape = tape_new(content->options->spill_folder);
    tape->label = content->label;
    tape->source_size = spool_size(content->spool);
    return tape;
}

void tape_free(Tape *tape)
{
    if (tape) {
        spool_free(tape->spool);
        g_string_free(tape->row, TRUE);
        g_free(tape);
    }
}

static void pack_repaired(GString *out, Field field)
{
    g_autofree char *valid = g_utf8_make_valid(field.text, field.length);
    pack_field(out, (Field){.text = valid, .length = (uint32_t)strlen(valid), .damaged = true});
}

bool tape_add(Tape *tape, const Field *fields, size_t count, int64_t line, GError **error)
{
    const char *label = tape->label;
    if (count > LIMIT_COLUMNS) {
        return fail_too_many_columns(label, line, error);
    }
    g_string_set_size(tape->row, sizeof(RowStart));
    for (size_t i = 0; i < count; i++) {
        if (fields[i].length > LIMIT_ROW_BYTES) {
            return fail_row_too_long(label, line, error);
        }
        if (text_valid_length(fields[i].text, fields[i].length) == fields[i].length) {
            pack_field(tape->row, fields[i]);
        } else {
            pack_repaired(tape->row, fields[i]);
        }
        if (tape->row->len > LIMIT_ROW_BYTES + sizeof(RowStart) + LONGEST_PREFIX * count) {
            return fail_row_too_long(label, line, error);
        }
    }
    RowStart start = {.line = line, .length = tape->row->len - sizeof start};
    memcpy(tape->row->str, &start, sizeof start);
    tape->rows++;
    return spool_append(tape->spool, tape->row->str, tape->row->len, error) &&
           (!tape->source_size ||
            decode_check_growth(tape->source_size, spool_size(tape->spool), label, error));
}

Input *tape_finish(Tape *tape, const char *label, const char *const *header)
{
    Input *input = input_new(label, g_steal_pointer(&tape->spool), &tape_format);
    input->estimated_rows = tape->rows;
    if (header) {
        input_set_header(input, g_strdupv((GStrv)header));
    }
    tape_free(tape);
    return input;
}
