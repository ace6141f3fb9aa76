#include "core/input/header.h"
#include "core/input/origin.h"
#include "core/model/names.h"
#include "core/zone.h"
#include "db/expr.h"

constexpr int NO_FIELD = -1;

typedef struct {
    Binding *binding;
    const Input *input;
    GStrv normal; /* the header's names, as they are matched */
    bool *used;
    GPtrArray *absent; /* the needed fields that are missing, as the message words them */
} Binder;

static const Doc *mapped_field(const Column *column, const Doc *map)
{
    for (size_t i = 0; i < doc_count(map); i++) {
        g_autofree char *name = name_fold(doc_item(map, i)->key);
        if (strcmp(name, column->name) == 0) {
            return doc_item(map, i);
        }
    }
    return nullptr;
}

/* The names that the column's field may have; nullptr if an expression feeds it. */
static GStrv field_names(const Column *column, const Doc *map)
{
    const Doc *mapped = mapped_field(column, map);
    if (!mapped && column->expr) {
        return nullptr;
    }
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    if (mapped && mapped->kind == DOC_LIST) {
        for (size_t i = 0; i < doc_count(mapped); i++) {
            g_strv_builder_add(names, doc_item(mapped, i)->text);
        }
    } else if (mapped && mapped->text) {
        g_strv_builder_add(names, mapped->text);
    } else if (column->from) {
        g_strv_builder_addv(names, (const char **)column->from);
    } else {
        g_strv_builder_add(names, column->name);
    }
    return g_strv_builder_end(names);
}

GPtrArray *binding_wanted_fields(const Entity *entity, const Doc *map)
{
    GPtrArray *wanted = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (size_t i = 0; i < entity->key_count; i++) {
        const Column *column = &entity->columns[entity->key[i]];
        GStrv names = field_names(column, map);
        if (names) {
            g_ptr_array_add(wanted, names);
            continue;
        }
        /* binding_new reports a faulty expression. */
        g_auto(GStrv) operands = expr_names(column->expr, nullptr);
        for (GStrv name = operands; name && *name; name++) {
            g_ptr_array_add(wanted, g_strdupv((char *[]){*name, nullptr}));
        }
    }
    return wanted;
}

/* Where several fields match, only a `spelled` name can tell them apart. */
static bool find_field(const Binder *binder, const char *name, bool spelled, int *field,
                       GError **error)
{
    const char *const *header = input_header(binder->input);
    g_autofree char *normal = field_name_normal(name);
    int matches[2] = {NO_FIELD, NO_FIELD};
    int exact = NO_FIELD;
    int exact_count = 0;
    for (int i = 0; *normal && binder->normal[i]; i++) {
        if (strcmp(binder->normal[i], normal) == 0) {
            matches[matches[0] != NO_FIELD] = i;
            if (spelled && strcmp(header[i], name) == 0) {
                exact = i;
                exact_count++;
            }
        }
    }
    *field = exact_count == 1 ? exact : matches[0];
    return exact_count == 1 || matches[1] == NO_FIELD ||
           FAIL(error,
                "%s: fields %d and %d of the header, \"%s\" and \"%s\", are duplicates: both match "
                "%s; rename one, or pick one by its exact spelling in `from`",
                input_label(binder->input), matches[0] + 1, matches[1] + 1, header[matches[0]],
                header[matches[1]], normal);
}

static void note_absent(Binder *binder, const char *field, const char *user)
{
    g_ptr_array_add(binder->absent, strcmp(field, user) == 0
                                        ? g_strdup_printf("\"%s\"", field)
                                        : g_strdup_printf("\"%s\" (for %s)", field, user));
}

static Origin origin_of(const Binding *binding, const char *name, Type type)
{
    return (Origin){.name = name, .field = NO_FIELD, .type = type, .parse = binding->parse};
}

static void use_field(Binder *binder, Origin *origin, int field)
{
    origin->kind = ORIGIN_FIELD;
    origin->field = field;
    binder->used[field] = true;
}

static void formula_clear(void *formula)
{
    g_strfreev(((Formula *)formula)->names);
    g_free(((Formula *)formula)->fields);
}

static bool bind_formula(Binder *binder, const char *sql, bool optional, Origin *origin,
                         GError **error)
{
    Formula formula = {.sql = sql, .names = expr_names(sql, error)};
    if (!formula.names) {
        g_prefix_error(error, "%s: ", origin->name);
        return false;
    }
    formula.count = g_strv_length(formula.names);
    formula.fields = g_new(int, formula.count);
    origin->kind = ORIGIN_SQL;
    origin->formula = binder->binding->formulas->len;
    g_array_append_val(binder->binding->formulas, formula);
    for (size_t i = 0; i < formula.count; i++) {
        if (!find_field(binder, formula.names[i], false, &formula.fields[i], error)) {
            return false;
        }
        if (formula.fields[i] != NO_FIELD) {
            binder->used[formula.fields[i]] = true;
            continue;
        }
        origin->kind = ORIGIN_NONE;
        if (!optional) {
            note_absent(binder, formula.names[i], origin->name);
        }
    }
    return true;
}

