/* Running text in several roles, wrapped to whatever width it is given. */
#pragma once

#include "tui/widgets/canvas.h"

typedef struct Prose Prose;

Prose *prose_new(void);
void prose_free(Prose *prose);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prose, prose_free)

/* Adds to the current line. `\n` ends it; other control characters are drawn as marks. */
void prose_add(Prose *prose, Role role, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* Starts a line with a label in a margin of `width` cells, to which the line then wraps. */
void prose_label(Prose *prose, Role role, int width, const char *label);

int prose_height(Prose *prose, int width);
/* Draws from its line `first` on. */
void prose_draw(Prose *prose, Canvas *canvas, Rect area, int first);
