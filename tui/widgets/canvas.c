#include "tui/widgets/canvas.h"

#include "tui/text.h"

#include <string.h>

#define ZERO_WIDTH_JOINER "\u200d"
#define EMOJI_SELECTOR "\ufe0f"

/* One character of a text, as it is drawn. */
typedef struct {
    char drawn[8];
    size_t length; /* in the text */
    int width;
    bool is_mark;
} Character;

/* Every glyph that the console draws has a twin here, for terminals that know only ASCII. */
static const struct {
    const char *glyphs;
    char twin;
} twins[] = {
    {"─━–", '-'}, {"│", '|'},  {"╭╮╰╯├┤┬✓", '+'}, {"▸▶›→", '>'}, {"‹←", '<'},
    {"█▇▆", '#'}, {"▒", '%'},  {"·░", '.'},       {"✗", 'x'},    {"◆●", '*'},
    {"…", '~'},   {"“”", '"'}, {"▲↑", '^'},       {"▼↓", 'v'},   {"▁▂", '_'},
    {"▃▄▅", '='}, {"○", 'o'},  {"↶", 'u'},        {"⊘", '/'},
};

static char twin_of(const char *text, size_t length)
{
    for (size_t i = 0; i < G_N_ELEMENTS(twins); i++) {
        if (length > 1 && memmem(twins[i].glyphs, strlen(twins[i].glyphs), text, length)) {
            return twins[i].twin;
        }
    }
    return 0;
}

static Character character_at(const char *text)
{
    Character character = {.drawn = {*text}, .length = 1, .width = 1};
    if (g_ascii_isprint(*text)) {
        return character;
    }
    if (g_unichar_validate(g_utf8_get_char_validated(text, -1))) {
        character.length = (size_t)(g_utf8_next_char(text) - text);
    }
    /* Terminals disagree on the width of what these two join or widen. */
    if (g_str_has_prefix(text, ZERO_WIDTH_JOINER) || g_str_has_prefix(text, EMOJI_SELECTOR)) {
        return (Character){.length = character.length};
    }
    character.drawn[0] = twin_of(text, text_is_ascii() ? character.length : 0);
    if (!character.drawn[0]) {
        g_autoptr(GString) drawn = g_string_new(nullptr);
        character.width = (int)text_append(drawn, text, character.length, TEXT_UNCUT);
        character.is_mark =
            drawn->len != character.length || memcmp(drawn->str, text, drawn->len) != 0;
        g_strlcpy(character.drawn, drawn->str, sizeof character.drawn);
    }
    return character;
}

static const char *walk(const char *text, int most, int *width)
{
    *width = 0;
    while (*text) {
        Character character = character_at(text);
        if (character.width > most - *width) {
            break;
        }
        *width += character.width;
        text += character.length;
    }
    return text;
}

int canvas_measure(const char *text, int most)
{
    int width;
    return *walk(text, most, &width) ? most : width;
}

const char *canvas_fit(const char *text, int width)
{
    int taken;
    return walk(text, width, &taken);
}

Canvas *canvas_new(int width, int height)
{
    Canvas *canvas = g_new(Canvas, 1);
    *canvas = (Canvas){MAX(width, 0), MAX(height, 0), .caret_x = -1, .caret_y = -1};
    canvas->cells = g_new(CanvasCell, (size_t)canvas->width * (size_t)canvas->height);
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        canvas->cells[i] = (CanvasCell){.text = " "};
    }
    return canvas;
}

void canvas_free(Canvas *canvas)
{
    g_free(canvas->cells);
    g_free(canvas);
}

static CanvasCell *cell_at(const Canvas *canvas, int x, int y)
{
    bool inside = x >= 0 && y >= 0 && x < canvas->width && y < canvas->height;
    return inside ? &canvas->cells[y * canvas->width + x] : nullptr;
}

