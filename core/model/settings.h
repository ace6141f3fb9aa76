/* The one table of everything that a model can say. It drives the reading and checking of model
 * files, the console's forms, and the reference in docs/model.md. */
#pragma once

#include "core/model/model.h"

/* Where a setting stands. */
typedef enum {
    SCOPE_MODEL, /* the top level: the sections */
    SCOPE_SETTINGS,
    SCOPE_SOURCE,
    SCOPE_ENTITY,
    SCOPE_COLUMN,
    SCOPE_LOOKUP,
    SCOPE_SYSTEM_COLUMNS, /* in the order of SystemColumn */
    SCOPE_INPUT,
    SCOPE_JOB,
    SCOPE_SLICE,
    SCOPE_FLOW,
    SCOPE_COUNT,
} SettingScope;

typedef enum {
    SETTING_TEXT,
    SETTING_BOOLEAN,
    SETTING_NUMBER, /* a whole one, from `least` to `most` */
    SETTING_CHOICE, /* one of `choices` */
    SETTING_NAME,   /* a new one, or that of what it `refers_to` */
    SETTING_FIELD,  /* of the input */
    SETTING_TYPE,
    SETTING_EXPRESSION, /* SQL in SQLite's dialect */
    SETTING_SQL,        /* statements for a source or the warehouse */
    SETTING_FILE,
    SETTING_FOLDER,
    SETTING_CONNECTION,
    SETTING_DATE,
    SETTING_TIME,
    SETTING_DURATION, /* of `least` units or more */
    SETTING_YEARS,    /* `N years` */
    SETTING_SCHEDULE,
    SETTING_ZONE,
    SETTING_SHARE,
    SETTING_SEPARATOR,
    SETTING_ENCODING,
    /* The rest are maps. */
    SETTING_FIELD_MAP,   /* columns to fields */
    SETTING_GROUP,       /* settings of the scope `inner` */
    SETTING_DEFINITIONS, /* names, each with settings of the scope `inner` */
} SettingKind;

typedef enum {
    REFERS_TO_NOTHING,
    REFERS_TO_COLUMN, /* of the same entity */
    REFERS_TO_ENTITY,
    REFERS_TO_SOURCE,
    REFERS_TO_JOB,
} Referent;

typedef struct {
    SettingScope scope;
    SettingKind kind;
    const char *name;
    const char *help;
    const char *fallback; /* the default; nullptr where there is none, or it depends on others */
    const char *const *choices; /* ending in nullptr */
    int64_t least, most;
    Referent refers_to;
    SettingScope inner;
    unsigned entity_kinds; /* a bit for each EntityKind that it applies to; 0: all */
    bool required;
    bool is_list;        /* a single value counts as a list of one */
    bool is_shorthand;   /* its value may stand for the whole definition, as in `city: text` */
    bool is_alternative; /* only one of a scope's alternatives can be stated */
} Setting;

/* A scope's settings, in the order in which forms and the reference show them. */
const Setting *settings_of(SettingScope scope, size_t *count);
/* The error suggests a name; it may be nullptr. */
const Setting *setting_find(SettingScope scope, const char *name, GError **error);
bool setting_applies(const Setting *setting, EntityKind kind);

/* Checks one value, or one item of a list, on its own: model_new sees to what it refers to. */
bool setting_check(const Setting *setting, const char *text, GError **error);
/* Checks each setting of a definition in that way, but for the syntax of expressions, and gives
 * names, choices and booleans their stored spelling. */
bool settings_tidy(const DocCheck *check, SettingScope scope, Doc *definition);

/* These read a tidy definition, which may be nullptr or in shorthand. */

/* The value as stated, or nullptr. */
const Doc *setting_stated(const Doc *definition, SettingScope scope, const char *name);
/* The rest give the default where nothing is stated; without one, nullptr, false, 0 or -1. */
const char *setting_text(const Doc *definition, SettingScope scope, const char *name);
bool setting_flag(const Doc *definition, SettingScope scope, const char *name);
int64_t setting_number(const Doc *definition, SettingScope scope, const char *name);
/* The index among the choices. */
int setting_choice(const Doc *definition, SettingScope scope, const char *name);
Duration setting_duration(const Doc *definition, SettingScope scope, const char *name);
GStrv setting_list(const Doc *definition, SettingScope scope, const char *name);

/* Turns a definition in shorthand, or an empty one, into a map, in place. */
void settings_expand(Doc *definition, SettingScope scope);

/* The spellings of SETTING_SHARE, SETTING_SEPARATOR and SETTING_DATE. */
bool setting_parse_share(const char *text, Share *share, GError **error);
bool setting_parse_separator(const char *text, char *separator, GError **error);
bool setting_parse_date(const char *text, Instant *date, GError **error);
