/* Holding values and whole definitions against the table of settings. */
#include "core/input/parse.h"
#include "core/model/names.h"
#include "core/model/settings.h"
#include "core/zone.h"
#include "db/expr.h"

#include <inttypes.h>

constexpr int ANY_KIND = -1;
constexpr int MOST_YEARS_AHEAD = 1000;

bool setting_parse_share(const char *text, Share *share, GError **error)
{
    char *end;
    share->amount = g_ascii_strtod(text, &end);
    share->percent = strcmp(end + strspn(end, " "), "%") == 0;
    bool fits = share->percent ? share->amount <= 100 : !text[strspn(text, "0123456789")];
    return (g_ascii_isdigit(*text) && fits) ||
           FAIL(error, "'%s' is neither a share, from 0%% to 100%%, nor a number of rows", text);
}

bool setting_parse_separator(const char *text, char *separator, GError **error)
{
    bool is_tab = g_ascii_strcasecmp(text, "tab") == 0 || strcmp(text, "\\t") == 0;
    *separator = *(is_tab ? "\t" : text);
    return is_tab || (strlen(text) == 1 && !strchr("\"\r\n", *text)) ||
           FAIL(error, "'%s' can't separate fields: give one ASCII character, or tab", text);
}

bool setting_parse_date(const char *text, Instant *date, GError **error)
{
    g_auto(Arena) arena = {};
    Value value = VALUE_NONE;
    bool ok = parse_typed(text, TYPE_OF(VALUE_DATE), &(ParseOptions){.high_date = INSTANT_NEVER},
                          &arena, &value, nullptr);
    *date = value.integer;
    return (ok && value.kind == VALUE_DATE) ||
           FAIL(error, "'%s' isn't a date: write it as YYYY-MM-DD", text);
}

/* The stored spelling of a boolean or a choice; nullptr if `text` is none. */
static const char *find_choice(const Setting *setting, const char *text)
{
    static const char *const booleans[] = {"true", "false", "yes", "no", "on", "off", nullptr};
    const char *const *choices = setting->choices ? setting->choices : booleans;
    for (size_t i = 0; choices[i]; i++) {
        if (g_ascii_strcasecmp(choices[i], text) == 0) {
            return choices[setting->choices ? i : i % 2];
        }
    }
    return nullptr;
}

static bool check_choice(const Setting *setting, const char *text, GError **error)
{
    if (find_choice(setting, text)) {
        return true;
    }
    g_autofree char *choices =
        setting->choices ? g_strjoinv("', '", (GStrv)setting->choices) : g_strdup("true', 'false");
    return FAIL(error, "'%s' isn't one of '%s'", text, choices);
}

/* The message never repeats the text. */
static bool check_connection(const char *text, GError **error)
{
    if (!strchr(text, '@') && !strchr(text, '%') && !strcasestr(text, "password")) {
        return true;
    }
    g_autofree char *decoded = g_uri_unescape_string(text, nullptr);
    const char *pattern = "(^|[\\s?&'])(ssl)?password\\s*=|://[^/@:\\[]*:(?!\\d+[/?,])[^@]*@";
    GRegexCompileFlags flags = G_REGEX_CASELESS | G_REGEX_RAW;
    return (!g_regex_match_simple(pattern, text, flags, 0) &&
            !(decoded && g_regex_match_simple(pattern, decoded, flags, 0))) ||
           FAIL(error, "a password can't be stored in the model: remove it here, and put it in "
                       "~/.pgpass or a service file");
}

static bool check_duration(const Setting *setting, const char *text, GError **error)
{
    Duration duration;
    if (setting->kind == SETTING_YEARS) {
        return (duration_parse(text, &duration, nullptr) && duration.unit == UNIT_YEARS &&
                duration.count <= MOST_YEARS_AHEAD) ||
               FAIL(error, "'%s' must be written as N years, with N up to %d", text,
                    MOST_YEARS_AHEAD);
    }
    return duration_parse(text, &duration, error) &&
           (duration.count >= setting->least || FAIL(error, "'%s' must be more than zero", text));
}

static bool check_zone(const char *text, GError **error)
{
    g_autoptr(GTimeZone) zone = nullptr;
    return zone_open(text, &zone, error);
}

static bool check_encoding(const char *text, GError **error)
{
    GIConv converter = g_iconv_open("UTF-8", text);
    if (converter == (GIConv)-1) {
        return FAIL(error, "unknown encoding '%s': `iconv --list` shows the names", text);
    }
    g_iconv_close(converter);
    return true;
}

/* Expressions are left out: compiling them is too slow for every start. */
static bool check_text(const Setting *setting, const char *text, GError **error)
{
    if (!g_utf8_validate(text, -1, nullptr)) {
        return FAIL(error, "the value isn't UTF-8 text");
    }
    if (!*text && !(setting->is_list && setting->kind == SETTING_TEXT)) {
        return FAIL(error, "the value is empty: give one, or leave the setting out");
    }
    switch (setting->kind) {
    case SETTING_BOOLEAN:
    case SETTING_CHOICE:
        return check_choice(setting, text, error);
    case SETTING_NUMBER:
        return g_ascii_string_to_signed(text, 10, setting->least, setting->most, nullptr,
                                        nullptr) ||
               FAIL(error, "'%s' isn't a whole number from %" PRId64 " to %" PRId64, text,
                    setting->least, setting->most);
    case SETTING_NAME:
        return name_check(text, error);
    case SETTING_TYPE:
        return type_parse(text, &(Type){}, error);
    case SETTING_CONNECTION:
        return check_connection(text, error);
    case SETTING_DATE:
        return setting_parse_date(text, &(Instant){}, error);
    case SETTING_TIME:
        return parse_time(text, nullptr, &(Instant){}, error);
    case SETTING_DURATION:
    case SETTING_YEARS:
        return check_duration(setting, text, error);
    case SETTING_SCHEDULE:
        return schedule_parse(text, &(Schedule){}, error);
    case SETTING_ZONE:
        return check_zone(text, error);
    case SETTING_SHARE:
        return setting_parse_share(text, &(Share){}, error);
    case SETTING_SEPARATOR:
        return setting_parse_separator(text, &(char){}, error);
    case SETTING_ENCODING:
        return check_encoding(text, error);
    default:
        return true;
    }
}

