#include "core/input/draft.h"

#include "core/input/survey.h"
#include "core/store/apply.h"

/* Each try may read the whole input. */
constexpr int MOST_KEY_TRIES = 40;
constexpr int MOST_KEY_FIELDS = 16;

typedef struct {
    Input *input;
    const InputSettings *settings;
    const FieldSurvey *surveys;
    GStrv names; /* for each field its column's name; empty where it gets none */
} Draft;

typedef struct {
    size_t fields[2];
    size_t count;
    size_t rank; /* the likeliest has the lowest */
} KeyGuess;

/* The header without the fields that are spelled alike, as no column can tell them apart. */
static const char **distinct_fields(const Input *input)
{
    const char *const *header = input_header(input);
    const char **fields = g_memdup2(header, (input_width(input) + 1) * sizeof *header);
    for (size_t i = 0; header[i]; i++) {
        for (size_t j = 0; j < i; j++) {
            if (strcmp(header[i], header[j]) == 0) {
                fields[i] = fields[j] = "";
            }
        }
    }
    return fields;
}

static Doc *draft_columns(Draft *draft, const char *name)
{
    g_autofree const char **fields = distinct_fields(draft->input);
    Doc *entity = apply_text_dimension(name, fields);
    Doc *columns = doc_get(entity, "columns");
    for (size_t i = 0, next = 0; fields[i]; i++) {
        g_autofree char *normal = field_name_normal(fields[i]);
        Doc *column = *normal ? doc_item(columns, next++) : nullptr;
        draft->names[i] = g_strdup(column ? column->key : "");
        g_autofree char *type = type_to_text(draft->surveys[i].type);
        if (doc_get(column, "from")) {
            doc_set(column, "type", doc_text(type));
            doc_remove(column, "optional");
        } else if (column) {
            doc_set(columns, draft->names[i], doc_text(type));
        }
    }
    return entity;
}

static bool sounds_like_key(const char *name)
{
    static const char *const words[] = {"id",  "key", "code", "no",   "nr",     "num",  "number",
                                        "ref", "sku", "uuid", "guid", "symbol", nullptr};
    const char *last = strrchr(name, '_');
    return g_strv_contains(words, last ? last + 1 : name);
}

static int compare_guesses(const void *a, const void *b)
{
    size_t rank_a = ((const KeyGuess *)a)->rank;
    size_t rank_b = ((const KeyGuess *)b)->rank;
    return (rank_a > rank_b) - (rank_a < rank_b);
}

static bool may_be_key(const Draft *draft, size_t field)
{
    const FieldSurvey *survey = &draft->surveys[field];
    return *draft->names[field] && !survey->has_nulls && survey->type.kind != VALUE_REAL &&
           survey->type.kind != VALUE_BOOLEAN &&
           !(survey->type.kind == VALUE_DECIMAL && survey->type.scale > 0);
}

/* Any field may be unique by chance, so those come first that are named like a key or lead the
 * row: alone, then in pairs. */
static GArray *guess_keys(const Draft *draft)
{
    enum { LIKELY, LIKELY_PAIR, OTHER, OTHER_PAIR };
    GArray *guesses = g_array_new(FALSE, FALSE, sizeof(KeyGuess));
    size_t fields[MOST_KEY_FIELDS];
    size_t count = 0;
    for (size_t i = 0; draft->names[i]; i++) {
        if (!may_be_key(draft, i)) {
            continue;
        }
        bool named = sounds_like_key(draft->names[i]);
        bool leads = i == 0;
        KeyGuess alone = {{i}, 1, 2 * (size_t)(named || leads ? LIKELY : OTHER) + !named};
        g_array_append_val(guesses, alone);
        for (size_t j = 0; j < count && count < MOST_KEY_FIELDS; j++) {
            bool likely = (named || draft->surveys[i].type.kind == VALUE_DATE) &&
                          (fields[j] == 0 || sounds_like_key(draft->names[fields[j]]));
            KeyGuess pair = {{fields[j], i}, 2, 2 * (size_t)(likely ? LIKELY_PAIR : OTHER_PAIR)};
            g_array_append_val(guesses, pair);
        }
        if (count < MOST_KEY_FIELDS) {
            fields[count++] = i;
        }
    }
    g_array_sort(guesses, compare_guesses);
    return guesses;
}

static bool find_key(const Draft *draft, Doc *key, GError **error)
{
    g_autoptr(GArray) guesses = guess_keys(draft);
    for (guint i = 0; i < MIN(guesses->len, MOST_KEY_TRIES) && doc_count(key) == 0; i++) {
        const KeyGuess *guess = &g_array_index(guesses, KeyGuess, i);
        bool unique;
        if (!survey_is_unique(draft->input, draft->surveys, guess->fields, guess->count,
                              draft->settings, &unique, error)) {
            return false;
        }
        for (size_t part = 0; unique && part < guess->count; part++) {
            doc_append(key, doc_text(draft->names[guess->fields[part]]));
        }
    }
    return true;
}

static void take_declared_key(const Draft *draft, const char *const *declared, Doc *key)
{
    const char *const *header = input_header(draft->input);
    for (; declared && *declared; declared++) {
        for (size_t i = 0; header[i]; i++) {
            if (strcmp(header[i], *declared) == 0) {
                doc_append(key, doc_text(draft->names[i]));
            }
        }
    }
}

static Doc *draft_definition(Input *input, const char *name, const DraftHints *hints,
                             const InputSettings *settings, GError **error)
{
    g_autofree FieldSurvey *surveys = survey_fields(input, hints->types, settings, error);
    if (!surveys) {
        return nullptr;
    }
    g_auto(GStrv) names = g_new0(char *, input_width(input) + 1);
    Draft draft = {input, settings, surveys, names};
    g_autoptr(Doc) entity = draft_columns(&draft, name);
    Doc *key = doc_get(entity, "key");
    take_declared_key(&draft, hints->key, key);
    return find_key(&draft, key, error) ? g_steal_pointer(&entity) : nullptr;
}

Doc *draft_entity(Input *input, const char *name, const DraftHints *hints, GError **error)
{
    return draft_definition(input, name, hints ? hints : &(DraftHints){}, &(InputSettings){},
                            error);
}

/* `Customers 2024-01-31.csv.gz` gives `customers`. */
static char *name_after_file(const char *path)
{
    g_autofree char *base = g_path_get_basename(path);
    g_autoptr(GRegex) noise =
        g_regex_new("\\d{4}([_.T-]?\\d)*|(\\.[[:alpha:]]+)+$", G_REGEX_RAW, 0, nullptr);
    g_autofree char *stem = g_regex_replace_literal(noise, base, -1, 0, " ", 0, nullptr);
    g_autofree char *name = field_name_normal(stem);
    return *name ? g_steal_pointer(&name) : g_strdup("data");
}

Doc *draft_file(const char *path, const Doc *overrides, GError **error)
{
    g_autoptr(InputSettings) settings = input_settings_new(&overrides, 1, error);
    g_autoptr(Input) input =
        settings ? input_open(path, &(InputOptions){.settings = settings}, error) : nullptr;
    g_autofree char *name = name_after_file(path);
    Doc *entity = input ? draft_definition(input, name, &(DraftHints){}, settings, error) : nullptr;
    if (!entity) {
        return nullptr;
    }
    if (doc_count(overrides) > 0) {
        doc_set(entity, "input", doc_copy(overrides));
    }
    Doc *model = doc_map();
    doc_set(doc_set(model, "entities", doc_map()), name, entity);
    return model;
}
