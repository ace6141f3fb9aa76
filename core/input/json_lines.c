/* JSON Lines: one object on each line. The header is the union of their keys. */
#include "core/input/format.h"
#include "core/input/tape.h"
#include "core/input/text.h"
#include "core/input/transcribe.h"

#include <yajl/yajl_parse.h>

typedef struct {
    const char *label;
    yajl_handle parser;
    GPtrArray *header;
    GHashTable *by_spelling, *by_name; /* to a field's place, from 1 */
    GString *key;
    Arena arena;

    Field line;
    int64_t line_number;
    Field fields[LIMIT_COLUMNS];
    bool filled[LIMIT_COLUMNS];
    size_t place; /* of the value that comes next */
    int depth;
    size_t nested_start;
    GError *fault;
} Reader;

static int64_t lines_cut([[maybe_unused]] const Input *input, Block *block, bool last)
{
    while (!last && block->length > 0 && block->bytes[block->length - 1] != '\n') {
        block->length--;
    }
    return text_count_lines(block->bytes, block->length);
}

static bool lines_split([[maybe_unused]] const Input *input, Block *block, Field *fields,
                        RawRow *row, [[maybe_unused]] GError **error)
{
    const char *start = block->bytes + block->at;
    size_t length = strcspn(start, "\r\n");
    fields[0] = field_trim(field_of(start, length));
    *row = (RawRow){.count = 1, .line = block->line++};
    length += start[length] == '\r' && start[length + 1] == '\n';
    block->at = MIN(block->at + length + 1, block->length);
    return true;
}

static const Format lines_format = {lines_cut, block_prepare_text, lines_split};

static bool fail_line(Reader *reader, const char *why)
{
    return reader->fault ? false
                         : FAIL(&reader->fault,
                                "%s, line %" G_GINT64_FORMAT ": %s; JSON Lines has one whole "
                                "object on each line",
                                reader->label, reader->line_number, why);
}

static int take_value(Reader *reader, const char *text, size_t length, bool native)
{
    if (reader->depth == 1) {
        reader->fields[reader->place] = (Field){.text = arena_copy(&reader->arena, text, length),
                                                .length = (uint32_t)length,
                                                .native = native};
    }
    return true;
}

static int on_null(void *reader)
{
    return take_value(reader, "", 0, false);
}

static int on_boolean(void *reader, int truth)
{
    return take_value(reader, truth ? "true" : "false", truth ? 4 : 5, true);
}

static int on_number(void *reader, const char *text, size_t length)
{
    return take_value(reader, text, length, true);
}

static int on_string(void *reader, const unsigned char *text, size_t length)
{
    return take_value(reader, (const char *)text, length, false);
}

/* A new spelling of a known name is the same field, unless one object has both. */
static bool learn_key(Reader *reader, size_t *place)
{
    g_autofree char *valid = g_utf8_make_valid(reader->key->str, -1);
    g_autofree char *name = field_name_normal(valid);
    *place = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->by_name, name));
    if (g_hash_table_size(reader->by_spelling) == LIMIT_COLUMNS) {
        return fail_too_many_columns(reader->label, reader->line_number, &reader->fault);
    }
    if (*place == 0 || reader->filled[*place - 1]) {
        g_ptr_array_add(reader->header, field_spelled_name(field_of(valid, strlen(valid))));
        *place = reader->header->len;
        g_hash_table_insert(reader->by_name, g_steal_pointer(&name), GSIZE_TO_POINTER(*place));
    }
    g_hash_table_insert(reader->by_spelling, g_strdup(reader->key->str), GSIZE_TO_POINTER(*place));
    return true;
}

static int on_key(void *context, const unsigned char *text, size_t length)
{
    Reader *reader = context;
    if (reader->depth > 1) {
        return true;
    }
    if (length > LONGEST_FIELD_NAME) {
        return fail_line(reader, "a key is over the limit of 4 KiB");
    }
    g_string_append_len(g_string_truncate(reader->key, 0), (const char *)text, (gssize)length);
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(reader->by_spelling, reader->key->str));
    if (place == 0 && !learn_key(reader, &place)) {
        return false;
    }
    reader->place = place - 1;
    if (reader->filled[reader->place]) {
        return FAIL(
            &reader->fault,
            "%s, line %" G_GINT64_FORMAT ": the object has the key \"%s\" twice; remove one",
            reader->label, reader->line_number, (const char *)reader->header->pdata[reader->place]);
    }
    reader->filled[reader->place] = true;
    return true;
}

