/* Screen 2: the entities, each with its columns and its lineage. */
#include "tui/screens/screens.h"

#include "core/browse/links.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/screens/cells.h"
#include "tui/screens/rows.h"
#include "tui/screens/upkeep.h"
#include "tui/widgets/figures.h"

constexpr int LABEL_WIDTH = 10;
constexpr int WIDEST_NAME = 28;

static void add_last_load(Sheet *sheet, const RunLog *loads, const Entity *entity)
{
    for (size_t i = 0; i < loads->count; i++) {
        if (g_strcmp0(loads->runs[i].entity, entity->name) == 0) {
            sheet_add(sheet, ROLE_PLAIN, figure_recent(loads->runs[i].end, sheet->model).text);
            return;
        }
    }
    sheet_add(sheet, ROLE_MUTED, "never");
}

static bool read_entities(Warehouse *warehouse, [[maybe_unused]] const Subject *subject,
                          Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {
        {.title = "ENTITY"},         {.title = "KIND"},          {"MEMBERS", .right = true},
        {"VERSIONS", .right = true}, {"REJECTS", .right = true}, {.title = "LAST LOAD"},
    };
    Model *model = warehouse->model;
    g_autoptr(RunLog) loads = run_log_last_loads(warehouse->db, error);
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; loads && i < model->entity_count; i++) {
        const Entity *entity = &model->entities[i];
        g_autoptr(Layout) layout = layout_read(warehouse->db, model, entity, error);
        int64_t rejects;
        if (!layout || !pulse_open_rejects(warehouse, entity, &rejects, error)) {
            return false;
        }
        sheet_add_row(sheet, entity, "%s", entity->name);
        sheet_add(sheet, ROLE_STRONG, entity->name);
        sheet_add(sheet, ROLE_PLAIN, entity_kind_name(entity->kind));
        cells_add_count(sheet, ROLE_PLAIN, layout->members);
        cells_add_count(sheet, ROLE_PLAIN, layout->versions);
        sheet_addf(sheet, rejects ? ROLE_WARNING : ROLE_MUTED, "%s%s", rejects ? "! " : "",
                   figure_count(rejects).text);
        add_last_load(sheet, loads, entity);
    }
    sheet->frozen = 1;
    sheet->summary = sheet_format(sheet, "%zu %s", model->entity_count,
                                  model->entity_count == 1 ? "entity" : "entities");
    sheet->empty = "There is no entity yet. n makes one from a file or a table.";
    return loads != nullptr;
}

static void write_chain(Prose *panel, const Model *model, const Entity *entity, const Job *job,
                        bool is_first)
{
    prose_label(panel, ROLE_MUTED, LABEL_WIDTH, is_first ? "Lineage" : "");
    if (job && job->source) {
        prose_add(panel, ROLE_PLAIN, "%s → ", job->source->name);
    }
    prose_add(panel, job ? ROLE_PLAIN : ROLE_MUTED, "%s → ", job ? job->name : "no job");
    prose_add(panel, ROLE_HEADING, "%s", entity->name);
    g_autoptr(GArray) referrers = links_referrers(model, entity);
    const Entity *last = nullptr;
    for (guint i = 0; i < referrers->len; i++) {
        const Entity *fact = g_array_index(referrers, Referrer, i).fact;
        if (fact != last) {
            prose_add(panel, ROLE_PLAIN, "%s%s", last ? ", " : " → ", fact->name);
        }
        last = fact;
    }
}

static void write_lineage(Prose *panel, const Model *model, const Entity *entity)
{
    size_t chains = 0;
    for (size_t i = 0; i < model->job_count; i++) {
        if (model->jobs[i].entity == entity) {
            write_chain(panel, model, entity, &model->jobs[i], chains++ == 0);
        }
    }
    if (!chains) {
        write_chain(panel, model, entity, nullptr, true);
    }
}

/* How a column behaves, in a few words. */
static char *column_traits(const Entity *entity, const Column *column)
{
    static const char *const behaviours[] = {"versioned", "overwritten",
                                             "overwritten in the latest", "first value kept"};
    GString *text = g_string_new(nullptr);
    if (column->previous_of) {
        g_string_printf(text, "previous %s", column->previous_of);
    } else if (column->is_key || entity->kind != ENTITY_CALENDAR) {
        g_string_assign(text, column->is_key ? "key" : behaviours[column->on_change]);
    }
    g_string_append(text, column->required ? ", required" : "");
    g_string_append(text, column->optional ? ", optional" : "");
    if (column->expr) {
        g_string_append_printf(text, ", = %s", column->expr);
    }
    if (column->one_of) {
        g_autofree char *choices = g_strjoinv(" | ", column->one_of);
        g_string_append_printf(text, ", one of %s", choices);
    }
    if (column->check) {
        g_string_append_printf(text, ", %s", column->check);
    }
    if (column->references) {
        g_string_append_printf(text, ", references %s", column->references);
    }
    return g_string_free(text, false);
}

static char *lookup_traits(const Entity *fact, const Lookup *lookup)
{
    GString *text = g_string_new(nullptr);
    g_string_printf(text, "→ %s by", lookup->target->name);
    for (size_t i = 0; i < lookup->by_count; i++) {
        g_string_append_printf(text, "%s %s", i ? "," : "", fact->columns[lookup->by[i]].name);
    }
    if (lookup->at) {
        g_string_append_printf(text, " at %s", lookup->at->name);
    }
    g_string_append(text, lookup->durable ? ", durable" : "");
    return g_string_free(text, false);
}

