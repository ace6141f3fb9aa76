/* Entities: their columns, keys, look-ups and calendar settings. */
#include "core/calendar/columns.h"
#include "core/input/parse.h"
#include "core/limits.h"
#include "core/model/builder.h"
#include "core/model/names.h"

static bool is_time(Type type)
{
    return type.kind == VALUE_DATE || type.kind == VALUE_TIMESTAMP;
}

static bool check_table_name(const Builder *builder, const Doc *definition)
{
    static const char *const control[] = {"repositories", "mapping_libraries", "mapping_histories",
                                          nullptr};
    const char *name = definition->key;
    const char *digits = g_str_has_prefix(name, "stg_") ? name + strlen("stg_") : "";
    if (g_str_has_prefix(name, "sk_") || g_str_has_prefix(name, "sqlite_") ||
        g_strv_contains(control, name) || (*digits && !digits[strspn(digits, "0123456789")])) {
        return DOC_FAIL(&builder->check, definition,
                        "this is a system name, as are sk_…, sqlite_…, stg_N and the control "
                        "tables: choose another");
    }
    if (!g_str_has_suffix(name, "_current") && !g_str_has_suffix(name, "_members")) {
        return true;
    }
    g_autofree char *owner = g_strndup(name, (size_t)(strrchr(name, '_') - name));
    return !model_entity(builder->model, owner, nullptr) ||
           DOC_FAIL(&builder->check, definition,
                    "this name is kept for a view of the entity %s: choose another", owner);
}

static void read_column(Column *column, const Doc *definition)
{
    *column = (Column){
        .name = definition->key,
        .from = setting_list(definition, SCOPE_COLUMN, "from"),
        .expr = build_text(definition, SCOPE_COLUMN, "expr"),
        .format = build_text(definition, SCOPE_COLUMN, "format"),
        .optional = setting_flag(definition, SCOPE_COLUMN, "optional"),
        .trim = setting_flag(definition, SCOPE_COLUMN, "trim"),
        .required = setting_flag(definition, SCOPE_COLUMN, "required"),
        .one_of = setting_list(definition, SCOPE_COLUMN, "one_of"),
        .check = build_text(definition, SCOPE_COLUMN, "check"),
        .references = build_text(definition, SCOPE_COLUMN, "references"),
        .on_change = (OnChange)setting_choice(definition, SCOPE_COLUMN, "on_change"),
        .previous_of = build_text(definition, SCOPE_COLUMN, "previous_of"),
        .renamed_from = build_text(definition, SCOPE_COLUMN, "renamed_from"),
        .reference = setting_flag(definition, SCOPE_COLUMN, "reference"),
    };
    type_parse(setting_text(definition, SCOPE_COLUMN, "type"), &column->type, nullptr);
}

/* The indexes of the columns that a setting lists. The caller frees them, also on failure. */
static bool find_columns(const Builder *builder, const Entity *entity, const Doc *names,
                         size_t **indexes, size_t *count)
{
    if (!names) {
        *count = 0;
        return true;
    }
    *count = names->text ? 1 : doc_count(names);
    *indexes = g_new0(size_t, *count);
    g_autofree bool *listed = g_new0(bool, entity->column_count);
    for (size_t i = 0; i < *count; i++) {
        const Doc *name = names->text ? names : doc_item(names, i);
        const Column *column = entity_column(entity, name->text, builder->check.error);
        if (!column) {
            return DOC_BLAME(&builder->check, name);
        }
        size_t index = (*indexes)[i] = (size_t)(column - entity->columns);
        if (listed[index] && strcmp(names->key, "by") != 0) {
            return DOC_FAIL(&builder->check, name, "'%s' is listed twice", name->text);
        }
        listed[index] = true;
    }
    return true;
}

