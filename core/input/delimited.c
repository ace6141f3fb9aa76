#include "core/input/delimited.h"

#include "core/input/text.h"

/* The last row of a block nearly always starts this close to its end. */
constexpr int LIKELY_TAIL = 4096;

static inline bool is_line_end(char byte)
{
    return byte == '\n' || byte == '\r';
}

/* The quote that closes a field whose text starts at `at`, or nullptr. */
static inline const char *find_closing_quote(const char *at, const char *end, bool *doubled)
{
    while ((at = memchr(at, '"', (size_t)(end - at))) && at + 1 < end && at[1] == '"') {
        *doubled = true;
        at += 2;
    }
    return at;
}

static inline const char *find_opening_quote(const char *start, const char *at, const char *end,
                                             char separator)
{
    for (; (at = memchr(at, '"', (size_t)(end - at))); at++) {
        const char *before = at;
        while (before > start && before[-1] == ' ' && separator != ' ') {
            before--;
        }
        if (before == start || before[-1] == separator || is_line_end(before[-1])) {
            return at;
        }
    }
    return end;
}

/* The length up to the last line end outside quotes, or 0 if none lies after `least`. */
static size_t whole_rows_length(const Block *block, char separator, size_t least)
{
    const char *start = block->bytes;
    const char *end = start + block->length;
    end -= end[-1] == '\r'; /* its LF may follow */
    size_t length = 0;
    for (const char *at = start; at < end;) {
        const char *quote = find_opening_quote(start, at, end, separator);
        for (const char *back = quote; back > at && back > start + least; back--) {
            if (is_line_end(back[-1])) {
                length = (size_t)(back - start);
                break;
            }
        }
        const char *closing = quote < end ? find_closing_quote(quote + 1, end, &(bool){}) : nullptr;
        at = closing ? closing + 1 : end;
    }
    return length;
}

static int64_t delimited_cut(const Input *input, Block *block, bool last)
{
    if (!last) {
        size_t tail = block->length - MIN(block->length, LIKELY_TAIL);
        size_t length = whole_rows_length(block, input->separator, tail);
        block->length = length ? length : whole_rows_length(block, input->separator, 0);
    }
    return text_count_lines(block->bytes, block->length);
}

/* The next separator or line end. */
static inline char *find_field_end(char *at, char separator)
{
    for (;; at++) {
        uint64_t found;
        for (;; at += sizeof found) {
            uint64_t word = text_word(at);
            uint64_t other = word ^ EVERY_BYTE(separator);
            found = (((other - EVERY_BYTE(1)) & ~other) | ((word - EVERY_BYTE('\r' + 1)) & ~word)) &
                    EVERY_BYTE(0x80);
            if (found) {
                break;
            }
        }
        at += __builtin_ctzll(found) / 8;
        if (*at == separator || is_line_end(*at)) {
            return at;
        }
    }
}

static inline char *skip_spaces(char *at, char separator)
{
    while (*at == ' ' && separator != ' ') {
        at++;
    }
    return at;
}

static size_t undouble_quotes(char *text, size_t length)
{
    size_t kept = 0;
    for (size_t i = 0; i < length; i++) {
        text[kept++] = text[i];
        i += text[i] == '"';
    }
    return kept;
}

/* Returns where the field ends, or nullptr on an error. */
static char *take_quoted(const Input *input, Block *block, char *quote, Field *field,
                         GError **error)
{
    char *text = quote + 1;
    char *closing = find_field_end(text, '"');
    int64_t lines = 0;
    bool doubled = false;
    if (*closing != '"' || closing[1] == '"') {
        closing = (char *)find_closing_quote(text, block->bytes + block->length, &doubled);
        if (!closing) {
            error_set(error, ERROR_FAILED,
                      "%s, line %" G_GINT64_FORMAT ": the file ends inside the quoted field that "
                      "starts here; it was cut short, or a closing quote is missing",
                      input->label, block->line);
            return nullptr;
        }
        lines = text_count_lines(text, (size_t)(closing - text));
    }
    char *end = find_field_end(closing + 1, input->separator);
    size_t length = (size_t)(closing - text);
    if (end == closing + 1 || field_is_blank(field_of(closing + 1, (size_t)(end - closing - 1)))) {
        *field = field_of(text, doubled ? undouble_quotes(text, length) : length);
    } else if (lines == 0) {
        *field = field_of(quote, (size_t)(end - quote)); /* such as: "Bud" Smith */
    } else {
        /* Read on, a stray quote would swallow the rows between. */
        error_set(error, ERROR_FAILED,
                  "%s, line %" G_GINT64_FORMAT ": a quoted field starts here and runs into other "
                  "text on line %" G_GINT64_FORMAT "; close the quote, and double those inside it",
                  input->label, block->line, block->line + lines);
        return nullptr;
    }
    block->line += lines;
    return end;
}

static bool delimited_split(const Input *input, Block *block, Field *fields, RawRow *row,
                            GError **error)
{
    const char separator = input->separator;
    char *start = block->bytes + block->at;
    char *at = start;
    size_t count = 0;
    row->line = block->line;
    for (;; at++) {
        Field *field = &fields[count];
        char *first = skip_spaces(at, separator);
        if (*first != '"') {
            char *end = find_field_end(first, separator);
            *field = field_of(at, (size_t)(end - at));
            at = end;
        } else {
            at = take_quoted(input, block, first, field, error);
            if (!at) {
                return false;
            }
        }
        if (count < LIMIT_COLUMNS) {
            count++;
        } else if (!field_is_blank(*field)) {
            return fail_too_many_columns(input->label, row->line, error);
        }
        if (*at != separator) {
            break;
        }
    }
    row->count = count;
    block->line++;
    size_t line_end = at[0] == '\r' && at[1] == '\n' ? 2 : 1;
    block->at = MIN((size_t)(at - block->bytes) + line_end, block->length);
    return at - start <= LIMIT_ROW_BYTES || fail_row_too_long(input->label, row->line, error);
}

const Format delimited_format = {delimited_cut, block_prepare_text, delimited_split};
