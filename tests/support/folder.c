#include "tests/support/folder.h"

#include <ftw.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static char *folder, *previous;
static GPtrArray *kept;

int folder_setup(void **)
{
    previous = g_get_current_dir();
    folder = g_dir_make_tmp("starkeep-test-XXXXXX", nullptr);
    kept = g_ptr_array_new_with_free_func(g_free);
    return folder ? chdir(folder) : -1;
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *status,
                        [[maybe_unused]] int kind, [[maybe_unused]] struct FTW *walk)
{
    return remove(path);
}

int folder_teardown(void **)
{
    int failed = chdir(previous) || nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    g_clear_pointer(&folder, g_free);
    g_clear_pointer(&previous, g_free);
    g_clear_pointer(&kept, g_ptr_array_unref);
    return -failed;
}

const char *folder_write_bytes(const char *path, const void *bytes, size_t length)
{
    g_autofree char *parent = g_path_get_dirname(path);
    assert_int_equal(g_mkdir_with_parents(parent, 0700), 0);
    unlink(path); /* GLib 2.74 would leave the end of a longer file in place */
    assert_ok(g_file_set_contents_full(path, bytes, (gssize)length, G_FILE_SET_CONTENTS_NONE, 0600,
                                       &test_error));
    return path;
}

const char *folder_write(const char *path, const char *text)
{
    return folder_write_bytes(path, text, strlen(text));
}

const char *folder_keep(char *text)
{
    g_ptr_array_add(kept, text);
    return text;
}
