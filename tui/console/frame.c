#include "tui/console/frame.h"

#include "tui/console/general.h"
#include "tui/console/launch.h"
#include "tui/widgets/figures.h"
#include "tui/widgets/prose.h"

constexpr int LONGEST_MESSAGE = 5;
constexpr int BAR_WIDTH = 20;
constexpr int KEY_GAP = 2;
constexpr int HEIGHT_FOR_TWO_KEY_LINES = 20;

void frame_rule(Canvas *canvas, Rect area, const char *title)
{
    area.height = MIN(area.height, 1);
    canvas_fill(canvas, area, ROLE_MUTED, "─");
    if (title && area.height) {
        g_autofree char *padded = g_strconcat(" ", title, " ", nullptr);
        canvas_text(canvas, area.x + 1, area.y, area.width - 2, ROLE_STRONG, padded);
    }
}

void frame_scroll_marks(Canvas *canvas, Rect area, bool above, bool below)
{
    int x = area.x + area.width;
    canvas_text(canvas, x, area.y, above && area.height, ROLE_ACCENT, "▲");
    canvas_text(canvas, x, area.y + area.height - 1, below && area.height, ROLE_ACCENT, "▼");
}

static char *tab_text(const App *app, ScreenId screen, bool named)
{
    g_autofree char *badge = nullptr;
    if (screen == SCREEN_REJECTS && app->open_rejects) {
        badge = g_strdup_printf("(%s)", figure_short((double)app->open_rejects).text);
    }
    bool is_current = screen == app->screen;
    named |= is_current;
    return g_strdup_printf("%c%d%s%s%s%c", is_current ? '[' : ' ', (int)screen + 1,
                           named ? " " : "", named ? screens[screen].title : "",
                           named && badge ? badge : "", is_current ? ']' : ' ');
}

static int tabs_width(const App *app)
{
    int width = 0;
    for (ScreenId screen = 0; screen < SCREEN_COUNT; screen++) {
        g_autofree char *text = tab_text(app, screen, true);
        width += (int)strlen(text);
    }
    return width;
}

static char *warehouse_name(const App *app)
{
    const char *label = app->pulse ? app->pulse->label : "";
    return *label ? g_path_get_basename(label) : g_strdup("");
}

/* Returns whether there was room for the warehouse's name. */
static bool draw_tabs(App *app, Canvas *canvas, Rect line)
{
    g_autofree char *name = warehouse_name(app);
    int spare = line.width - tabs_width(app);
    bool has_name = spare >= canvas_measure(name, line.width) + (int)sizeof " starkeep   ";
    int x = 0;
    if (has_name) {
        x = canvas_text(canvas, 1, line.y, spare, ROLE_HEADING, "starkeep");
        x = canvas_text(canvas, x + 2, line.y, spare, ROLE_PLAIN, name) + 2;
    }
    for (ScreenId screen = 0; screen < SCREEN_COUNT; screen++) {
        g_autofree char *text = tab_text(app, screen, spare >= 0);
        bool has_badge = screen == SCREEN_REJECTS && app->open_rejects;
        int end = canvas_text(canvas, x, line.y, line.width - x,
                              has_badge ? ROLE_WARNING : ROLE_PLAIN, text);
        app->tabs[screen] = (Rect){x, line.y, end - x, 1};
        canvas_text(canvas, x + 1, line.y, 1, ROLE_HEADING, (char[]){text[1], 0});
        if (screen == app->screen) {
            canvas_shade(canvas, app->tabs[screen], SHADE_SELECTED);
        }
        x = end;
    }
    return has_name;
}

int frame_tab_clicked(const App *app, const Press *press)
{
    for (int i = 0; press->code == PRESS_CLICK && i < SCREEN_COUNT; i++) {
        Rect tab = app->tabs[i];
        if (press->y == tab.y && press->x >= tab.x && press->x < tab.x + tab.width) {
            return i + 1;
        }
    }
    return 0;
}

/* Text at the right end of a rule. Returns the x at which it starts. */
static int draw_aside(Canvas *canvas, Rect line, int most, Role role, const char *text)
{
    if (!text || !*text) {
        return line.width - 1;
    }
    g_autofree char *padded = g_strconcat(" ", text, " ", nullptr);
    return canvas_text_right(canvas, line.width - 1 - most, line.y, most, role, padded);
}

