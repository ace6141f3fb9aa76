#include "tui/cli/suggest.h"

constexpr int MOST_EDITS = 2;
constexpr int LONGEST_NAME = 40;

Suggestion suggestion_for(const char *typed)
{
    /* What follows `=` or `:` is a value or a URL, and may hold a password. */
    return (Suggestion){.typed = g_strndup(typed, MIN(strcspn(typed, "=:"), LONGEST_NAME)),
                        .distance = MOST_EDITS + 1};
}

void suggestion_clear(Suggestion *suggestion)
{
    g_free(suggestion->typed);
    g_free(suggestion->best);
}

/* The fewest insertions, deletions, replacements and swaps between the two; `limit` at most. */
static size_t edit_distance(const char *a, const char *b, size_t limit)
{
    while (*a && g_ascii_tolower(*a) == *b) {
        a++;
        b++;
    }
    if (!*a || !*b || limit == 0) {
        return MIN(strlen(a) + strlen(b), limit);
    }
    size_t swapped = a[1] == b[0] && b[1] == a[0] ? 2 : 1;
    size_t replacing = edit_distance(a + swapped, b + swapped, limit - 1);
    size_t deleting = edit_distance(a + 1, b, limit - 1);
    size_t inserting = edit_distance(a, b + 1, limit - 1);
    return 1 + MIN(replacing, MIN(deleting, inserting));
}

void suggestion_offer(Suggestion *suggestion, const char *name)
{
    size_t distance = edit_distance(suggestion->typed, name, suggestion->distance);
    if (distance < suggestion->distance) {
        g_free(suggestion->best);
        suggestion->best = g_strdup(name);
        suggestion->distance = distance;
    }
}

bool suggestion_refuse(const Suggestion *suggestion, const char *what, GError **error)
{
    if (!suggestion->best) {
        return FAIL_AS(error, ERROR_USAGE, "there is no %s '%s'", what, suggestion->typed);
    }
    return FAIL_AS(error, ERROR_USAGE, "there is no %s '%s'; did you mean '%s'?", what,
                   suggestion->typed, suggestion->best);
}
