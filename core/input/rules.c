#include "core/input/rules.h"

#include "core/input/header.h"
#include "core/input/parse.h"
#include "core/input/text.h"
#include "db/expr.h"

/* The rules of one column. */
typedef struct {
    size_t column;
    Value *allowed; /* one for each entry of `one_of` */
    Expr *check;
    size_t *operands; /* the columns that `check` reads */
    Value *arguments;
    size_t operand_count;
} Rule;

struct Rules {
    const Entity *entity;
    ReferenceTest references;
    Rule *rules;
    size_t count;
    GString *reason;
    Arena arena;
};

static bool read_allowed(Rules *rules, const Model *model, Rule *rule, GError **error)
{
    const Column *column = &rules->entity->columns[rule->column];
    ParseOptions options = {.zone = model->zone, .high_date = model->high_date};
    rule->allowed = ARENA_NEW(&rules->arena, Value, g_strv_length(column->one_of));
    for (size_t i = 0; column->one_of[i]; i++) {
        if (!parse_typed(column->one_of[i], column->type, &options, &rules->arena,
                         &rule->allowed[i], error)) {
            return false;
        }
    }
    return true;
}

static bool read_check(Rules *rules, Rule *rule, GError **error)
{
    const char *sql = rules->entity->columns[rule->column].check;
    g_auto(GStrv) names = expr_names(sql, error);
    if (!names) {
        return false;
    }
    rule->operand_count = g_strv_length(names);
    rule->operands = ARENA_NEW(&rules->arena, size_t, rule->operand_count);
    rule->arguments = ARENA_NEW(&rules->arena, Value, rule->operand_count);
    ValueKind *kinds = ARENA_NEW(&rules->arena, ValueKind, rule->operand_count);
    for (size_t i = 0; names[i]; i++) {
        const Column *operand = entity_column(rules->entity, names[i], error);
        if (!operand) {
            return false;
        }
        rule->operands[i] = (size_t)(operand - rules->entity->columns);
        kinds[i] = operand->type.kind;
    }
    rule->check = expr_new(sql, (const char *const *)names, kinds, error);
    return rule->check != nullptr;
}

Rules *rules_new(const Model *model, const Entity *entity, const bool *exempt,
                 ReferenceTest references, GError **error)
{
    g_autoptr(Rules) rules = g_new(Rules, 1);
    *rules = (Rules){.entity = entity,
                     .references = references,
                     .rules = g_new0(Rule, entity->column_count),
                     .reason = g_string_new(nullptr)};
    for (size_t i = 0; i < entity->column_count; i++) {
        const Column *column = &entity->columns[i];
        if ((exempt && exempt[i]) ||
            !(column->required || column->one_of || column->check || column->references)) {
            continue;
        }
        Rule *rule = &rules->rules[rules->count++];
        rule->column = i;
        if ((column->one_of && !read_allowed(rules, model, rule, error)) ||
            (column->check && !read_check(rules, rule, error))) {
            g_prefix_error(error, "the rules of %s.%s: ", entity->name, column->name);
            return nullptr;
        }
    }
    return g_steal_pointer(&rules);
}

void rules_free(Rules *rules)
{
    if (!rules) {
        return;
    }
    for (size_t i = 0; i < rules->count; i++) {
        expr_free(rules->rules[i].check);
    }
    arena_clear(&rules->arena);
    g_string_free(rules->reason, TRUE);
    g_free(rules->rules);
    g_free(rules);
}

G_GNUC_PRINTF(4, 5)
static const char *describe(Rules *rules, const Column *column, const Value *value,
                            const char *format, ...)
{
    g_autofree char *text = value_to_text(value);
    g_string_printf(rules->reason, "%s: ", column->name);
    if (text) {
        text_append_excerpt(rules->reason, field_of(text, strlen(text)));
        g_string_append_c(rules->reason, ' ');
    }
    va_list arguments;
    va_start(arguments, format);
    g_string_append_vprintf(rules->reason, format, arguments);
    va_end(arguments);
    return rules->reason->str;
}

static bool is_allowed(const Rule *rule, const Column *column, const Value *value)
{
    for (size_t i = 0; column->one_of[i]; i++) {
        if (value_equal(value, &rule->allowed[i])) {
            return true;
        }
    }
    return false;
}

static const char *test_check(Rules *rules, const Rule *rule, const Value *values)
{
    const Column *column = &rules->entity->columns[rule->column];
    for (size_t i = 0; i < rule->operand_count; i++) {
        rule->arguments[i] = values[rule->operands[i]];
    }
    Truth truth;
    const char *fault = expr_test(rule->check, rule->arguments, &truth);
    if (!fault && truth != TRUTH_FALSE) {
        return nullptr;
    }
    return describe(rules, column, &values[rule->column], "fails the check `%s`%s%s", column->check,
                    fault ? ": " : "", fault ? fault : "");
}

static bool test_rule(Rules *rules, const Rule *rule, const Value *values, const char **reason,
                      GError **error)
{
    const Column *column = &rules->entity->columns[rule->column];
    const Value *value = &values[rule->column];
    if (value->kind == VALUE_NULL) {
        *reason =
            column->required ? describe(rules, column, value, "is empty, but required") : nullptr;
        return true;
    }
    if (column->one_of && !is_allowed(rule, column, value)) {
        g_autofree char *list = header_list((const char *const *)column->one_of);
        *reason = describe(rules, column, value, "is not in one_of: %s", list);
        return true;
    }
    *reason = rule->check ? test_check(rules, rule, values) : nullptr;
    bool found = true;
    if (!*reason && column->references && rules->references.test &&
        !rules->references.test(rules->references.context, rule->column, value, &found, error)) {
        return false;
    }
    if (!found) {
        *reason = describe(rules, column, value,
                           "references no member of %s; load that member, then recycle",
                           column->references);
    }
    return true;
}

bool rules_test(Rules *rules, const Value *values, Breach *breach, GError **error)
{
    *breach = (Breach){};
    for (size_t i = 0; i < rules->count && !breach->reason; i++) {
        breach->column = rules->rules[i].column;
        if (!test_rule(rules, &rules->rules[i], values, &breach->reason, error)) {
            return false;
        }
    }
    return true;
}
