#include "tui/widgets/editor.h"

#include <string.h>

Editor *editor_new(const char *text)
{
    Editor *editor = g_new0(Editor, 1);
    editor->text = g_string_new(nullptr);
    editor_set(editor, text);
    return editor;
}

void editor_free(Editor *editor)
{
    g_string_free(editor->text, true);
    g_free(editor);
}

void editor_set(Editor *editor, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text ? text : "", -1);
    g_string_assign(editor->text, valid);
    editor->caret = editor->text->len;
    editor->scroll = 0;
}

static size_t place_before(const Editor *editor, size_t place)
{
    const char *start = editor->text->str;
    const char *at = start + place;
    while (at > start) {
        at = g_utf8_prev_char(at);
        if (!g_unichar_ismark(g_utf8_get_char(at))) {
            break;
        }
    }
    return (size_t)(at - start);
}

static size_t place_after(const Editor *editor, size_t place)
{
    const char *at = editor->text->str + place;
    while (*at) {
        at = g_utf8_next_char(at);
        if (!g_unichar_ismark(g_utf8_get_char(at))) {
            break;
        }
    }
    return (size_t)(at - editor->text->str);
}

static size_t word_start(const Editor *editor)
{
    size_t place = editor->caret;
    while (place > 0 && editor->text->str[place - 1] == ' ') {
        place--;
    }
    while (place > 0 && editor->text->str[place - 1] != ' ') {
        place--;
    }
    return place;
}

static void erase(Editor *editor, size_t from, size_t to)
{
    g_string_erase(editor->text, (gssize)from, (gssize)(to - from));
    editor->caret = from;
    editor->scroll = 0;
}

static void insert(Editor *editor, const char *text)
{
    g_string_insert(editor->text, (gssize)editor->caret, text);
    editor->caret += strlen(text);
}

static bool type_in(Editor *editor, const Press *press)
{
    if (press->code == PRESS_PASTE) {
        g_autofree char *line = g_strdup(press->text);
        if (g_str_has_suffix(line, "\n")) {
            g_strchomp(line);
        }
        insert(editor, g_strdelimit(line, "\n", ' '));
        return true;
    }
    if (!press_is_character(press)) {
        return false;
    }
    char character[8] = {};
    g_unichar_to_utf8(press->code, character);
    insert(editor, character);
    return true;
}

bool editor_press(Editor *editor, const Press *press)
{
    switch (press->code) {
    case PRESS_LEFT:
        editor->caret = place_before(editor, editor->caret);
        return true;
    case PRESS_RIGHT:
        editor->caret = place_after(editor, editor->caret);
        return true;
    case PRESS_HOME:
    case PRESS_CONTROL('A'):
        editor->caret = 0;
        return true;
    case PRESS_END:
    case PRESS_CONTROL('E'):
        editor->caret = editor->text->len;
        return true;
    case PRESS_BACKSPACE:
        erase(editor, place_before(editor, editor->caret), editor->caret);
        return true;
    case PRESS_DELETE:
    case PRESS_CONTROL('D'):
        erase(editor, editor->caret, place_after(editor, editor->caret));
        return true;
    case PRESS_CONTROL('W'):
        erase(editor, word_start(editor), editor->caret);
        return true;
    case PRESS_CONTROL('U'):
        erase(editor, 0, editor->caret);
        return true;
    case PRESS_CONTROL('K'):
        erase(editor, editor->caret, editor->text->len);
        return true;
    default:
        return type_in(editor, press);
    }
}

static int cells_between(const Editor *editor, size_t from, size_t to)
{
    g_autofree char *part = g_strndup(editor->text->str + from, to - from);
    return canvas_measure(part, G_MAXINT);
}

void editor_draw(Editor *editor, Canvas *canvas, int x, int y, int width)
{
    /* Walks back from the caret, to where the text was scrolled or until the room is used. */
    size_t first = editor->caret;
    int cells = 0;
    while (first > editor->scroll) {
        size_t before = place_before(editor, first);
        int more = cells_between(editor, before, first);
        if (cells + more > width - 2) {
            break;
        }
        cells += more;
        first = before;
    }
    editor->scroll = first;
    canvas_text(canvas, x, y, width, ROLE_PLAIN, editor->text->str + first);
    canvas->caret_x = x + cells;
    canvas->caret_y = y;
}
