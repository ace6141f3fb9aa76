#include "tui/widgets/sheet.h"

#include <string.h>

typedef struct {
    void *owned;
    GDestroyNotify free;
} Kept;

Sheet *sheet_new(void)
{
    Sheet *sheet = g_new0(Sheet, 1);
    sheet->columns = g_array_new(false, false, sizeof(SheetColumn));
    sheet->rows = g_array_new(false, false, sizeof(SheetRow));
    sheet->kept = g_array_new(false, false, sizeof(Kept));
    sheet->lead = prose_new();
    return sheet;
}

void sheet_free(Sheet *sheet)
{
    if (!sheet) {
        return;
    }
    for (guint i = sheet->kept->len; i-- > 0;) {
        const Kept *kept = &g_array_index(sheet->kept, Kept, i);
        kept->free(kept->owned);
    }
    g_array_unref(sheet->kept);
    g_array_unref(sheet->columns);
    g_array_unref(sheet->rows);
    prose_free(sheet->lead);
    arena_clear(&sheet->arena);
    g_free(sheet);
}

static const char *copy(Sheet *sheet, const char *text)
{
    return text ? arena_copy(&sheet->arena, text, strlen(text)) : nullptr;
}

G_GNUC_PRINTF(2, 0)
static const char *format_list(Sheet *sheet, const char *format, va_list arguments)
{
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    return copy(sheet, text);
}

const char *sheet_format(Sheet *sheet, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = format_list(sheet, format, arguments);
    va_end(arguments);
    return text;
}

void *sheet_keep(Sheet *sheet, void *owned, GDestroyNotify free_owned)
{
    if (owned) {
        Kept kept = {owned, free_owned};
        g_array_append_val(sheet->kept, kept);
    }
    return owned;
}

void sheet_use_model(Sheet *sheet, Model *model)
{
    sheet->model = SHEET_KEEP(sheet, model_ref(model), model_unref);
}

void sheet_add_column(Sheet *sheet, SheetColumn column)
{
    column.title = copy(sheet, column.title);
    g_array_append_val(sheet->columns, column);
}

void sheet_add_columns(Sheet *sheet, const SheetColumn *columns, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        sheet_add_column(sheet, columns[i]);
    }
}

void sheet_add_row(Sheet *sheet, const void *item, const char *id_format, ...)
{
    va_list arguments;
    va_start(arguments, id_format);
    SheetRow row = {.id = format_list(sheet, id_format, arguments), .item = item};
    va_end(arguments);
    row.cells = ARENA_NEW(&sheet->arena, SheetCell, sheet->columns->len);
    for (guint i = 0; i < sheet->columns->len; i++) {
        row.cells[i] = (SheetCell){"", ROLE_PLAIN};
    }
    g_array_append_val(sheet->rows, row);
    sheet->filled = 0;
}

static void put(Sheet *sheet, Role role, const char *text)
{
    g_assert(sheet->filled < sheet->columns->len);
    sheet_row(sheet, sheet->rows->len - 1)->cells[sheet->filled++] = (SheetCell){text, role};
}

void sheet_add(Sheet *sheet, Role role, const char *text)
{
    put(sheet, role, copy(sheet, text));
}

void sheet_addf(Sheet *sheet, Role role, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    put(sheet, role, format_list(sheet, format, arguments));
    va_end(arguments);
}
