#include "core/input/number.h"
#include "core/input/origin.h"
#include "core/input/text.h"
#include "db/expr.h"

struct Converter {
    const Binding *binding;
    const Entity *entity;
    GStrv nulls;
    GPtrArray *exprs; /* one for each of the binding's formulas */
    Rules *rules;
    Value *values, *operands;
    Value *numbers; /* what the operands stand for under a decimal mark */
    size_t *others; /* the columns that are read and aren't part of the key */
    size_t other_count;
    GString *reason;
    Arena arena;

    const RawRow *row;
    Reading *reading;
};

Converter *converter_new(const Binding *binding, GError **error)
{
    const BindingOptions *options = &binding->options;
    size_t column_count = options->entity->column_count;
    g_autoptr(Converter) converter = g_new(Converter, 1);
    *converter = (Converter){.binding = binding,
                             .entity = options->entity,
                             .nulls = options->settings->nulls,
                             .exprs = g_ptr_array_new_with_free_func((GDestroyNotify)expr_free),
                             .values = g_new0(Value, column_count),
                             .others = g_new(size_t, column_count),
                             .reason = g_string_new(nullptr)};
    size_t most_operands = 0;
    for (guint i = 0; i < binding->formulas->len; i++) {
        const Formula *formula = &g_array_index(binding->formulas, Formula, i);
        Expr *expr = expr_new(formula->sql, (const char *const *)formula->names, nullptr, error);
        if (!expr) {
            return nullptr;
        }
        g_ptr_array_add(converter->exprs, expr);
        most_operands = MAX(most_operands, formula->count);
    }
    converter->operands = g_new(Value, most_operands);
    converter->numbers = g_new(Value, most_operands);
    for (guint i = 0; binding->parse.decimal_mark && i < converter->exprs->len; i++) {
        expr_use_numbers(converter->exprs->pdata[i], converter->numbers);
    }

    g_autofree bool *exempt = g_new(bool, column_count);
    for (size_t i = 0; i < column_count; i++) {
        exempt[i] = binding->columns[i].kind == ORIGIN_NONE || options->keys_only;
        if (!exempt[i] && !options->entity->columns[i].is_key) {
            converter->others[converter->other_count++] = i;
        }
    }
    converter->rules =
        rules_new(options->model, options->entity, exempt, options->references, error);
    return converter->rules ? g_steal_pointer(&converter) : nullptr;
}

void converter_free(Converter *converter)
{
    if (!converter) {
        return;
    }
    g_ptr_array_unref(converter->exprs);
    rules_free(converter->rules);
    g_string_free(converter->reason, TRUE);
    arena_clear(&converter->arena);
    g_free(converter->values);
    g_free(converter->operands);
    g_free(converter->numbers);
    g_free(converter->others);
    g_free(converter);
}

/* The first reason stands. Always false. */
G_GNUC_PRINTF(3, 4)
static bool reject(Converter *converter, int field, const char *format, ...)
{
    Reading *reading = converter->reading;
    if (reading->verdict != ROW_REJECTED) {
        va_list arguments;
        va_start(arguments, format);
        g_string_vprintf(converter->reason, format, arguments);
        va_end(arguments);
        reading->verdict = ROW_REJECTED;
        reading->reason = converter->reason->str;
        reading->field = field;
    }
    return false;
}

static bool may_mean_null(Field field)
{
    static const char *const words[] = {"na", "n/a", "#n/a", "nan", "null", "none", "\\n", "-"};
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        if (field.length == strlen(words[i]) &&
            g_ascii_strncasecmp(field.text, words[i], field.length) == 0) {
            return true;
        }
    }
    return false;
}

static bool reject_value(Converter *converter, const Origin *origin, Field field, const char *fault)
{
    g_autoptr(GString) excerpt = g_string_new(nullptr);
    g_autofree char *type = origin->type.size ? type_to_text(origin->type) : nullptr;
    text_append_excerpt(excerpt, field);
    return reject(converter, origin->field, "%s%s%s: %s %s%s", origin->name, type ? " " : "",
                  type ? type : "", excerpt->str, fault,
                  may_mean_null(field) ? "; if it means no value, list it in `nulls` under input"
                                       : "");
}