static bool check_previous_of(const Builder *builder, const Entity *entity, Column *column,
                              const Doc *definition)
{
    const DocCheck *check = &builder->check;
    const Doc *at = doc_get(definition, "previous_of");
    const Column *origin = entity_column(entity, column->previous_of, check->error);
    if (!origin) {
        return DOC_BLAME(check, at);
    }
    if (origin->is_key || origin->previous_of || origin->on_change != ON_CHANGE_VERSION) {
        return DOC_FAIL(check, at, "%s makes no versions: name a column with on_change: version",
                        origin->name);
    }
    if (column->is_key || column->is_change_column || column->from || column->expr ||
        column->format || column->required || column->one_of || column->check ||
        column->references || column->on_change != ON_CHANGE_VERSION) {
        return DOC_FAIL(check, at,
                        "Starkeep fills this column, so it can't be read from the input, have "
                        "rules or on_change, or be in the key or change_columns");
    }
    if (!setting_stated(definition, SCOPE_COLUMN, "type")) {
        column->type = origin->type;
    }
    g_autofree char *type = type_to_text(origin->type);
    return (column->type.kind == origin->type.kind && type_holds(column->type, origin->type)) ||
           DOC_FAIL(check, at, "its type must hold the values of %s: make it %s", origin->name,
                    type);
}

static bool check_column(const Builder *builder, const Entity *entity, Column *column,
                         const Doc *definition)
{
    const DocCheck *check = &builder->check;
    if (column->from && column->expr) {
        return DOC_FAIL(check, doc_get(definition, "expr"), "give either from or expr, not both");
    }
    if (column->format && !is_time(column->type)) {
        return DOC_FAIL(check, doc_get(definition, "format"),
                        "only a date or a timestamp has a format: remove it, or change the type");
    }
    if (column->is_key && (column->optional || column->on_change != ON_CHANGE_VERSION)) {
        return DOC_FAIL(check, definition,
                        "a key column is always there and never changes: remove its %s",
                        column->optional ? "optional" : "on_change");
    }
    return !column->previous_of || check_previous_of(builder, entity, column, definition);
}

static bool build_columns(Builder *builder, Entity *entity, const Doc *definition)
{
    const Doc *columns = doc_get(definition, "columns");
    if (doc_count(columns) > LIMIT_COLUMNS ||
        doc_count(doc_get(definition, "lookups")) > LIMIT_COLUMNS) {
        return DOC_FAIL(&builder->check, definition, "this is over the limit of 1,000 columns");
    }
    entity->column_count = doc_count(columns);
    entity->columns = g_new0(Column, entity->column_count);
    for (size_t i = 0; i < entity->column_count; i++) {
        read_column(&entity->columns[i], doc_item(columns, i));
    }
    g_autofree size_t *watched = nullptr;
    size_t watched_count;
    if (!find_columns(builder, entity, doc_get(definition, "key"), &entity->key,
                      &entity->key_count) ||
        !find_columns(builder, entity, doc_get(definition, "change_columns"), &watched,
                      &watched_count)) {
        return false;
    }
    for (size_t i = 0; i < entity->key_count; i++) {
        entity->columns[entity->key[i]].is_key = true;
    }
    for (size_t i = 0; i < watched_count; i++) {
        entity->columns[watched[i]].is_change_column = true;
    }
    entity->has_change_columns = watched_count > 0;
    bool versioning = setting_flag(definition, SCOPE_ENTITY, "versioning");
    for (Column *column = entity->columns; column < entity->columns + entity->column_count;
         column++) {
        if (!versioning && !column->is_key && !column->previous_of &&
            column->on_change == ON_CHANGE_VERSION) {
            column->on_change = ON_CHANGE_OVERWRITE;
        }
    }
    bool ok = true;
    for (size_t i = 0; ok && i < entity->column_count; i++) {
        ok = check_column(builder, entity, &entity->columns[i], doc_item(columns, i));
    }
    return ok;
}

static bool build_span(Builder *builder, CalendarSettings *calendar, const Doc *definition)
{
    const DocCheck *check = &builder->check;
    const char *end = setting_text(definition, SCOPE_ENTITY, "end");
    int years = (int)setting_number(definition, SCOPE_ENTITY, "years");
    if (!end == !years) {
        return DOC_FAIL(check, definition, "a calendar takes either years or end");
    }
    setting_parse_date(setting_text(definition, SCOPE_ENTITY, "start"), &calendar->start, nullptr);
    if (end) {
        setting_parse_date(end, &calendar->end, nullptr);
        return calendar->end >= calendar->start ||
               DOC_FAIL(check, doc_get(definition, "end"), "the end lies before the start");
    }
    /* From a 29 February, the years end on a 28 February. */
    Instant anniversary = instant_add_months(calendar->start, 12 * years);
    bool same_day = instant_date(anniversary).day == instant_date(calendar->start).day;
    calendar->end = anniversary - (same_day ? INSTANT_DAY : 0);
    return civil_is_valid(instant_date(calendar->end)) ||
           DOC_FAIL(check, doc_get(definition, "years"), "a calendar must end by the year 9999");
}

