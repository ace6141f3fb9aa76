#include "core/calendar/holidays.h"

#include "core/calendar/day.h"
#include "core/input/parse.h"

#include <inttypes.h>

#define JOINT "; "

enum { HOLIDAY_DATE, HOLIDAY_NAME, HOLIDAY_WIDTH };

static const char *const field_names[HOLIDAY_WIDTH] = {"date", "name"};

static Input *open_file(const char *path, const InputSettings *settings, const char *spill_folder,
                        GError **error)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t i = 0; i < HOLIDAY_WIDTH; i++) {
        g_ptr_array_add(wanted, g_strsplit(field_names[i], ",", 1));
    }
    return input_open(path, &(InputOptions){wanted, settings, spill_folder}, error);
}

static bool find_field(const Input *input, const char *name, size_t *place, GError **error)
{
    for (*place = 0; *place < input_width(input); ++*place) {
        g_autofree char *normal = field_name_normal(input_header(input)[*place]);
        if (strcmp(normal, name) == 0) {
            return true;
        }
    }
    return FAIL(error, "%s has no field '%s': start it with the line date,name", input_label(input),
                name);
}

static void add_name(GHashTable *holidays, int64_t day_id, const char *name)
{
    void *key = GINT_TO_POINTER((int)day_id);
    const char *known = g_hash_table_lookup(holidays, key);
    g_auto(GStrv) names = g_strsplit(known ? known : "", JOINT, -1);
    if (!g_strv_contains((const char *const *)names, name)) {
        g_hash_table_insert(holidays, key,
                            known ? g_strconcat(known, JOINT, name, nullptr) : g_strdup(name));
    }
}

static bool add_row(GHashTable *holidays, const RawRow *row, const size_t *places, GError **error)
{
    static const ValueKind kinds[HOLIDAY_WIDTH] = {VALUE_DATE, VALUE_TEXT};
    g_auto(Arena) arena = {};
    Value values[HOLIDAY_WIDTH];
    for (size_t i = 0; i < HOLIDAY_WIDTH; i++) {
        const Field *field = &row->fields[places[i]];
        char *text = g_strstrip(arena_copy(&arena, field->text, field->length));
        if (!*text) {
            return FAIL(error, "the %s is empty: fill it in, or remove the line", field_names[i]);
        }
        /* A date's usual remedies are settings that a calendar doesn't have. */
        if (!parse_typed(text, TYPE_OF(kinds[i]), &(ParseOptions){.high_date = INSTANT_NEVER},
                         &arena, &values[i], i == HOLIDAY_DATE ? nullptr : error)) {
            return i == HOLIDAY_DATE &&
                   FAIL(error,
                        "the date \"%s\" can't be read: write the year first (in a spreadsheet, "
                        "give the column the format yyyy-mm-dd)",
                        text);
        }
    }
    g_autofree char *name = value_to_text(&values[HOLIDAY_NAME]);
    add_name(holidays, calendar_day_id(values[HOLIDAY_DATE].integer), name);
    return true;
}

static bool read_rows(Input *input, GHashTable *holidays, GError **error)
{
    size_t places[HOLIDAY_WIDTH];
    for (size_t i = 0; i < HOLIDAY_WIDTH; i++) {
        if (!find_field(input, field_names[i], &places[i], error)) {
            return false;
        }
    }
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    GError *cause = nullptr;
    for (RawRow row; input_cursor_next(cursor, &row, &cause);) {
        bool ok = row.count == input_width(input)
                      ? add_row(holidays, &row, places, error)
                      : FAIL(error, "the header has %zu fields, but this row has %zu",
                             input_width(input), row.count);
        if (!ok) {
            g_prefix_error(error, "%s, line %" PRId64 ": ", input_label(input), row.line);
            return false;
        }
    }
    if (cause) {
        g_propagate_error(error, cause);
    }
    return cause == nullptr;
}

GHashTable *holidays_read(const char *path, const char *spill_folder, GError **error)
{
    g_autoptr(GHashTable) holidays = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    if (!path) {
        return g_steal_pointer(&holidays);
    }
    g_autoptr(InputSettings) settings = input_settings_new(nullptr, 0, error);
    g_autoptr(Input) input = settings ? open_file(path, settings, spill_folder, error) : nullptr;
    if (input && read_rows(input, holidays, error)) {
        return g_steal_pointer(&holidays);
    }
    g_prefix_error(error,
                   "the holidays need a UTF-8 file with the header date,name and dates such as "
                   "2024-12-25, as `input` settings don't apply to them: ");
    return nullptr;
}
