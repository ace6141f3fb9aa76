#include "tui/console/watcher.h"

#include "tui/console/app.h"
#include "tui/console/launch.h"

constexpr int LOOK_EVERY = 500 * G_TIME_SPAN_MILLISECOND;
constexpr int LOOK_EVERY_WHEN_LIVE = 200 * G_TIME_SPAN_MILLISECOND;
/* For what leaves the stamp as it is: a discard, a new file, a job falling due. */
constexpr int LOOK_CLOSELY_EVERY = 5 * G_TIME_SPAN_SECOND;

typedef struct {
    View view;
    gint64 next_look, next_close_look;
    PulseCounts counts;
    bool is_hurried, was_abandoned, has_failed;
} Watcher;

typedef struct {
    char *known_stamp; /* nullptr: count it as changed */
    bool is_close;
    Pulse *pulse;
    bool changed;
    PulseCounts counts;
} Look;

static bool look_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data, GError **error)
{
    Look *look = data;
    look->pulse = pulse_read(warehouse, error);
    if (!look->pulse) {
        return false;
    }
    look->changed = g_strcmp0(look->known_stamp, look->pulse->stamp) != 0;
    look->is_close |= look->changed;
    return !look->is_close || pulse_count(warehouse, &look->counts, error);
}

/* Opening a warehouse for writing marks the runs whose process has died. */
static bool reopen_work([[maybe_unused]] Task *task, [[maybe_unused]] Warehouse *none, void *target,
                        GError **error)
{
    g_autoptr(Warehouse) warehouse = warehouse_open(target, DB_WRITE, error);
    return warehouse != nullptr;
}

static const TaskClass reopen_task = {
    .queue = TASK_WATCH, .without_warehouse = true, .work = reopen_work, .free = g_free};

static Outcome look_done(View *view, void *data, const GError *error)
{
    Watcher *watcher = (Watcher *)view;
    Look *look = data;
    App *app = view->app;
    bool had_failed = watcher->has_failed;
    watcher->has_failed = error != nullptr;
    if (error) {
        bool is_first_run = !app->pulse && error_is(error, ERROR_MISSING);
        return had_failed || is_first_run ? OUTCOME_NONE : outcome_error(error);
    }
    bool was_live = app->pulse && app->pulse->live->len;
    pulse_follow(look->pulse, app->pulse);
    pulse_free(app->pulse);
    app->pulse = g_steal_pointer(&look->pulse);
    if (look->is_close) {
        app->epoch += look->changed || had_failed ||
                      look->counts.open_rejects != watcher->counts.open_rejects ||
                      look->counts.undone_runs != watcher->counts.undone_runs;
        watcher->counts = look->counts;
        app->open_rejects = look->counts.open_rejects;
    }
    if (app->pulse->abandoned && !watcher->was_abandoned && !app->read_only) {
        task_start(view, &reopen_task, g_strdup(app->target));
    }
    watcher->was_abandoned = app->pulse->abandoned;
    if (look->is_close || was_live || app->pulse->live->len) {
        app_refresh_views(app);
    }
    return OUTCOME_NONE;
}

static void look_free(void *data)
{
    Look *look = data;
    g_free(look->known_stamp);
    pulse_free(look->pulse);
    g_free(look);
}

static const TaskClass look_task = {
    .queue = TASK_WATCH, .work = look_work, .done = look_done, .free = look_free};

View *watcher_new(App *app)
{
    static const ViewClass class = {};
    View *view = view_new(&class, sizeof(Watcher), nullptr);
    view->app = app;
    return view;
}

int watcher_step(View *view)
{
    Watcher *watcher = (Watcher *)view;
    const App *app = view->app;
    gint64 now = g_get_monotonic_time();
    if (task_is_pending(view, &look_task)) {
        return LOOK_EVERY / G_TIME_SPAN_MILLISECOND;
    }
    if (now >= watcher->next_look) {
        Look *look = g_new0(Look, 1);
        look->known_stamp =
            app->pulse && !watcher->is_hurried ? g_strdup(app->pulse->stamp) : nullptr;
        look->is_close = now >= watcher->next_close_look || watcher->has_failed;
        if (look->is_close) {
            watcher->next_close_look = now + LOOK_CLOSELY_EVERY;
        }
        watcher->is_hurried = false;
        task_start(view, &look_task, look);
        bool is_live = launch_pending(app) || (app->pulse && app->pulse->live->len);
        watcher->next_look = now + (is_live ? LOOK_EVERY_WHEN_LIVE : LOOK_EVERY);
    }
    return (int)((watcher->next_look - now) / G_TIME_SPAN_MILLISECOND) + 1;
}

void watcher_hurry(View *view)
{
    Watcher *watcher = (Watcher *)view;
    watcher->next_look = 0;
    watcher->is_hurried = true;
}