static bool build_calendar(Builder *builder, Entity *entity, const Doc *definition)
{
    entity->column_count = CALENDAR_WIDTH;
    entity->columns = g_new(Column, CALENDAR_WIDTH);
    for (size_t i = 0; i < CALENDAR_WIDTH; i++) {
        entity->columns[i] = (Column){.name = (char *)calendar_columns[i].name,
                                      .type = calendar_columns[i].type,
                                      .trim = true,
                                      .is_key = i == CALENDAR_DATE};
    }
    entity->key_count = 1;
    entity->key = g_memdup2(&(size_t){CALENDAR_DATE}, sizeof(size_t));
    entity->calendar = (CalendarSettings){
        .ahead_years = setting_duration(definition, SCOPE_ENTITY, "ahead").count,
        .fiscal_start = (int)setting_number(definition, SCOPE_ENTITY, "fiscal_start"),
        .fiscal_named_by_start = setting_choice(definition, SCOPE_ENTITY, "fiscal_year_named") == 1,
        .week_start = setting_choice(definition, SCOPE_ENTITY, "week_start"),
        .fiscal_weeks = (FiscalWeeks)(setting_choice(definition, SCOPE_ENTITY, "fiscal_weeks") + 1),
        .holidays = build_text(definition, SCOPE_ENTITY, "holidays"),
    };
    return build_span(builder, &entity->calendar, definition);
}

static bool build_system_columns(Builder *builder, Entity *entity, const Doc *definition)
{
    const Doc *names = doc_get(definition, "system_columns");
    size_t count;
    const Setting *roles = settings_of(SCOPE_SYSTEM_COLUMNS, &count);
    for (size_t i = 0; i < SYSTEM_COUNT; i++) {
        if (setting_applies(&roles[i], entity->kind)) {
            entity->system[i] = g_strdup(setting_text(names, SCOPE_SYSTEM_COLUMNS, roles[i].name));
        }
        if (i == SYSTEM_SURROGATE && !entity->system[i]) {
            entity->system[i] = entity->kind == ENTITY_CALENDAR
                                    ? g_strdup(CALENDAR_SURROGATE)
                                    : g_strconcat(entity->name, "_key", nullptr);
        }
        const char *name = entity->system[i];
        if (!name) {
            continue;
        }
        const Doc *clash = doc_get(doc_get(definition, "columns"), name);
        clash = clash ? clash : doc_get(doc_get(definition, "lookups"), name);
        if (clash) {
            return DOC_FAIL(&builder->check, clash,
                            "this is the name of a system column: choose another, or move that "
                            "one away with system_columns: {%s: OTHER_NAME}",
                            roles[i].name);
        }
        bool taken = entity_column_index(entity, name) >= 0;
        for (size_t j = 0; j < i; j++) {
            taken = taken || g_strcmp0(entity->system[j], name) == 0;
        }
        if (taken) {
            return DOC_FAIL(&builder->check, names, "two columns would be called '%s'", name);
        }
    }
    return true;
}

bool build_entity(Builder *builder, Entity *entity, const Doc *definition)
{
    *entity = (Entity){
        .name = definition->key,
        .kind = (EntityKind)setting_choice(definition, SCOPE_ENTITY, "kind"),
        .distribute = setting_flag(definition, SCOPE_ENTITY, "distribute"),
        .first_valid_from = INSTANT_NONE,
        .repository = build_text(definition, SCOPE_ENTITY, "repository"),
        .input = setting_stated(definition, SCOPE_ENTITY, "input"),
    };
    const Doc *first = setting_stated(definition, SCOPE_ENTITY, "first_valid_from");
    if (first && !parse_time(first->text, builder->model->zone, &entity->first_valid_from,
                             builder->check.error)) {
        return DOC_BLAME(&builder->check, first);
    }
    return check_table_name(builder, definition) &&
           (entity->kind == ENTITY_CALENDAR ? build_calendar(builder, entity, definition)
                                            : build_columns(builder, entity, definition)) &&
           build_system_columns(builder, entity, definition);
}

