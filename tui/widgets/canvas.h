/* A screen's worth of character cells. Everything is drawn here, and the terminal shows the result.
 * Drawing outside the canvas does nothing, so no caller has to guard against a small terminal. */
#pragma once

#include <glib.h>

/* What text means. Only the terminal knows the colours. */
typedef enum {
    ROLE_PLAIN,
    ROLE_MUTED, /* rules, labels and hints */
    ROLE_STRONG,
    ROLE_ACCENT,
    ROLE_HEADING, /* titles and keys */
    ROLE_GOOD,
    ROLE_WARNING,
    ROLE_BAD,
    ROLE_CHANGED,
    ROLE_MARK, /* not data: NULL, a cut, a control character */
    ROLE_COUNT,
} Role;

typedef enum { SHADE_NONE, SHADE_SELECTED, SHADE_CURSOR } Shade;

typedef struct {
    int x, y, width, height;
} Rect;

constexpr int CANVAS_CELL_BYTES = 20;

typedef struct {
    char text[CANVAS_CELL_BYTES]; /* a character and its combining marks; empty after a wide one */
    Role role;
    Shade shade;
} CanvasCell;

typedef struct {
    int width, height;
    CanvasCell *cells;
    int caret_x, caret_y; /* where typing goes; -1 hides the caret */
} Canvas;

Canvas *canvas_new(int width, int height);
void canvas_free(Canvas *canvas);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Canvas, canvas_free)

/* The cells that canvas_text would take, or `most` if that is less. */
int canvas_measure(const char *text, int most);
/* The end of the longest start of `text` that takes at most `width` cells. */
const char *canvas_fit(const char *text, int width);

/* Draws any text in at most `width` cells, with marks for control characters and for a cut.
 * Returns the x after it. */
int canvas_text(Canvas *canvas, int x, int y, int width, Role role, const char *text);
/* The same, ending at `x + width`. Returns the x of its start. */
int canvas_text_right(Canvas *canvas, int x, int y, int width, Role role, const char *text);
/* Repeats a character that is one cell wide; a space clears. */
void canvas_fill(Canvas *canvas, Rect area, Role role, const char *character);
void canvas_shade(Canvas *canvas, Rect area, Shade shade);
/* Mutes all that has been drawn, for something to stand in front of it. */
void canvas_fade(Canvas *canvas);
/* Clears the area and draws a border with a title on its edge. */
void canvas_box(Canvas *canvas, Rect area, Role role, const char *title);
/* A progress bar; `fraction` is from 0 to 1. */
void canvas_bar(Canvas *canvas, int x, int y, int width, Role role, double fraction);

/* The lines, without spaces at their ends. */
char *canvas_to_text(const Canvas *canvas);

/* The area without `columns` on either side and `rows` above and below. */
static inline Rect rect_inset(Rect area, int columns, int rows)
{
    return (Rect){area.x + columns, area.y + rows, MAX(area.width - 2 * columns, 0),
                  MAX(area.height - 2 * rows, 0)};
}

/* These cut up to `rows` off the area, and return them. */
static inline Rect rect_take_top(Rect *area, int rows)
{
    Rect top = {area->x, area->y, area->width, CLAMP(rows, 0, area->height)};
    area->y += top.height;
    area->height -= top.height;
    return top;
}

static inline Rect rect_take_bottom(Rect *area, int rows)
{
    int taken = CLAMP(rows, 0, area->height);
    area->height -= taken;
    return (Rect){area->x, area->y + area->height, area->width, taken};
}
