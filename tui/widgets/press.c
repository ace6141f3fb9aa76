#include "tui/widgets/press.h"

#include <string.h>

static const struct {
    const char *name;
    gunichar code;
} names[] = {
    {"Tab", PRESS_TAB},       {"Shift-Tab", PRESS_BACK_TAB},
    {"Enter", PRESS_ENTER},   {"Esc", PRESS_ESCAPE},
    {"Space", ' '},           {"Backspace", PRESS_BACKSPACE},
    {"Up", PRESS_UP},         {"Down", PRESS_DOWN},
    {"Left", PRESS_LEFT},     {"Right", PRESS_RIGHT},
    {"PgUp", PRESS_PAGE_UP},  {"PgDn", PRESS_PAGE_DOWN},
    {"Home", PRESS_HOME},     {"End", PRESS_END},
    {"Delete", PRESS_DELETE}, {"F1", PRESS_F1},
};

gunichar press_code(const char *name)
{
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        if (strcmp(name, names[i].name) == 0) {
            return names[i].code;
        }
    }
    if (name[0] == '^' && g_ascii_isupper(name[1]) && !name[2]) {
        return PRESS_CONTROL(name[1]);
    }
    return g_utf8_strlen(name, -1) == 1 ? g_utf8_get_char(name) : 0;
}

bool press_is_character(const Press *press)
{
    return press->code < PRESS_UP && !g_unichar_iscntrl(press->code);
}
