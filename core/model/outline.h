/* An outline is a definition in the one spelling that is easy to edit and compare: no shorthand,
 * nothing empty, every list a list, and settings in the table's order. Its values have paths such
 * as `columns.city.type`. */
#pragma once

#include "core/model/settings.h"

/* `definition` is tidy, or nullptr. */
Doc *outline_new(const Doc *definition, SettingScope scope);
/* The same for a map of these settings. */
Doc *outline_of(const Doc *map, const Setting *settings, size_t count);
/* Brings the shorthand back, in place. */
void outline_shorten(Doc *outline, SettingScope scope);

/* `parent` may be empty. */
char *outline_path(const char *parent, const char *name);
Doc *outline_get(const Doc *outline, const char *path);
const char *outline_get_text(const Doc *outline, const char *path);
/* Takes over `value`, and makes the maps on the way. nullptr removes what is there. */
void outline_set(Doc *outline, const char *path, Doc *value);

/* A value as it is typed. A list has commas between its items, and CSV's quotes where needed. */
char *outline_format(const Doc *value);
/* Reads and checks what was typed for a setting. `*value` is nullptr if that was nothing. */
bool outline_parse(const Setting *setting, const char *text, Doc **value, GError **error);

/* `theirs`, with the changes that lead from `base` to `mine`. These and the result may be
 * nullptr. */
Doc *outline_merge(const Doc *base, const Doc *mine, const Doc *theirs);

typedef struct {
    char *path;
    char *before, *after; /* nullptr where there is none */
} Difference;

/* The Differences between two outlines. */
GArray *outline_compare(const Doc *before, const Doc *after);
