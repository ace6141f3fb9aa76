/* Screen 1: what needs attention, what is running, and how much each entity has been getting. */
#include "tui/screens/screens.h"

#include "core/browse/attention.h"
#include "core/browse/links.h"
#include "tui/console/app.h"
#include "tui/console/frame.h"
#include "tui/console/list_view.h"
#include "tui/forms/forms.h"
#include "tui/screens/cells.h"
#include "tui/screens/intakes.h"
#include "tui/screens/rows.h"
#include "tui/screens/runs.h"
#include "tui/screens/upkeep.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>

constexpr int RUN_NAME_WIDTH = 28;

/* A sheet's data. */
typedef struct {
    Intakes *intakes;
    Prose *latest;
} Overview;

static const char *explain(Sheet *sheet, const Attention *item)
{
    Figure time = figure_recent(item->time, sheet->model);
    char day[INSTANT_TEXT_SIZE];
    switch (item->kind) {
    case ATTENTION_FAILED_RUN:
        return sheet_format(sheet, "run %" PRId64 " failed: %s", item->number,
                            cells_first_line(sheet, item->message));
    case ATTENTION_FAILED_JOB:
        return sheet_format(sheet, "failed: %s", cells_first_line(sheet, item->message));
    case ATTENTION_OVERDUE:
        return sheet_format(sheet, "overdue: %s%s", *time.text ? "last done " : "never done",
                            time.text);
    case ATTENTION_NO_AGENT:
        return sheet_format(sheet, "not running, and %s due",
                            figure_counted(item->number, "job").text);
    case ATTENTION_REJECTS:
        return sheet_format(sheet, "%s", figure_counted(item->number, "open reject").text);
    case ATTENTION_NOT_ARRIVED:
        return sheet_format(sheet, "%s at -99, waiting for a member to arrive",
                            figure_counted(item->number, "fact").text);
    default:
        if (item->time == INSTANT_NONE) {
            return "the calendar has no days yet";
        }
        instant_format_date(item->time, day);
        return sheet_format(sheet, "the calendar's last day is %s", day);
    }
}

static void write_run(Prose *prose, Sheet *sheet, const LoggedRun *run, int margin)
{
    Role role = cells_status_role(run);
    g_autofree char *label = g_strdup_printf("%s %s", cells_status_glyph(run), run->mapping);
    prose_label(prose, role, margin, label);
    prose_add(prose, ROLE_MUTED, "%s  ", figure_recent(run->start, sheet->model).text);
    if (run->status != RUN_DONE || !run->is_own) {
        prose_add(prose, role, "%s", run_status_name(run->status));
        return;
    }
    prose_add(prose, ROLE_PLAIN, "%s read", figure_count(run->counts.read).text);
    const struct {
        int64_t count;
        const char *what;
        Role role;
    } counts[] = {{run->counts.inserted, "new", ROLE_MUTED},
                  {run->counts.closed, "closed", ROLE_MUTED},
                  {run->counts.updated, "updated", ROLE_MUTED},
                  {run->counts.rejected, "rejected", ROLE_WARNING}};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        if (counts[i].count) {
            prose_add(prose, counts[i].role, ", %s %s", figure_count(counts[i].count).text,
                      counts[i].what);
        }
    }
}

static bool read_activity(Warehouse *warehouse, Sheet *sheet, GError **error)
{
    g_autoptr(RunLog) log = run_log_latest(warehouse->db, error);
    Overview *overview = ARENA_NEW(&sheet->arena, Overview, 1);
    *overview = (Overview){log ? intakes_read(warehouse, sheet, error) : nullptr,
                           SHEET_KEEP(sheet, prose_new(), prose_free)};
    if (!log || !overview->intakes) {
        return false;
    }
    int margin = 0;
    for (size_t i = 0; i < log->count; i++) {
        int width = canvas_measure(log->runs[i].mapping, RUN_NAME_WIDTH);
        margin = MAX(margin, width + 4);
    }
    for (size_t i = 0; i < log->count; i++) {
        write_run(overview->latest, sheet, &log->runs[i], margin);
    }
    sheet->data = overview;
    return true;
}

