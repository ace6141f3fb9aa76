#include "core/jobs/source.h"

#include "core/jobs/folder.h"
#include "core/jobs/source_view.h"

bool source_test(Warehouse *warehouse, const Source *source, GError **error)
{
    g_auto(GStrv) names = source_names(warehouse, source, error);
    return names != nullptr;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool add_files(const Source *source, GPtrArray *names, GError **error)
{
    g_auto(GStrv) paths = folder_match(source->location, "*", error);
    for (GStrv path = paths; path && *path; path++) {
        if (g_file_test(*path, G_FILE_TEST_IS_REGULAR)) {
            g_ptr_array_add(names, g_path_get_basename(*path));
        }
    }
    return paths != nullptr;
}

static bool add_tables(const Warehouse *warehouse, const Source *source, GPtrArray *names,
                       GError **error)
{
    g_autoptr(Db) db = source_view_connect(warehouse, source, error);
    g_auto(GStrv) tables = db ? db_tables(db, error) : nullptr;
    for (GStrv table = tables; table && *table; table++) {
        if (source->kind != SOURCE_WAREHOUSE || !g_str_has_prefix(*table, "sk_")) {
            g_ptr_array_add(names, g_strdup(*table));
        }
    }
    return tables != nullptr;
}

GStrv source_names(Warehouse *warehouse, const Source *source, GError **error)
{
    g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
    if (!(source->kind == SOURCE_FILES ? add_files(source, names, error)
                                       : add_tables(warehouse, source, names, error))) {
        return nullptr;
    }
    g_ptr_array_sort(names, compare_names);
    g_ptr_array_add(names, nullptr);
    return (GStrv)g_ptr_array_free(g_steal_pointer(&names), FALSE);
}

Input *source_sample(Warehouse *warehouse, const Source *source, const char *name,
                     int64_t most_rows, GError **error)
{
    if (source->kind != SOURCE_FILES) {
        g_autoptr(SourceView) view = source_view_open(warehouse, source, name, nullptr, error);
        return view ? source_view_input(view, most_rows, error) : nullptr;
    }
    g_autofree char *path = g_build_filename(source->location, name, nullptr);
    g_autoptr(InputSettings) settings = input_settings_new(nullptr, 0, error);
    InputOptions options = {nullptr, settings, db_spill_folder(warehouse->db)};
    g_autoptr(Input) input = settings ? input_open(path, &options, error) : nullptr;
    return input ? rows_copy(input, most_rows, options.spill_folder, error) : nullptr;
}

Input *source_sample_query(Warehouse *warehouse, const Source *source, const char *query,
                           int64_t most_rows, GError **error)
{
    g_autoptr(SourceView) view = source_view_open(warehouse, source, nullptr, query, error);
    return view ? source_view_input(view, most_rows, error) : nullptr;
}
