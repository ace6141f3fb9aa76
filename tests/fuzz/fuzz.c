#include "tests/fuzz/fuzz.h"

#include "core/input/draft.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

char *fuzz_text(const uint8_t *data, size_t size)
{
    return g_strndup(size ? (const char *)data : "", size);
}

const char *fuzz_file(const void *bytes, size_t size)
{
    static int fd = -1;
    static char path[32];
    if (fd < 0) {
        fd = memfd_create("fuzz", 0);
        g_snprintf(path, sizeof path, "/dev/fd/%d", fd);
    }
    g_assert_true(ftruncate(fd, 0) == 0 && pwrite(fd, bytes, size, 0) == (ssize_t)size);
    return path;
}

static void check_rows(Input *input)
{
    g_autoptr(InputCursor) cursor = input_cursor_new(input);
    g_autoptr(InputCursor) recaller = input_cursor_new(input);
    for (RawRow row, again; input_cursor_next(cursor, &row, nullptr);) {
        g_assert_true(input_cursor_recall(recaller, row.place, &again, nullptr));
        g_assert_true(again.count == row.count);
        for (size_t i = 0; i < row.count; i++) {
            const Field *field = &row.fields[i];
            g_assert_true(g_utf8_validate_len(field->text, field->length, nullptr));
            g_assert_true(field->length == again.fields[i].length &&
                          memcmp(field->text, again.fields[i].text, field->length) == 0);
        }
    }
}

void fuzz_read_file(const char *path)
{
    g_autoptr(GPtrArray) wanted = g_ptr_array_new();
    g_ptr_array_add(wanted, (const char *[]){"id", nullptr});
    g_autoptr(GError) error = nullptr;
    g_autoptr(Input) input = input_open(path, &(InputOptions){.wanted = wanted}, &error);
    g_assert_true(!input != !error);
    if (input) {
        check_rows(input);
    }
    doc_free(draft_file(path, nullptr, nullptr));
}

void fuzz_read(const char *start, const uint8_t *data, size_t size)
{
    g_autoptr(GString) content = g_string_new(start);
    g_string_append_len(content, (const char *)data, (gssize)size);
    fuzz_read_file(fuzz_file(content->str, content->len));
}
