/* Screen 1: what needs attention, what is running, and how much each entity has been getting. */
#include "tui/screens/screens.h"

#include "core/browse/attention.h"
#include "core/browse/links.h"
#include "tui/console/app.h"
#include "tui/console/frame.h"
#include "tui/console/list_view.h"
#include "tui/screens/cells.h"
#include "tui/screens/rows.h"
#include "tui/screens/runs.h"
#include "tui/screens/upkeep.h"
#include "tui/widgets/figures.h"

#include <inttypes.h>
#include <math.h>

enum { DAYS = 90, WIDEST_NAME = 20, FIGURES_WIDTH = 30 };

typedef struct {
    const Entity *entity;
    int64_t members;
    int64_t rows[DAYS];
} Intake;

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

static bool read_intakes(Warehouse *warehouse, Sheet *sheet, GError **error)
{
    Model *model = warehouse->model;
    Intake *intakes = ARENA_NEW(&sheet->arena, Intake, model->entity_count);
    sheet->data = intakes;
    for (size_t i = 0; i < model->entity_count; i++) {
        const Entity *entity = &model->entities[i];
        g_autoptr(Layout) layout = layout_read(warehouse->db, model, entity, error);
        if (!layout || !run_log_rows_per_day(warehouse, entity, intakes[i].rows, DAYS, error)) {
            return false;
        }
        intakes[i].entity = entity;
        intakes[i].members = layout->members;
    }
    return true;
}

static bool read_overview(Warehouse *warehouse, G_GNUC_UNUSED const Subject *subject, Sheet *sheet,
                          GError **error)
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
                       : "This warehouse is empty.\n\nPress 2, then n, to make an entity from a "
                         "file or a table. Or press 7 to add a source first.";
    return read_intakes(warehouse, sheet, error);
}

static void draw_sparkline(Canvas *canvas, int x, int y, const int64_t *rows, int days)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    int64_t most = 1;
    for (int i = 0; i < days; i++) {
        most = MAX(most, rows[i]);
    }
    for (int i = 0; i < days; i++) {
        int level = (int)ceil((double)rows[i] / (double)most * (G_N_ELEMENTS(levels) - 1));
        canvas_fill(canvas, (Rect){x + i, y, 1, 1}, rows[i] ? ROLE_ACCENT : ROLE_MUTED,
                    levels[level]);
    }
}

static void draw_intakes(const Sheet *sheet, Canvas *canvas, Rect area)
{
    const Intake *intakes = sheet->data;
    int count = (int)sheet->model->entity_count;
    int name_width = 0;
    for (int i = 0; i < count; i++) {
        int width = canvas_measure(intakes[i].entity->name, WIDEST_NAME);
        name_width = MAX(name_width, width);
    }
    int room = area.width - name_width - FIGURES_WIDTH - 6;
    int days = room >= DAYS ? DAYS : room >= 60 ? 60 : room >= 30 ? 30 : 7;
    g_autofree char *title = g_strdup_printf("Rows read per day, last %d days", days);
    frame_rule(canvas, rect_take_top(&area, 1), title);
    int spacing = area.height >= 2 * count ? 2 : 1;
    rect_take_top(&area, spacing - 1);
    for (int i = 0; i < count && area.height; i++) {
        int y = rect_take_top(&area, spacing).y;
        int x = area.x + name_width + 4;
        canvas_text(canvas, area.x + 2, y, name_width, ROLE_STRONG, intakes[i].entity->name);
        draw_sparkline(canvas, x, y, intakes[i].rows + DAYS - days, days);
        int64_t today = intakes[i].rows[DAYS - 1];
        x += days;
        canvas_text_right(canvas, x, y, 6, today ? ROLE_PLAIN : ROLE_MUTED,
                          figure_short((double)today).text);
        x = canvas_text(canvas, x + 7, y, area.width, ROLE_MUTED, "today");
        canvas_text_right(canvas, x, y, 7, ROLE_PLAIN,
                          figure_short((double)intakes[i].members).text);
        canvas_text(canvas, x + 8, y, area.width, ROLE_MUTED, "current");
    }
}

/* The list keeps the top; it has what it needs, up to half of the room. */
static void illustrate(View *view, Canvas *canvas, Rect *area)
{
    const Table *table = list_table(view);
    const Sheet *sheet = table->sheet;
    if (!sheet->data || !sheet->model->entity_count) {
        return;
    }
    int kept = MIN(MAX(table_count(table) + 2, 3), MAX(area->height / 2, 3));
    Rect below = rect_take_bottom(area, area->height - kept);
    const GArray *live = view->app->pulse->live;
    if (live->len) {
        g_autoptr(Prose) prose = prose_new();
        cells_write_live_runs(prose, live);
        frame_rule(canvas, rect_take_top(&below, 1), "Running");
        Rect lines = rect_take_top(&below, prose_height(prose, below.width - 4) + 1);
        prose_draw(prose, canvas, rect_inset(lines, 2, 0), 0);
    }
    draw_intakes(sheet, canvas, below);
}

static Outcome go_to(ScreenId screen, const char *row_id)
{
    return (Outcome){.screen = (int)screen + 1, .to_root = true, .select = g_strdup(row_id)};
}

static Outcome open_item(View *view)
{
    const Attention *item = list_item(view);
    const Entity *entity = model_entity(list_table(view)->sheet->model, item->name, NULL);
    switch (item->kind) {
    case ATTENTION_FAILED_RUN:
        return OUTCOME_PUSH(run_new(item->number));
    case ATTENTION_REJECTS: {
        g_autofree char *start = g_strconcat(item->name, "\n", NULL);
        return go_to(SCREEN_REJECTS, start);
    }
    case ATTENTION_NOT_ARRIVED: {
        g_autofree char *link = links_not_arrived(entity);
        g_autofree char *title = g_strconcat(entity->name, " at -99", NULL);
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
        {ACTION_OPEN, open_item, NULL, list_needs_row},
        {ACTION_BACKUP, upkeep_backup, NULL, NULL},
        {0},
    };
    static const ListClass class = {
        .read = read_overview, .is_slow = true, .bindings = bindings, .illustrate = illustrate};
    return list_new(&class, "Overview", NULL);
}
