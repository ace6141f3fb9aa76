#include "core/input/format.h"
#include "core/input/text.h"
#include "db/cancel.h"

#include <unistd.h>

/* A block stays in the processor's cache from reading to converting. */
constexpr int BLOCK_BYTES = 256 << 10;
constexpr int HEADER_BLOCK_BYTES = 16 << 10;
/* The longest row, and what a format adds to it. */
constexpr int LARGEST_BLOCK = LIMIT_ROW_BYTES + 8 * LIMIT_COLUMNS;

struct InputCursor {
    Input *input;
    Block block;
    size_t capacity;
    uint64_t offset; /* of the block */
    Field fields[LIMIT_COLUMNS + 1];
};

bool fail_row_too_long(const char *label, int64_t line, GError **error)
{
    return FAIL(error,
                "%s, line %" G_GINT64_FORMAT ": the row is over the limit of %d MiB; "
                "shorten it, or close the quote that it leaves open",
                label, line, LIMIT_ROW_BYTES >> 20);
}

bool fail_too_many_columns(const char *label, int64_t line, GError **error)
{
    static_assert(LIMIT_COLUMNS == 1000);
    return FAIL(error, "%s, line %" G_GINT64_FORMAT ": the row is over the limit of 1,000 columns",
                label, line);
}

bool fail_too_deep(const char *label, int64_t line, GError **error)
{
    return FAIL(error, "%s, line %" G_GINT64_FORMAT ": the nesting is over the limit of %d levels",
                label, line, LIMIT_NESTING);
}

bool block_prepare_text(const Input *input, Block *block, GError **error)
{
    block->bytes[block->length] = '\n';
    return text_check_utf8(block->bytes, block->length, input->label, block->line, error);
}

Input *input_new(const char *label, Spool *spool, const Format *format)
{
    Input *input = g_new(Input, 1);
    *input = (Input){
        .label = g_strdup(label), .spool = spool, .format = format, .first.line = 1, .file = -1};
    g_mutex_init(&input->lock);
    input_rewind(input);
    return input;
}

void input_free(Input *input)
{
    if (!input) {
        return;
    }
    if (input->file >= 0) {
        close(input->file);
    }
    g_mutex_clear(&input->lock);
    g_strfreev(input->header);
    spool_free(input->spool);
    g_free(input->label);
    g_free(input);
}

void input_set_header(Input *input, GStrv header)
{
    input->header = header;
    input->width = input->least_width = input->most_width = g_strv_length(header);
}

const char *input_label(const Input *input)
{
    return input->label;
}

const char *const *input_header(const Input *input)
{
    return (const char *const *)input->header;
}

size_t input_width(const Input *input)
{
    return input->width;
}

int64_t input_estimated_rows(const Input *input)
{
    return input->estimated_rows;
}

double input_fraction(const Input *input)
{
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new((GMutex *)&input->lock);
    uint64_t all = spool_size(input->spool) - input->first.offset;
    return all ? (double)(input->next.offset - input->first.offset) / (double)all : 1;
}

bool input_check_unchanged(const Input *input, GError **error)
{
    struct stat now;
    if (input->file < 0 || (fstat(input->file, &now) == 0 && now.st_size == input->opened.st_size &&
                            now.st_mtim.tv_sec == input->opened.st_mtim.tv_sec &&
                            now.st_mtim.tv_nsec == input->opened.st_mtim.tv_nsec)) {
        return true;
    }
    return FAIL(error, "%s changed while it was read; load it once it is complete", input->label);
}

void input_rewind(Input *input)
{
    input->next = input->first;
}

InputCursor *input_cursor_new(Input *input)
{
    InputCursor *cursor = g_new0(InputCursor, 1);
    cursor->input = input;
    return cursor;
}

void input_cursor_free(InputCursor *cursor)
{
    if (cursor) {
        g_free(cursor->block.bytes);
        g_free(cursor);
    }
}

Position input_cursor_position(const InputCursor *cursor)
{
    return (Position){cursor->offset + cursor->block.at, cursor->block.line};
}

