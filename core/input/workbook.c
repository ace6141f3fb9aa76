#include "core/input/workbook.h"

#include "core/input/decode.h"
#include "core/limits.h"

#include <string.h>

/* Far more sheets, relations or styles than Excel can make. */
constexpr int MOST_ENTRIES = 1 << 17;

/* What a part refers to. */
typedef struct {
    const Package *package;
    char *folder;
    GHashTable *by_id, *by_kind; /* to parts; a kind is the last word of a relation's type */
} Relations;

typedef struct {
    Workbook *workbook;
    Relations relations;
    GHashTable *formats; /* from a format's id to its CellStyle */
    bool in_formats, in_cell_styles;
    RichText rich;
} Loader;

static bool check_entries(const Package *package, size_t count, GError **error)
{
    return count < MOST_ENTRIES ||
           package_fail(package, "it is over the limit of 131,072 sheets or styles", error);
}

static bool on_relation(void *context, const char *name, Element *element, GError **error)
{
    Relations *relations = context;
    if (strcmp(name, "Relationship") != 0) {
        return true;
    }
    g_autofree char *part =
        g_canonicalize_filename(element_attribute(element, "Target"), relations->folder);
    char *kind = g_path_get_basename(element_attribute(element, "Type"));
    if (strcmp(kind, "worksheet") == 0) {
        g_hash_table_insert(relations->by_id, g_strdup(element_attribute(element, "Id")),
                            g_strdup(part + 1));
    }
    g_hash_table_insert(relations->by_kind, kind, g_strdup(part + 1));
    return check_entries(
        relations->package,
        g_hash_table_size(relations->by_id) + g_hash_table_size(relations->by_kind), error);
}

/* The package's own relations are those of the part with the empty name. */
static bool read_relations(Loader *loader, const char *part, GError **error)
{
    const char *slash = strrchr(part, '/');
    int folder_length = slash ? (int)(slash - part) + 1 : 0;
    g_autofree char *folder = g_strdup_printf("/%.*s", folder_length, part);
    g_autofree char *path = g_strdup_printf("%s_rels/%s.rels", folder + 1, part + folder_length);
    loader->relations.folder = folder;
    return package_read(loader->workbook->package, path, &(PartReader){.start = on_relation},
                        &loader->relations, error);
}

static bool on_workbook_element(void *context, const char *name, Element *element, GError **error)
{
    Loader *loader = context;
    Workbook *workbook = loader->workbook;
    if (strcmp(name, "workbookPr") == 0) {
        const char *flag = element_attribute(element, "date1904");
        workbook->from_1904 |= *flag == '1' || *flag == 't';
    } else if (strcmp(name, "sheet") == 0) {
        const char *part =
            g_hash_table_lookup(loader->relations.by_id, element_attribute(element, "id"));
        if (part) {
            Sheet sheet = {.part = g_strdup(part),
                           .name = g_strdup(element_attribute(element, "name"))};
            sheet.hidden = strstr(element_attribute(element, "state"), "idden") != nullptr;
            g_array_append_val(workbook->sheets, sheet);
        }
    }
    return check_entries(workbook->package, workbook->sheets->len, error);
}

static bool on_style_element(void *context, const char *name, Element *element, GError **error)
{
    Loader *loader = context;
    GArray *styles = loader->workbook->styles;
    loader->in_formats |= strcmp(name, "numFmts") == 0;
    loader->in_cell_styles |= strcmp(name, "cellXfs") == 0;
    int id = (int)g_ascii_strtoll(element_attribute(element, "numFmtId"), nullptr, 10);
    if (loader->in_formats && strcmp(name, "numFmt") == 0) {
        CellStyle style = cell_style_of_code(element_attribute(element, "formatCode"));
        g_hash_table_insert(loader->formats, GINT_TO_POINTER(id), g_memdup2(&style, sizeof style));
    } else if (loader->in_cell_styles && strcmp(name, "xf") == 0) {
        const CellStyle *own = g_hash_table_lookup(loader->formats, GINT_TO_POINTER(id));
        CellStyle style = own ? *own : cell_style_built_in(id);
        g_array_append_val(styles, style);
    }
    return check_entries(loader->workbook->package,
                         styles->len + g_hash_table_size(loader->formats), error);
}

static bool on_style_end(void *context, const char *name, [[maybe_unused]] const GString *text,
                         [[maybe_unused]] GError **error)
{
    Loader *loader = context;
    loader->in_formats &= strcmp(name, "numFmts") != 0;
    loader->in_cell_styles &= strcmp(name, "cellXfs") != 0;
    return true;
}

void workbook_append_text(GString *out, const char *text)
{
    for (const char *escape; (escape = strstr(text, "_x"));) {
        bool valid = strspn(escape + 2, "0123456789ABCDEFabcdef") == 4 && escape[6] == '_';
        g_string_append_len(out, text, escape - text + (valid ? 0 : 2));
        if (valid) {
            g_string_append_unichar(out, (gunichar)g_ascii_strtoull(escape + 2, nullptr, 16));
        }
        text = escape + (valid ? strlen("_x0000_") : strlen("_x"));
    }
    g_string_append(out, text);
}

