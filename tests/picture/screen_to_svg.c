/* Turns screens, as `tmux capture-pane -e -p -N` prints them, into one SVG picture.
 * Usage: screen_to_svg dark|light COLUMNS SCREEN-FILE… */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

constexpr int CELL_WIDTH = 9;
constexpr int CELL_HEIGHT = 20;
constexpr int MARGIN = 14;
constexpr int GAP = 16;
constexpr int UNSET = -1;

typedef struct {
    int ink, paper; /* as 0xRRGGBB, or UNSET */
    bool bold, dim, reverse;
} Look;

typedef struct {
    GString *shapes, *texts;
    int ink, paper; /* the terminal's own */
    Look look;
} Picture;

/* Lines and blocks are drawn as rectangles, so that they meet in any font. In cell units. */
static const struct {
    const char *glyphs;
    double x, y, width, height, opacity;
} shapes[] = {
    {"─", 0, .5, 1, .05, 1},     {"━", 0, .45, 1, .15, 1},   {"│├┤", .45, 0, .11, 1, 1},
    {"├╭╰", .5, .5, .5, .05, 1}, {"┤╮╯", 0, .5, .5, .05, 1}, {"╭╮", .45, .5, .11, .5, 1},
    {"╰╯", .45, 0, .11, .55, 1}, {"█", 0, .1, 1, .8, 1},     {"▒", 0, .1, 1, .8, .55},
    {"░", 0, .1, 1, .8, .25},    {"▁", 0, .85, 1, .1, 1},    {"▂", 0, .72, 1, .23, 1},
    {"▃", 0, .6, 1, .35, 1},     {"▄", 0, .48, 1, .47, 1},   {"▅", 0, .36, 1, .59, 1},
    {"▆", 0, .24, 1, .71, 1},    {"▇", 0, .12, 1, .83, 1},
};

static int colour_of(int index)
{
    static const int first[] = {0x000000, 0xcc3333, 0x33aa33, 0xbb9900,
                                0x3366cc, 0xaa44aa, 0x22aaaa, 0xcccccc};
    static const int levels[] = {0, 95, 135, 175, 215, 255};
    if (index < 16) {
        return first[index % 8];
    }
    if (index >= 232) {
        return 0x010101 * (8 + 10 * (index - 232));
    }
    index -= 16;
    return levels[index / 36] << 16 | levels[index / 6 % 6] << 8 | levels[index % 6];
}

/* Applies the parameters of one `ESC [ … m`, and returns its end. */
static char *read_look(Look *look, char *at)
{
    do {
        int code = (int)strtol(at + 1, &at, 10);
        if (code == 38 || code == 48) {
            int colour = colour_of((int)strtol(at + strlen(";5;"), &at, 10));
            *(code == 38 ? &look->ink : &look->paper) = colour;
        } else if (code >= 30 && code <= 49) {
            *(code < 40 ? &look->ink : &look->paper) =
                code % 10 == 9 ? UNSET : colour_of(code % 10);
        } else if (code == 0) {
            *look = (Look){.ink = UNSET, .paper = UNSET};
        }
        look->bold |= code == 1;
        look->dim |= code == 2;
        look->reverse |= code == 7;
    } while (*at == ';');
    return at + (*at != '\0');
}

static void add_rectangle(Picture *picture, double x, double y, double width, double height,
                          int colour, double opacity)
{
    g_string_append_printf(picture->shapes,
                           "<rect x='%g' y='%g' width='%g' height='%g' fill='#%06x'", x, y, width,
                           height, (unsigned)colour);
    if (opacity < 1) {
        g_string_append_printf(picture->shapes, " opacity='%g'", opacity);
    }
    g_string_append(picture->shapes, "/>\n");
}

static bool is_shape(gunichar character)
{
    return character >= 0x2500 && character < 0x25a0;
}