/* Returns the cell, or nullptr where the character doesn't lie wholly on the canvas. */
static CanvasCell *put(Canvas *canvas, int x, int y, Role role, const Character *character)
{
    CanvasCell *first = cell_at(canvas, x, y);
    CanvasCell *last = cell_at(canvas, x + character->width - 1, y);
    if (!first || !last) {
        return nullptr;
    }
    /* A wide character that loses one half loses the other too. */
    if (!first->text[0]) {
        g_strlcpy(first[-1].text, " ", CANVAS_CELL_BYTES);
    }
    if (x + character->width < canvas->width && !last[1].text[0]) {
        g_strlcpy(last[1].text, " ", CANVAS_CELL_BYTES);
    }
    *first = *last = (CanvasCell){.role = character->is_mark ? ROLE_MARK : role};
    g_strlcpy(first->text, character->drawn, CANVAS_CELL_BYTES);
    return first;
}

int canvas_text(Canvas *canvas, int x, int y, int width, Role role, const char *text)
{
    if (width <= 0) {
        return x;
    }
    const char *end = canvas_fit(text, width);
    if (*end) {
        end = canvas_fit(text, width - 1);
    }
    CanvasCell *base = nullptr;
    while (text < end) {
        Character character = character_at(text);
        if (character.width) {
            base = put(canvas, x, y, role, &character);
        } else if (base && strlen(base->text) + strlen(character.drawn) < CANVAS_CELL_BYTES) {
            g_strlcat(base->text, character.drawn, CANVAS_CELL_BYTES);
        }
        x += character.width;
        text += character.length;
    }
    if (*end) {
        Character cut = character_at("…");
        put(canvas, x++, y, ROLE_MARK, &cut);
    }
    return x;
}

int canvas_text_right(Canvas *canvas, int x, int y, int width, Role role, const char *text)
{
    int taken = canvas_measure(text, width);
    canvas_text(canvas, x + width - taken, y, taken, role, text);
    return x + width - taken;
}

void canvas_fill(Canvas *canvas, Rect area, Role role, const char *character)
{
    Character filler = character_at(character);
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            put(canvas, x, y, role, &filler);
        }
    }
}

void canvas_shade(Canvas *canvas, Rect area, Shade shade)
{
    for (int y = area.y; y < area.y + area.height; y++) {
        for (int x = area.x; x < area.x + area.width; x++) {
            CanvasCell *cell = cell_at(canvas, x, y);
            if (cell) {
                cell->shade = shade;
            }
        }
    }
}

void canvas_fade(Canvas *canvas)
{
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        canvas->cells[i].role = ROLE_MUTED;
        canvas->cells[i].shade = SHADE_NONE;
    }
}

void canvas_box(Canvas *canvas, Rect area, Role role, const char *title)
{
    int right = area.x + area.width - 1;
    int bottom = area.y + area.height - 1;
    canvas_fill(canvas, area, role, "─");
    canvas_fill(canvas, rect_inset(area, 0, 1), role, "│");
    canvas_fill(canvas, rect_inset(area, 1, 1), ROLE_PLAIN, " ");
    canvas_text(canvas, area.x, area.y, 1, role, "╭");
    canvas_text(canvas, right, area.y, 1, role, "╮");
    canvas_text(canvas, area.x, bottom, 1, role, "╰");
    canvas_text(canvas, right, bottom, 1, role, "╯");
    g_autofree char *padded = g_strconcat(" ", title, " ", nullptr);
    canvas_text(canvas, area.x + 2, area.y, area.width - 4, ROLE_STRONG, padded);
}

void canvas_bar(Canvas *canvas, int x, int y, int width, Role role, double fraction)
{
    int filled = (int)(CLAMP(fraction, 0, 1) * width);
    canvas_fill(canvas, (Rect){x, y, width, 1}, ROLE_MUTED, "░");
    canvas_fill(canvas, (Rect){x, y, filled, 1}, role, "█");
}

char *canvas_to_text(const Canvas *canvas)
{
    GString *text = g_string_new(nullptr);
    for (int y = 0; y < canvas->height; y++) {
        for (int x = 0; x < canvas->width; x++) {
            g_string_append(text, cell_at(canvas, x, y)->text);
        }
        while (text->len && text->str[text->len - 1] == ' ') {
            g_string_truncate(text, text->len - 1);
        }
        g_string_append_c(text, '\n');
    }
    return g_string_free(text, false);
}
