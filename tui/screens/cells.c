#include "tui/screens/cells.h"

#include "tui/text.h"
#include "tui/widgets/figures.h"

constexpr int LIVE_NAME_WIDTH = 18;
constexpr int LIVE_BAR_WIDTH = 16;
constexpr int WIDEST_LABEL = 30;

void cells_add_count(Sheet *sheet, Role role, int64_t count)
{
    sheet_add(sheet, count ? role : ROLE_MUTED, figure_count(count).text);
}

const char *cells_value(Sheet *sheet, const Value *value, Type type, const Model *zoned_by)
{
    if (value->kind == VALUE_NULL) {
        return nullptr;
    }
    g_autoptr(GString) text = g_string_new(nullptr);
    text_append_value(text, value, type, zoned_by);
    return arena_copy(&sheet->arena, text->str, text->len);
}

static const DbColumn *column_at(const Layout *layout, size_t place)
{
    return &layout->stores[STORE_VERSIONS].table.columns[place];
}

static void show(Sheet *sheet, Shown *shown, size_t place)
{
    const DbColumn *column = column_at(shown->layout, place);
    shown->places[shown->count++] = place;
    sheet_add_column(sheet, (SheetColumn){column->name, .right = text_is_number(column->type)});
}

static void show_system(Sheet *sheet, Shown *shown, SystemColumn first, SystemColumn last)
{
    for (SystemColumn role = first; role <= last; role++) {
        if (shown->layout->entity->system[role]) {
            show(sheet, shown, shown->layout->system[role]);
        }
    }
}

Shown cells_add_columns(Sheet *sheet, const Layout *layout, unsigned flags)
{
    const Entity *entity = layout->entity;
    size_t width = layout->stores[STORE_VERSIONS].table.width;
    Shown shown = {layout, ARENA_NEW(&sheet->arena, size_t, width), 0, 0};
    for (; flags & SHOW_KEY && shown.key_count < entity->key_count; shown.key_count++) {
        show(sheet, &shown, layout_column_place(entity->key[shown.key_count]));
    }
    if (flags & SHOW_PERIOD_FIRST) {
        show_system(sheet, &shown, SYSTEM_VALID_FROM, SYSTEM_VALID_TO);
    }
    for (size_t i = 0; i < entity->column_count; i++) {
        if (!entity->columns[i].is_key) {
            show(sheet, &shown, layout_column_place(i));
        }
    }
    for (size_t i = 0; i < entity->lookup_count; i++) {
        show(sheet, &shown, layout_lookup_place(layout, i));
    }
    if (!(flags & SHOW_PERIOD_FIRST)) {
        show_system(sheet, &shown, SYSTEM_VALID_FROM, SYSTEM_VALID_TO);
    }
    show_system(sheet, &shown, SYSTEM_RUN_NO, SYSTEM_RUN_NO);
    show_system(sheet, &shown, SYSTEM_SURROGATE, SYSTEM_SOURCE_ID);
    show_system(sheet, &shown, SYSTEM_IS_CURRENT, SYSTEM_IS_CURRENT);
    show_system(sheet, &shown, SYSTEM_UPDATED_AT, SYSTEM_UPDATED_AT);
    return shown;
}

static bool is_system(const Layout *layout, size_t place, SystemColumn role)
{
    return layout->entity->system[role] && layout->system[role] == place;
}

static bool is_period(const Layout *layout, size_t place)
{
    return is_system(layout, place, SYSTEM_VALID_FROM) || is_system(layout, place, SYSTEM_VALID_TO);
}

bool cells_is_content(const Layout *layout, size_t place)
{
    return place > 0 && place <= layout->entity->column_count + layout->entity->lookup_count;
}

const char *cells_text(Sheet *sheet, const Layout *layout, const Value *row, size_t place)
{
    bool is_stamp = is_period(layout, place) || is_system(layout, place, SYSTEM_UPDATED_AT);
    if (is_stamp && row[place].kind == VALUE_TIMESTAMP) {
        return sheet_format(sheet, "%s", figure_time(row[place].integer, layout->model).text);
    }
    return cells_value(sheet, &row[place], column_at(layout, place)->type,
                       layout->entity->kind == ENTITY_CALENDAR ? nullptr : layout->model);
}