/* Draws a word, a repeated shape or a stretch of spaces. */
static void add_run(Picture *picture, const char *text, size_t length, int x, int y, int cells)
{
    const Look *look = &picture->look;
    int ink = look->ink == UNSET ? picture->ink : look->ink;
    if (look->reverse || look->paper != UNSET) {
        add_rectangle(picture, x, y, cells * CELL_WIDTH, CELL_HEIGHT,
                      look->reverse ? ink : look->paper, 1);
        ink = look->reverse ? picture->paper : ink;
    }
    gunichar first = g_utf8_get_char(text);
    for (size_t i = 0; i < G_N_ELEMENTS(shapes); i++) {
        if (g_utf8_strchr(shapes[i].glyphs, -1, first)) {
            add_rectangle(picture, x + shapes[i].x * CELL_WIDTH, y + shapes[i].y * CELL_HEIGHT,
                          (cells - 1 + shapes[i].width) * CELL_WIDTH,
                          shapes[i].height * CELL_HEIGHT, ink, shapes[i].opacity);
        }
    }
    if (first != ' ' && !is_shape(first)) {
        g_autofree char *escaped = g_markup_escape_text(text, (gssize)length);
        g_string_append_printf(
            picture->texts, "<text x='%d' y='%d' textLength='%d' fill='#%06x'%s%s>%s</text>\n", x,
            y + CELL_HEIGHT * 3 / 4, cells * CELL_WIDTH, (unsigned)ink,
            look->bold ? " font-weight='bold'" : "", look->dim ? " opacity='.6'" : "", escaped);
    }
}

static bool continues_run(gunichar first, gunichar next)
{
    bool is_word = first > ' ' && first < 0x7f && next > ' ' && next < 0x7f;
    return is_word || g_unichar_iszerowidth(next) ||
           (next == first && (first == ' ' || is_shape(first)));
}

/* Returns the y below it. */
static int add_screen(Picture *picture, char *at, int y)
{
    picture->look = (Look){.ink = UNSET, .paper = UNSET};
    for (int x = MARGIN; *at;) {
        if (*at == '\033') {
            at = read_look(&picture->look, at + 1);
        } else if (*at == '\n') {
            at++;
            x = MARGIN;
            y += CELL_HEIGHT;
        } else {
            const char *start = at;
            int cells = 0;
            do {
                gunichar character = g_utf8_get_char(at);
                cells += g_unichar_iszerowidth(character) ? 0 : 1 + g_unichar_iswide(character);
                at = g_utf8_next_char(at);
            } while (continues_run(g_utf8_get_char(start), g_utf8_get_char(at)));
            add_run(picture, start, (size_t)(at - start), x, y, cells);
            x += cells * CELL_WIDTH;
        }
    }
    return y;
}

int main(int count, char **words)
{
    if (count < 4) {
        fputs("usage: screen_to_svg dark|light COLUMNS SCREEN-FILE...\n", stderr);
        return 2;
    }
    bool is_dark = strcmp(words[1], "dark") == 0;
    int width = (int)strtol(words[2], nullptr, 10) * CELL_WIDTH + 2 * MARGIN;
    g_autoptr(GString) windows = g_string_new(nullptr);
    g_autoptr(GString) rectangles = g_string_new(nullptr);
    g_autoptr(GString) texts = g_string_new(nullptr);
    Picture picture = {rectangles, texts, .ink = is_dark ? 0xdcdfe4 : 0x24292f,
                       .paper = is_dark ? 0x14171c : 0xffffff};
    int top = 0;
    for (int i = 3; i < count; i++) {
        g_autofree char *screen = nullptr;
        g_autoptr(GError) error = nullptr;
        if (!g_file_get_contents(words[i], &screen, nullptr, &error)) {
            fprintf(stderr, "%s\n", error->message);
            return 1;
        }
        int bottom = add_screen(&picture, screen, top + MARGIN) + MARGIN;
        g_string_append_printf(windows,
                               "<rect y='%d' width='%d' height='%d' rx='8' fill='#%06x'/>\n", top,
                               width, bottom - top, (unsigned)picture.paper);
        top = bottom + GAP;
    }
    printf("<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
           "font-size='15' font-family='DejaVu Sans Mono, Menlo, Consolas, monospace'>\n"
           "%s<g shape-rendering='crispEdges'>\n%s</g>\n%s</svg>\n",
           width, top - GAP, width, top - GAP, windows->str, rectangles->str, texts->str);
    return 0;
}