/* The name that a column had when the input was first read; empty if it didn't exist. */
static const char *name_at_first_reading(const Binding *binding, const char *name)
{
    const char *const *later = binding->options.later_columns;
    for (size_t pair = later ? g_strv_length((GStrv)later) / 2 : 0; pair-- > 0;) {
        name = strcmp(later[2 * pair + 1], name) == 0 ? later[2 * pair] : name;
    }
    return name;
}

static bool bind_column(Binder *binder, const Column *column, Origin *origin, GError **error)
{
    const Doc *map = binder->binding->options.map;
    const char *former = name_at_first_reading(binder->binding, column->name);
    bool optional =
        (column->optional || !*former || binder->binding->options.keys_only) && !column->is_key;
    *origin = origin_of(binder->binding, column->name, column->type);
    origin->parse.keeps_spaces = !column->trim && column->type.kind == VALUE_TEXT;
    origin->parse.format = column->format;
    g_auto(GStrv) names = field_names(column, map);
    if (!names) {
        return bind_formula(binder, column->expr, optional, origin, error);
    }
    int field = NO_FIELD;
    for (GStrv name = names; *name && field == NO_FIELD; name++) {
        if (!find_field(binder, *name, column->from || mapped_field(column, map), &field, error)) {
            return false;
        }
    }
    if (field == NO_FIELD && strcmp(former, column->name) != 0 &&
        !find_field(binder, former, false, &field, error)) {
        return false;
    }
    if (field != NO_FIELD) {
        use_field(binder, origin, field);
    } else if (!optional) {
        g_autofree char *choices = g_strjoinv("\" or \"", names);
        note_absent(binder, choices, column->name);
    }
    return true;
}

static bool bind_columns(Binder *binder, GError **error)
{
    Binding *binding = binder->binding;
    const Entity *entity = binding->options.entity;
    for (size_t i = 0; i < entity->column_count; i++) {
        const Column *column = &entity->columns[i];
        if (column->previous_of) {
            continue;
        }
        if (!bind_column(binder, column, &binding->columns[i], error)) {
            return false;
        }
        /* In a key view the other columns are bound only for the slice column's sake. */
        binding->missing[i] =
            binding->columns[i].kind == ORIGIN_NONE && !binding->options.keys_only;
    }
    return true;
}

/* A setting names a field, or else a column, and then reads what feeds that column. Either way a
 * column's format holds for it. */
static bool bind_setting(Binder *binder, const char *setting, const char *name, Origin *origin,
                         GError **error)
{
    const Binding *binding = binder->binding;
    const Entity *entity = binding->options.entity;
    *origin = origin_of(binding, name, TYPE_OF(VALUE_TIMESTAMP));
    int field = NO_FIELD;
    if (!name || !find_field(binder, name, false, &field, error)) {
        return !name;
    }
    if (field != NO_FIELD) {
        use_field(binder, origin, field);
        for (size_t i = 0; i < entity->column_count; i++) {
            if (binding->columns[i].kind == ORIGIN_FIELD && binding->columns[i].field == field &&
                entity->columns[i].format) {
                origin->parse.format = entity->columns[i].format;
            }
        }
        return true;
    }
    const Column *column = entity_column(entity, name, nullptr);
    const Origin *feeds = column ? &binding->columns[column - entity->columns] : nullptr;
    if (feeds && feeds->kind != ORIGIN_NONE) {
        *origin = *feeds;
        origin->type = TYPE_OF(VALUE_TIMESTAMP);
        origin->parse.keeps_spaces = false;
    } else {
        note_absent(binder, name, setting);
    }
    return true;
}

/* For a setting whose default is in `origin`, and which has one word with a meaning of its own. */
static bool bind_order(Binder *binder, const char *setting, const char *name, const char *word,
                       OriginKind meaning, Origin *origin, GError **error)
{
    if (g_strcmp0(name, word) == 0) {
        *origin = (Origin){.kind = meaning, .name = name, .field = NO_FIELD};
        return true;
    }
    return !name || bind_setting(binder, setting, name, origin, error);
}

static bool bind_condition(Binder *binder, const char *setting, const char *sql, Origin *origin,
                           GError **error)
{
    *origin = origin_of(binder->binding, setting, TYPE_OF(VALUE_BOOLEAN));
    return !sql || bind_formula(binder, sql, false, origin, error);
}

