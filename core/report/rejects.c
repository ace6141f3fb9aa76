#include "core/report/rejects.h"

#include "core/input/tape.h"
#include "core/store/layout.h"

/* The names of one input's fields. They grow to the width of its widest row. */
typedef struct {
    GPtrArray *names;
    GHashTable *taken;
} Header;

struct Rejects {
    Batch *inputs; /* run_no, part and header, in that order */
    const Value *input;
    Header header; /* of `input` */
    Arena arena;
};

static void header_add(Header *header, const Field *field)
{
    char *name = field ? g_strndup(field->text, field->length) : nullptr;
    if (!name || !*name || g_hash_table_contains(header->taken, name)) {
        g_free(name);
        GString *made = g_string_new(nullptr);
        g_string_printf(made, "field_%u", header->names->len + 1);
        while (g_hash_table_contains(header->taken, made->str)) {
            g_string_append_c(made, '_');
        }
        name = g_string_free(made, FALSE);
    }
    g_ptr_array_add(header->names, name);
    g_hash_table_add(header->taken, name);
}

Rejects *rejects_new(Warehouse *warehouse, const char *entity, GError **error)
{
    const Entity *found = model_entity(warehouse->model, entity, error);
    Batch *inputs = found ? db_select(warehouse->db, "iix",
                                      "SELECT run_no, part, header FROM sk_inputs WHERE entity_id ="
                                      " (SELECT entity_id FROM sk_entities WHERE name = $1)"
                                      " ORDER BY run_no, part",
                                      DB_ARGS(value_text(found->name)), error)
                          : nullptr;
    if (!inputs) {
        return nullptr;
    }
    Rejects *rejects = g_new0(Rejects, 1);
    rejects->inputs = inputs;
    rejects->header.names = g_ptr_array_new_with_free_func(g_free);
    rejects->header.taken = g_hash_table_new(g_str_hash, g_str_equal);
    return rejects;
}

void rejects_free(Rejects *rejects)
{
    if (rejects) {
        batch_free(rejects->inputs);
        g_hash_table_unref(rejects->header.taken);
        g_ptr_array_unref(rejects->header.names);
        arena_clear(&rejects->arena);
        g_free(rejects);
    }
}

static int compare_inputs(const void *left, const void *right)
{
    const Value *a = left;
    const Value *b = right;
    size_t part = a[0].integer == b[0].integer;
    return (a[part].integer > b[part].integer) - (a[part].integer < b[part].integer);
}

static void rejects_use_input(Rejects *rejects, const Value *row)
{
    const Batch *inputs = rejects->inputs;
    const Value wanted[] = {row[REJECT_RUN], row[REJECT_PART]};
    const Value *input = inputs->count ? bsearch(wanted, inputs->values, inputs->count,
                                                 inputs->width * sizeof(Value), compare_inputs)
                                       : nullptr;
    if (input == rejects->input) {
        return;
    }
    rejects->input = input;
    g_hash_table_remove_all(rejects->header.taken);
    g_ptr_array_set_size(rejects->header.names, 0);
    size_t count = 0;
    const Field *fields =
        input ? fields_unpack(input[2].text, input[2].length, &rejects->arena, &count) : nullptr;
    for (size_t i = 0; i < count; i++) {
        header_add(&rejects->header, &fields[i]);
    }
}

Reject rejects_decode(Rejects *rejects, const Value *row)
{
    arena_reset(&rejects->arena);
    rejects_use_input(rejects, row);
    Reject reject = {
        .id = row[REJECT_ID].integer,
        .run_no = row[REJECT_RUN].integer,
        .line = row[REJECT_LINE].integer,
        .reason = row[REJECT_REASON],
        .field = row[REJECT_FIELD].kind == VALUE_NULL ? -1 : (int)row[REJECT_FIELD].integer,
    };
    reject.fields =
        fields_unpack(row[REJECT_ROW].text, row[REJECT_ROW].length, &rejects->arena, &reject.count);
    while (rejects->header.names->len < reject.count) {
        header_add(&rejects->header, nullptr);
    }
    reject.names = (const char *const *)rejects->header.names->pdata;
    return reject;
}
