#include "tui/screens/intakes.h"

#include "core/browse/run_log.h"
#include "core/store/layout.h"
#include "tui/console/frame.h"
#include "tui/widgets/figures.h"

#include <math.h>

constexpr int DAYS = 90;
constexpr int WIDEST_NAME = 20;
constexpr int FIGURES_WIDTH = 28;
constexpr int TALLEST_CHART = 4;

typedef struct {
    const Entity *entity;
    int64_t members;
    int64_t rows[DAYS];
} Intake;

struct Intakes {
    Intake *each;
    int count;
};

Intakes *intakes_read(Warehouse *warehouse, Sheet *sheet, GError **error)
{
    Model *model = warehouse->model;
    Intakes *intakes = ARENA_NEW(&sheet->arena, Intakes, 1);
    *intakes = (Intakes){ARENA_NEW(&sheet->arena, Intake, model->entity_count), 0};
    for (size_t i = 0; i < model->entity_count; i++) {
        const Entity *entity = &model->entities[i];
        if (entity->kind == ENTITY_CALENDAR) {
            continue;
        }
        Intake *intake = &intakes->each[intakes->count++];
        g_autoptr(Layout) layout = layout_read(warehouse->db, model, entity, error);
        if (!layout || !run_log_rows_per_day(warehouse, entity, intake->rows, DAYS, error)) {
            return nullptr;
        }
        intake->entity = entity;
        intake->members = layout->members;
    }
    return intakes;
}

/* A day without rows is a muted line, and the smallest number of rows stands above it. */
static void draw_chart(Canvas *canvas, Rect area, const int64_t *rows, int days)
{
    static const char *const eighths[] = {" ", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    int64_t most = 1;
    for (int i = 0; i < days; i++) {
        most = MAX(most, rows[i]);
    }
    int width = area.width / days;
    for (int i = 0; i < days; i++) {
        int level = 1 + (int)ceil((double)rows[i] / (double)most * (8 * area.height - 2));
        for (int y = area.y + area.height - 1; level > 0; y--, level -= 8) {
            canvas_fill(canvas, (Rect){area.x + i * width, y, width, 1},
                        rows[i] ? ROLE_ACCENT : ROLE_MUTED, eighths[MIN(level, 8)]);
        }
    }
}

static int busy_days(const Intake *intake, int days)
{
    int count = 0;
    for (int i = DAYS - days; i < DAYS; i++) {
        count += intake->rows[i] > 0;
    }
    return count;
}

static int draw_figure(Canvas *canvas, int x, int y, int64_t number, const char *what)
{
    canvas_text_right(canvas, x, y, 6, number ? ROLE_PLAIN : ROLE_MUTED,
                      figure_short((double)number).text);
    return canvas_text(canvas, x + 7, y, FIGURES_WIDTH, ROLE_MUTED, what) + 1;
}

void intakes_draw(const Intakes *intakes, Canvas *canvas, Rect *area)
{
    if (!intakes->count || area->height < 2) {
        return;
    }
    int name_width = 0;
    for (int i = 0; i < intakes->count; i++) {
        int width = canvas_measure(intakes->each[i].entity->name, WIDEST_NAME);
        name_width = MAX(name_width, width);
    }
    int room = area->width - name_width - FIGURES_WIDTH - 5;
    int days = room >= DAYS ? DAYS : room >= 60 ? 60 : room >= 30 ? 30 : 7;
    int width = days * CLAMP(room / days, 1, 2);
    int tallest = CLAMP(area->height / 2 / intakes->count, 1, TALLEST_CHART);
    int shown = MIN(intakes->count, area->height - 1);
    g_autofree char *title =
        g_strdup_printf("Rows per day, last %d days%s", days,
                        shown < intakes->count ? "; 2 lists every entity" : "");
    frame_rule(canvas, rect_take_top(area, 1), title);
    for (int i = 0; i < shown; i++) {
        const Intake *intake = &intakes->each[i];
        int height = busy_days(intake, days) > 1 ? tallest : 1;
        Rect lines = rect_take_top(area, height);
        Rect chart = {lines.x + name_width + 4, lines.y, width, height};
        int y = lines.y + height - 1;
        canvas_text(canvas, lines.x + 2, y, name_width, ROLE_STRONG, intake->entity->name);
        draw_chart(canvas, chart, intake->rows + DAYS - days, days);
        int x = draw_figure(canvas, chart.x + width, y, intake->rows[DAYS - 1], "today");
        draw_figure(canvas, x, y, intake->members, "current");
    }
    rect_take_top(area, 1);
}
