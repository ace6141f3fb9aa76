/* Several lines of text being typed. Within a line, the keys are an Editor's. */
#pragma once

#include "tui/widgets/editor.h"

typedef struct {
    GPtrArray *lines; /* of Editor; never empty */
    int line, top;
} TextArea;

/* The caret goes to the end. */
TextArea *text_area_new(const char *text);
void text_area_free(TextArea *area);
char *text_area_text(const TextArea *area);

/* False if the press means nothing to it. */
bool text_area_press(TextArea *area, const Press *press);
void text_area_draw(TextArea *area, Canvas *canvas, Rect place);
