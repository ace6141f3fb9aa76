#include "tests/support/inputs.h"

#include <string.h>

InputSettings *inputs_settings(const char *settings)
{
    g_autofree char *yaml = g_strdup_printf("{%s}", settings ? settings : "");
    g_autoptr(Doc) doc = doc_parse(yaml, strlen(yaml), "settings", &test_error);
    assert_ok(doc);
    InputSettings *read = input_settings_new(&(const Doc *){doc}, 1, &test_error);
    assert_ok(read);
    return read;
}

Input *inputs_open(const char *path, const char *key, const char *settings, GError **error)
{
    g_autoptr(InputSettings) read = inputs_settings(settings);
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_auto(GStrv) names = g_strsplit(key ? key : "", ",", -1);
    for (GStrv name = names; *name; name++) {
        g_ptr_array_add(wanted, g_strdupv((char *[]){*name, nullptr}));
    }
    return input_open(path, &(InputOptions){wanted, read, "."}, error);
}

const char *inputs_text(Input *input, GError **error)
{
    g_autofree char *header = g_strjoinv("|", (GStrv)input_header(input));
    GString *text = g_string_new(header);
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    GError *fault = nullptr;
    for (RawRow row; input_cursor_next(cursor, &row, &fault);) {
        g_string_append_printf(text, " %" G_GINT64_FORMAT ":", row.line);
        for (size_t i = 0; i < row.count; i++) {
            g_string_append(text, i ? "|" : "");
            g_string_append_len(text, row.fields[i].text, row.fields[i].length);
        }
    }
    const char *kept = folder_keep(g_string_free(text, FALSE));
    if (fault) {
        g_propagate_error(error, fault);
    }
    return fault ? nullptr : kept;
}

const char *inputs_read(const char *path, const char *key, const char *settings, GError **error)
{
    g_autoptr(Input) input = inputs_open(path, key, settings, error);
    return input ? inputs_text(input, error) : nullptr;
}

const char *inputs_repeat(const char *text, size_t count)
{
    size_t length = strlen(text);
    char *repeated = g_malloc0(length * count + 1);
    for (size_t i = 0; i < length * count; i++) {
        repeated[i] = text[i % length];
    }
    return folder_keep(repeated);
}
