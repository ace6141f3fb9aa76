#include "tui/widgets/text_area.h"

#include <string.h>

constexpr int NUMBER_WIDTH = 3;
constexpr int PAGE = 10;

static Editor *line_at(const TextArea *area, int index)
{
    return g_ptr_array_index(area->lines, index);
}

static void line_free(void *line)
{
    editor_free(line);
}

static void break_line(TextArea *area)
{
    Editor *line = line_at(area, area->line);
    Editor *rest = editor_new(line->text->str + line->caret);
    rest->caret = line->scroll = 0;
    g_string_truncate(line->text, line->caret);
    g_ptr_array_insert(area->lines, ++area->line, rest);
}

static void insert(TextArea *area, const char *text)
{
    g_auto(GStrv) parts = g_strsplit(text, "\n", -1);
    for (size_t i = 0; parts[i]; i++) {
        if (i) {
            break_line(area);
        }
        editor_press(line_at(area, area->line), &(Press){.code = PRESS_PASTE, .text = parts[i]});
    }
}

TextArea *text_area_new(const char *text)
{
    TextArea *area = g_new0(TextArea, 1);
    area->lines = g_ptr_array_new_with_free_func(line_free);
    g_ptr_array_add(area->lines, editor_new(nullptr));
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    insert(area, valid);
    return area;
}

void text_area_free(TextArea *area)
{
    g_ptr_array_unref(area->lines);
    g_free(area);
}

char *text_area_text(const TextArea *area)
{
    GString *text = g_string_new(nullptr);
    for (int i = 0; i < (int)area->lines->len; i++) {
        g_string_append_printf(text, "%s%s", i ? "\n" : "", line_at(area, i)->text->str);
    }
    return g_string_free(text, false);
}

/* Puts the caret `cells` from the start of another line, or at its end. */
static void go_to(TextArea *area, int index, int cells)
{
    line_at(area, area->line)->scroll = 0;
    area->line = CLAMP(index, 0, (int)area->lines->len - 1);
    Editor *line = line_at(area, area->line);
    line->caret = (size_t)(canvas_fit(line->text->str, cells) - line->text->str);
}

static void move_by(TextArea *area, int lines)
{
    const Editor *line = line_at(area, area->line);
    g_autofree char *before = g_strndup(line->text->str, line->caret);
    go_to(area, area->line + lines, canvas_measure(before, G_MAXINT));
}

static void join_next(TextArea *area)
{
    g_string_append(line_at(area, area->line)->text, line_at(area, area->line + 1)->text->str);
    g_ptr_array_remove_index(area->lines, (guint)area->line + 1);
}

/* The keys that mean something else at a line's start or end. */
static bool cross_lines(TextArea *area, gunichar code)
{
    const Editor *line = line_at(area, area->line);
    bool follows = line->caret == 0 && area->line > 0;
    bool precedes = line->caret == line->text->len && area->line + 1 < (int)area->lines->len;
    if (follows && (code == PRESS_LEFT || code == PRESS_BACKSPACE)) {
        go_to(area, area->line - 1, G_MAXINT);
    } else if (precedes && code == PRESS_RIGHT) {
        go_to(area, area->line + 1, 0);
    } else if (!precedes || code != PRESS_DELETE) {
        return false;
    }
    if (code == PRESS_BACKSPACE || code == PRESS_DELETE) {
        join_next(area);
    }
    return true;
}

bool text_area_press(TextArea *area, const Press *press)
{
    switch (press->code) {
    case PRESS_ENTER:
        break_line(area);
        return true;
    case PRESS_TAB:
        insert(area, "    ");
        return true;
    case PRESS_PASTE:
        insert(area, press->text);
        return true;
    case PRESS_UP:
    case PRESS_DOWN:
        move_by(area, press->code == PRESS_UP ? -1 : 1);
        return true;
    case PRESS_PAGE_UP:
    case PRESS_PAGE_DOWN:
        move_by(area, press->code == PRESS_PAGE_UP ? -PAGE : PAGE);
        return true;
    default:
        return cross_lines(area, press->code) || editor_press(line_at(area, area->line), press);
    }
}

void text_area_draw(TextArea *area, Canvas *canvas, Rect place)
{
    area->top = CLAMP(area->top, MAX(area->line - MAX(place.height, 1) + 1, 0), area->line);
    int x = place.x + NUMBER_WIDTH + 1, width = place.width - NUMBER_WIDTH - 1;
    for (int i = area->top; i < (int)area->lines->len && i - area->top < place.height; i++) {
        int y = place.y + i - area->top;
        g_autofree char *number = g_strdup_printf("%d", i + 1);
        canvas_text_right(canvas, place.x, y, NUMBER_WIDTH, ROLE_MUTED, number);
        if (i == area->line) {
            editor_draw(line_at(area, i), canvas, x, y, width);
        } else {
            canvas_text(canvas, x, y, width, ROLE_PLAIN, line_at(area, i)->text->str);
        }
    }
}
