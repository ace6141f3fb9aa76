/* From a fact to its dimensions, and from a member to its facts. */
#include "tui/screens/rows.h"

#include "core/browse/links.h"
#include "core/repair/erase.h"
#include "core/store/member_key.h"
#include "tui/console/app.h"
#include "tui/console/change.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/text.h"
#include "tui/widgets/figures.h"

/* One way on, where there are several to choose from. */
typedef struct {
    const char *title;
    BrowseQuery query;
    int64_t first_id;
} Way;

static View *way_open(const Way *way)
{
    return rows_new(way->title, &way->query, way->first_id);
}

static Outcome take_way(View *view)
{
    return (Outcome){.close = true, .push = way_open(list_item(view))};
}

static Way *add_way(Sheet *sheet, const Entity *entity, const Lookup *lookup)
{
    Way *way = ARENA_NEW(&sheet->arena, Way, 1);
    *way = (Way){.title = entity->name, .query.entity = entity->name};
    sheet_add_row(sheet, way, "%s.%s", entity->name, lookup->name);
    sheet_add(sheet, ROLE_STRONG, entity->name);
    sheet_add(sheet, ROLE_PLAIN, lookup->name);
    return way;
}

static Outcome choose_way(const char *title, Sheet *ways)
{
    static const Binding bindings[] = {{ACTION_OPEN, take_way, "rows", list_needs_row}, {}};
    static const ListClass class = {.bindings = bindings};
    g_autoptr(Sheet) sheet = ways;
    if (sheet->rows->len == 1) {
        return OUTCOME_PUSH(way_open(sheet_row(sheet, 0)->item));
    }
    View *view = list_new(&class, title, nullptr);
    list_show(view, g_steal_pointer(&sheet));
    return OUTCOME_PUSH(view);
}

static void add_sought(Sheet *sheet, const Layout *layout, const Lookup *lookup, const Value *row)
{
    g_autoptr(GString) sought = g_string_new(nullptr);
    for (size_t i = 0; i < lookup->by_count; i++) {
        const char *text = cells_text(sheet, layout, row, layout_column_place(lookup->by[i]));
        g_string_append_printf(sought, "%s%s %s", i ? ", " : "",
                               layout->entity->columns[lookup->by[i]].name,
                               text ? text : text_null_mark());
    }
    sheet_add(sheet, ROLE_MUTED, sought->str);
}

Outcome rows_follow_key(const Layout *layout, const Value *row, size_t place)
{
    static const SheetColumn columns[] = {{.title = "ENTITY"},
                                          {.title = "LOOK-UP"},
                                          {.title = "KEY", .right = true},
                                          {.title = "BY"}};
    const Entity *fact = layout->entity;
    bool is_chosen = cells_is_content(layout, place) && place > fact->column_count;
    Sheet *sheet = sheet_new();
    sheet_use_model(sheet, layout->model);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < fact->lookup_count; i++) {
        size_t own = layout_lookup_place(layout, i);
        const Lookup *lookup = &fact->lookups[i];
        if (is_chosen && own != place) {
            continue;
        }
        Way *way = add_way(sheet, lookup->target, lookup);
        sheet_add(sheet, cells_role(layout, row, own), cells_text(sheet, layout, row, own));
        add_sought(sheet, layout, lookup, row);
        way->query.scope = ROWS_ALL;
        if (lookup->durable || row[own].integer <= 0) {
            way->query.link = sheet_keep(sheet, links_to_target(lookup, row[own].integer), g_free);
        } else {
            way->first_id = row[own].integer;
        }
    }
    return choose_way("look-ups", sheet);
}

const char *rows_why_no_facts(const Layout *layout)
{
    g_autoptr(GArray) referrers = links_referrers(layout->model, layout->entity);
    return referrers->len ? nullptr : "no fact looks it up";
}

typedef struct {
    Subject subject;
    Sheet *sheet;
} FactSearch;

