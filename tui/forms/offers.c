/* What the pickers of a form offer. */
#include "tui/forms/form.h"

#include "tui/forms/paths.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, nullptr})

static const struct {
    const char *choice, *note;
} notes[] = {
    {"dimension", "who or what: customers, products, with their history"},
    {"fact", "what happened: sales, payments; looks up dimensions"},
    {"calendar", "a row for each day, which Starkeep fills"},
    {"version", "a change starts a new version, and the old one stays"},
    {"overwrite", "every version shows the latest value"},
    {"overwrite_latest", "a change overwrites the current version only"},
    {"keep_first", "the first value stays"},
    {"snapshot", "every member; those left out are closed"},
    {"changes", "some members; the others stay as they are"},
    {"history", "all the versions of the members that it has"},
    {"text(40)", "at most 40 characters"},
    {"decimal(12,2)", "exact: 12 digits, 2 of them after the point"},
    {"real", "a floating-point number"},
    {"_now", "the start of the run"},
    {"_line", "the order in the file"},
};

/* Common values, which show how others are written. */
static const char *const *const examples[] = {
    [SETTING_TYPE] = LIST("text", "text(40)", "integer", "decimal(12,2)", "real", "boolean", "date",
                          "timestamp"),
    [SETTING_DURATION] = LIST("5 minutes", "1 hour", "1 day", "1 week", "1 month", "1 year"),
    [SETTING_YEARS] = LIST("1 years", "2 years", "5 years"),
    [SETTING_SCHEDULE] = LIST("every 15 minutes", "every 1 hour", "daily 02:00", "weekly mon 02:00",
                              "monthly 1 02:00", "yearly 01-01 02:00"),
    [SETTING_ZONE] = LIST("UTC"),
    [SETTING_SHARE] = LIST("0", "10%", "50%", "100%"),
    [SETTING_SEPARATOR] = LIST(",", ";", "tab", "|"),
    [SETTING_ENCODING] =
        LIST("UTF-8", "windows-1252", "ISO-8859-1", "UTF-16", "Shift_JIS", "GB18030"),
    [SETTING_DEFINITIONS] = nullptr,
};

const char *offers_note(const char *choice)
{
    for (size_t i = 0; i < G_N_ELEMENTS(notes); i++) {
        if (strcmp(notes[i].choice, choice) == 0) {
            return notes[i].note;
        }
    }
    return nullptr;
}

const char *const *offers_fixed(const Setting *setting)
{
    static const char *const booleans[] = {"true", "false", nullptr};
    return setting->kind == SETTING_BOOLEAN ? booleans : setting->choices;
}

static void offer_list(GArray *choices, const char *const *values)
{
    for (; values && *values; values++) {
        choices_add(choices, *values, offers_note(*values));
    }
}

static int compare_choices(const void *a, const void *b)
{
    return strcmp(((const Choice *)a)->value, ((const Choice *)b)->value);
}

/* The third field of each line of the zone database's own list. */
static void offer_zones(GArray *choices)
{
    g_autofree char *table = nullptr;
    g_file_get_contents("/usr/share/zoneinfo/zone.tab", &table, nullptr, nullptr);
    g_auto(GStrv) lines = g_strsplit(table ? table : "", "\n", -1);
    for (GStrv line = lines; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, "\t", -1);
        if (**line != '#' && g_strv_length(fields) > 2) {
            choices_add(choices, fields[2], nullptr);
        }
    }
    g_array_sort(choices, compare_choices);
}

static void offer_columns(const Form *form, GArray *choices)
{
    const Doc *columns = doc_get(form->values, "columns");
    for (size_t i = 0; i < doc_count(columns); i++) {
        const Doc *column = doc_item(columns, i);
        choices_add(choices, column->key, setting_text(column, SCOPE_COLUMN, "type"));
    }
}

static void offer_fields(const Form *form, const Setting *setting, GArray *choices)
{
    for (GStrv field = form->preview.fields; field && *field; field++) {
        g_autofree char *values = preview_values(&form->preview, *field);
        if (**field) {
            choices_add(choices, *field, values);
        }
    }
    if (!form->preview.fields) {
        offer_columns(form, choices);
    }
    if (strcmp(setting->name, "effective") == 0) {
        offer_list(choices, LIST("_now"));
    } else if (strcmp(setting->name, "sequence") == 0) {
        offer_list(choices, LIST("_line"));
    }
}

void offers_entities(const Model *model, bool has_facts, GArray *choices)
{
    for (size_t i = 0; i < model->entity_count; i++) {
        const Entity *entity = &model->entities[i];
        if (has_facts || entity->kind != ENTITY_FACT) {
            choices_add(choices, entity->name, entity_kind_name(entity->kind));
        }
    }
}

void offers_sources(const Model *model, GArray *choices)
{
    for (size_t i = 0; i < model->source_count; i++) {
        g_autofree char *place = paths_short(model->sources[i].location);
        choices_add(choices, model->sources[i].name, place);
    }
    choices_add(choices, "warehouse", "this warehouse's own tables");
}

static void offer_names(const Form *form, const Setting *setting, GArray *choices)
{
    const Model *model = form->model;
    switch (setting->refers_to) {
    case REFERS_TO_COLUMN:
        offer_columns(form, choices);
        break;
    case REFERS_TO_ENTITY:
        offers_entities(model, setting->scope != SCOPE_LOOKUP, choices);
        break;
    case REFERS_TO_SOURCE:
        offers_sources(model, choices);
        break;
    case REFERS_TO_JOB:
        for (size_t i = 0; i < model->job_count; i++) {
            g_autofree char *note = g_strconcat("loads ", model->jobs[i].entity->name, nullptr);
            choices_add(choices, model->jobs[i].name, note);
        }
        break;
    default:
        break;
    }
}

GArray *offers_for(const Form *form, const Setting *setting, const char *path)
{
    GArray *choices = choices_new();
    offer_list(choices, offers_fixed(setting));
    offer_list(choices, examples[setting->kind]);
    offer_names(form, setting, choices);
    if (setting->kind == SETTING_ZONE) {
        offer_zones(choices);
    } else if (setting->kind == SETTING_FIELD || setting->kind == SETTING_FIELD_MAP) {
        offer_fields(form, setting, choices);
    }
    if (form->class->offer) {
        form->class->offer(form, path, choices);
    }
    return choices;
}
