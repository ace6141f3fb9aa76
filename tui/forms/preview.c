#include "tui/forms/preview.h"

#include "core/jobs/source.h"

constexpr int MOST_CELL_BYTES = 400;
constexpr int MOST_VALUES = 6;

void origin_clear(Origin *origin)
{
    g_clear_pointer(&origin->source, g_free);
    g_clear_pointer(&origin->item, g_free);
}

void preview_clear(Preview *preview)
{
    sheet_free(preview->sheet);
    g_strfreev(preview->fields);
    g_strfreev(preview->items);
    g_free(preview->fault);
    *preview = (Preview){};
}

static bool is_number(const char *text)
{
    return !text[strspn(text, "0123456789.-")] && !strchr(text + 1, '-');
}

static void align_numbers(Sheet *sheet)
{
    for (guint column = 0; column < sheet->columns->len; column++) {
        bool right = true, has_value = false;
        for (guint row = 0; right && row < sheet->rows->len; row++) {
            const char *text = sheet_row(sheet, row)->cells[column].text;
            has_value |= text && *text;
            right = !text || !*text || is_number(text);
        }
        g_array_index(sheet->columns, SheetColumn, column).right = right && has_value;
    }
}

bool preview_input(Preview *preview, Input *input, GError **error)
{
    Sheet *sheet = preview->sheet;
    preview->fields = g_strdupv((GStrv)input_header(input));
    for (GStrv field = preview->fields; *field; field++) {
        sheet_add_column(sheet, (SheetColumn){.title = *field});
    }
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    g_autoptr(GError) failure = nullptr;
    RawRow row;
    while (sheet->rows->len < PREVIEW_ROWS && input_cursor_next(cursor, &row, &failure)) {
        sheet_add_row(sheet, nullptr, "%u", sheet->rows->len);
        for (size_t i = 0; i < MIN(row.count, sheet->columns->len); i++) {
            const Field *field = &row.fields[i];
            g_autofree char *text =
                field->length ? g_utf8_make_valid(field->text, MIN(field->length, MOST_CELL_BYTES))
                              : nullptr;
            sheet_add(sheet, ROLE_PLAIN, text);
        }
    }
    align_numbers(sheet);
    sheet->empty = "It has no rows.";
    return !failure || FAIL(error, "%s", failure->message);
}

bool preview_view(Preview *preview, Warehouse *warehouse, const Source *source, const char *table,
                  const char *query, GError **error)
{
    g_autoptr(Input) rows =
        table ? source_sample(warehouse, source, table, PREVIEW_ROWS, error)
              : source_sample_query(warehouse, source, query, PREVIEW_ROWS, error);
    return rows && preview_input(preview, rows, error);
}

char *origin_path(const Origin *origin, const Model *model)
{
    if (!origin->source) {
        return g_strdup(origin->item);
    }
    const Source *source = model_source(model, origin->source, nullptr);
    bool has_files = source && source->kind == SOURCE_FILES;
    return has_files ? g_build_filename(source->location, origin->item, nullptr) : nullptr;
}

static Input *open_origin(const Model *model, Warehouse *warehouse, const Origin *origin,
                          const InputSettings *settings, GError **error)
{
    g_autofree char *path = origin_path(origin, model);
    if (path) {
        return input_open(path, &(InputOptions){.settings = settings}, error);
    }
    const Source *source = model_source(model, origin->source, error);
    return source ? source_sample(warehouse, source, origin->item, PREVIEW_ROWS, error) : nullptr;
}

bool preview_origin(Preview *preview, const Model *model, Warehouse *warehouse,
                    const Origin *origin, const Doc *const *layers, size_t count, GError **error)
{
    g_autofree char *name = g_path_get_basename(origin->item);
    preview->title = sheet_format(preview->sheet, "First rows of %s", name);
    g_autoptr(InputSettings) settings = input_settings_new(layers, count, error);
    g_autoptr(Input) input =
        settings ? open_origin(model, warehouse, origin, settings, error) : nullptr;
    return input && preview_input(preview, input, error);
}

char *preview_values(const Preview *preview, const char *field)
{
    g_autofree char *wanted = field_name_normal(field);
    for (size_t i = 0; preview->fields && preview->fields[i]; i++) {
        g_autofree char *normal = field_name_normal(preview->fields[i]);
        if (strcmp(normal, wanted) != 0) {
            continue;
        }
        g_autoptr(GPtrArray) values = g_ptr_array_new_null_terminated(MOST_VALUES, nullptr, true);
        for (guint row = 0; row < preview->sheet->rows->len && values->len < MOST_VALUES; row++) {
            const char *text = sheet_row(preview->sheet, row)->cells[i].text;
            if (text && !g_ptr_array_find_with_equal_func(values, text, g_str_equal, nullptr)) {
                g_ptr_array_add(values, (char *)text);
            }
        }
        return g_strjoinv(" · ", (GStrv)values->pdata);
    }
    return nullptr;
}