static const char DAMAGED[] = "has a NUL, or bytes that aren't UTF-8; correct it at its source";

static const Formula *formula_of(const Converter *converter, const Origin *origin)
{
    return &g_array_index(converter->binding->formulas, Formula, origin->formula);
}

static bool set_operands(Converter *converter, const Origin *origin)
{
    const Formula *formula = formula_of(converter, origin);
    for (size_t i = 0; i < formula->count; i++) {
        Field field = field_trim(row_field(converter->row, (size_t)formula->fields[i]));
        field = field_without_null(field, converter->nulls);
        if (field.damaged) {
            return reject(converter, formula->fields[i], "%s %s", formula->names[i], DAMAGED);
        }
        field = field_compose(field, &converter->arena);
        converter->operands[i] =
            field.length ? value_bytes(VALUE_TEXT, field.text, field.length) : VALUE_NONE;
        const ParseOptions *parse = &converter->binding->parse;
        if (!parse->decimal_mark || !field.length ||
            parse_value(&field, TYPE_OF(VALUE_DECIMAL), parse, &converter->arena,
                        &converter->numbers[i])) {
            converter->numbers[i] = VALUE_NONE;
        }
    }
    return true;
}

static bool reject_formula(Converter *converter, const Origin *origin, const char *fault)
{
    return reject(converter, -1, "%s: `%s` fails on this row: %s", origin->name,
                  formula_of(converter, origin)->sql, fault);
}

/* Whether the text is a native field's, passed through. */
static bool is_native_operand(const Converter *converter, const Formula *formula, Value text)
{
    text.kind = VALUE_TEXT;
    for (size_t i = 0; i < formula->count; i++) {
        if (row_field(converter->row, (size_t)formula->fields[i]).native &&
            value_equal(&converter->operands[i], &text)) {
            return true;
        }
    }
    return false;
}

static Field spell_number(Converter *converter, const Value *number, bool exactly)
{
    char *text = arena_bytes(&converter->arena, G_ASCII_DTOSTR_BUF_SIZE);
    if (number->kind == VALUE_INTEGER) {
        g_snprintf(text, G_ASCII_DTOSTR_BUF_SIZE, "%" G_GINT64_FORMAT, number->integer);
    } else {
        /* SQLite's own 15 digits leave out the noise of binary arithmetic: 0.1 + 0.2 is 0.3. */
        g_ascii_formatd(text, G_ASCII_DTOSTR_BUF_SIZE, exactly ? "%.17g" : "%.15g", number->real);
    }
    return (Field){.text = text, .length = (uint32_t)strlen(text), .native = true};
}

static bool compute_field(Converter *converter, const Origin *origin, Field *field)
{
    if (!set_operands(converter, origin)) {
        return false;
    }
    Value result;
    const char *fault =
        expr_evaluate(converter->exprs->pdata[origin->formula], converter->operands, &result);
    if (fault) {
        return reject_formula(converter, origin, fault);
    }
    if (result.kind == VALUE_NULL) {
        *field = field_of("", 0);
    } else if (!value_has_bytes(&result)) {
        *field = spell_number(converter, &result, origin->type.kind == VALUE_REAL);
    } else if (text_valid_length(result.text, result.length) < result.length) {
        return reject_formula(converter, origin, "the result is not text");
    } else {
        *field = field_of(arena_copy(&converter->arena, result.text, result.length), result.length);
        field->native = is_native_operand(converter, formula_of(converter, origin), result);
        *field = origin->parse.keeps_spaces ? *field : field_trim(*field);
    }
    return true;
}

/* The functions from here on are false where they reject the row. */

static inline bool take_field(Converter *converter, const Origin *origin, Field *field)
{
    if (origin->kind == ORIGIN_SQL) {
        return compute_field(converter, origin, field);
    }
    *field = row_field(converter->row, (size_t)origin->field);
    *field = field_without_null(origin->parse.keeps_spaces ? *field : field_trim(*field),
                                converter->nulls);
    return !field->damaged || reject_value(converter, origin, *field, DAMAGED);
}

