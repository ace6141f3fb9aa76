#include "db/sqlite/expr_rewrite.h"

#include <glib.h>

/* Alternatives that pass over what they match. */
#define SKIP_TEXT "(?:'[^']*'|--.*|/\\*(?s:.*?)\\*/)(*SKIP)(*F)"
#define SKIP_NAMES "(?:\"[^\"]*\"|`[^`]*`|\\[[^]]*])(*SKIP)(*F)"

/* Takes over `text`. */
static char *edit(char *text, const char *pattern, const char *replacement)
{
    g_autofree char *before = text;
    g_autofree char *whole = g_strconcat(SKIP_TEXT "|", pattern, "|" SKIP_NAMES, nullptr);
    g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_CASELESS, 0, nullptr);
    return g_regex_replace(regex, before, -1, 0, replacement, 0, nullptr);
}

static char *mark_operands(char *text, const char *field)
{
    g_autofree char *valid = g_utf8_make_valid(field, -1);
    g_autofree char *escaped = g_regex_escape_string(valid, -1);
    const char *bare = g_ascii_isdigit(*field) ? "(*F)" : escaped;
    g_autofree char *name =
        g_strdup_printf("([\"`[]%s[]\"`]|(?<![\\w.])%s(?![\\w.]|\\s*\\())", escaped, bare);
    g_autofree char *pattern = g_strdup_printf(
        "([-+*/%%]\\s*)%s(?!\\s*(?:->|\\|\\|))|%s(?=\\s*(?:[+*%%]|/(?!\\*)|-(?![->])))", name,
        name);
    return edit(text, pattern, "\\1" EXPR_NUMBER "(\\2\\3)");
}

/* The fields' collation must neither sort a list of constants after IN, as it is no total order,
 * nor outlive a cast to text. An item that isn't constant prevents the one, `|| ''` the other. */
char *expr_rewrite(const char *sql, const char *const *fields)
{
    char *text = g_strdup(sql);
    for (; fields && *fields; fields++) {
        text = mark_operands(text, *fields);
    }
    text = edit(text, "\\bin\\s*\\((?!\\s*(?:[()]|(?:select|with|values)\\b))",
                "\\0" EXPR_NO_MATCH "(), ");
    return edit(text, "\\bas\\s+text\\s*\\)", "|| '' \\0");
}