void rich_text_start(RichText *rich, const char *name)
{
    rich->in_reading_aid |= strcmp(name, "rPh") == 0;
}

void rich_text_end(RichText *rich, const char *name, const GString *text)
{
    rich->in_reading_aid &= strcmp(name, "rPh") != 0;
    /* The tape refuses a string that has stopped growing here. */
    if (strcmp(name, "t") == 0 && !rich->in_reading_aid && rich->text->len <= LIMIT_ROW_BYTES) {
        workbook_append_text(rich->text, text->str);
    }
}

static bool on_string_element(void *context, const char *name, [[maybe_unused]] Element *element,
                              [[maybe_unused]] GError **error)
{
    rich_text_start(&((Loader *)context)->rich, name);
    return true;
}

static bool on_string_end(void *context, const char *name, const GString *text, GError **error)
{
    Loader *loader = context;
    Workbook *workbook = loader->workbook;
    GString *string = loader->rich.text;
    rich_text_end(&loader->rich, name, text);
    if (strcmp(name, "si") != 0) {
        return true;
    }
    uint64_t end = spool_size(workbook->strings) + string->len;
    bool ok = spool_append(workbook->strings, string->str, string->len, error) &&
              spool_append(workbook->string_ends, &end, sizeof end, error);
    g_string_truncate(string, 0);
    return ok;
}

bool workbook_append_string(const Workbook *workbook, uint64_t index, GString *out, GError **error)
{
    uint64_t bounds[2];
    if (index >= spool_size(workbook->string_ends) / sizeof *bounds - 1) {
        return package_fail(workbook->package, "a cell refers to a string that it lacks", error);
    }
    if (!spool_read(workbook->string_ends, index * sizeof *bounds, bounds, sizeof bounds, error)) {
        return false;
    }
    size_t start = out->len;
    g_string_set_size(out, start + (bounds[1] - bounds[0]));
    return spool_read(workbook->strings, bounds[0], out->str + start, out->len - start, error);
}

static bool read_optional(Loader *loader, const char *kind, PartReader reader, GError **error)
{
    const char *part = g_hash_table_lookup(loader->relations.by_kind, kind);
    return !part || package_read(loader->workbook->package, part, &reader, loader, error);
}

static bool read_parts(Loader *loader, GError **error)
{
    Package *package = loader->workbook->package;
    if (!read_relations(loader, "", error)) {
        return false;
    }
    g_autofree char *main =
        g_strdup(g_hash_table_lookup(loader->relations.by_kind, "officeDocument"));
    if (!main) {
        return package_fail(package, "it names no workbook", error);
    }
    return read_relations(loader, main, error) &&
           package_read(package, main, &(PartReader){.start = on_workbook_element}, loader,
                        error) &&
           (loader->workbook->sheets->len > 0 ||
            package_fail(package, "it has no sheets", error)) &&
           read_optional(loader, "styles", (PartReader){on_style_element, on_style_end}, error) &&
           read_optional(loader, "sharedStrings", (PartReader){on_string_element, on_string_end},
                         error);
}

static void sheet_clear(void *sheet)
{
    g_free(((Sheet *)sheet)->name);
    g_free(((Sheet *)sheet)->part);
}

Workbook *workbook_open(const Spool *spool, const char *label, const char *spill_folder,
                        GError **error)
{
    g_autoptr(Workbook) workbook = g_new(Workbook, 1);
    *workbook = (Workbook){.package = package_open(spool, label, error),
                           .sheets = g_array_new(FALSE, FALSE, sizeof(Sheet)),
                           .styles = g_array_new(FALSE, FALSE, sizeof(CellStyle)),
                           .strings = decode_spool_new(spill_folder),
                           .string_ends = decode_spool_new(spill_folder)};
    g_array_set_clear_func(workbook->sheets, sheet_clear);
    g_autoptr(GHashTable) by_id = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) by_kind = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autoptr(GHashTable) formats = g_hash_table_new_full(nullptr, nullptr, nullptr, g_free);
    g_autoptr(GString) text = g_string_new(nullptr);
    Loader loader = {
        .workbook = workbook,
        .relations = {.package = workbook->package, .by_id = by_id, .by_kind = by_kind},
        .formats = formats,
        .rich.text = text};
    bool ok = workbook->package &&
              spool_append(workbook->string_ends, &(uint64_t){}, sizeof(uint64_t), error) &&
              read_parts(&loader, error);
    return ok ? g_steal_pointer(&workbook) : nullptr;
}

void workbook_free(Workbook *workbook)
{
    if (!workbook) {
        return;
    }
    package_free(workbook->package);
    g_array_unref(workbook->sheets);
    g_array_unref(workbook->styles);
    spool_free(workbook->strings);
    spool_free(workbook->string_ends);
    g_free(workbook);
}