static bool read_overview(Warehouse *warehouse, [[maybe_unused]] const Subject *subject,
                          Sheet *sheet, GError **error)
{
    static const SheetColumn columns[] = {{.title = "NEEDS ATTENTION"}, {.title = ""}};
    GArray *list = SHEET_KEEP(sheet, attention_read(warehouse, error), g_array_unref);
    if (!list) {
        return false;
    }
    sheet_add_columns(sheet, columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < list->len; i++) {
        const Attention *item = &g_array_index(list, Attention, i);
        Role role = item->kind <= ATTENTION_OVERDUE ? ROLE_BAD : ROLE_WARNING;
        sheet_add_row(sheet, item, "%d %s", item->kind, item->name);
        sheet_addf(sheet, role, "%s %s", figure_glyph(role), item->name);
        sheet_add(sheet, ROLE_PLAIN, explain(sheet, item));
    }
    const Model *model = warehouse->model;
    sheet->summary = sheet_format(sheet, "times in %s", model->timezone ? model->timezone : "UTC");
    sheet->empty = model->entity_count
                       ? "✓ Nothing needs attention."
                       : "This warehouse is empty.\n\nPress n to make an entity from a file, and "
                         "load it.\nPress 7 to add a folder or a database that jobs will "
                         "read.\nPress S to set the time zone, before anything is loaded.";
    return read_activity(warehouse, sheet, error);
}

static void draw_section(Canvas *canvas, Rect *area, const char *title, Prose *prose)
{
    int height = prose_height(prose, area->width - 4);
    if (height && area->height > 1) {
        frame_rule(canvas, rect_take_top(area, 1), title);
        prose_draw(prose, canvas, rect_inset(rect_take_top(area, height + 1), 2, 0), 0);
    }
}

/* The list keeps the top; it has what it needs, up to half of the room. */
static void illustrate(View *view, Canvas *canvas, Rect *area)
{
    const Table *table = list_table(view);
    const Overview *overview = table->sheet->data;
    if (!overview || !table->sheet->model->entity_count) {
        return;
    }
    int kept = MIN(MAX(table_count(table) + 2, 3), MAX(area->height / 2, 3));
    Rect below = rect_take_bottom(area, area->height - kept);
    g_autoptr(Prose) live = prose_new();
    cells_write_live_runs(live, view->app->pulse->live);
    draw_section(canvas, &below, "Running", live);
    intakes_draw(overview->intakes, canvas, &below);
    draw_section(canvas, &below, "Latest runs", overview->latest);
}

static Outcome go_to(ScreenId screen, const char *row_id)
{
    return (Outcome){.screen = (int)screen + 1, .to_root = true, .select = g_strdup(row_id)};
}

static Outcome open_item(View *view)
{
    const Attention *item = list_item(view);
    const Entity *entity = model_entity(list_table(view)->sheet->model, item->name, nullptr);
    switch (item->kind) {
    case ATTENTION_FAILED_RUN:
        return OUTCOME_PUSH(run_new(item->number));
    case ATTENTION_REJECTS: {
        g_autofree char *start = g_strconcat(item->name, "\n", nullptr);
        return go_to(SCREEN_REJECTS, start);
    }
    case ATTENTION_NOT_ARRIVED: {
        g_autofree char *link = links_not_arrived(entity);
        g_autofree char *title = g_strconcat(entity->name, " at -99", nullptr);
        return OUTCOME_PUSH(
            rows_new(title, &(BrowseQuery){.entity = entity->name, .link = link}, 0));
    }
    case ATTENTION_CALENDAR:
        return go_to(SCREEN_ENTITIES, item->name);
    default:
        return go_to(SCREEN_JOBS, item->name);
    }
}

View *screen_overview(void)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, open_item, nullptr, list_needs_row},
        {ACTION_NEW, forms_new_entity, "new entity", nullptr},
        {ACTION_SETTINGS, forms_edit_settings, nullptr, nullptr},
        {ACTION_BACKUP, upkeep_backup, nullptr, nullptr},
        {ACTION_COPY, upkeep_copy, nullptr, nullptr},
        {},
    };
    static const ListClass class = {.read = read_overview,
                                    .is_slow = true,
                                    .follows_clock = true,
                                    .bindings = bindings,
                                    .illustrate = illustrate};
    return list_new(&class, "Overview", nullptr);
}
