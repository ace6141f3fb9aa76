#include "core/pages.h"

#include <glib.h>
#include <sys/mman.h>

constexpr int HUGE_PAGE = 2 << 20;
constexpr int MARGIN = 256 << 10;

/* Huge pages spare a block that fills most of its faults. Its two ends get small ones, so that a
 * block that is barely used stays cheap. */
void *pages_new(size_t size)
{
    char *pages = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (pages == MAP_FAILED) {
        g_error("out of memory");
    }
    if (size > 2 * (size_t)HUGE_PAGE) {
        madvise(pages + MARGIN, (size - 2 * (size_t)MARGIN) / MARGIN * MARGIN, MADV_HUGEPAGE);
    }
    return pages;
}

void pages_free(void *pages, size_t size)
{
    if (pages) {
        munmap(pages, size);
    }
}
