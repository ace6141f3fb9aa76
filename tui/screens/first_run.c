/* What the console shows where there is no warehouse yet. */
#include "core/demo/demo.h"
#include "tui/console/app.h"
#include "tui/console/general.h"
#include "tui/widgets/prose.h"

enum { OFFER_NEW, OFFER_DEMO, OFFER_COUNT };
constexpr int WIDTH = 64;
constexpr int HEIGHT = 14;
constexpr int OFFER_ROWS = 3;

typedef struct {
    View view;
    int selected;
} FirstRun;

/* The task's data is the place of the warehouse, once that is known. */
static bool create([[maybe_unused]] Task *task, [[maybe_unused]] Warehouse *none, void *data,
                   GError **error)
{
    g_autoptr(Warehouse) warehouse = warehouse_open(((GString *)data)->str, DB_CREATE, error);
    return warehouse != nullptr;
}

static bool build_demo([[maybe_unused]] Task *task, [[maybe_unused]] Warehouse *none, void *data,
                       GError **error)
{
    g_autofree char *target = demo_default_target(error);
    return target && demo_prepare(g_string_assign(data, target)->str, &(bool){false}, error);
}

static Outcome made(View *view, void *data, const GError *error)
{
    if (error) {
        return outcome_error(error);
    }
    app_open(view->app, ((GString *)data)->str);
    return OUTCOME_NONE;
}

static void target_free(void *target)
{
    g_string_free(target, true);
}

static const struct {
    const char *title, *note;
    TaskClass task;
} offers[OFFER_COUNT] = {
    {"Make a new warehouse",
     "An empty one, in that place, for your own files and databases",
     {TASK_WRITE, "Making the warehouse", true, create, made, target_free}},
    {"Open the demo",
     "A small star with three years of history, kept elsewhere",
     {TASK_WRITE, "Building the demo", true, build_demo, made, target_free}},
};

static const char *needs_rest(View *view)
{
    return tasks_pending(view->app->tasks, TASK_WRITE) ? "it is under way" : nullptr;
}

static Outcome take_offer(View *view)
{
    task_start(view, &offers[((FirstRun *)view)->selected].task, g_string_new(view->app->target));
    return OUTCOME_NONE;
}

static Outcome other_offer(View *view)
{
    ((FirstRun *)view)->selected ^= 1;
    return OUTCOME_NONE;
}

static Outcome press(View *view, const Press *input)
{
    if (input->code >= '1' && input->code < '1' + SCREEN_COUNT) {
        return outcome_say(ROLE_WARNING,
                           "The screens need a warehouse: Enter takes what is selected");
    }
    /* ^C comes as Esc. */
    return input->code == PRESS_ESCAPE ? general_quit(view) : OUTCOME_UNHANDLED;
}

static void draw(View *view, Canvas *canvas, Rect area)
{
    area = rect_inset(area, MAX((area.width - WIDTH) / 2, 0), MAX((area.height - HEIGHT) / 2, 0));
    g_autoptr(Prose) prose = prose_new();
    /* A URL may hold a password. */
    const char *place =
        db_is_url(view->app->target) ? "that PostgreSQL address" : view->app->target;
    prose_add(prose, ROLE_HEADING, "Starkeep");
    prose_add(prose, ROLE_PLAIN,
              " keeps a star schema, with its whole history, up to date from files and "
              "databases.\n\nThere is no warehouse at ");
    prose_add(prose, ROLE_STRONG, "%s", place);
    prose_add(prose, ROLE_PLAIN, " yet.");
    Rect words = rect_take_top(&area, MIN(prose_height(prose, area.width - 4) + 2,
                                          area.height - OFFER_ROWS * OFFER_COUNT));
    prose_draw(prose, canvas, rect_inset(words, 2, 0), 0);
    for (int i = 0; i < OFFER_COUNT && area.height; i++) {
        Rect lines = rect_take_top(&area, OFFER_ROWS);
        canvas_text(canvas, lines.x + 2, lines.y, lines.width - 2, ROLE_STRONG, offers[i].title);
        canvas_text(canvas, lines.x + 2, lines.y + 1, lines.width - 2, ROLE_MUTED, offers[i].note);
        if (i == ((FirstRun *)view)->selected) {
            canvas_text(canvas, lines.x, lines.y, 1, ROLE_HEADING, "▸");
            canvas_shade(canvas, (Rect){lines.x, lines.y, lines.width, 2}, SHADE_SELECTED);
        }
    }
}

View *screen_first_run(void)
{
    static const Binding bindings[] = {
        {ACTION_OPEN, take_offer, "go ahead", needs_rest},
        {ACTION_DOWN, other_offer, "the other", nullptr},
        {ACTION_UP, other_offer, nullptr, nullptr},
        {ACTION_NEXT_FIELD, other_offer, nullptr, nullptr},
        {ACTION_HELP, general_help, nullptr, nullptr},
        {ACTION_QUIT, general_quit, nullptr, nullptr},
        {},
    };
    static const ViewClass class = {
        .modal = true, .bindings = bindings, .draw = draw, .press = press};
    return view_new(&class, sizeof(FirstRun), "Welcome");
}
