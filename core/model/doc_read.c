/* YAML text to a Doc, within the limits on size and nesting. */
#include "core/limits.h"
#include "core/model/doc.h"

#include <errno.h>
#include <stdio.h>
#include <yaml.h>

/* What a node that an alias repeats counts against the size limit, beside its text. */
constexpr int REPEATED_NODE_BYTES = 8;

typedef struct {
    yaml_parser_t parser;
    yaml_event_t event;
    GHashTable *anchors; /* of Doc: copies */
    size_t repeated_bytes;
    const char *text, *end;
    const char *label;
    GError **error;
} Reader;

static Doc *read_node(Reader *reader, int depth);

static int event_line(const Reader *reader)
{
    return (int)reader->event.start_mark.line + 1;
}

#define READ_FAIL(reader, line, format, ...) \
    FAIL((reader)->error, "%s, line %d: " format, (reader)->label, line, __VA_ARGS__)

/* What an editor doesn't show is worth naming. A no-break space is noticed only a line later. */
static const char *syntax_remedy(const Reader *reader)
{
    size_t fault = reader->parser.problem_mark.line, line = 0;
    for (const char *at = reader->text; at < reader->end && line <= fault; line += *at++ == '\n') {
        if (line == fault && *at == '\t') {
            return "the line has a tab: write spaces";
        }
        if (line + 1 >= fault && reader->end - at > 1 && memcmp(at, "\u00A0", 2) == 0) {
            return "this line or the one before has a no-break space: write a plain one";
        }
    }
    return "check the indentation, and put quotes around text with : , # * or brackets";
}

static bool advance(Reader *reader)
{
    yaml_event_delete(&reader->event);
    const yaml_parser_t *parser = &reader->parser;
    if (yaml_parser_parse(&reader->parser, &reader->event)) {
        return true;
    }
    if (parser->error == YAML_READER_ERROR) {
        return FAIL(reader->error, "%s, byte %zu: %s: save the file as UTF-8 text", reader->label,
                    parser->problem_offset + 1, parser->problem);
    }
    g_autofree char *context =
        parser->context
            ? g_strdup_printf(" %s from line %zu", parser->context, parser->context_mark.line + 1)
            : g_strdup("");
    return FAIL(reader->error, "%s, line %zu, column %zu: this isn't valid YAML: %s%s; %s",
                reader->label, parser->problem_mark.line + 1, parser->problem_mark.column + 1,
                parser->problem, context, syntax_remedy(reader));
}

static bool check_depth(Reader *reader, int depth)
{
    return depth < LIMIT_NESTING ||
           READ_FAIL(reader, event_line(reader), "the nesting is deeper than the limit of %d",
                     LIMIT_NESTING);
}

/* Holds a tree that is about to be copied to `depth` against the limits. */
static bool allow_repeat(Reader *reader, const Doc *doc, int depth)
{
    reader->repeated_bytes += REPEATED_NODE_BYTES + (doc->key ? strlen(doc->key) : 0) +
                              (doc->text ? strlen(doc->text) : 0);
    if (reader->repeated_bytes > LIMIT_MODEL_BYTES) {
        return READ_FAIL(reader, event_line(reader),
                         "with its aliases written out, the model is over the limit of %d MiB",
                         LIMIT_MODEL_BYTES >> 20);
    }
    bool ok = doc->kind == DOC_TEXT || check_depth(reader, depth);
    for (size_t i = 0; ok && i < doc_count(doc); i++) {
        ok = allow_repeat(reader, doc_item(doc, i), depth + 1);
    }
    return ok;
}

static Doc *read_alias(Reader *reader, int depth)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    const Doc *target = g_hash_table_lookup(reader->anchors, name);
    if (!target) {
        (void)READ_FAIL(reader, event_line(reader),
                        "*%s has no anchor before it: put quotes around text that starts with *",
                        name);
        return nullptr;
    }
    return allow_repeat(reader, target, depth) ? doc_copy(target) : nullptr;
}

static Doc *read_text(Reader *reader)
{
    const char *text = (const char *)reader->event.data.scalar.value;
    if (strlen(text) != reader->event.data.scalar.length) {
        (void)READ_FAIL(reader, event_line(reader), "%s", "text can't hold a NUL character");
        return nullptr;
    }
    return doc_text(text);
}

static Doc *read_list(Reader *reader, int depth)
{
    g_autoptr(Doc) list = doc_list();
    while (advance(reader)) {
        if (reader->event.type == YAML_SEQUENCE_END_EVENT) {
            return g_steal_pointer(&list);
        }
        Doc *item = read_node(reader, depth + 1);
        if (!item) {
            break;
        }
        doc_append(list, item);
    }
    return nullptr;
}

/* Only a map's value can be missing: in a list, as in `nulls: [NA, null]`, the word is meant. */
static bool is_no_value(const yaml_event_t *event)
{
    static const char *const spellings[] = {"", "~", "null", nullptr};
    return event->type == YAML_SCALAR_EVENT &&
           event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE &&
           g_strv_contains(spellings, (const char *)event->data.scalar.value);
}

/* Between braces, YAML reads `a: decimal(12,2)` as `a: decimal(12` and the key `2)`. */
static bool mend_decimal(Doc *map, const Doc *entry)
{
    Doc *last = doc_count(map) ? doc_item(map, doc_count(map) - 1) : nullptr;
    if (!last || !last->text || entry->text || entry->kind != DOC_TEXT ||
        g_ascii_strncasecmp(last->text, "decimal", strlen("decimal")) != 0 ||
        strchr(last->text, ')') || !g_str_has_suffix(entry->key, ")")) {
        return false;
    }
    g_autofree char *start = last->text;
    last->text = g_strconcat(start, ",", entry->key, nullptr);
    return true;
}

