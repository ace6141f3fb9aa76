/* Reading a workbook's sheet. A row's line is its number in the sheet. */
#include "core/input/grid.h"
#include "core/input/text.h"
#include "core/input/workbook.h"
#include "core/model/names.h"

typedef enum { CELL_NUMBER, CELL_SHARED, CELL_BOOLEAN, CELL_TEXT } CellKind;

typedef struct {
    const Workbook *workbook;
    const char *label;
    Grid *grid;
    int64_t line;
    size_t column; /* of the cell, from 1 */
    CellKind kind;
    CellStyle style;
    bool has_formula;
    RichText rich;
} Reader;

static uint64_t number_of(const char *text)
{
    return g_ascii_strtoull(text, nullptr, 10);
}

static void start_cell(Reader *reader, Element *element)
{
    size_t column = 0;
    for (const char *at = element_attribute(element, "r"); g_ascii_isalpha(*at) && column < INT_MAX;
         at++) {
        column = column * 26 + (size_t)(g_ascii_toupper(*at) - 'A' + 1);
    }
    reader->column = column ? column : reader->column + 1;

    const char *type = element_attribute(element, "t");
    reader->kind = strcmp(type, "s") == 0             ? CELL_SHARED
                   : strcmp(type, "b") == 0           ? CELL_BOOLEAN
                   : !*type || strcmp(type, "n") == 0 ? CELL_NUMBER
                                                      : CELL_TEXT;
    const GArray *styles = reader->workbook->styles;
    uint64_t style = number_of(element_attribute(element, "s"));
    reader->style = style < styles->len ? g_array_index(styles, CellStyle, style) : (CellStyle){};
    reader->has_formula = false;
    g_string_truncate(reader->rich.text, 0);
}

static bool on_start(void *context, const char *name, Element *element,
                     [[maybe_unused]] GError **error)
{
    Reader *reader = context;
    if (strcmp(name, "c") == 0) {
        start_cell(reader, element);
    } else if (strcmp(name, "row") == 0) {
        uint64_t number = number_of(element_attribute(element, "r"));
        reader->line = number > 0 && number <= INT_MAX ? (int64_t)number : reader->line + 1;
        reader->column = 0;
    } else {
        reader->has_formula |= strcmp(name, "f") == 0;
        rich_text_start(&reader->rich, name);
    }
    return true;
}

static bool take_stored(Reader *reader, const char *stored, GError **error)
{
    GString *out = g_string_truncate(reader->rich.text, 0);
    switch (reader->kind) {
    case CELL_SHARED:
        return workbook_append_string(reader->workbook, number_of(stored), out, error);
    case CELL_BOOLEAN:
        g_string_append(out, *stored == '1' || *stored == 't' ? "true" : "false");
        break;
    case CELL_NUMBER:
        cell_append_number(out, stored, reader->style, reader->workbook->from_1904);
        break;
    case CELL_TEXT:
        workbook_append_text(out, stored);
        break;
    }
    return true;
}

static bool end_cell(Reader *reader, GError **error)
{
    Field cell = field_of(reader->rich.text->str, reader->rich.text->len);
    cell.native = reader->kind == CELL_NUMBER || reader->kind == CELL_BOOLEAN;
    if (reader->has_formula && cell.native && cell.length == 0) {
        return FAIL(error,
                    "%s, line %" G_GINT64_FORMAT ", column %zu: the formula has no stored result; "
                    "open the workbook in a spreadsheet program and save it",
                    reader->label, reader->line, reader->column);
    }
    return grid_set(reader->grid, reader->column - 1, cell, reader->line, error);
}

static bool on_end(void *context, const char *name, const GString *text, GError **error)
{
    Reader *reader = context;
    if (strcmp(name, "v") == 0) {
        return text->len == 0 || take_stored(reader, text->str, error);
    }
    if (strcmp(name, "c") == 0) {
        return end_cell(reader, error);
    }
    if (strcmp(name, "row") == 0) {
        return grid_end_row(reader->grid, reader->line, error);
    }
    rich_text_end(&reader->rich, name, text);
    return true;
}

static Grid *read_sheet(const Content *content, const Workbook *workbook, const Sheet *sheet,
                        GError **error)
{
    g_autofree char *label = workbook->sheets->len > 1
                                 ? g_strdup_printf("%s, sheet %s", content->label, sheet->name)
                                 : g_strdup(content->label);
    g_autoptr(Grid) grid = grid_new(content, label);
    g_autoptr(GString) text = g_string_new(nullptr);
    Reader reader = {.workbook = workbook, .label = label, .grid = grid, .rich.text = text};
    return package_read(workbook->package, sheet->part, &(PartReader){on_start, on_end}, &reader,
                        error)
               ? g_steal_pointer(&grid)
               : nullptr;
}

/* By its name in any case, else by its number. */
static const Sheet *find_sheet(const Content *content, const Workbook *workbook, GError **error)
{
    const char *name = content->options->settings->sheet;
    g_autofree char *wanted = name_fold(name);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (guint i = 0; i < workbook->sheets->len; i++) {
        Sheet *sheet = &g_array_index(workbook->sheets, Sheet, i);
        g_autofree char *folded = name_fold(sheet->name);
        if (strcmp(g_strstrip(folded), g_strstrip(wanted)) == 0) {
            return sheet;
        }
        g_ptr_array_add(names, sheet->name);
    }
    guint64 number;
    if (g_ascii_string_to_unsigned(name, 10, 1, workbook->sheets->len, &number, nullptr)) {
        return &g_array_index(workbook->sheets, Sheet, number - 1);
    }
    g_autofree char *advice = name_advice(name, names);
    error_set(error, ERROR_FAILED, "%s has no sheet '%s': %s", content->label, name, advice);
    return nullptr;
}

/* Without `sheet`, it reads the first visible one that has a header. */
Input *transcribe_workbook(Content *content, GError **error)
{
    g_autoptr(Workbook) workbook =
        workbook_open(content->spool, content->label, content->options->spill_folder, error);
    const char *name = content->options->settings->sheet;
    const Sheet *named = workbook && name ? find_sheet(content, workbook, error) : nullptr;
    if (!workbook || (name && !named)) {
        return nullptr;
    }
    g_autoptr(GError) first_fault = nullptr;
    for (guint i = 0; i < workbook->sheets->len; i++) {
        const Sheet *sheet = &g_array_index(workbook->sheets, Sheet, i);
        if (named ? sheet != named : sheet->hidden) {
            continue;
        }
        g_autoptr(Grid) grid = read_sheet(content, workbook, sheet, error);
        Input *input = grid ? grid_finish(grid, first_fault ? nullptr : &first_fault) : nullptr;
        if (!grid || input) {
            return input;
        }
    }
    if (first_fault) {
        g_propagate_error(error, g_steal_pointer(&first_fault));
    } else {
        error_set(error, ERROR_FAILED, "%s has only hidden sheets; name one as `sheet` under input",
                  content->label);
    }
    return nullptr;
}