static bool bind_settings(Binder *binder, GError **error)
{
    Binding *binding = binder->binding;
    const InputSettings *settings = binding->options.settings;
    guint absent = binder->absent->len;
    Origin slice;
    if (!bind_setting(binder, "the slice", binding->options.slice_column, &slice, error)) {
        return false;
    }
    if (binding->options.is_picked) {
        g_ptr_array_set_size(binder->absent, (int)absent);
    } else {
        binding->slice = slice;
    }
    binding->time = slice;
    if (binding->options.keys_only) {
        return true;
    }
    binding->sequence = slice;
    const char *end = settings->feed == FEED_HISTORY ? settings->effective_end : nullptr;
    return bind_order(binder, "effective", settings->effective, "_now", ORIGIN_NOW, &binding->time,
                      error) &&
           bind_order(binder, "sequence", settings->sequence, "_line", ORIGIN_LINE,
                      &binding->sequence, error) &&
           bind_setting(binder, "effective_end", end, &binding->end, error) &&
           bind_condition(binder, "filter", settings->filter, &binding->filter, error) &&
           bind_condition(binder, "deleted_when", settings->deleted_when, &binding->deleted_when,
                          error);
}

static bool check_none_absent(Binder *binder, GError **error)
{
    if (binder->absent->len == 0) {
        return true;
    }
    bool several = binder->absent->len > 1;
    g_autofree char *absent = g_strjoinv(", ", (GStrv)binder->absent->pdata);
    g_autofree char *present = header_list(input_header(binder->input));
    return FAIL(error,
                "%s: the %s %s %s missing. The header has %s. Correct the name (a column takes "
                "`from`), or make the column `optional`",
                input_label(binder->input), several ? "fields" : "field", absent,
                several ? "are" : "is", present);
}

static void collect_extra(Binder *binder)
{
    Binding *binding = binder->binding;
    bool adds = binding->options.settings->new_columns == NEW_COLUMNS_ADD;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; binder->normal[i]; i++) {
        /* A field can't become a column whose name is taken. */
        if (!binder->used[i] && *binder->normal[i] && g_hash_table_add(seen, binder->normal[i]) &&
            !(adds && entity_column(binding->options.entity, binder->normal[i], nullptr))) {
            g_ptr_array_add(binding->extra, g_strdup(input_header(binder->input)[i]));
        }
    }
}

static bool choose_zone(Binding *binding, GError **error)
{
    const InputSettings *settings = binding->options.settings;
    const Model *model = binding->options.model;
    if (settings->timezone && !zone_open(settings->timezone, &binding->own_zone, error)) {
        return false;
    }
    binding->parse = (ParseOptions){.zone = settings->timezone ? binding->own_zone : model->zone,
                                    .high_date = model->high_date,
                                    .decimal_mark = settings->decimal_mark,
                                    .date_order = settings->date_order};
    Instant year_3000 = instant_of_date((CivilDate){3000, 1, 1});
    Instant local = zone_to_utc(binding->parse.zone, year_3000);
    binding->open_from = MIN(model->high_date, MIN(year_3000, local));
    return true;
}

Binding *binding_new(const BindingOptions *options, const Input *input, GError **error)
{
    g_autoptr(Binding) binding = g_new(Binding, 1);
    *binding = (Binding){.options = *options,
                         .width = input_width(input),
                         .formulas = g_array_new(FALSE, FALSE, sizeof(Formula)),
                         .columns = g_new0(Origin, options->entity->column_count),
                         .missing = g_new0(bool, options->entity->column_count),
                         .extra = g_ptr_array_new_null_terminated(1, g_free, TRUE)};
    g_array_set_clear_func(binding->formulas, formula_clear);

    g_auto(GStrv) normal = g_new0(char *, binding->width + 1);
    for (size_t i = 0; i < binding->width; i++) {
        normal[i] = field_name_normal(input_header(input)[i]);
    }
    g_autofree bool *used = g_new0(bool, binding->width);
    g_autoptr(GPtrArray) absent = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    Binder binder = {binding, input, normal, used, absent};
    if (!choose_zone(binding, error) || !bind_columns(&binder, error) ||
        !bind_settings(&binder, error) || !check_none_absent(&binder, error)) {
        return nullptr;
    }
    collect_extra(&binder);
    return g_steal_pointer(&binding);
}

void binding_free(Binding *binding)
{
    if (!binding) {
        return;
    }
    g_clear_pointer(&binding->own_zone, g_time_zone_unref);
    g_array_unref(binding->formulas);
    g_ptr_array_unref(binding->extra);
    g_free(binding->columns);
    g_free(binding->missing);
    g_free(binding);
}

const bool *binding_missing_columns(const Binding *binding)
{
    return binding->missing;
}

const char *const *binding_extra_fields(const Binding *binding)
{
    return (const char *const *)binding->extra->pdata;
}

bool binding_is_timed(const Binding *binding)
{
    return binding->time.kind != ORIGIN_NONE;
}

static int plain_field(const Origin *origin)
{
    return origin->kind == ORIGIN_FIELD && !origin->parse.format ? origin->field : NO_FIELD;
}

int binding_column_field(const Binding *binding, size_t column)
{
    return plain_field(&binding->columns[column]);
}

int binding_slice_field(const Binding *binding)
{
    return plain_field(&binding->slice);
}