static Doc *read_entry(Reader *reader, int depth)
{
    g_autoptr(Doc) key = read_node(reader, depth);
    if (!key || (!key->text && !READ_FAIL(reader, key->line, "%s", "a name must be plain text")) ||
        !advance(reader)) {
        return nullptr;
    }
    Doc *entry = is_no_value(&reader->event) ? doc_text(nullptr) : read_node(reader, depth);
    if (entry) {
        entry->key = g_steal_pointer(&key->text);
        entry->line = key->line;
    }
    return entry;
}

/* YAML's `<<`: takes over the entries of a map, or a list of maps, that `map` doesn't state. */
static bool merge(Reader *reader, Doc *map, GHashTable *keys, Doc *other)
{
    bool ok = other->kind != DOC_TEXT ||
              READ_FAIL(reader, other->line, "%s", "<< takes a map, such as an alias of one");
    for (size_t i = 0; ok && i < doc_count(other); i++) {
        Doc *item = doc_item(other, i);
        if (other->kind == DOC_LIST) {
            ok = merge(reader, map, keys, item);
        } else if (!g_hash_table_contains(keys, item->key)) {
            g_hash_table_add(keys, item->key);
            g_ptr_array_add(map->items, g_steal_pointer(&other->items->pdata[i]));
        }
    }
    return ok;
}

static Doc *read_map(Reader *reader, int depth)
{
    g_autoptr(Doc) map = doc_map();
    g_autoptr(Doc) merged = doc_list();
    g_autoptr(GHashTable) keys = g_hash_table_new(g_str_hash, g_str_equal);
    while (advance(reader)) {
        if (reader->event.type == YAML_MAPPING_END_EVENT) {
            return merge(reader, map, keys, merged) ? g_steal_pointer(&map) : nullptr;
        }
        g_autoptr(Doc) entry = read_entry(reader, depth + 1);
        if (!entry || (g_hash_table_contains(keys, entry->key) &&
                       !READ_FAIL(reader, entry->line, "'%s' is given twice: remove one of them",
                                  entry->key))) {
            break;
        }
        if (strcmp(entry->key, "<<") == 0) {
            doc_append(merged, g_steal_pointer(&entry));
        } else if (!mend_decimal(map, entry)) {
            g_hash_table_add(keys, entry->key);
            g_ptr_array_add(map->items, g_steal_pointer(&entry));
        }
    }
    return nullptr;
}

/* Reads the node that starts at the current event. `depth` counts the lists and maps around it. */
static Doc *read_node(Reader *reader, int depth)
{
    const yaml_event_t *event = &reader->event;
    int line = event_line(reader);
    g_autofree char *anchor = nullptr;
    g_autoptr(Doc) doc = nullptr;
    if (event->type == YAML_ALIAS_EVENT) {
        doc = read_alias(reader, depth);
    } else if (event->type == YAML_SCALAR_EVENT) {
        anchor = g_strdup((const char *)event->data.scalar.anchor);
        doc = read_text(reader);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = g_strdup((const char *)event->data.sequence_start.anchor);
        doc = check_depth(reader, depth) ? read_list(reader, depth) : nullptr;
    } else {
        anchor = g_strdup((const char *)event->data.mapping_start.anchor);
        doc = check_depth(reader, depth) ? read_map(reader, depth) : nullptr;
    }
    if (!doc || (anchor && !allow_repeat(reader, doc, depth))) {
        return nullptr;
    }
    doc->line = line;
    if (anchor) {
        g_hash_table_insert(reader->anchors, g_steal_pointer(&anchor), doc_copy(doc));
    }
    return g_steal_pointer(&doc);
}

static Doc *read_stream(Reader *reader)
{
    g_autoptr(Doc) doc = nullptr;
    while (advance(reader)) {
        yaml_event_type_t type = reader->event.type;
        if (type == YAML_STREAM_END_EVENT) {
            return doc ? g_steal_pointer(&doc) : doc_map();
        }
        if (type == YAML_STREAM_START_EVENT || type == YAML_DOCUMENT_START_EVENT ||
            type == YAML_DOCUMENT_END_EVENT || is_no_value(&reader->event)) {
            continue;
        }
        if (doc) {
            (void)READ_FAIL(reader, event_line(reader), "%s",
                            "a second YAML document starts here: remove the --- before it");
            break;
        }
        doc = read_node(reader, 0);
        if (!doc) {
            break;
        }
    }
    return nullptr;
}

Doc *doc_parse(const char *yaml, size_t length, const char *label, GError **error)
{
    if (length > LIMIT_MODEL_BYTES) {
        error_set(error, ERROR_FAILED, "%s is over the limit of %d MiB for a model", label,
                  LIMIT_MODEL_BYTES >> 20);
        return nullptr;
    }
    g_autoptr(GHashTable) anchors =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)doc_free);
    Reader reader = {
        .anchors = anchors, .text = yaml, .end = yaml + length, .label = label, .error = error};
    yaml_parser_initialize(&reader.parser);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)yaml, length);
    Doc *doc = read_stream(&reader);
    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    return doc;
}

Doc *doc_read_file(const char *path, GError **error)
{
    /* One byte past the limit is enough to refuse, however long the file is. */
    g_autofree char *yaml = g_malloc(LIMIT_MODEL_BYTES + 1);
    FILE *file = fopen(path, "rbe");
    size_t length = file ? fread(yaml, 1, LIMIT_MODEL_BYTES + 1, file) : 0;
    bool ok = (file && !ferror(file)) || FAIL(error, "can't read %s: %s", path, g_strerror(errno));
    if (file) {
        fclose(file);
    }
    return ok ? doc_parse(yaml, length, path, error) : nullptr;
}
