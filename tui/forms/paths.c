#include "tui/forms/paths.h"

#include "tui/screens/files.h"

#include <sys/stat.h>

char *paths_absolute(const char *typed)
{
    g_autofree char *expanded = files_expand(typed);
    return g_canonicalize_filename(expanded, nullptr);
}

char *paths_short(const char *path)
{
    g_autofree char *here = g_get_current_dir();
    const char *rest = g_str_has_prefix(path, here) ? path + strlen(here) : nullptr;
    if (rest && !*rest) {
        return g_strdup(".");
    }
    return g_strdup(rest && rest[0] == '/' && rest[1] != '~' ? rest + 1 : path);
}

/* What lies beside a database while it is open. */
static bool is_side_file(const char *name)
{
    return g_str_has_suffix(name, "-wal") || g_str_has_suffix(name, "-shm") ||
           g_str_has_suffix(name, "-lock");
}

static int compare_entries(const void *a, const void *b)
{
    const Choice *left = a, *right = b;
    int order = !right->note - !left->note;
    return order ? order : g_ascii_strcasecmp(left->value, right->value);
}

GArray *paths_list(const char *folder, bool has_files, bool has_hidden)
{
    GArray *choices = choices_new();
    g_autoptr(GDir) listing = g_dir_open(folder, 0, nullptr);
    for (const char *name; listing && (name = g_dir_read_name(listing));) {
        g_autofree char *path = g_build_filename(folder, name, nullptr);
        struct stat status;
        if ((*name == '.' && !has_hidden) || !g_utf8_validate(name, -1, nullptr) ||
            is_side_file(name) || stat(path, &status) != 0) {
            continue;
        }
        if (S_ISDIR(status.st_mode)) {
            g_autofree char *marked = g_strconcat(name, "/", nullptr);
            choices_add(choices, marked, nullptr);
        } else if (has_files && S_ISREG(status.st_mode)) {
            g_autofree char *size = g_format_size((guint64)status.st_size);
            g_autofree char *plain = g_str_to_ascii(size, "C");
            choices_add(choices, name, plain);
        }
    }
    g_array_sort(choices, compare_entries);
    if (listing) {
        choices_add(choices, "../", nullptr);
    }
    return choices;
}