bool setting_check(const Setting *setting, const char *text, GError **error)
{
    bool ok = check_text(setting, text, error);
    if (!ok || setting->kind != SETTING_EXPRESSION) {
        return ok;
    }
    g_auto(GStrv) names = expr_names(text, error);
    return names != nullptr;
}

static void replace_text(char **text, char *replacement)
{
    g_free(*text);
    *text = replacement;
}

static bool is_unset(const Doc *value)
{
    return value->kind == DOC_TEXT && !value->text;
}

static bool tidy_text(const DocCheck *check, const Setting *setting, Doc *value)
{
    if (!value->text) {
        return DOC_FAIL(check, value, "expected a single value here, not a list or a map");
    }
    if (!check_text(setting, value->text, check->error)) {
        return DOC_BLAME(check, value);
    }
    if (setting->kind == SETTING_NAME) {
        replace_text(&value->text, name_fold(value->text));
    } else if (setting->kind == SETTING_BOOLEAN || setting->kind == SETTING_CHOICE) {
        replace_text(&value->text, g_strdup(find_choice(setting, value->text)));
    }
    return true;
}

static bool tidy_definition(const DocCheck *check, SettingScope scope, Doc *definition, int kind);

/* A map whose keys are names. */
static bool tidy_named(const DocCheck *check, const Setting *setting, Doc *map, int kind)
{
    if (map->kind != DOC_MAP) {
        return DOC_FAIL(check, map, "expected entries of the form `name: …` here");
    }
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < doc_count(map); i++) {
        Doc *entry = doc_item(map, i);
        if (!name_check(entry->key, check->error)) {
            return DOC_BLAME(check, entry);
        }
        replace_text(&entry->key, name_fold(entry->key));
        if (!g_hash_table_add(names, entry->key)) {
            return DOC_FAIL(check, entry, "this name is given twice; case makes no difference");
        }
        bool ok = setting->kind == SETTING_FIELD_MAP
                      ? tidy_text(check, setting, entry)
                      : tidy_definition(check, setting->inner, entry, kind);
        if (!ok) {
            return false;
        }
    }
    return true;
}

static bool tidy_value(const DocCheck *check, const Setting *setting, Doc *value, int kind)
{
    if (is_unset(value)) {
        return true;
    }
    if (kind != ANY_KIND && !setting_applies(setting, (EntityKind)kind)) {
        return DOC_FAIL(check, value, "a %s has no setting '%s': remove it, or change the kind",
                        entity_kind_name((EntityKind)kind), setting->name);
    }
    if (setting->kind == SETTING_GROUP) {
        return tidy_definition(check, setting->inner, value, kind);
    }
    if (setting->kind >= SETTING_FIELD_MAP) {
        return tidy_named(check, setting, value, kind);
    }
    if (!setting->is_list || value->kind != DOC_LIST) {
        return tidy_text(check, setting, value);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < doc_count(value); i++) {
        ok = tidy_text(check, setting, doc_item(value, i));
    }
    return ok;
}

static bool tidy_entries(const DocCheck *check, SettingScope scope, Doc *definition, int kind)
{
    for (size_t i = 0; i < doc_count(definition); i++) {
        Doc *value = doc_item(definition, i);
        const Setting *setting = setting_find(scope, value->key, nullptr);
        if (!setting && i > 0 && is_unset(value) && doc_item(definition, i - 1)->text) {
            return DOC_FAIL(check, doc_item(definition, i - 1),
                            "what follows this value is an unknown setting, '%s': between { and "
                            "}, put quotes around a value that has a comma",
                            value->key);
        }
        if (!setting) {
            setting_find(scope, value->key, check->error);
            return DOC_BLAME(check, value);
        }
        if (!tidy_value(check, setting, value, kind)) {
            return false;
        }
    }
    return true;
}

static bool tidy_definition(const DocCheck *check, SettingScope scope, Doc *definition, int kind)
{
    size_t count;
    const Setting *settings = settings_of(scope, &count);
    if (scope == SCOPE_ENTITY) {
        kind = setting_choice(definition, scope, "kind");
    }
    if (definition->kind == DOC_MAP || is_unset(definition)) {
        if (!tidy_entries(check, scope, definition, kind)) {
            return false;
        }
    } else if (!settings[0].is_shorthand) {
        return DOC_FAIL(check, definition, "expected settings here, such as `%s: …`",
                        settings[0].name);
    } else if (!tidy_value(check, &settings[0], definition, kind)) {
        return false;
    }
    for (const Setting *setting = settings; setting < settings + count; setting++) {
        if (setting->required && (kind == ANY_KIND || setting_applies(setting, (EntityKind)kind)) &&
            !setting_stated(definition, scope, setting->name)) {
            return DOC_FAIL(check, definition, "the setting '%s' is missing (%c%s)", setting->name,
                            g_ascii_tolower(*setting->help), setting->help + 1);
        }
    }
    return true;
}

bool settings_tidy(const DocCheck *check, SettingScope scope, Doc *definition)
{
    return tidy_definition(check, scope, definition, ANY_KIND);
}
