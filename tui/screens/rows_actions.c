/* The keys of the row browser. */
#include "tui/screens/rows_view.h"

#include "core/browse/links.h"
#include "core/input/parse.h"
#include "tui/console/app.h"
#include "tui/console/dialogs.h"
#include "tui/console/general.h"
#include "tui/widgets/figures.h"

static const Entity *entity_of(View *view)
{
    return window_of(view)->shown.layout->entity;
}

/* The place in a row of the column with the cursor. */
static size_t cursor_place(View *view)
{
    return window_of(view)->shown.places[list_table(view)->column];
}

static const char *cursor_name(View *view)
{
    const Layout *layout = window_of(view)->shown.layout;
    return layout->stores[STORE_VERSIONS].table.columns[cursor_place(view)].name;
}

static const char *needs_sheet(View *view)
{
    return window_of(view) ? nullptr : "the rows are still being read";
}

static const char *needs_rest(View *view)
{
    return rows_are_being_scanned(view) ? "a scan is under way" : nullptr;
}

static Outcome first(View *view)
{
    return rows_jump((RowsView *)view, ANCHOR_START);
}

static Outcome last(View *view)
{
    return rows_jump((RowsView *)view, ANCHOR_END);
}

static void replace(char **field, const char *text)
{
    g_free(*field);
    *field = text && *text ? g_strdup(text) : nullptr;
}

static void filter_changed(View *view, const char *text)
{
    RowsView *rows = (RowsView *)view;
    replace(&rows->query.text, text);
    rows_requery(rows, !rows->query.text);
}

static Outcome filter(View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "/",
                                                .text = ((RowsView *)view)->query.text,
                                                .hint = "text in any column",
                                                .changed = filter_changed}));
}

static Outcome where_accepted(View *view, const char *text, [[maybe_unused]] void *data)
{
    RowsView *rows = (RowsView *)view;
    replace(&rows->typed_where, text);
    replace(&rows->query.where, text);
    return rows_requery(rows, !rows->query.where);
}

static Outcome where(View *view)
{
    return OUTCOME_PUSH(dialog_prompt(&(Prompt){.label = "where",
                                                .text = ((RowsView *)view)->typed_where,
                                                .hint = "SQL, such as city = 'Oslo'",
                                                .accept = where_accepted}));
}

static Outcome sort(View *view)
{
    RowsView *rows = (RowsView *)view;
    BrowseQuery *query = &rows->query;
    bool is_same = g_strcmp0(query->sort, cursor_name(view)) == 0;
    replace(&query->sort, is_same && query->descending ? nullptr : cursor_name(view));
    query->descending = is_same && !query->descending;
    return rows_requery(rows, false);
}

static const char *needs_versions(View *view)
{
    if (!window_of(view)) {
        return needs_sheet(view);
    }
    return entity_of(view)->kind == ENTITY_CALENDAR ? "a calendar has no versions" : nullptr;
}

static Outcome all_versions(View *view)
{
    RowsView *rows = (RowsView *)view;
    rows->query.scope = rows->query.scope == ROWS_ALL ? ROWS_CURRENT : ROWS_ALL;
    return rows_requery(rows, true);
}

static Outcome as_of_accepted(View *view, const char *text, [[maybe_unused]] void *data)
{
    RowsView *rows = (RowsView *)view;
    g_autoptr(GError) error = nullptr;
    if (*text && !parse_time(text, app_model(view->app)->zone, &rows->query.as_of, &error)) {
        return outcome_error(error);
    }
    rows->query.scope = *text ? ROWS_AS_OF : ROWS_CURRENT;
    return rows_requery(rows, true);
}

static Outcome as_of(View *view)
{
    const BrowseQuery *query = &((RowsView *)view)->query;
    Figure time =
        figure_time(query->scope == ROWS_AS_OF ? query->as_of : INSTANT_NONE, app_model(view->app));
    return OUTCOME_PUSH(
        dialog_prompt(&(Prompt){.label = "as of",
                                .text = time.text,
                                .hint = "2024-01-31 or 2024-01-31 09:30; empty is now",
                                .accept = as_of_accepted}));
}