Role cells_role(const Layout *layout, const Value *row, size_t place)
{
    if (!cells_is_content(layout, place)) {
        return is_period(layout, place) ? ROLE_PLAIN : ROLE_MUTED;
    }
    if (place > layout->entity->column_count) {
        return row[place].integer == KEY_NOT_ARRIVED ? ROLE_WARNING : ROLE_ACCENT;
    }
    return ROLE_PLAIN;
}

Role cells_status_role(const LoggedRun *run)
{
    switch (run->status) {
    case RUN_RUNNING:
        return ROLE_ACCENT;
    case RUN_DONE:
        return run->counts.rejected ? ROLE_WARNING : ROLE_GOOD;
    case RUN_FAILED:
    case RUN_INTERRUPTED:
        return ROLE_BAD;
    default:
        return ROLE_MUTED;
    }
}

const char *cells_status_glyph(const LoggedRun *run)
{
    return run->status == RUN_UNDONE      ? "↶"
           : run->status == RUN_CANCELLED ? "⊘"
                                          : figure_glyph(cells_status_role(run));
}

const char *cells_status(Sheet *sheet, const LoggedRun *run, const GArray *live)
{
    const LiveRun *progress =
        run->status == RUN_RUNNING ? pulse_find_run(live, run->run_no) : nullptr;
    if (progress) {
        return sheet_format(sheet, "▶ running %.0f%%", 100 * progress->progress.fraction);
    }
    return sheet_format(sheet, "%s %s", cells_status_glyph(run), run_status_name(run->status));
}

const char *cells_first_line(Sheet *sheet, const char *message)
{
    return message ? arena_copy(&sheet->arena, message, strcspn(message, "\n")) : "";
}

static void write_bar(Prose *prose, Role role, int width, double fraction)
{
    for (int i = 0; i < width; i++) {
        bool is_filled = i < (int)(fraction * width);
        prose_add(prose, is_filled ? role : ROLE_MUTED, is_filled ? "█" : "░");
    }
}

void cells_write_live_run(Prose *prose, const LiveRun *run)
{
    g_autofree char *name = g_strconcat("▶ ", run->mapping, nullptr);
    prose_label(prose, ROLE_HEADING, LIVE_NAME_WIDTH, name);
    write_bar(prose, ROLE_ACCENT, LIVE_BAR_WIDTH, run->progress.fraction);
    prose_add(prose, ROLE_STRONG, " %3.0f%%", 100 * run->progress.fraction);
    prose_add(prose, ROLE_PLAIN, "  %s", run->progress.phase);
    if (run->rows_per_second > 0) {
        prose_add(prose, ROLE_MUTED, "  %s rows/s", figure_short(run->rows_per_second).text);
    }
    if (run->left >= INSTANT_SECOND) {
        prose_add(prose, ROLE_MUTED, "  %s left", figure_span(run->left).text);
    }
}

void cells_write_live_runs(Prose *prose, const GArray *live)
{
    for (guint i = 0; live && i < live->len; i++) {
        cells_write_live_run(prose, &g_array_index(live, LiveRun, i));
    }
}

void cells_count_rows(Sheet *sheet, const char *noun)
{
    size_t count = MAX(sheet->rows->len, sheet->excerpt.total);
    sheet->summary = sheet_format(sheet, "%s", figure_counted((int64_t)count, noun).text);
}

void cells_write_changed(Prose *prose, const Sheet *sheet, const SheetRow *row)
{
    int margin = 0;
    for (guint i = 0; i < sheet->columns->len; i++) {
        int width = canvas_measure(sheet_column(sheet, i)->title, WIDEST_LABEL);
        margin = MAX(margin, width + 2);
    }
    for (guint i = 0; i < sheet->columns->len; i++) {
        if (row->cells[i].role == ROLE_CHANGED) {
            prose_label(prose, ROLE_MUTED, margin, sheet_column(sheet, i)->title);
            prose_add(prose, ROLE_PLAIN, "%s", row->cells[i].text);
        }
    }
}