static int on_open(void *context)
{
    Reader *reader = context;
    if (++reader->depth == 2) {
        reader->nested_start = yajl_get_bytes_consumed(reader->parser) - 1;
    }
    return reader->depth <= LIMIT_NESTING ||
           fail_too_deep(reader->label, reader->line_number, &reader->fault);
}

/* A nested value stays JSON text. */
static int on_close(void *context)
{
    Reader *reader = context;
    size_t end = yajl_get_bytes_consumed(reader->parser);
    if (--reader->depth == 0) {
        return end == reader->line.length || fail_line(reader, "text follows the object");
    }
    return take_value(reader, reader->line.text + reader->nested_start, end - reader->nested_start,
                      false);
}

/* The parser would turn the first half of a surrogate pair, left alone, into a question mark. As a
 * second half it comes out as bytes that aren't UTF-8, and the row is rejected. */
static void expose_lone_surrogates(char *text, size_t length)
{
    for (char *at = text, *end = text + length;
         at < end && (at = memchr(at, '\\', (size_t)(end - at))); at += 2) {
        if (end - at >= 6 && g_ascii_strncasecmp(at, "\\ud", 3) == 0 && strchr("89abAB", at[3]) &&
            !(end - at >= 12 && g_ascii_strncasecmp(at + 6, "\\ud", 3) == 0 &&
              strchr("cdefCDEF", at[9]))) {
            at[3] = 'c';
        }
    }
}

static bool read_object(Reader *reader)
{
    if (reader->line.text[0] != '{') {
        return fail_line(reader, "this is not a JSON object");
    }
    arena_reset(&reader->arena);
    memset(reader->filled, 0, reader->header->len);
    char *text = arena_copy(&reader->arena, reader->line.text, reader->line.length);
    expose_lone_surrogates(text, reader->line.length);
    if (yajl_parse(reader->parser, (unsigned char *)text, reader->line.length) != yajl_status_ok) {
        g_autofree char *why = g_strdup_printf("the JSON is broken near byte %zu",
                                               yajl_get_bytes_consumed(reader->parser));
        return fail_line(reader, why);
    }
    for (size_t i = 0; i < reader->header->len; i++) {
        reader->fields[i] = reader->filled[i] ? reader->fields[i] : field_of("", 0);
    }
    return reader->depth == 0 || fail_line(reader, "the object is cut short");
}

static void read_objects(Reader *reader, Content *content, Tape *tape)
{
    g_autoptr(Input) lines =
        input_new(content->label, g_steal_pointer(&content->spool), &lines_format);
    lines->next.offset = content->start;
    lines->tidy = true;
    g_autoptr(InputCursor) cursor = input_cursor_new(lines);
    for (RawRow row; input_cursor_next(cursor, &row, &reader->fault);) {
        reader->line = row.fields[0];
        reader->line_number = row.line;
        if (!read_object(reader) ||
            !tape_add(tape, reader->fields, reader->header->len, row.line, &reader->fault)) {
            return;
        }
    }
}

Input *transcribe_json_lines(Content *content, GError **error)
{
    static const yajl_callbacks callbacks = {
        .yajl_null = on_null,
        .yajl_boolean = on_boolean,
        .yajl_number = on_number,
        .yajl_string = on_string,
        .yajl_map_key = on_key,
        .yajl_start_map = on_open,
        .yajl_end_map = on_close,
        .yajl_start_array = on_open,
        .yajl_end_array = on_close,
    };
    g_autoptr(GPtrArray) header = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    g_autoptr(GHashTable) by_spelling =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GHashTable) by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
    g_autoptr(GString) key = g_string_new(nullptr);
    Reader reader = {.label = content->label,
                     .header = header,
                     .by_spelling = by_spelling,
                     .by_name = by_name,
                     .key = key};
    reader.parser = yajl_alloc(&callbacks, nullptr, &reader);
    yajl_config(reader.parser, yajl_allow_multiple_values, 1);
    g_autoptr(Tape) tape = tape_new_for(content);
    read_objects(&reader, content, tape);
    yajl_free(reader.parser);
    arena_clear(&reader.arena);

    /* With no header to write, an empty file is how this format says that nothing changed. */
    Feed feed = content->options->settings->feed;
    if (!reader.fault && header->len == 0 && feed != FEED_CHANGES && feed != FEED_HISTORY) {
        error_set(&reader.fault, ERROR_FAILED, "%s is empty: it has no fields", content->label);
    }
    if (reader.fault) {
        g_propagate_error(error, reader.fault);
        return nullptr;
    }
    Input *input =
        tape_finish(g_steal_pointer(&tape), content->label, (const char *const *)header->pdata);
    input->sparse = true;
    return input;
}
