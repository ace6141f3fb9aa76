/* One line of text being typed, with the keys of a shell's line editor. */
#pragma once

#include "tui/widgets/canvas.h"
#include "tui/widgets/press.h"

typedef struct {
    GString *text;
    size_t caret;  /* in bytes */
    size_t scroll; /* the first byte shown */
} Editor;

/* `text` may be nullptr. The caret goes to the end. */
Editor *editor_new(const char *text);
void editor_free(Editor *editor);
void editor_set(Editor *editor, const char *text);

/* False if the press means nothing to an editor. A paste's line breaks become spaces. */
bool editor_press(Editor *editor, const Press *press);
/* Draws the part around the caret, and puts the canvas's caret there. */
void editor_draw(Editor *editor, Canvas *canvas, int x, int y, int width);