static bool parse_field(Converter *converter, const Origin *origin, Value *value)
{
    Field field;
    *value = VALUE_NONE;
    if (!take_field(converter, origin, &field)) {
        return false;
    }
    const char *fault =
        field.length ? parse_value(&field, origin->type, &origin->parse, &converter->arena, value)
                     : nullptr;
    if (fault) {
        *value = VALUE_NONE;
        return reject_value(converter, origin, field, fault);
    }
    return true;
}

/* Most fields need neither trimming nor composing, and fit. This spares them the copying. */
static inline bool take_value(Converter *converter, const Origin *origin, Value *value)
{
    const RawRow *row = converter->row;
    if (origin->kind == ORIGIN_FIELD && (size_t)origin->field < row->count && !converter->nulls) {
        const Field *field = &row->fields[origin->field];
        if (field_is_trimmed(field) && !field->damaged) {
            if (origin->type.kind == VALUE_TEXT &&
                (origin->type.size == 0 || field->length <= origin->type.size) &&
                text_is_ascii(field->text, field->length)) {
                *value = value_bytes(VALUE_TEXT, field->text, field->length);
                return true;
            }
            if (!parse_value(field, origin->type, &origin->parse, &converter->arena, value)) {
                return true;
            }
        }
    }
    return parse_field(converter, origin, value);
}

static bool holds(Converter *converter, const Origin *condition)
{
    Truth truth;
    if (!set_operands(converter, condition)) {
        return false;
    }
    const char *fault =
        expr_test(converter->exprs->pdata[condition->formula], converter->operands, &truth);
    return fault ? reject_formula(converter, condition, fault) : truth == TRUTH_TRUE;
}

static void read_key(Converter *converter)
{
    const Entity *entity = converter->entity;
    const Origin *columns = converter->binding->columns;
    bool readable = true;
    bool empty = true;
    for (size_t i = 0; i < entity->key_count; i++) {
        Value *value = &converter->values[entity->key[i]];
        readable &= take_value(converter, &columns[entity->key[i]], value);
        empty &= value->kind == VALUE_NULL;
    }
    converter->reading->key = !readable ? KEY_UNREADABLE : empty ? KEY_EMPTY : KEY_READ;
    if (converter->reading->key == KEY_EMPTY) {
        const Origin *first = &columns[entity->key[0]];
        reject(converter, first->field, "%s: the key is empty%s", first->name,
               entity->key_count > 1 ? " in every part" : "");
    }
}

static bool is_slice(const Binding *binding, const Origin *origin)
{
    return binding->slice.kind == ORIGIN_FIELD && origin->kind == ORIGIN_FIELD &&
           origin->field == binding->slice.field;
}

static Value read_slice(Converter *converter)
{
    const Origin *slice = &converter->binding->slice;
    Value time;
    if (take_value(converter, slice, &time) && time.kind == VALUE_NULL) {
        reject(converter, slice->field, "%s: is empty, so the row belongs to no slice",
               slice->name);
    }
    converter->reading->unsliced = time.kind == VALUE_NULL;
    return time;
}

static void read_time(Converter *converter, Value slice_time)
{
    const Binding *binding = converter->binding;
    const Origin *origin = &binding->time;
    Value time = slice_time;
    if (origin->kind == ORIGIN_NOW) {
        time = value_timestamp(binding->options.now);
    } else if (!is_slice(binding, origin) && !take_value(converter, origin, &time)) {
        return;
    }
    if (time.kind == VALUE_NULL) {
        if (binding->options.settings->feed != FEED_SNAPSHOT) {
            reject(converter, origin->field, "%s: is empty, so the row has no time", origin->name);
        }
    } else if (time.integer >= binding->parse.high_date) {
        char text[INSTANT_TEXT_SIZE];
        instant_format(time.integer, text);
        reject(converter, origin->field, "%s: %s is not before the high date", origin->name, text);
    } else {
        converter->reading->time = time.integer;
    }
}

static void read_end(Converter *converter)
{
    Value end;
    if (take_value(converter, &converter->binding->end, &end) && end.kind != VALUE_NULL &&
        end.integer < converter->binding->open_from) {
        converter->reading->end = end.integer;
    }
}