static bool find_facts([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                       GError **error)
{
    static const SheetColumn columns[] = {{.title = "FACT"}, {.title = "LOOK-UP"}};
    const Subject *subject = &((FactSearch *)data)->subject;
    Sheet *sheet = ((FactSearch *)data)->sheet;
    Model *model = warehouse->model;
    sheet_use_model(sheet, model);
    const Entity *entity = model_entity(model, subject->entity, error);
    g_autoptr(Layout) layout = entity ? layout_read(warehouse->db, model, entity, error) : nullptr;
    g_autoptr(Batch) versions =
        layout ? links_versions(warehouse, entity, subject->key->values, error) : nullptr;
    if (!versions) {
        return false;
    }
    const Value *rows = versions->values;
    size_t count = versions->count;
    for (size_t i = 0; i < versions->count; i++) {
        if (batch_row(versions, i)->integer == subject->number) {
            rows = batch_row(versions, i);
            count = 1;
        }
    }
    g_autofree char *member = member_key_to_text(entity, subject->key->values);
    g_autoptr(GArray) referrers = links_referrers(model, entity);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < referrers->len; i++) {
        const Referrer *referrer = &g_array_index(referrers, Referrer, i);
        Way *way = add_way(sheet, referrer->fact, referrer->lookup);
        way->title = sheet_format(sheet, "%s of %s%s", referrer->fact->name,
                                  subject->number ? "a version of " : "", member);
        way->query.link =
            sheet_keep(sheet, links_to_facts(layout, referrer->lookup, rows, count), g_free);
    }
    return referrers->len || FAIL(error, "No fact looks %s up", entity->name);
}

static Outcome facts_found([[maybe_unused]] View *view, void *data, const GError *error)
{
    FactSearch *search = data;
    return error ? outcome_say(ROLE_WARNING, "%s", error->message)
                 : choose_way("facts", g_steal_pointer(&search->sheet));
}

static void search_free(void *data)
{
    FactSearch *search = data;
    subject_clear(&search->subject);
    sheet_free(search->sheet);
    g_free(search);
}

Outcome rows_follow_to_facts(View *view, const Entity *entity, Batch *key, int64_t id)
{
    static const TaskClass class = {TASK_QUICK, nullptr,     false,
                                    find_facts, facts_found, search_free};
    FactSearch *search = g_new(FactSearch, 1);
    search->subject = subject_copy(&(Subject){.entity = entity->name, .key = key, .number = id});
    search->sheet = sheet_new();
    task_start(view, &class, search);
    return OUTCOME_NONE;
}

static char *ask_erase(Warehouse *warehouse, const Subject *subject, GError **error)
{
    const Entity *entity = model_entity(warehouse->model, subject->entity, error);
    g_autoptr(Batch) versions =
        entity ? links_versions(warehouse, entity, subject->key->values, error) : nullptr;
    if (!versions) {
        return nullptr;
    }
    g_autofree char *member = member_key_to_text(entity, subject->key->values);
    return g_strdup_printf("Erase %s from %s, with %s?\n\nIt also goes from undo data, rejects and "
                           "staging, and later input for it is dropped. This can't be undone.",
                           member, entity->name,
                           figure_counted((int64_t)versions->count, "row").text);
}

static char *perform_erase(Warehouse *warehouse, const Subject *subject, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < subject->key->width; i++) {
        const Value *part = &subject->key->values[i];
        GString *text = g_string_new(nullptr);
        value_append(text, part, 0);
        /* A typed time is read in the warehouse's zone, unless it names its own. */
        g_string_append(text, part->kind == VALUE_TIMESTAMP ? "Z" : "");
        g_ptr_array_add(parts, g_string_free(text, false));
    }
    g_ptr_array_add(parts, nullptr);
    int64_t removed;
    if (!erase_member(warehouse, subject->entity, (const char *const *)parts->pdata, &removed,
                      error)) {
        return nullptr;
    }
    return g_strdup_printf("Erased %s of %s", figure_counted(removed, "row").text, subject->entity);
}

Outcome rows_erase_member(View *view, const Entity *entity, Batch *key)
{
    static const Change change = {"Erase", "erase", ask_erase, false, perform_erase};
    if (entity->kind == ENTITY_CALENDAR) {
        return outcome_say(ROLE_WARNING, "A calendar's days can't be erased");
    }
    return change_propose(view, &change, &(Subject){.entity = entity->name, .key = key});
}