static void add_columns(Sheet *sheet, const Entity *entity)
{
    static const SheetColumn columns[] = {
        {.title = "COLUMN"}, {.title = "TYPE"}, {.title = "BEHAVIOUR"}};
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (size_t i = 0; i < entity->column_count; i++) {
        const Column *column = &entity->columns[i];
        g_autofree char *type = type_to_text(column->type);
        g_autofree char *traits = column_traits(entity, column);
        sheet_add_row(sheet, column->name, "%s", column->name);
        sheet_add(sheet, column->is_key ? ROLE_STRONG : ROLE_PLAIN, column->name);
        sheet_add(sheet, ROLE_MUTED, type);
        sheet_add(sheet, ROLE_MUTED, traits);
    }
    for (size_t i = 0; i < entity->lookup_count; i++) {
        const Lookup *lookup = &entity->lookups[i];
        g_autofree char *traits = lookup_traits(entity, lookup);
        sheet_add_row(sheet, lookup->name, "%s", lookup->name);
        sheet_add(sheet, ROLE_ACCENT, lookup->name);
        sheet_add(sheet, ROLE_MUTED, "look-up");
        sheet_add(sheet, ROLE_MUTED, traits);
    }
}

static void write_columns(Prose *panel, const Entity *entity)
{
    g_autoptr(Sheet) sheet = sheet_new();
    add_columns(sheet, entity);
    int widths[2] = {};
    for (guint i = 0; i < 2 * sheet->rows->len; i++) {
        int width = canvas_measure(sheet_row(sheet, i / 2)->cells[i % 2].text, WIDEST_NAME);
        widths[i % 2] = MAX(widths[i % 2], width);
    }
    for (guint i = 0; i < sheet->rows->len; i++) {
        const SheetCell *cells = sheet_row(sheet, i)->cells;
        prose_label(panel, ROLE_MUTED, LABEL_WIDTH, i ? "" : "Columns");
        prose_add(panel, cells[0].role, "%s%*s", cells[0].text,
                  widths[0] + 2 - canvas_measure(cells[0].text, WIDEST_NAME), "");
        prose_add(panel, ROLE_MUTED, "%-*s%s", widths[1] + 2, cells[1].text, cells[2].text);
    }
}

static const char *describe(const Sheet *sheet, const SheetRow *row, Prose *panel)
{
    const Entity *entity = row->item;
    write_lineage(panel, sheet->model, entity);
    write_columns(panel, entity);
    return entity->name;
}

static bool read_columns(Warehouse *warehouse, const Subject *subject, Sheet *sheet, GError **error)
{
    const Entity *entity = model_entity(warehouse->model, subject->entity, error);
    if (entity) {
        add_columns(sheet, entity);
        cells_count_rows(sheet, "column");
    }
    return entity != nullptr;
}

static Outcome drop_column(View *view)
{
    g_autofree char *name = g_strconcat(list_subject(view)->entity, ".", list_item(view), nullptr);
    return upkeep_drop(view, DROP_COLUMN, name);
}

static Outcome edit_column(View *view)
{
    return forms_edit_entity(view, list_subject(view)->entity, list_item(view));
}

static const char *selected_name(View *view)
{
    return ((const Entity *)list_item(view))->name;
}

static Outcome open_columns(View *view)
{
    static const Binding bindings[] = {{ACTION_EDIT, edit_column, nullptr, list_needs_row},
                                       {ACTION_DROP, drop_column, nullptr, list_needs_row},
                                       {}};
    static const ListClass class = {.read = read_columns, .bindings = bindings};
    g_autofree char *title = g_strconcat("columns of ", selected_name(view), nullptr);
    return OUTCOME_PUSH(list_new(&class, title, &(Subject){.entity = selected_name(view)}));
}

static Outcome open_rows(View *view)
{
    const Entity *entity = list_item(view);
    return OUTCOME_PUSH(rows_new(entity->name, &(BrowseQuery){.entity = entity->name}, 0));
}

static Outcome edit(View *view)
{
    return forms_edit_entity(view, selected_name(view), nullptr);
}

static Outcome load(View *view)
{
    return forms_load(view, list_item(view) ? selected_name(view) : nullptr, nullptr, nullptr);
}

static Outcome reset(View *view)
{
    return upkeep_reset(view, selected_name(view));
}

static Outcome drop(View *view)
{
    return upkeep_drop(view, DROP_ENTITY, selected_name(view));
}

/* The selected row's item is its Entity. */
static const Binding bindings[] = {
    {ACTION_OPEN, open_rows, "rows", list_needs_row},
    {ACTION_NEW, forms_new_entity, nullptr, nullptr},
    {ACTION_EDIT, edit, nullptr, list_needs_row},
    {ACTION_LOAD, load, nullptr, nullptr},
    {ACTION_COLUMNS, open_columns, nullptr, list_needs_row},
    {ACTION_RESET, reset, nullptr, list_needs_row},
    {ACTION_DROP, drop, nullptr, list_needs_row},
    {ACTION_EXPORT_MODEL, upkeep_export_model, nullptr, nullptr},
    {ACTION_APPLY_MODEL, upkeep_apply_model, nullptr, nullptr},
    {},
};

View *screen_entities(void)
{
    static const ListClass class = {
        .read = read_entities, .bindings = bindings, .describe = describe};
    return list_new(&class, "Entities", nullptr);
}
