/* Workbooks. A zip file's checksums would stop most changes, so the data is the parts, with a form
 * feed between them, and is packed here. */
#include "tests/fuzz/fuzz.h"

#include <minizip/zip.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const names[] = {"_rels/.rels", "_rels/w.rels", "w",
                                        "styles",      "strings",      "sheet"};
    g_autofree char *text = fuzz_text(data, size);
    g_auto(GStrv) parts = g_strsplit(text, "\f", G_N_ELEMENTS(names));
    const char *path = fuzz_file("", 0);
    zipFile zip = zipOpen(path, APPEND_STATUS_CREATE);
    for (size_t i = 0; parts[i]; i++) {
        zipOpenNewFileInZip(zip, names[i], nullptr, nullptr, 0, nullptr, 0, nullptr, 0, 0);
        zipWriteInFileInZip(zip, parts[i], (unsigned)strlen(parts[i]));
        zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    fuzz_read_file(path);
    return 0;
}
