#include "tui/console/list_reading.h"

#include "core/browse/match.h"
#include "tui/console/app.h"

constexpr int EXCERPT_ROWS = 1000;
constexpr int NEAR_EDGE = 200;

typedef struct {
    const ListClass *class;
    Subject subject;
    Sheet *sheet;
} Reading;

static bool reading_work([[maybe_unused]] Task *task, Warehouse *warehouse, void *data,
                         GError **error)
{
    Reading *reading = data;
    if (!task_begin_read(warehouse, error)) {
        return false;
    }
    sheet_use_model(reading->sheet, warehouse->model);
    return reading->class->read(warehouse, &reading->subject, reading->sheet, error);
}

static Outcome reading_done(View *view, void *data, const GError *error)
{
    Reading *reading = data;
    ListView *list = (ListView *)view;
    if (error_is(error, ERROR_CANCELLED) && list->has_sheet) {
        list->skip = list->table->sheet->excerpt.skip;
        list->leap = 0;
        return outcome_error(error);
    }
    const Excerpt *excerpt = &reading->sheet->excerpt;
    if (!error && excerpt->skip && excerpt->skip >= excerpt->total) {
        list->skip = 0;
        list_reload(view);
        return OUTCOME_NONE;
    }
    Sheet *sheet = error ? sheet_new() : g_steal_pointer(&reading->sheet);
    if (error) {
        sheet->empty = sheet_format(sheet, "%s\n\n^L reads it again.", error->message);
    }
    list_show(view, sheet);
    if (list->is_stale) {
        list_reload(view);
    }
    return OUTCOME_NONE;
}

static void reading_free(void *data)
{
    Reading *reading = data;
    subject_clear(&reading->subject);
    sheet_free(reading->sheet);
    g_free(reading);
}

static const TaskClass quick_reading = {TASK_QUICK,   "Reading",    false,
                                        reading_work, reading_done, reading_free};
static const TaskClass slow_reading = {TASK_LONG,    "Reading",    false,
                                       reading_work, reading_done, reading_free};

static const TaskClass *reading_of(const ListView *list)
{
    return list->class->is_slow ? &slow_reading : &quick_reading;
}

void list_reload(View *view)
{
    ListView *list = (ListView *)view;
    list->is_stale = task_is_pending(view, reading_of(list));
    if (!list->is_stale) {
        Reading *reading = g_new(Reading, 1);
        *reading = (Reading){list->class, subject_copy(&list->subject), sheet_new()};
        reading->subject.live = view->app->pulse ? g_array_ref(view->app->pulse->live) : nullptr;
        char *pattern = list->filter ? match_pattern(list->filter) : nullptr;
        reading->sheet->excerpt =
            (Excerpt){list->skip, EXCERPT_ROWS, sheet_keep(reading->sheet, pattern, g_free), 0};
        task_start(view, reading_of(list), reading);
    }
}

static void read_excerpt(ListView *list, size_t skip, int leap)
{
    list->skip = skip;
    list->leap = leap;
    task_drop(&list->view, reading_of(list));
    list_reload(&list->view);
}

static bool has_rows_after(const Sheet *sheet)
{
    return sheet->excerpt.skip + sheet->rows->len < sheet->excerpt.total;
}

void list_follow_selection(ListView *list)
{
    const Table *table = list->table;
    const Excerpt *shown = &table->sheet->excerpt;
    bool nears_edge =
        (shown->skip && table->selected < NEAR_EDGE) ||
        (has_rows_after(table->sheet) && table->selected + NEAR_EDGE >= table_count(table));
    size_t position = shown->skip + (size_t)table->selected;
    size_t skip = position - MIN(position, EXCERPT_ROWS / 2);
    if (nears_edge && !table->filter && skip != list->skip &&
        !task_is_pending(&list->view, reading_of(list))) {
        read_excerpt(list, skip, 0);
    }
}

void list_read_start(ListView *list)
{
    if (list->skip) {
        read_excerpt(list, 0, G_MININT);
    }
}

void list_read_end(ListView *list)
{
    size_t total = list->table->sheet->excerpt.total;
    if (has_rows_after(list->table->sheet)) {
        read_excerpt(list, total - MIN(total, EXCERPT_ROWS), G_MAXINT);
    }
}

bool list_read_filtered(ListView *list, const char *text)
{
    if (!list->filter && !list->skip && !has_rows_after(list->table->sheet)) {
        return false;
    }
    g_free(list->filter);
    list->filter = text && *text ? g_strdup(text) : nullptr;
    read_excerpt(list, 0, G_MININT);
    return true;
}