static Value read_sequence(Converter *converter, Value slice_time)
{
    static const ValueKind kinds[] = {VALUE_DECIMAL, VALUE_TIMESTAMP, VALUE_TEXT};
    const Origin *origin = &converter->binding->sequence;
    Field field = {};
    if (is_slice(converter->binding, origin)) {
        return slice_time;
    }
    if (origin->kind == ORIGIN_LINE) {
        Value line = value_integer(converter->row->line);
        field = spell_number(converter, &line, true);
    } else if (!take_field(converter, origin, &field) || field.length == 0) {
        return VALUE_NONE;
    }
    Value value = VALUE_NONE;
    /* With a format it is a time, even if it looks like a number. */
    for (size_t i = origin->parse.format != nullptr; i < G_N_ELEMENTS(kinds); i++) {
        if (!parse_value(&field, TYPE_OF(kinds[i]), &origin->parse, &converter->arena, &value)) {
            break;
        }
    }
    return value;
}

/* What places the row: its key, its time and its sequence. They are read even from a bad row. */
static void read_identity(Converter *converter)
{
    const Binding *binding = converter->binding;
    Value slice_time = binding->slice.kind ? read_slice(converter) : VALUE_NONE;
    read_key(converter);
    if (binding->time.kind) {
        read_time(converter, slice_time);
    }
    if (binding->sequence.kind) {
        converter->reading->sequence = read_sequence(converter, slice_time);
    }
}

static bool read_others(Converter *converter, GError **error)
{
    const Origin *columns = converter->binding->columns;
    for (size_t i = 0; i < converter->other_count; i++) {
        size_t column = converter->others[i];
        if (!take_value(converter, &columns[column], &converter->values[column])) {
            return true;
        }
    }
    if (converter->binding->end.kind) {
        read_end(converter);
    }
    Breach breach;
    if (!rules_test(converter->rules, converter->values, &breach, error)) {
        return false;
    }
    if (breach.reason) {
        reject(converter, columns[breach.column].field, "%s", breach.reason);
    }
    return true;
}

static void check_width(Converter *converter)
{
    size_t count = converter->row->count;
    size_t width = converter->binding->width;
    if (count > width || converter->binding->options.settings->short_rows != SHORT_ROWS_PAD) {
        reject(converter, -1, "the row has %zu field%s, but the header has %zu; %s", count,
               count == 1 ? "" : "s", width,
               count > width ? "quote values that hold the separator"
                             : "`short_rows: pad` reads the missing ones as empty");
    }
}

bool converter_read(Converter *converter, const RawRow *row, Reading *reading, GError **error)
{
    const Binding *binding = converter->binding;
    *reading = (Reading){.verdict = ROW_PRESENT,
                         .key = KEY_EMPTY,
                         .values = converter->values,
                         .time = INSTANT_NONE,
                         .end = INSTANT_NEVER,
                         .field = -1};
    converter->row = row;
    converter->reading = reading;
    arena_reset(&converter->arena);
    if (row->count != binding->width) {
        check_width(converter);
    }
    if (binding->filter.kind && reading->verdict == ROW_PRESENT &&
        !holds(converter, &binding->filter) && reading->verdict == ROW_PRESENT) {
        reading->verdict = ROW_FILTERED;
    } else {
        read_identity(converter);
    }
    if (binding->deleted_when.kind && reading->verdict == ROW_PRESENT &&
        holds(converter, &binding->deleted_when)) {
        reading->verdict = ROW_DELETED;
    }
    if (reading->verdict == ROW_PRESENT && !read_others(converter, error)) {
        return false;
    }
    for (size_t i = 0; reading->verdict != ROW_PRESENT && i < converter->other_count; i++) {
        converter->values[converter->others[i]] = VALUE_NONE;
    }
    return true;
}

int sequence_compare(const Value *a, const Value *b)
{
    if (a->kind != b->kind) {
        return a->kind < b->kind ? -1 : 1;
    }
    if (a->kind == VALUE_DECIMAL) {
        return decimal_compare(a, b);
    }
    if (a->kind == VALUE_TIMESTAMP) {
        return (a->integer > b->integer) - (a->integer < b->integer);
    }
    int order = memcmp(a->text, b->text, MIN(a->length, b->length));
    return order ? order : (a->length > b->length) - (a->length < b->length);
}