static void draw_breadcrumbs(const View *view, Canvas *canvas, Rect line)
{
    frame_rule(canvas, line, nullptr);
    int title = canvas_measure(view->title, line.width / 3);
    int room = draw_aside(canvas, line, line.width - title - 8, ROLE_MUTED, view->summary) - 4;
    g_autoptr(GString) path = g_string_new(nullptr);
    room -= canvas_measure(view->title, room);
    for (const View *each = view->below; each; each = each->below) {
        g_autofree char *crumb = g_strconcat(each->title, " › ", nullptr);
        int width = canvas_measure(crumb, line.width);
        if (width + (each->below ? 4 : 0) > room) {
            g_string_prepend(path, room >= 4 ? "… › " : "");
            break;
        }
        g_string_prepend(path, crumb);
        room -= width;
    }
    g_string_prepend_c(path, ' ');
    int x = canvas_text(canvas, 1, line.y, line.width, ROLE_MUTED, path->str);
    int most = MAX(title, MIN(canvas_measure(view->title, line.width), line.width - x - 2));
    x = canvas_text(canvas, x, line.y, most, ROLE_STRONG, view->title);
    canvas_text(canvas, x, line.y, 1, ROLE_PLAIN, " ");
}

static void draw_activity(const TaskActivity *activity, Canvas *canvas, Rect line)
{
    int turn = (int)(g_get_monotonic_time() / (G_TIME_SPAN_SECOND / 8) % 4);
    g_autofree char *text = g_strdup_printf(
        " %c %s%s ", "|/-\\"[turn], activity->label,
        activity->waits_for_lock ? ": waiting for a load to end, then it goes ahead" : "");
    int x = canvas_text(canvas, 1, line.y, line.width - 1, ROLE_ACCENT, text);
    if (activity->fraction >= 0) {
        g_autofree char *percent = g_strdup_printf(" %.0f%% ", 100 * activity->fraction);
        canvas_bar(canvas, x, line.y, BAR_WIDTH, ROLE_ACCENT, activity->fraction);
        x = canvas_text(canvas, x + BAR_WIDTH, line.y, line.width, ROLE_ACCENT, percent);
    }
    if (!activity->writes) {
        canvas_text(canvas, x, line.y, line.width - x, ROLE_MUTED, " Esc cancels ");
    }
}

static void draw_status(App *app, const View *view, Canvas *canvas, Rect line, bool needs_name)
{
    g_autoptr(GString) aside = g_string_new(nullptr);
    guint live = app->pulse ? app->pulse->live->len : 0;
    if (live) {
        g_string_append_printf(aside, "▶ %u running · ", live);
    } else if (launch_pending(app)) {
        g_string_append_printf(aside, "▶ %s · ", launch_pending(app));
    }
    g_string_append(aside, app->read_only ? "read-only · " : "");
    g_autofree char *name = needs_name ? warehouse_name(app) : g_strdup("");
    g_string_append(aside, name);
    if (g_str_has_suffix(aside->str, " · ")) {
        g_string_truncate(aside, aside->len - strlen(" · "));
    }
    frame_rule(canvas, line, nullptr);
    TaskActivity activity;
    if (tasks_activity(app->tasks, app_top(app), &activity) ||
        tasks_activity(app->tasks, view, &activity)) {
        draw_activity(&activity, canvas, line);
    } else {
        draw_aside(canvas, line, line.width / 2,
                   live || launch_pending(app) ? ROLE_ACCENT : ROLE_MUTED, aside->str);
    }
}

/* A long message covers the last rows of `area`. */
static void draw_message(const App *app, Canvas *canvas, Rect area)
{
    g_autoptr(Prose) prose = prose_new();
    prose_label(prose, app->message_role, 2, figure_glyph(app->message_role));
    prose_add(prose, app->message_role, "%s", app->message);
    int height = prose_height(prose, area.width - 2);
    Rect lines = rect_take_bottom(&area, MIN(height, LONGEST_MESSAGE));
    canvas_fill(canvas, lines, ROLE_PLAIN, " ");
    prose_draw(prose, canvas, rect_inset(lines, 1, 0), 0);
    if (height > 1) {
        frame_rule(canvas, rect_take_bottom(&area, 1), nullptr);
    }
}

static const char *label_of(const Binding *binding)
{
    return binding->label ? binding->label : action_get(binding->action)->label;
}

static int key_width(const Binding *binding)
{
    return (int)strcspn(action_get(binding->action)->keys, " ") + 1 +
           canvas_measure(label_of(binding), G_MAXINT);
}

