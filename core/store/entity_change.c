#include "core/store/entity_change.h"

#include "core/model/names.h"
#include "core/model/settings.h"

static void pair(EntityChange *change, size_t new_index, int old_index)
{
    change->origins[new_index] = &change->old->columns[old_index];
    change->successors[old_index] = &change->new->columns[new_index];
}

/* `renamed_from` counts only while the new name is free, so that applying it again is harmless. One
 * rename may free the name for another. */
static void follow_renames(EntityChange *change)
{
    for (size_t i = 0; i < change->new->column_count; i++) {
        const Column *column = &change->new->columns[i];
        if (!column->renamed_from || entity_column_index(change->old, column->name) >= 0) {
            continue;
        }
        while (column && column->renamed_from) {
            int former = entity_column_index(change->old, column->renamed_from);
            if (former < 0 || change->successors[former]) {
                break;
            }
            pair(change, (size_t)(column - change->new->columns), former);
            column = entity_column(change->new, column->renamed_from, nullptr);
        }
    }
}

EntityChange *entity_change_new(const Model *old_model, const Entity *old, const Model *new_model,
                                const Entity *new)
{
    EntityChange *change = g_new(EntityChange, 1);
    *change = (EntityChange){old_model,
                             new_model,
                             old,
                             new,
                             g_new0(const Column *, new->column_count),
                             g_new0(const Column *, old->column_count)};
    follow_renames(change);
    for (size_t i = 0; i < new->column_count; i++) {
        const char *name = new->columns[i].name;
        bool in_place = i < old->column_count && strcmp(old->columns[i].name, name) == 0;
        int same = in_place ? (int)i : entity_column_index(old, name);
        if (!change->origins[i] && same >= 0 && !change->successors[same]) {
            pair(change, i, same);
        }
    }
    return change;
}

void entity_change_free(EntityChange *change)
{
    if (change) {
        g_free(change->origins);
        g_free(change->successors);
        g_free(change);
    }
}

/* nullptr gives nullptr. */
static const Column *origin_of(const EntityChange *change, const Column *column)
{
    return column ? change->origins[column - change->new->columns] : nullptr;
}

static bool same_columns(const EntityChange *change, const size_t *old, size_t old_count,
                         const size_t *new, size_t new_count)
{
    bool same = old_count == new_count;
    for (size_t i = 0; same && i < new_count; i++) {
        same = change->origins[new[i]] == &change->old->columns[old[i]];
    }
    return same;
}

static bool same_previous_of(const EntityChange *change, const Column *old, const Column *new)
{
    if (!old->previous_of || !new->previous_of) {
        return old->previous_of == new->previous_of;
    }
    return origin_of(change, entity_column(change->new, new->previous_of, nullptr)) ==
           entity_column(change->old, old->previous_of, nullptr);
}

static bool column_is_safe(const EntityChange *change, const Column *old, const Column *new,
                           GError **error)
{
    bool depends_on_data = old->type.kind == VALUE_INTEGER && new->type.kind == VALUE_DECIMAL;
    if (!depends_on_data && !type_holds(new->type, old->type)) {
        g_autofree char *from = type_to_text(old->type), *to = type_to_text(new->type);
        return FAIL(error,
                    "the column %s can't change from %s to %s, because a type can only widen: "
                    "keep the type, or add a new column",
                    new->name, from, to);
    }
    if (old->on_change != new->on_change) {
        const char *const *names = setting_find(SCOPE_COLUMN, "on_change", nullptr)->choices;
        return FAIL(error,
                    "on_change of the column %s can't change from %s to %s: keep on_change and "
                    "versioning as they were, or add a new column",
                    new->name, names[old->on_change], names[new->on_change]);
    }
    return same_previous_of(change, old, new) ||
           FAIL(error, "previous_of of the column %s can't change: add a new column instead",
                new->name);
}

void entity_change_replace_unsafe_columns(EntityChange *change)
{
    for (size_t i = 0; i < change->new->column_count; i++) {
        const Column *origin = change->origins[i], *column = &change->new->columns[i];
        if (origin && !column->is_key && !column_is_safe(change, origin, column, nullptr)) {
            change->successors[origin - change->old->columns] = nullptr;
            change->origins[i] = nullptr;
        }
    }
}

static const char *changed_calendar_setting(const CalendarSettings *old,
                                            const CalendarSettings *new)
{
    if (old->fiscal_start != new->fiscal_start) {
        return "fiscal_start";
    }
    if (old->fiscal_named_by_start != new->fiscal_named_by_start) {
        return "fiscal_year_named";
    }
    if (old->fiscal_weeks != new->fiscal_weeks) {
        return "fiscal_weeks";
    }
    return old->week_start != new->week_start ? "week_start" : nullptr;
}

/* The first setting that is fixed once there are rows, and differs; or nullptr. */
static const char *changed_fixed_setting(const EntityChange *change)
{
    const Entity *old = change->old, *new = change->new;
    const Model *old_model = change->old_model, *new_model = change->new_model;
    if (old->kind != new->kind) {
        return "its kind";
    }
    if (new->kind == ENTITY_CALENDAR) {
        return changed_calendar_setting(&old->calendar, &new->calendar);
    }
    if ((old_model->zone || new_model->zone) &&
        strcmp(old_model->timezone, new_model->timezone) != 0) {
        return "the warehouse's timezone";
    }
    if (old_model->high_date != new_model->high_date) {
        return "the warehouse's high_date";
    }
    if (!same_columns(change, old->key, old->key_count, new->key, new->key_count)) {
        return "its key";
    }
    if (old->first_valid_from != new->first_valid_from) {
        return "first_valid_from";
    }
    return old->distribute != new->distribute ? "distribute" : nullptr;
}

