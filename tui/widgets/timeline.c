#include "tui/widgets/timeline.h"

#include "tui/widgets/figures.h"

#include <math.h>

constexpr int DATE_WIDTH = sizeof "YYYY-MM-DD" - 1;
constexpr int NARROWEST = 6;
constexpr int WIDEST_LINE = 150;

/* The square root keeps one long period from crowding out the others. */
static double weight_of(const Period *period, const Model *model, double of_open)
{
    return period->to == model->high_date ? of_open
                                          : sqrt((double)MAX(period->to - period->from, 1));
}

static void share_width(const Period *periods, int count, int width, const Model *model,
                        int *widths)
{
    double longest = 1;
    for (int i = 0; i < count; i++) {
        longest = fmax(longest, weight_of(&periods[i], model, 0));
    }
    double total = 0;
    for (int i = 0; i < count; i++) {
        total += weight_of(&periods[i], model, longest);
    }
    int least = MIN(width / count, DATE_WIDTH + 2);
    int spare = width - count * least;
    for (int i = 0; i < count; i++) {
        widths[i] = least + (int)(spare * weight_of(&periods[i], model, longest) / total);
    }
}

static void draw_period(Canvas *canvas, Rect line, const Period *period, bool is_selected,
                        const Model *model)
{
    if (!period->number) {
        canvas_fill(canvas, line, is_selected ? ROLE_WARNING : ROLE_MUTED, "·");
        return;
    }
    Role role = is_selected ? ROLE_HEADING : ROLE_PLAIN;
    canvas_fill(canvas, line, role, is_selected ? "━" : "─");
    canvas_text(canvas, line.x, line.y, 1, role, "├");
    canvas_text(canvas, line.x + line.width - 1, line.y, 1, role,
                period->to == model->high_date ? "▶" : "┤");
    g_autofree char *number = g_strdup_printf(" %d ", period->number);
    int length = (int)strlen(number);
    canvas_text(canvas, line.x + (line.width - length) / 2, line.y, line.width, role, number);
}

/* Returns the first x at which another date may start. */
static int draw_date(Canvas *canvas, int x, int y, int free_x, Role role, Instant time,
                     const Model *model)
{
    if (x < free_x) {
        return free_x;
    }
    Figure date = figure_time(time, model);
    date.text[DATE_WIDTH] = '\0';
    return canvas_text(canvas, x, y, DATE_WIDTH, role, date.text) + 1;
}

void timeline_draw(Canvas *canvas, Rect area, const Period *periods, int count, int selected,
                   const Model *model)
{
    int width = MIN(area.width, WIDEST_LINE);
    int digits = 1 + (int)log10(MAX(count, 1));
    int shown = MIN(count, (width - DATE_WIDTH) / (NARROWEST + digits));
    if (shown <= 0 || area.height < TIMELINE_HEIGHT) {
        return;
    }
    int first = CLAMP(selected - shown / 2, 0, count - shown);
    const Period *last = &periods[first + shown - 1];
    bool has_end = last->to != model->high_date;
    g_autofree int *widths = g_new(int, (size_t)shown);
    share_width(periods + first, shown, width - (has_end ? DATE_WIDTH : 0), model, widths);

    int x = area.x;
    int free_x = x;
    for (int i = 0; i < shown; i++) {
        const Period *period = &periods[first + i];
        bool is_selected = first + i == selected;
        draw_period(canvas, (Rect){x, area.y + 1, widths[i], 1}, period, is_selected, model);
        /* The selected period's date is never crowded out by the one before. */
        bool is_in_the_way = first + i + 1 == selected && widths[i] <= DATE_WIDTH;
        if (!is_in_the_way && x + DATE_WIDTH <= area.x + area.width) {
            free_x = draw_date(canvas, x, area.y, free_x, is_selected ? ROLE_ACCENT : ROLE_MUTED,
                               period->from, model);
        }
        x += widths[i];
    }
    if (has_end) {
        draw_date(canvas, x, area.y, free_x, ROLE_MUTED, last->to, model);
    }
    canvas_text(canvas, area.x - 1, area.y + 1, first > 0, ROLE_ACCENT, "‹");
    canvas_text(canvas, x, area.y + 1, first + shown < count, ROLE_ACCENT, "›");
}