static void draw_key(View *view, const Binding *binding, Canvas *canvas, int x, int y)
{
    const char *keys = action_get(binding->action)->keys;
    g_autofree char *key = g_strndup(keys, strcspn(keys, " "));
    bool usable = !view_why_not(view, binding);
    x = canvas_text(canvas, x, y, canvas->width, usable ? ROLE_HEADING : ROLE_MUTED, key);
    canvas_text(canvas, x + 1, y, canvas->width, usable ? ROLE_PLAIN : ROLE_MUTED,
                label_of(binding));
}

/* Help and quit keep their place at the end of the last line; the others get what room is left.
 * Returns whether all of them fit. Without a canvas, it only tells that. */
static bool place_keys(View *view, Canvas *canvas, Rect area)
{
    g_autoptr(GPtrArray) bindings = view_bindings(view);
    int last = area.y + area.height - 1;
    int right = area.width - (view->class->modal ? 0 : (int)strlen("? help  q quit "));
    int fixed_x = MAX(right, 1);
    int x = 1;
    int y = area.y;
    bool all_fit = true;
    for (guint i = 0; i < bindings->len; i++) {
        const Binding *binding = g_ptr_array_index(bindings, i);
        if (!label_of(binding)) {
            continue;
        }
        bool is_fixed = (binding->action == ACTION_HELP || binding->action == ACTION_QUIT) &&
                        !view->class->modal;
        int width = key_width(binding);
        if (!is_fixed && y < last && x + width >= area.width) {
            x = 1;
            y++;
        }
        int *next = is_fixed ? &fixed_x : &x;
        bool fits = is_fixed || y < last || x + width <= right - KEY_GAP;
        if (fits && canvas) {
            draw_key(view, binding, canvas, *next, is_fixed ? last : y);
        }
        *next += fits ? width + KEY_GAP : 0;
        all_fit &= fits;
    }
    return all_fit;
}

/* A dialog leaves the lines as they are for the view below. A form's keys change from row to row,
 * and it keeps to one line so that the rows stand still. */
static int key_lines(View *top, View *full, Rect screen)
{
    Rect line = {0, 0, screen.width, 1};
    return screen.height < HEIGHT_FOR_TWO_KEY_LINES || full->class->modal ||
                   (place_keys(full, nullptr, line) && place_keys(top, nullptr, line))
               ? 1
               : 2;
}

static void draw_dialog(View *view, Canvas *canvas, Rect body)
{
    Rect most = rect_inset(body, 4, 1);
    int width = most.width;
    int height = most.height;
    if (view->class->measure) {
        view->class->measure(view, &width, &height);
    }
    int padding = height + 2 <= most.height;
    Rect box = {.width = width + 6, .height = height + 2 + 2 * padding};
    box.x = body.x + (body.width - box.width) / 2;
    box.y = body.y + (body.height - box.height) / 2;
    canvas_fade(canvas);
    canvas_box(canvas, box, ROLE_ACCENT, view->title);
    view->class->draw(view, canvas, rect_inset(box, 3, 1 + padding));
}

/* Draws the view over those that show beneath it. */
static void draw_views(View *view, Canvas *canvas, Rect body)
{
    if (view->class->shape == VIEW_FULL) {
        view->class->draw(view, canvas, body);
        return;
    }
    draw_views(view->below, canvas, body);
    canvas->caret_x = -1;
    if (view->class->shape == VIEW_DIALOG) {
        draw_dialog(view, canvas, body);
    }
}

void frame_draw(App *app, Canvas *canvas)
{
    View *top = app_top(app);
    View *full = top;
    while (full->class->shape != VIEW_FULL) {
        full = full->below;
    }
    Rect body = {0, 0, canvas->width, canvas->height};
    Rect keys = rect_take_bottom(&body, body.height > 1 ? key_lines(top, full, body) : 0);
    Rect tabs = rect_take_top(&body, 1);
    Rect breadcrumbs = rect_take_top(&body, body.height > 3);
    Rect messages = body;
    Rect status = rect_take_bottom(&body, body.height > 1);

    draw_views(top, canvas, body);
    bool has_name = draw_tabs(app, canvas, tabs);
    if (breadcrumbs.height) {
        draw_breadcrumbs(full, canvas, breadcrumbs);
    }
    if (top->class->shape == VIEW_LINE) {
        top->class->draw(top, canvas, rect_inset(status, 1, 0));
        messages = body;
    } else if (status.height) {
        draw_status(app, full, canvas, status, !has_name);
    }
    if (app->message) {
        draw_message(app, canvas, messages);
    }
    if (keys.height) {
        place_keys(top, canvas, keys);
    }
    app->needs_drawing = false;
}
