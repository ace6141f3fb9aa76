#include "core/model/names.h"

constexpr int INTEGER_DIGITS = 19;
constexpr int MOST_DECIMAL_DIGITS = 1000;
constexpr int MOST_TEXT_CHARACTERS = 16 << 20;
constexpr int MOST_NAMES_LISTED = 30;
constexpr int LONGEST_COMPARED = 64;

bool name_check(const char *name, GError **error)
{
    bool ok = *name && g_utf8_validate(name, -1, nullptr);
    for (const char *at = name; ok && *at; at = g_utf8_next_char(at)) {
        gunichar character = g_utf8_get_char(at);
        ok = character == '_' || g_unichar_isalnum(character) ||
             (at != name && g_unichar_ismark(character));
    }
    return ok || FAIL(error, "'%s' can't be a name: use only letters, digits and _", name);
}

char *name_fold(const char *name)
{
    if (g_str_is_ascii(name) || !g_utf8_validate(name, -1, nullptr)) {
        return g_ascii_strdown(name, -1);
    }
    /* Character by character, because g_utf8_strdown depends on the locale. */
    g_autofree char *composed = g_utf8_normalize(name, -1, G_NORMALIZE_NFC);
    GString *folded = g_string_new(nullptr);
    for (const char *at = composed; *at; at = g_utf8_next_char(at)) {
        g_string_append_unichar(folded, g_unichar_tolower(g_utf8_get_char(at)));
    }
    return g_string_free(folded, FALSE);
}

static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    if (length > LONGEST_COMPARED || strlen(a) > LONGEST_COMPARED) {
        return SIZE_MAX;
    }
    size_t row[LONGEST_COMPARED + 1];
    for (size_t j = 0; j <= length; j++) {
        row[j] = j;
    }
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (g_ascii_tolower(*a) != g_ascii_tolower(b[j - 1]));
            diagonal = row[j];
            row[j] = MIN(replaced, MIN(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

char *name_advice(const char *name, const GPtrArray *known)
{
    const char *nearest = nullptr;
    size_t least = MIN(3, (strlen(name) + 1) / 3) + 1;
    for (guint i = 0; i < known->len; i++) {
        size_t distance = edit_distance(name, known->pdata[i]);
        if (distance < least) {
            least = distance;
            nearest = known->pdata[i];
        }
    }
    if (nearest) {
        return g_strdup_printf("did you mean '%s'?", nearest);
    }
    GString *advice = g_string_new(known->len ? "choose from " : "there are none yet");
    for (guint i = 0; i < MIN(known->len, MOST_NAMES_LISTED); i++) {
        g_string_append_printf(advice, "%s%s", i ? ", " : "", (const char *)known->pdata[i]);
    }
    if (known->len > MOST_NAMES_LISTED) {
        g_string_append_printf(advice, " and %u more", known->len - MOST_NAMES_LISTED);
    }
    return g_string_free(advice, FALSE);
}

static const char *skip_spaces(const char *text)
{
    return text + strspn(text, " \t");
}

/* Reads `(N)` or `(N,N)` up to the end of the text. Returns how many numbers, or -1. */
static int read_sizes(const char *text, uint32_t sizes[static 2])
{
    int count = 0;
    while (count < 2 && *text == (count ? ',' : '(')) {
        text = skip_spaces(text + 1);
        if (!g_ascii_isdigit(*text)) {
            return -1;
        }
        char *end;
        guint64 size = g_ascii_strtoull(text, &end, 10);
        sizes[count++] = (uint32_t)MIN(size, UINT32_MAX);
        text = skip_spaces(end);
    }
    if (count && *text++ != ')') {
        return -1;
    }
    return *skip_spaces(text) ? -1 : count;
}

bool type_parse(const char *text, Type *type, GError **error)
{
    static const char *const names[] = {
        [VALUE_INTEGER] = "integer",     [VALUE_BOOLEAN] = "boolean", [VALUE_DATE] = "date",
        [VALUE_TIMESTAMP] = "timestamp", [VALUE_REAL] = "real",       [VALUE_TEXT] = "text",
        [VALUE_DECIMAL] = "decimal",
    };
    size_t length = strcspn(text, " (");
    ValueKind kind = VALUE_NULL;
    for (ValueKind i = VALUE_INTEGER; i < G_N_ELEMENTS(names); i++) {
        if (strlen(names[i]) == length && g_ascii_strncasecmp(text, names[i], length) == 0) {
            kind = i;
        }
    }
    uint32_t sizes[2] = {0, 0};
    int count = read_sizes(skip_spaces(text + length), sizes);
    *type = (Type){kind, sizes[0], sizes[1]};
    if (kind == VALUE_DECIMAL) {
        return (count > 0 && sizes[0] > 0 && sizes[0] <= MOST_DECIMAL_DIGITS &&
                sizes[1] <= sizes[0]) ||
               FAIL(error,
                    "'%s' isn't a type: write decimal(P,S), with P digits in all (1 to %d), of "
                    "which S follow the point",
                    text, MOST_DECIMAL_DIGITS);
    }
    if (kind == VALUE_TEXT && count == 1) {
        return (sizes[0] > 0 && sizes[0] <= MOST_TEXT_CHARACTERS) ||
               FAIL(error, "'%s' isn't a type: the length must be from 1 to %d", text,
                    MOST_TEXT_CHARACTERS);
    }
    return (kind != VALUE_NULL && count == 0) ||
           FAIL(error,
                "'%s' isn't a type: use text, text(N), integer, decimal(P,S), real, boolean, date "
                "or timestamp",
                text);
}

bool type_equal(Type a, Type b)
{
    return a.kind == b.kind && a.size == b.size && a.scale == b.scale;
}

bool type_holds(Type wide, Type narrow)
{
    if (narrow.kind == VALUE_INTEGER && wide.kind == VALUE_DECIMAL) {
        return wide.size - wide.scale >= INTEGER_DIGITS;
    }
    if (narrow.kind != wide.kind) {
        return narrow.kind == VALUE_DATE && wide.kind == VALUE_TIMESTAMP;
    }
    if (wide.kind == VALUE_DECIMAL) {
        return wide.scale >= narrow.scale && wide.size - wide.scale >= narrow.size - narrow.scale;
    }
    return wide.size == 0 || (narrow.size != 0 && narrow.size <= wide.size);
}