static bool read_block(InputCursor *cursor, Position start, size_t length, GError **error)
{
    if (length + BLOCK_SLACK > cursor->capacity) {
        cursor->capacity = length + BLOCK_SLACK;
        g_free(cursor->block.bytes);
        cursor->block.bytes = g_malloc(cursor->capacity);
    }
    cursor->offset = start.offset;
    cursor->block = (Block){.bytes = cursor->block.bytes, .line = start.line};
    memset(cursor->block.bytes + length, 0, BLOCK_SLACK);
    if (!spool_read(cursor->input->spool, start.offset, cursor->block.bytes, length, error)) {
        g_prefix_error(error, "%s: ", cursor->input->label);
        return false;
    }
    cursor->block.length = length;
    return true;
}

static bool prepare_block(InputCursor *cursor, GError **error)
{
    const Input *input = cursor->input;
    return !input->format->prepare || input->format->prepare(input, &cursor->block, error);
}

/* False at the end, and on an error. */
static bool cut_block(InputCursor *cursor, GError **error)
{
    Input *input = cursor->input;
    [[maybe_unused]] g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&input->lock);
    uint64_t left = spool_size(input->spool) - input->next.offset;
    size_t size = input->header ? BLOCK_BYTES : HEADER_BLOCK_BYTES;
    for (; left > 0; size = MIN(size * 4, LARGEST_BLOCK)) {
        if (!read_block(cursor, input->next, MIN(size, left), error)) {
            return false;
        }
        int64_t lines = input->format->cut(input, &cursor->block, size >= left);
        if (cursor->block.length > 0) {
            input->next.offset += cursor->block.length;
            input->next.line += lines;
            return true;
        }
        if (size == LARGEST_BLOCK) {
            return fail_row_too_long(input->label, input->next.line, error);
        }
    }
    return false;
}

static bool are_blank(const Field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!field_is_blank(fields[i])) {
            return false;
        }
    }
    return true;
}

static bool repeats_name(Field field, const char *name)
{
    if (field.length == 0) {
        return !*name || g_str_has_prefix(name, PLACE_NAME_PREFIX);
    }
    return field.text[0] == name[0] && strlen(name) == field.length &&
           memcmp(field.text, name, field.length) == 0;
}

static bool repeats_header(const Input *input, const RawRow *row)
{
    if (row->count != input->width || input->least_width < 2) {
        return false;
    }
    for (size_t i = 1; i < input->least_width; i++) {
        if (!repeats_name(field_trim(row->fields[i]), input->header[i])) {
            return false;
        }
    }
    /* Files that were joined keep their byte-order marks. */
    Field first = row->fields[0];
    size_t mark = first.length >= 3 && memcmp(first.text, "\uFEFF", 3) == 0 ? 3 : 0;
    return repeats_name(field_trim(field_of(first.text + mark, first.length - mark)),
                        input->header[0]);
}

static void fit_to_header(const Input *input, Field *fields, RawRow *row)
{
    bool fits = row->count < input->width
                    ? row->count >= input->least_width
                    : row->count <= input->most_width &&
                          are_blank(fields + input->width, row->count - input->width);
    if (fits || input->sparse) {
        for (size_t i = row->count; i < input->width; i++) {
            fields[i] = field_of("", 0);
        }
        row->count = input->width;
    }
}

static inline bool split_row(InputCursor *cursor, RawRow *row, GError **error)
{
    const Input *input = cursor->input;
    size_t start = cursor->block.at;
    if (!input->format->split(input, &cursor->block, cursor->fields, row, error)) {
        return false;
    }
    row->fields = cursor->fields;
    row->place = (RowPlace){cursor->offset + start, (uint32_t)(cursor->block.at - start)};
    if (row->count != input->width && input->header) {
        fit_to_header(input, cursor->fields, row);
    }
    return true;
}

bool input_cursor_next(InputCursor *cursor, RawRow *row, GError **error)
{
    const Input *input = cursor->input;
    do {
        if (cursor->block.at == cursor->block.length &&
            !(cancel_check(error) && cut_block(cursor, error) && prepare_block(cursor, error))) {
            return false;
        }
        if (!split_row(cursor, row, error)) {
            return false;
        }
    } while (input->tidy && (are_blank(row->fields, row->count) || repeats_header(input, row)));
    return true;
}

bool input_cursor_recall(InputCursor *cursor, RowPlace place, RawRow *row, GError **error)
{
    return read_block(cursor, (Position){.offset = place.offset}, place.length, error) &&
           prepare_block(cursor, error) && split_row(cursor, row, error);
}