static bool build_lookup_target(Builder *builder, const Entity *fact, Lookup *lookup,
                                const Doc *definition)
{
    const DocCheck *check = &builder->check;
    const Doc *name = doc_get(definition, "entity"), *by = doc_get(definition, "by");
    const Entity *target = lookup->target = model_entity(builder->model, name->text, check->error);
    if (!target) {
        return DOC_BLAME(check, name);
    }
    if (target->kind == ENTITY_FACT) {
        return DOC_FAIL(check, name, "%s is a fact: name a dimension or a calendar", target->name);
    }
    if (target->kind == ENTITY_CALENDAR && lookup->durable) {
        return DOC_FAIL(check, doc_get(definition, "durable"),
                        "a calendar has no durable key: remove this setting");
    }
    return find_columns(builder, fact, by, &lookup->by, &lookup->by_count) &&
           (lookup->by_count == target->key_count ||
            DOC_FAIL(check, by, "give one column for each part of the key of %s, which has %zu",
                     target->name, target->key_count));
}

static bool build_lookup(Builder *builder, const Entity *fact, Lookup *lookup,
                         const Doc *definition)
{
    const DocCheck *check = &builder->check;
    lookup->name = definition->key;
    lookup->durable = setting_flag(definition, SCOPE_LOOKUP, "durable");
    if (entity_column_index(fact, lookup->name) >= 0) {
        return DOC_FAIL(check, definition,
                        "a look-up adds a column of its name, which is declared already: rename "
                        "one of them");
    }
    const Doc *at = setting_stated(definition, SCOPE_LOOKUP, "at");
    if (at) {
        lookup->at = entity_column(fact, at->text, check->error);
        if (!lookup->at) {
            return DOC_BLAME(check, at);
        }
        if (!is_time(lookup->at->type)) {
            return DOC_FAIL(check, at, "%s must be a date or a timestamp", at->text);
        }
    }
    const Doc *source_name = setting_stated(definition, SCOPE_LOOKUP, "source");
    if (source_name) {
        const Source *source = model_source(builder->model, source_name->text, check->error);
        if (!source) {
            return DOC_BLAME(check, source_name);
        }
        lookup->source_id = source->id;
    }
    return build_lookup_target(builder, fact, lookup, definition);
}

static bool check_reference(const Builder *builder, const Doc *name)
{
    const Entity *target = model_entity(builder->model, name->text, builder->check.error);
    if (!target) {
        return DOC_BLAME(&builder->check, name);
    }
    return target->key_count == 1 ||
           DOC_FAIL(&builder->check, name,
                    "the key of %s has %zu columns, and one column can only refer to a key of one",
                    target->name, target->key_count);
}

bool build_entity_links(Builder *builder, Entity *entity, const Doc *definition)
{
    const Doc *lookups = doc_get(definition, "lookups"), *columns = doc_get(definition, "columns");
    entity->lookup_count = doc_count(lookups);
    entity->lookups = g_new0(Lookup, entity->lookup_count);
    bool ok = true;
    for (size_t i = 0; ok && i < entity->lookup_count; i++) {
        ok = build_lookup(builder, entity, &entity->lookups[i], doc_item(lookups, i));
    }
    for (size_t i = 0; ok && i < entity->column_count; i++) {
        ok = !entity->columns[i].references ||
             check_reference(builder, doc_get(doc_item(columns, i), "references"));
    }
    return ok;
}

void entity_clear(Entity *entity)
{
    for (size_t i = 0; i < entity->column_count; i++) {
        g_strfreev(entity->columns[i].from);
        g_strfreev(entity->columns[i].one_of);
    }
    for (size_t i = 0; i < entity->lookup_count; i++) {
        g_free(entity->lookups[i].by);
    }
    for (size_t i = 0; i < SYSTEM_COUNT; i++) {
        g_free(entity->system[i]);
    }
    g_free(entity->columns);
    g_free(entity->key);
    g_free(entity->lookups);
}