static Outcome back(View *view)
{
    RowsView *rows = (RowsView *)view;
    if (tasks_cancel(view->app->tasks, view)) {
        return OUTCOME_NONE;
    }
    if (!rows->query.text && !rows->query.where) {
        return OUTCOME_CLOSE;
    }
    replace(rows->query.text ? &rows->query.text : &rows->query.where, nullptr);
    return rows_requery(rows, true);
}

static Outcome read_again(View *view)
{
    rows_requery((RowsView *)view, true);
    return general_refresh(view);
}

static Outcome count_values(View *view)
{
    return OUTCOME_PUSH(value_counts_new(&((RowsView *)view)->on_show, cursor_name(view)));
}

static Outcome export_rows(View *view)
{
    return rows_export(&((RowsView *)view)->on_show);
}

static const char *needs_member(View *view)
{
    const Value *row = list_item(view);
    if (!row) {
        return list_needs_row(view);
    }
    return row[0].integer > 0 ? nullptr : "rows 0 and -99 stand for no member";
}

static const char *needs_facts(View *view)
{
    const char *reason = needs_member(view);
    return reason ? reason : rows_why_no_facts(window_of(view)->shown.layout);
}

static Batch *selected_key(View *view)
{
    return links_key_of(window_of(view)->shown.layout, list_item(view));
}

static const char *needs_lookups(View *view)
{
    if (!list_item(view)) {
        return list_needs_row(view);
    }
    return entity_of(view)->lookup_count ? nullptr : "it looks nothing up";
}

static Outcome dimension(View *view)
{
    return rows_follow_key(window_of(view)->shown.layout, list_item(view), cursor_place(view));
}

static Outcome facts(View *view)
{
    g_autoptr(Batch) key = selected_key(view);
    return rows_follow_to_facts(view, entity_of(view), key, 0);
}

static Outcome open_row(View *view)
{
    const Layout *layout = window_of(view)->shown.layout;
    size_t place = cursor_place(view);
    if (cells_is_content(layout, place) && place > layout->entity->column_count) {
        return dimension(view);
    }
    if (layout->entity->kind == ENTITY_CALENDAR) {
        return list_view_row(view);
    }
    g_autoptr(Batch) key = selected_key(view);
    const Value *row = list_item(view);
    return OUTCOME_PUSH(history_new(layout->entity, key->values, row[0].integer));
}

static Outcome erase(View *view)
{
    g_autoptr(Batch) key = selected_key(view);
    return rows_erase_member(view, entity_of(view), key);
}

const Binding rows_bindings[] = {
    {ACTION_OPEN, open_row, "history", needs_member},
    {ACTION_FILTER, filter, nullptr, nullptr},
    {ACTION_SORT, sort, nullptr, needs_sheet},
    {ACTION_ALL_VERSIONS, all_versions, nullptr, needs_versions},
    {ACTION_AS_OF, as_of, nullptr, needs_versions},
    {ACTION_WHERE, where, nullptr, nullptr},
    {ACTION_FACTS, facts, nullptr, needs_facts},
    {ACTION_DIMENSION, dimension, nullptr, needs_lookups},
    {ACTION_COUNT_VALUES, count_values, nullptr, needs_sheet},
    {ACTION_EXPORT, export_rows, nullptr, needs_sheet},
    {ACTION_VIEW, list_view_row, "view", list_needs_row},
    {ACTION_ERASE, erase, nullptr, needs_member},
    {ACTION_FIRST, first, nullptr, needs_rest},
    {ACTION_LAST, last, nullptr, needs_rest},
    {ACTION_REFRESH, read_again, nullptr, nullptr},
    {ACTION_BACK, back, nullptr, nullptr},
    {},
};
