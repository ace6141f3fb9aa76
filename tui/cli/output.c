#include "tui/cli/output.h"

#include "db/cancel.h"
#include "db/room.h"
#include "tui/cli/json.h"
#include "tui/text.h"

#include <errno.h>

constexpr int FLUSH_BYTES = 64 << 10;
/* A table takes its widths from its first rows. A wider cell is never cut: it pushes the rest
 * of its line aside. */
constexpr int SAMPLE_ROWS = 1000;
constexpr int SAMPLE_BYTES = 4 << 20;
constexpr int WIDEST_COLUMN = 100;
constexpr int COLUMN_GAP = 2;

struct Output {
    FILE *file;
    const DbTable *shape;
    OutputOptions options;
    int64_t count;
    GString *pending, *cell;
    GString **labels; /* JSON: what comes before each value */
    size_t *widths;   /* table */
    Batch *sample;    /* table: the rows held back, until the widths are fixed */
};

const char *const output_format_names[] = {"table", "csv", "json", nullptr};

bool output_format_parse(const char *name, OutputFormat *format, GError **error)
{
    for (size_t i = 0; output_format_names[i]; i++) {
        if (g_ascii_strcasecmp(name, output_format_names[i]) == 0) {
            *format = (OutputFormat)i;
            return true;
        }
    }
    return FAIL_AS(error, ERROR_USAGE, "the format must be table, csv or json, not '%s'", name);
}

/* CSV */

static bool is_negative_number(const char *text, size_t length)
{
    size_t at = 1;
    while (at < length && (g_ascii_isdigit(text[at]) || text[at] == '.')) {
        at++;
    }
    return text[0] == '-' && at == length;
}

static bool is_formula(const char *text, size_t length)
{
    static const bool starts_one[256] = {['='] = true, ['+'] = true,  ['-'] = true,
                                         ['@'] = true, ['\t'] = true, ['\r'] = true};
    while (length > 0 && (*text == ' ' || *text == '\n')) {
        text++;
        length--;
    }
    return length > 0 && starts_one[(unsigned char)*text] && !is_negative_number(text, length);
}

static void csv_append_text(Output *output, const char *text, size_t length)
{
    /* Some spreadsheets split at semicolons and tabs, which would start a new cell. */
    static const bool special[256] = {[','] = true,  [';'] = true,  ['"'] = true,
                                      ['\t'] = true, ['\r'] = true, ['\n'] = true};
    bool quoted = length == 0;
    for (size_t i = 0; !quoted && i < length; i++) {
        quoted = special[(unsigned char)text[i]];
    }
    char *next = room_in(output->pending, 2 * length + strlen("\"'\""));
    if (quoted) {
        *next++ = '"';
    }
    if (!output->options.raw && is_formula(text, length)) {
        *next++ = '\'';
    }
    if (!quoted) {
        room_close(output->pending, mempcpy(next, text, length));
        return;
    }
    for (size_t i = 0; i < length; i++) {
        next[0] = next[1] = text[i];
        next += 1 + (text[i] == '"');
    }
    *next++ = '"';
    room_close(output->pending, next);
}

static void csv_append_row(Output *output, const Value *row)
{
    for (size_t i = 0; i < output->shape->width; i++) {
        if (i > 0) {
            g_string_append_c(output->pending, ',');
        }
        if (row[i].kind == VALUE_TEXT || row[i].kind == VALUE_BLOB) {
            csv_append_text(output, row[i].text, row[i].length);
        } else {
            value_append(output->pending, &row[i], output->shape->columns[i].type.scale);
        }
    }
    g_string_append_c(output->pending, '\n');
}

/* JSON */

static GString **json_labels(const DbTable *shape)
{
    GString **labels = g_new(GString *, shape->width);
    for (size_t i = 0; i < shape->width; i++) {
        labels[i] = g_string_new(i ? "," : "\n{");
        json_append_text(labels[i], shape->columns[i].name, strlen(shape->columns[i].name));
        g_string_append_c(labels[i], ':');
    }
    return labels;
}

static void json_append_row(Output *output, const Value *row)
{
    GString *out = output->pending;
    g_string_append_c(out, output->count ? ',' : '[');
    for (size_t i = 0; i < output->shape->width; i++) {
        Type type = output->shape->columns[i].type;
        g_string_append_len(out, output->labels[i]->str, (gssize)output->labels[i]->len);
        if (type.kind == VALUE_BLOB && row[i].kind == VALUE_BLOB) {
            g_string_append_len(out, row[i].text, row[i].length);
        } else {
            json_append_value(out, &row[i], type.scale);
        }
    }
    g_string_append_c(out, '}');
}

/* Tables */

