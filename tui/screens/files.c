#include "tui/screens/files.h"

#include <errno.h>

char *files_expand(const char *typed)
{
    return g_str_has_prefix(typed, "~/") ? g_build_filename(g_get_home_dir(), typed + 2, nullptr)
                                         : g_strdup(typed);
}

FILE *files_create(const char *path, GError **error)
{
    FILE *file = fopen(path, "wxe");
    if (!file) {
        error_set(error, ERROR_FAILED, "%s can't be written: %s; choose another name", path,
                  g_strerror(errno));
    }
    return file;
}

bool files_finish(FILE *file, const char *path, bool ok, GError **error)
{
    bool is_whole = !ferror(file);
    is_whole &= fclose(file) == 0;
    ok = ok && (is_whole || FAIL(error, "%s can't be written: %s", path, g_strerror(errno)));
    if (!ok) {
        remove(path);
    }
    return ok;
}