bool entity_change_is_safe(const EntityChange *change, bool may_drop_columns, GError **error)
{
    const Entity *old = change->old;
    const char *setting = changed_fixed_setting(change);
    if (setting) {
        return FAIL(error, "%s can't change: keep it, or empty the entity with `reset %s` first",
                    setting, old->name);
    }
    for (size_t i = 0; i < old->column_count; i++) {
        const Column *column = &old->columns[i];
        if (!change->successors[i] && !may_drop_columns) {
            return FAIL(error,
                        "the column %s can't be left out: declare it, name it in another's "
                        "renamed_from, or remove it and its data with `drop %s.%s`",
                        column->name, old->name, column->name);
        }
        if (change->successors[i] &&
            !column_is_safe(change, column, change->successors[i], error)) {
            return false;
        }
    }
    return true;
}

static bool same_lookup(const EntityChange *change, const Lookup *old, const Lookup *new)
{
    return strcmp(old->name, new->name) == 0 && strcmp(old->target->name, new->target->name) == 0 &&
           old->target->kind == new->target->kind &&
           same_columns(change, old->by, old->by_count, new->by, new->by_count) &&
           !old->at == !new->at && origin_of(change, new->at) == old->at &&
           old->source_id == new->source_id && old->durable == new->durable;
}

bool entity_change_alters_lookups(const EntityChange *change)
{
    bool same = change->old->lookup_count == change->new->lookup_count;
    for (size_t i = 0; same && i < change->new->lookup_count; i++) {
        same = same_lookup(change, &change->old->lookups[i], &change->new->lookups[i]);
    }
    return !same;
}

bool entity_change_alters_tables(const EntityChange *change)
{
    const Entity *old = change->old, *new = change->new;
    bool same = old->column_count == new->column_count && !entity_change_alters_lookups(change);
    for (size_t i = 0; same && i < new->column_count; i++) {
        const Column *before = &old->columns[i], *column = &new->columns[i];
        same = change->origins[i] == before && strcmp(before->name, column->name) == 0 &&
               type_equal(before->type, column->type) && before->reference == column->reference;
    }
    for (size_t i = 0; same && i < SYSTEM_COUNT; i++) {
        same = g_strcmp0(old->system[i], new->system[i]) == 0;
    }
    return !same;
}

bool entity_change_needs_rebuild(const EntityChange *change)
{
    const Entity *new = change->new;
    for (size_t i = 0; i < new->column_count; i++) {
        const Column *column = &new->columns[i], *origin = change->origins[i];
        bool may_be_looked_up = column->is_key || new->lookup_count;
        if (origin ? may_be_looked_up && origin->type.kind != column->type.kind
                   : column->previous_of != nullptr) {
            return true;
        }
    }
    return new->lookup_count && entity_change_alters_lookups(change);
}

const char *entity_change_former_name(const EntityChange *change, const char *name)
{
    int column = entity_column_index(change->new, name);
    if (column >= 0) {
        return change->origins[column] ? change->origins[column]->name : nullptr;
    }
    for (size_t i = 0; i < SYSTEM_COUNT; i++) {
        if (g_strcmp0(change->new->system[i], name) == 0) {
            return change->old->system[i];
        }
    }
    return entity_lookup_index(change->old, name) >= 0 ? name : nullptr;
}

static void describe_column(const char *entity, const Column *old, const Column *new,
                            GPtrArray *lines)
{
    g_autofree char *type = type_to_text(new->type);
    if (!old) {
        g_ptr_array_add(lines, g_strdup_printf("add column %s.%s (%s)", entity, new->name, type));
        return;
    }
    if (strcmp(old->name, new->name) != 0) {
        g_ptr_array_add(lines,
                        g_strdup_printf("rename column %s.%s to %s", entity, old->name, new->name));
    }
    if (!type_equal(old->type, new->type)) {
        g_ptr_array_add(lines,
                        g_strdup_printf("change column %s.%s to %s", entity, new->name, type));
    }
}

static void describe_lookups(const Entity *entity, const Entity *other, const char *verb,
                             GPtrArray *lines)
{
    for (size_t i = 0; i < entity->lookup_count; i++) {
        const char *name = entity->lookups[i].name;
        if (entity_lookup_index(other, name) < 0) {
            g_ptr_array_add(lines, g_strdup_printf("%s look-up %s.%s", verb, entity->name, name));
        }
    }
}

void entity_change_describe(const EntityChange *change, GPtrArray *lines)
{
    const Entity *old = change->old, *new = change->new;
    if (old->kind == ENTITY_CALENDAR || new->kind == ENTITY_CALENDAR) {
        return;
    }
    for (size_t i = 0; i < new->column_count; i++) {
        describe_column(new->name, change->origins[i], &new->columns[i], lines);
    }
    for (size_t i = 0; i < old->column_count; i++) {
        if (!change->successors[i]) {
            g_ptr_array_add(
                lines, g_strdup_printf("remove column %s.%s", old->name, old->columns[i].name));
        }
    }
    describe_lookups(new, old, "add", lines);
    describe_lookups(old, new, "remove", lines);
}