static Value table_cell(Output *output, const Value *row, size_t column)
{
    if (row[column].kind == VALUE_NULL) {
        return value_text(text_null_mark());
    }
    if (row[column].kind == VALUE_TEXT) {
        return row[column];
    }
    g_string_truncate(output->cell, 0);
    text_append_value(output->cell, &row[column], output->shape->columns[column].type,
                      output->options.model);
    return value_bytes(VALUE_TEXT, output->cell->str, output->cell->len);
}

static void append_spaces(GString *out, size_t count)
{
    size_t start = out->len;
    memset(g_string_set_size(out, start + count)->str + start, ' ', count);
}

static void table_append_row(Output *output, const Value *row)
{
    size_t owed = 0; /* spaces, which are left out at the end of the line */
    for (size_t i = 0; i < output->shape->width; i++) {
        Value cell = table_cell(output, row, i);
        size_t width = output->widths[i];
        if (text_is_number(output->shape->columns[i].type)) {
            size_t needed = text_width(cell.text, cell.length);
            owed += width - MIN(width, needed);
            width = 0;
        }
        append_spaces(output->pending, owed);
        size_t drawn = text_append(output->pending, cell.text, cell.length, TEXT_UNCUT);
        owed = width - MIN(width, drawn) + COLUMN_GAP;
    }
    g_string_append_c(output->pending, '\n');
}

static void table_release_sample(Output *output)
{
    g_autoptr(Batch) sample = g_steal_pointer(&output->sample);
    for (size_t row = 0; row < sample->count; row++) {
        for (size_t i = 0; i < sample->width; i++) {
            Value cell = table_cell(output, batch_row(sample, row), i);
            size_t width = text_width(cell.text, cell.length);
            output->widths[i] = MAX(output->widths[i], MIN(width, WIDEST_COLUMN));
        }
    }
    for (size_t row = 0; row < sample->count; row++) {
        table_append_row(output, batch_row(sample, row));
    }
}

static void table_add_row(Output *output, const Value *row)
{
    if (!output->sample) {
        table_append_row(output, row);
        return;
    }
    batch_add(output->sample, row);
    if (output->sample->count > SAMPLE_ROWS || batch_bytes(output->sample) > SAMPLE_BYTES) {
        table_release_sample(output);
    }
}

/* All formats */

Output *output_new(FILE *file, const DbTable *shape, const OutputOptions *options)
{
    Output *output = g_new(Output, 1);
    *output = (Output){.file = file,
                       .shape = shape,
                       .options = *options,
                       .pending = g_string_new(nullptr),
                       .cell = g_string_new(nullptr)};
    g_autofree Value *header = g_new(Value, shape->width);
    for (size_t i = 0; i < shape->width; i++) {
        header[i] = value_text(shape->columns[i].name);
    }
    if (options->format == OUTPUT_JSON) {
        output->labels = json_labels(shape);
    } else if (options->format == OUTPUT_CSV) {
        csv_append_row(output, header);
    } else {
        output->widths = g_new0(size_t, shape->width);
        output->sample = batch_new(shape->width);
        batch_add(output->sample, header);
    }
    return output;
}

void output_free(Output *output)
{
    if (!output) {
        return;
    }
    for (size_t i = 0; output->labels && i < output->shape->width; i++) {
        g_string_free(output->labels[i], TRUE);
    }
    g_free(output->labels);
    g_free(output->widths);
    g_clear_pointer(&output->sample, batch_free);
    g_string_free(output->pending, TRUE);
    g_string_free(output->cell, TRUE);
    g_free(output);
}

static bool output_flush(Output *output, GError **error)
{
    GString *pending = output->pending;
    bool written = fwrite(pending->str, 1, pending->len, output->file) == pending->len &&
                   fflush(output->file) == 0;
    int cause = errno;
    g_string_truncate(pending, 0);
    return cancel_check(error) &&
           (written || FAIL(error, "can't write the output: %s", g_strerror(cause)));
}

bool output_row(Output *output, const Value *row, GError **error)
{
    if (output->options.format == OUTPUT_JSON) {
        json_append_row(output, row);
    } else if (output->options.format == OUTPUT_CSV) {
        csv_append_row(output, row);
    } else {
        table_add_row(output, row);
    }
    output->count++;
    return output->pending->len < FLUSH_BYTES || output_flush(output, error);
}

static bool output_take(void *context, const Value *row, GError **error)
{
    return output_row(context, row, error);
}

DbSink output_sink(Output *output)
{
    return (DbSink){output_take, output};
}

bool output_finish(Output *output, GError **error)
{
    if (output->options.format == OUTPUT_JSON) {
        g_string_append(output->pending, output->count ? "\n]\n" : "[]\n");
    } else if (output->sample) {
        table_release_sample(output);
    }
    return output_flush(output, error);
}

int64_t output_count(const Output *output)
{
    return output->count;
}
