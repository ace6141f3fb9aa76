/* diff: a row for each version that a run touched. */
#include "core/report/diff.h"
#include "tui/cli/commands.h"
#include "tui/cli/json.h"
#include "tui/text.h"

enum { PART_KEY, PART_BEFORE, PART_AFTER, PART_COUNT };

typedef struct {
    const Diff *diff;
    const OutputOptions *options;
    Output *output;
    GString *parts[PART_COUNT];
} DiffPrinter;

/* `name=value` in a table, and a member of a JSON object otherwise. */
static void append_column(const DiffPrinter *printer, GString *out, const Value *row, size_t place)
{
    const DbColumn *column = &printer->diff->table->columns[place];
    if (printer->options->format != OUTPUT_TABLE) {
        g_string_append_c(out, out->len ? ',' : '{');
        json_append_text(out, column->name, strlen(column->name));
        g_string_append_c(out, ':');
        json_append_value(out, &row[place], column->type.scale);
        return;
    }
    g_string_append(g_string_append(out, out->len ? ", " : ""), column->name);
    g_string_append(g_string_append_c(out, '='),
                    row[place].kind == VALUE_NULL ? text_null_mark() : "");
    text_append_value(out, &row[place], column->type, printer->options->model);
}

static Value finish_part(const DiffPrinter *printer, GString *part)
{
    if (part->len && printer->options->format != OUTPUT_TABLE) {
        g_string_append_c(part, '}');
    }
    return part->len ? value_bytes(VALUE_BLOB, part->str, part->len) : VALUE_NONE;
}

/* What the version says, and for which period. */
static bool is_content(const Layout *layout, size_t place)
{
    const Entity *entity = layout->entity;
    if (place <= entity->column_count) {
        return place > 0 && !entity->columns[place - 1].is_key;
    }
    return place <= entity->column_count + entity->lookup_count ||
           (entity->kind != ENTITY_CALENDAR && (place == layout->system[SYSTEM_VALID_FROM] ||
                                                place == layout->system[SYSTEM_VALID_TO]));
}

/* A table has room only for what tells the story; CSV and JSON have whole rows. */
static bool is_shown(const DiffPrinter *printer, const DiffRow *row, const Value *side,
                     size_t place)
{
    if (printer->options->format != OUTPUT_TABLE) {
        return true;
    }
    bool only_changes =
        row->before && row->after && (side == row->after || row->change != DIFF_CLOSED);
    return is_content(printer->diff->layout, place) &&
           (!only_changes || diff_column_changed(printer->diff, row, place));
}

static Value side_part(DiffPrinter *printer, GString *part, const DiffRow *row, const Value *side)
{
    g_string_truncate(part, 0);
    for (size_t place = 0; side && place < printer->diff->table->width; place++) {
        if (is_shown(printer, row, side, place)) {
            append_column(printer, part, side, place);
        }
    }
    return finish_part(printer, part);
}

static bool print_change(void *context, const DiffRow *row, GError **error)
{
    DiffPrinter *printer = context;
    const Entity *entity = printer->diff->layout->entity;
    const Value *version = row->after ? row->after : row->before;
    GString *key = g_string_truncate(printer->parts[PART_KEY], 0);
    for (size_t i = 0; i < entity->key_count; i++) {
        append_column(printer, key, version, layout_column_place(entity->key[i]));
    }
    const Value values[] = {value_text(diff_change_name(row->change)), version[0],
                            finish_part(printer, key),
                            side_part(printer, printer->parts[PART_BEFORE], row, row->before),
                            side_part(printer, printer->parts[PART_AFTER], row, row->after)};
    return output_row(printer->output, values, error);
}

static bool run_diff(Call *call, GError **error)
{
    static const DbColumn columns[] = {
        {"change", {.kind = VALUE_TEXT}}, {"row", {.kind = VALUE_INTEGER}},
        {"key", {.kind = VALUE_BLOB}},    {"before", {.kind = VALUE_BLOB}},
        {"after", {.kind = VALUE_BLOB}},
    };
    static const DbTable shape = {nullptr, columns, G_N_ELEMENTS(columns)};
    int64_t run_no;
    if (!call_parse_number(call->args[0], "RUN_NO", &run_no, error) ||
        !call_open(call, DB_READ, error)) {
        return false;
    }
    g_autoptr(Diff) diff = diff_open(call->warehouse, run_no, error);
    if (!diff) {
        return false;
    }
    call->output.model =
        diff->layout->entity->kind == ENTITY_CALENDAR ? nullptr : diff->layout->model;
    g_autoptr(Output) output = output_new(stdout, &shape, &call->output);
    g_autoptr(GString) key = g_string_new(nullptr);
    g_autoptr(GString) before = g_string_new(nullptr);
    g_autoptr(GString) after = g_string_new(nullptr);
    DiffPrinter printer = {diff, &call->output, output, {key, before, after}};
    return diff_stream(diff, print_change, &printer, error) && output_finish(output, error);
}

const Command diff_command = {
    .name = "diff",
    .arguments = "RUN_NO",
    .least = 1,
    .most = 1,
    .summary = "Show what one run changed",
    .details = "Each version that the run inserted, closed, updated or removed is listed, as it\n"
               "was before and after. This lasts as long as the run can be undone.",
    .examples = "diff 42\n"
                "diff 42 --format json",
    .lists = true,
    .run = run_diff,
};
