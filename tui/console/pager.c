/* The views of dialogs.h that show text to read. */
#include "tui/console/dialogs.h"

#include "tui/console/frame.h"
#include "tui/console/general.h"

constexpr int NOTICE_WIDTH = 72;

typedef struct {
    View view;
    Prose *prose;
    int top, page;
} Pager;

static Outcome scroll_by(View *view, int lines)
{
    Pager *pager = (Pager *)view;
    pager->top = MAX(pager->top + lines, 0);
    return OUTCOME_NONE;
}

static Outcome up(View *view)
{
    return scroll_by(view, -1);
}

static Outcome down(View *view)
{
    return scroll_by(view, 1);
}

static Outcome page_up(View *view)
{
    return scroll_by(view, -((Pager *)view)->page);
}

static Outcome page_down(View *view)
{
    return scroll_by(view, ((Pager *)view)->page);
}

static Outcome first(View *view)
{
    return scroll_by(view, -((Pager *)view)->top);
}

static Outcome last(View *view)
{
    ((Pager *)view)->top = G_MAXINT / 2;
    return OUTCOME_NONE;
}

static Outcome press(View *view, const Press *input)
{
    if (input->code == PRESS_WHEEL_UP || input->code == PRESS_WHEEL_DOWN) {
        return scroll_by(view, input->code == PRESS_WHEEL_UP ? -3 : 3);
    }
    bool closes = input->code == PRESS_ENTER || input->code == 'q' ||
                  action_has_key(ACTION_HELP, input->code);
    return closes && view->class->modal && !view->bindings ? OUTCOME_CLOSE : OUTCOME_UNHANDLED;
}

static void measure(View *view, int *width, int *height)
{
    *width = MIN(*width, NOTICE_WIDTH);
    int wanted = prose_height(((Pager *)view)->prose, *width);
    *height = MIN(*height, wanted);
}

static void draw(View *view, Canvas *canvas, Rect area)
{
    Pager *pager = (Pager *)view;
    if (view->class->shape == VIEW_FULL) {
        area = rect_inset(area, 2, 0);
    }
    int hidden = MAX(prose_height(pager->prose, area.width) - area.height, 0);
    pager->top = MIN(pager->top, hidden);
    pager->page = MAX(area.height - 1, 1);
    prose_draw(pager->prose, canvas, area, pager->top);
    frame_scroll_marks(canvas, area, pager->top > 0, pager->top < hidden);
}

static void clear(View *view)
{
    prose_free(((Pager *)view)->prose);
}

static const Binding bindings[] = {
    {.action = ACTION_DISMISS, .run = general_close},
    {.action = ACTION_DOWN, .run = down, .label = "down"},
    {.action = ACTION_UP, .run = up, .label = "up"},
    {.action = ACTION_PAGE_DOWN, .run = page_down},
    {.action = ACTION_PAGE_UP, .run = page_up},
    {.action = ACTION_FIRST, .run = first},
    {.action = ACTION_LAST, .run = last},
    {},
};

static View *pager_new(const ViewClass *class, const char *title, Prose *prose)
{
    Pager *pager = view_new(class, sizeof *pager, title);
    pager->prose = prose;
    return &pager->view;
}

View *dialog_notice(const char *title, Prose *prose)
{
    static const ViewClass class = {.shape = VIEW_DIALOG,
                                    .modal = true,
                                    .bindings = bindings,
                                    .draw = draw,
                                    .measure = measure,
                                    .press = press,
                                    .clear = clear};
    return pager_new(&class, title, prose);
}

View *dialog_page(const char *title, Prose *prose)
{
    static const ViewClass class = {
        .bindings = bindings, .draw = draw, .press = press, .clear = clear};
    return pager_new(&class, title, prose);
}
