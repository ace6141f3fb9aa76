/* A Doc as YAML that people can read and edit. */
#include "core/model/doc.h"

#include <yaml.h>

constexpr int LINE_WIDTH = 100;
constexpr int INDENT = 2;
constexpr int SECTION_DEPTH = 2;

static int append_output(void *text, unsigned char *bytes, size_t length)
{
    g_string_append_len(text, (const char *)bytes, (gssize)length);
    return 1;
}

static void emit_text(yaml_emitter_t *emitter, const char *text)
{
    static const char *const like_no_value[] = {"", "~", "null", nullptr};
    yaml_scalar_style_t style = YAML_ANY_SCALAR_STYLE;
    if (text && strchr(text, '\n')) {
        style = YAML_LITERAL_SCALAR_STYLE;
    } else if (text && (g_strv_contains(like_no_value, text) ||
                        (strchr(text, '\'') && strpbrk(text, ",:#[]{}?")))) {
        style = YAML_DOUBLE_QUOTED_SCALAR_STYLE;
    }
    g_autofree char *valid = g_utf8_make_valid(text ? text : "~", -1);
    yaml_event_t event;
    yaml_scalar_event_initialize(&event, nullptr, nullptr, (yaml_char_t *)valid, -1, 1, 1, style);
    yaml_emitter_emit(emitter, &event);
}

/* About how wide `doc` is on one line; more than LINE_WIDTH where it shouldn't be on one. */
static size_t flow_width(const Doc *doc)
{
    size_t width = (doc->key ? strlen(doc->key) + 2 : 0) + 2;
    if (doc->text) {
        width += strchr(doc->text, '\n') ? LINE_WIDTH : strlen(doc->text);
    }
    for (size_t i = 0; i < doc_count(doc) && width <= LINE_WIDTH; i++) {
        const Doc *item = doc_item(doc, i);
        width += item->kind == DOC_MAP ? LINE_WIDTH : flow_width(item);
    }
    return width;
}

static void emit_node(yaml_emitter_t *emitter, const Doc *doc, size_t depth)
{
    if (doc->kind == DOC_TEXT) {
        emit_text(emitter, doc->text);
        return;
    }
    bool is_map = doc->kind == DOC_MAP;
    bool on_one_line = (!is_map || depth >= SECTION_DEPTH) && g_strcmp0(doc->key, "columns") != 0 &&
                       depth * INDENT + flow_width(doc) <= LINE_WIDTH;
    yaml_event_t event;
    if (is_map) {
        yaml_mapping_start_event_initialize(&event, nullptr, nullptr, 1,
                                            on_one_line ? YAML_FLOW_MAPPING_STYLE
                                                        : YAML_ANY_MAPPING_STYLE);
    } else {
        yaml_sequence_start_event_initialize(&event, nullptr, nullptr, 1,
                                             on_one_line ? YAML_FLOW_SEQUENCE_STYLE
                                                         : YAML_ANY_SEQUENCE_STYLE);
    }
    yaml_emitter_emit(emitter, &event);
    for (size_t i = 0; i < doc_count(doc); i++) {
        if (is_map) {
            emit_text(emitter, doc_item(doc, i)->key);
        }
        emit_node(emitter, doc_item(doc, i), depth + 1);
    }
    if (is_map) {
        yaml_mapping_end_event_initialize(&event);
    } else {
        yaml_sequence_end_event_initialize(&event);
    }
    yaml_emitter_emit(emitter, &event);
}

char *doc_to_yaml(const Doc *doc)
{
    if (!doc) {
        return g_strdup("{}\n");
    }
    GString *text = g_string_new(nullptr);
    yaml_emitter_t emitter;
    yaml_emitter_initialize(&emitter);
    yaml_emitter_set_output(&emitter, append_output, text);
    yaml_emitter_set_unicode(&emitter, 1);
    yaml_emitter_set_indent(&emitter, INDENT);
    yaml_emitter_set_width(&emitter, -1);

    yaml_event_t event;
    yaml_stream_start_event_initialize(&event, YAML_UTF8_ENCODING);
    yaml_emitter_emit(&emitter, &event);
    yaml_document_start_event_initialize(&event, nullptr, nullptr, nullptr, 1);
    yaml_emitter_emit(&emitter, &event);
    emit_node(&emitter, doc, 0);
    yaml_document_end_event_initialize(&event, 1);
    yaml_emitter_emit(&emitter, &event);
    yaml_stream_end_event_initialize(&event);
    yaml_emitter_emit(&emitter, &event);
    yaml_emitter_delete(&emitter);
    return g_string_free(text, FALSE);
}
