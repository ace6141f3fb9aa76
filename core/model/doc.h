/* A YAML document as a tree of text, lists and ordered maps. Model files, the stored model,
 * `load`'s flags and the console's forms all pass through it. */
#pragma once

#include "db/error.h"

typedef enum { DOC_TEXT, DOC_LIST, DOC_MAP } DocKind;

typedef struct Doc {
    DocKind kind;
    char *key;        /* its name in the map that holds it, else nullptr */
    char *text;       /* DOC_TEXT; nullptr where the YAML has no value */
    GPtrArray *items; /* of Doc: DOC_LIST and DOC_MAP */
    int line;         /* 0 if it didn't come from a file */
} Doc;

Doc *doc_text(const char *text);
Doc *doc_list(void);
Doc *doc_map(void);
Doc *doc_copy(const Doc *doc);
void doc_free(Doc *doc);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Doc, doc_free)

/* Readers take nullptr as an empty map. */
size_t doc_count(const Doc *doc);
Doc *doc_item(const Doc *doc, size_t index);
Doc *doc_get(const Doc *map, const char *key);
const char *doc_get_text(const Doc *map, const char *key);
bool doc_equal(const Doc *a, const Doc *b);

/* These take over `value` and return it. A key that is there keeps its place. */
Doc *doc_set(Doc *map, const char *key, Doc *value);
Doc *doc_append(Doc *list, Doc *value);
void doc_remove(Doc *map, const char *key);

/* Makes every `line` 0, for a tree that outlives its file. */
void doc_forget_lines(Doc *doc);

/* A document that is being checked. `label` names it in messages, and may be nullptr. */
typedef struct {
    const Doc *root;
    const char *label;
    GError **error;
} DocCheck;

/* Puts the label, the line and the path of `at` before the error that is set. */
void doc_blame(const DocCheck *check, const Doc *at);
#define DOC_BLAME(check, at) (doc_blame(check, at), error_false())
#define DOC_FAIL(check, at, ...) \
    (error_set((check)->error, ERROR_FAILED, __VA_ARGS__), DOC_BLAME(check, at))

/* `label` names the text in messages. */
Doc *doc_parse(const char *yaml, size_t length, const char *label, GError **error);
Doc *doc_read_file(const char *path, GError **error);
char *doc_to_yaml(const Doc *doc);
