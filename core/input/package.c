#include "core/input/package.h"

#include "core/input/decode.h"
#include "core/input/format.h"
#include "db/cancel.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <minizip/unzip.h>
#include <string.h>

struct Package {
    const Spool *spool;
    const char *label;
    uint64_t offset;   /* where minizip reads next */
    uint64_t unpacked; /* all parts so far */
    unzFile zip;
};

struct Element {
    /* Five for each: name, prefix, namespace, and the start and end of the value. */
    const xmlChar **attributes;
    int count;
    GString *value;
};

typedef struct {
    Package *package;
    const PartReader *reader;
    void *context;
    xmlParserCtxtPtr parser;
    GString *text, *value;
    int depth;
    GError *fault;
} Parse;

static void *zip_open(void *package, [[maybe_unused]] const void *name, [[maybe_unused]] int mode)
{
    return package;
}

static uLong zip_read(void *context, [[maybe_unused]] void *stream, void *into, uLong wanted)
{
    Package *package = context;
    size_t length = MIN(wanted, spool_size(package->spool) - package->offset);
    length = spool_read(package->spool, package->offset, into, length, nullptr) ? length : 0;
    package->offset += length;
    return length;
}

static ZPOS64_T zip_tell(void *package, [[maybe_unused]] void *stream)
{
    return ((Package *)package)->offset;
}

static long zip_seek(void *context, [[maybe_unused]] void *stream, ZPOS64_T offset, int origin)
{
    Package *package = context;
    offset += origin == ZLIB_FILEFUNC_SEEK_CUR ? package->offset : 0;
    offset += origin == ZLIB_FILEFUNC_SEEK_END ? spool_size(package->spool) : 0;
    package->offset = MIN(offset, spool_size(package->spool));
    return offset == package->offset ? 0 : -1;
}

static int zip_no_error([[maybe_unused]] void *package, [[maybe_unused]] void *stream)
{
    return 0;
}

bool package_fail(const Package *package, const char *why, GError **error)
{
    return FAIL(error, "%s is not a readable .xlsx workbook: %s; save or copy it again",
                package->label, why);
}

Package *package_open(const Spool *spool, const char *label, GError **error)
{
    g_autofree Package *package = g_new(Package, 1);
    *package = (Package){.spool = spool, .label = label};
    package->zip = unzOpen2_64(label, &(zlib_filefunc64_def){.zopen64_file = zip_open,
                                                             .zread_file = zip_read,
                                                             .ztell64_file = zip_tell,
                                                             .zseek64_file = zip_seek,
                                                             .zclose_file = zip_no_error,
                                                             .zerror_file = zip_no_error,
                                                             .opaque = package});
    if (!package->zip) {
        package_fail(package, "it is cut short, or no zip file", error);
        return nullptr;
    }
    xmlInitParser();
    return g_steal_pointer(&package);
}

void package_free(Package *package)
{
    if (package) {
        unzClose(package->zip);
        g_free(package);
    }
}

const char *element_attribute(Element *element, const char *name)
{
    g_string_truncate(element->value, 0);
    const xmlChar **attribute = element->attributes;
    for (int i = 0; i < element->count; i++, attribute += 5) {
        if (strcmp((const char *)attribute[0], name) == 0) {
            g_string_append_len(element->value, (const char *)attribute[3],
                                attribute[4] - attribute[3]);
            break;
        }
    }
    return element->value->str;
}

/* After a fault the parser gets no more bytes, and its last calls are ignored. */
static int read_part(void *context, char *into, int wanted)
{
    Parse *parse = context;
    if (parse->fault || !cancel_check(&parse->fault)) {
        return 0;
    }
    int got = unzReadCurrentFile(parse->package->zip, into, (unsigned)wanted);
    return MAX(got, 0);
}

