/* One piece of the operator's input: a key, a paste or a click. */
#pragma once

#include <glib.h>

enum {
    PRESS_TAB = '\t',
    PRESS_ENTER = '\r',
    PRESS_ESCAPE = 0x1b,
    PRESS_BACKSPACE = 0x7f,
    PRESS_UP = 0x110000, /* after the last Unicode character */
    PRESS_DOWN,
    PRESS_LEFT,
    PRESS_RIGHT,
    PRESS_PAGE_UP,
    PRESS_PAGE_DOWN,
    PRESS_HOME,
    PRESS_END,
    PRESS_DELETE,
    PRESS_BACK_TAB,
    PRESS_F1,
    PRESS_PASTE,
    PRESS_CLICK,
    PRESS_WHEEL_UP,
    PRESS_WHEEL_DOWN,
};

#define PRESS_CONTROL(letter) ((gunichar)(letter) & 0x1f)

typedef struct {
    gunichar code;    /* a character, or one of the above */
    const char *text; /* PRESS_PASTE: valid UTF-8, with `\n` between lines */
    int x, y;         /* PRESS_CLICK */
} Press;

/* The code of `x`, `^X`, `Enter`, `PgUp` and so on; 0 if no key has that name. */
gunichar press_code(const char *name);
/* Whether it is a character to be typed into text. */
bool press_is_character(const Press *press);