static void on_start(void *context, const xmlChar *name, [[maybe_unused]] const xmlChar *prefix,
                     [[maybe_unused]] const xmlChar *space, [[maybe_unused]] int space_count,
                     [[maybe_unused]] const xmlChar **spaces, int count,
                     [[maybe_unused]] int defaulted, const xmlChar **attributes)
{
    Parse *parse = context;
    g_string_truncate(parse->text, 0);
    if (!parse->fault && ++parse->depth > LIMIT_NESTING) {
        fail_too_deep(parse->package->label, xmlSAX2GetLineNumber(parse->parser), &parse->fault);
    }
    if (!parse->fault && parse->reader->start) {
        parse->reader->start(parse->context, (const char *)name,
                             &(Element){attributes, count, parse->value}, &parse->fault);
    }
}

static void on_end(void *context, const xmlChar *name, [[maybe_unused]] const xmlChar *prefix,
                   [[maybe_unused]] const xmlChar *space)
{
    Parse *parse = context;
    parse->depth--;
    if (!parse->fault && parse->reader->end) {
        parse->reader->end(parse->context, (const char *)name, parse->text, &parse->fault);
    }
    g_string_truncate(parse->text, 0);
}

static void on_text(void *context, const xmlChar *text, int length)
{
    Parse *parse = context;
    g_string_append_len(parse->text, (const char *)text, length);
    if (!parse->fault && parse->text->len > LIMIT_ROW_BYTES) {
        error_set(&parse->fault, ERROR_FAILED, "%s: a cell is over the limit of %d MiB",
                  parse->package->label, LIMIT_ROW_BYTES >> 20);
    }
}

/* Without one there are no entities to expand or to fetch. */
static void on_document_type(void *context, [[maybe_unused]] const xmlChar *name,
                             [[maybe_unused]] const xmlChar *public_id,
                             [[maybe_unused]] const xmlChar *system_id)
{
    Parse *parse = context;
    if (!parse->fault) {
        package_fail(parse->package, "it declares a document type", &parse->fault);
    }
    xmlStopParser(parse->parser);
}

static void on_error([[maybe_unused]] void *context, [[maybe_unused]] const char *format, ...)
{
}

static bool parse_part(Parse *parse)
{
    xmlSAXHandler handler = {.initialized = XML_SAX2_MAGIC,
                             .startElementNs = on_start,
                             .endElementNs = on_end,
                             .characters = on_text,
                             .ignorableWhitespace = on_text,
                             .internalSubset = on_document_type,
                             .error = on_error,
                             .warning = on_error};
    xmlSetGenericErrorFunc(nullptr, on_error);
    parse->parser =
        xmlCreateIOParserCtxt(&handler, parse, read_part, nullptr, parse, XML_CHAR_ENCODING_NONE);
    if (!parse->parser) {
        return false;
    }
    xmlCtxtUseOptions(parse->parser, XML_PARSE_NONET | XML_PARSE_NOENT);
    bool ok = xmlParseDocument(parse->parser) == 0;
    xmlFreeParserCtxt(parse->parser);
    return ok;
}

bool package_read(Package *package, const char *part, const PartReader *reader, void *context,
                  GError **error)
{
    constexpr int IGNORE_CASE = 2;
    unz_file_info64 info;
    if (unzLocateFile(package->zip, part, IGNORE_CASE) != UNZ_OK ||
        unzGetCurrentFileInfo64(package->zip, &info, nullptr, 0, nullptr, 0, nullptr, 0) !=
            UNZ_OK) {
        g_autofree char *why = g_strdup_printf("it lacks %s", part);
        return package_fail(package, why, error);
    }
    /* minizip gives no more bytes than are declared. */
    package->unpacked += MIN(info.uncompressed_size, INT64_MAX);
    if (!decode_check_growth(spool_size(package->spool), package->unpacked, package->label,
                             error)) {
        return false;
    }
    g_autoptr(GString) text = g_string_new(nullptr);
    g_autoptr(GString) value = g_string_new(nullptr);
    Parse parse = {
        .package = package, .reader = reader, .context = context, .text = text, .value = value};
    bool ok = unzOpenCurrentFile(package->zip) == UNZ_OK && parse_part(&parse);
    ok &= unzCloseCurrentFile(package->zip) == UNZ_OK;
    if (parse.fault) {
        g_propagate_error(error, parse.fault);
        return false;
    }
    g_autofree char *why = g_strdup_printf("%s is damaged", part);
    return ok || package_fail(package, why, error);
}
